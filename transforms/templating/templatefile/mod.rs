mod inline;
mod readers;
mod rendering;
mod text;

use rustc_hash::FxHashSet;

use crate::analysis::{Address, Context, Declaration, Module, ModuleId, Reference, Referent};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::schema::Mode;
use crate::syntax::{Item, Kind};
use crate::text::{Piece, spell};
use rendering::Rendering;

transform! {
    name: "templatefile",
    stage: Structure,
    switch: Optional,

    /// Replaces `data "template_file"` with a local that has the same text.
    ///
    /// The template provider is archived, and has no build for Apple silicon. A file is rendered by
    /// `templatefile()`, and an inline template becomes a plain string. The provider made every var a
    /// string, so a var that the template computes with stays one. Once a module has no use for the
    /// provider, its block and its requirement go too.
    ///
    /// ```diff modern
    /// @@ main.tf @@
    /// -data "template_file" "boot" {
    /// -  count    = 2
    /// -  template = file("${path.module}/boot.tpl")
    /// -
    /// -  vars = {
    /// +locals {
    /// +  boot = [for index in range(2) : templatefile("${path.module}/boot.tpl", {
    /// -    node = count.index
    /// +    node = index
    /// -    size = 3
    /// +    size = "3"
    /// -  }
    /// +  })]
    ///  }
    ///
    ///  output "scripts" {
    /// -  value = data.template_file.boot[*].rendered
    /// +  value = local.boot
    ///  }
    /// @@ boot.tpl @@
    ///  start ${node} ${size == "1" ? "alone" : "in a pool"}
    /// ```
    ///
    /// ## When to review
    ///
    /// The state still lists the data sources, and `tflift state` drops them. The provider also rendered
    /// whatever was interpolated into a template's text, which is taken to hold no `${` or `%{`.
    ///
    /// ## What stays
    ///
    /// Each gets an `advice` finding: a template with `depends_on`; one with vars whose text is computed,
    /// unless Terraform 1.9 is required and `templatestring()` can render it; one that calls `list()` or
    /// `map()`, or has text such as `%${a}` that the provider misreads; and one of which more than `rendered` and `id` is read.
    pub(crate) struct Templatefile;
}

/// Why a data source stays. It ends the sentence "... stays, since".
type Converted<T> = Result<T, &'static str>;

impl Transform for Templatefile {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        let mut gone = FxHashSet::default();
        for module in cx.modules() {
            let mut names: FxHashSet<String> = module.locals.keys().map(|name| (*name).to_owned()).collect();
            let templates = module
                .resources
                .iter()
                .filter(|(it, _)| (it.mode, it.type_name) == (Mode::Data, "template_file"));
            for (address, data) in templates {
                let at = data.block.labels().next().unwrap_or(data.block.key());
                match convert(cx, module, data, &free_name(address.name, &mut names)) {
                    Ok((fix, assumptions)) => {
                        assumptions.into_iter().for_each(|it| _ = findings.review(at, Fix::none(), it));
                        report(module, data.block, fix, findings);
                        gone.insert((module.id, *address));
                    }
                    Err(cause) => findings.advice(at, format!("`{address}` stays, since {cause}")),
                }
            }
        }
        for module in cx.modules().filter(|module| !gone.is_empty() && is_rid_of_provider(cx, module, &gone))
        {
            let blocks = module.providers.iter().copied().filter(|block| block.label(0) == "template");
            let entries = module.setting("required_providers").filter_map(|block| block.get("template"));
            for item in blocks.chain(entries.map(with_emptied_blocks)) {
                findings.safe(item.key(), Fix::remove(item.node));
            }
        }
    }
}

fn report(module: &Module<'_>, block: Item<'_>, fix: Fix, findings: &mut Findings) {
    if module.was_legacy() {
        return findings.state_changes(block.key(), fix, module.id, "`template_file` data sources");
    }
    let message = "the state lists the `template_file` data sources until the next apply, and `init` installs their \
                   provider until then; `tflift state` drops them sooner";
    findings.review(block.key(), fix, message);
}

fn free_name(name: &str, taken: &mut FxHashSet<String>) -> String {
    let others =
        (1..).map(|n| if n == 1 { format!("{name}_rendered") } else { format!("{name}_rendered_{n}") });
    std::iter::once(name.to_owned()).chain(others).find(|name| taken.insert(name.clone())).unwrap_or_default()
}

fn convert<'a>(
    cx: &Context<'a>,
    module: &Module<'a>,
    data: &Declaration<'a>,
    name: &str,
) -> Converted<(Fix, Vec<&'static str>)> {
    let block = data.block;
    if block.node.document().is_json || !data.overrides.is_empty() || cx.modules_of(block.node).count() > 1 {
        return Err("it is in JSON, overridden, or in a file that several modules share");
    }
    if block.labels().len() != 2 || !spell::is_identifier(name) {
        return Err("its name is not valid");
    }
    if !block.items().all(|item| matches!(item.name(), "template" | "vars" | "count" | "for_each")) {
        return Err("a local cannot have `depends_on`, `provider` or the like");
    }
    let readers = readers::redirect(cx, data, name)?;
    let template = block.get("template").ok_or("it has no `template`")?.value;
    let mut rendering = Rendering::new(cx, module, block.get("vars").map(|vars| vars.value));
    let text = rendering.of(template)?;
    let (value, iteration) = repeat(block, text, &rendering.bound_names);

    // A comment in a part that is copied goes with it.
    let copied: Vec<_> = value.iter().filter_map(text::copied_span).collect();
    let comments =
        block.node.comments().into_iter().filter(|it| !copied.iter().any(|span| span.contains(*it)));
    let comments = comments.flat_map(|comment| pieces![comment, "\n"]).collect();
    let local =
        [pieces!["locals {\n"], comments, pieces![format!("{name} = ")], value, pieces!["\n}"]].concat();
    let fix =
        Fix::splice(block.node, block.node.span(), local).and(iteration).and(readers).and(rendering.edits);
    Ok((fix, rendering.assumptions))
}

/// The text for each instance, and the edits that give `count.index` and `each` their new names.
fn repeat(block: Item<'_>, text: Vec<Piece>, bound_in_template: &[String]) -> (Vec<Piece>, Fix) {
    let is_free = |name: &String| {
        let binds = |node: crate::syntax::Node<'_>| matches!(node.kind(), Kind::Control { names, .. } if names.iter().any(|it| node.source(*it) == name));
        !bound_in_template.contains(name) && !block.node.descendants().any(binds)
    };
    let free =
        |name: &str| std::iter::successors(Some(name.to_owned()), |it| Some(format!("{it}_"))).find(is_free);
    let [index, key, value] = ["index", "key", "value"].map(|name| free(name).unwrap_or_default());
    let rename = |reference: Reference<'_>| {
        let name = match reference.target {
            Referent::Builtin("count", "index") => &index,
            Referent::Builtin("each", "key") => &key,
            Referent::Builtin("each", "value") => &value,
            _ => return Fix::none(),
        };
        Fix::text(reference.node, readers::head(&reference), name)
    };
    let renames = block.node.descendants().filter_map(Reference::of).map(rename).collect();
    let line_end = if text::ends_in_heredoc(&text) { "\n" } else { "" };
    let all = match (block.get("count"), block.get("for_each")) {
        (Some(count), _) => {
            [pieces![format!("[for {index} in range("), count.value, ") : "], text, pieces![line_end, "]"]]
                .concat()
        }
        (_, Some(each)) => {
            let opening = pieces![format!("{{ for {key}, {value} in "), each.value, format!(" : {key} => ")];
            [opening, text, pieces![line_end, " }"]].concat()
        }
        _ => text,
    };
    (all, renames)
}

/// Whether a template in or below `module` was converted, and nothing there can still need the provider.
fn is_rid_of_provider<'a>(
    cx: &Context<'a>,
    module: &Module<'a>,
    gone: &FxHashSet<(ModuleId, Address<'a>)>,
) -> bool {
    let is_passed = |module: &Module<'a>| {
        let mut entries =
            module.calls.values().filter_map(|call| call.get("providers")).flat_map(Item::items);
        entries.any(|entry| entry.node.text().contains("template"))
    };
    let has_block = module.providers.iter().any(|block| block.label(0) == "template");
    if !has_block && module.setting("required_providers").all(|block| block.get("template").is_none())
        || module.callers.iter().any(|(caller, _)| is_passed(cx.module(*caller)))
    {
        return false;
    }
    let (mut pending, mut seen, mut converted) = (vec![module.id], FxHashSet::default(), false);
    while let Some(module) = pending.pop().map(|id| cx.module(id)) {
        for address in module.resources.keys().filter(|address| address.provider() == "template") {
            converted = true;
            if !gone.contains(&(module.id, *address)) {
                return false;
            }
        }
        if is_passed(module) {
            return false;
        }
        pending.extend(module.folder.sources.values().filter(|id| seen.insert(**id)));
    }
    converted
}

/// The entry, or the outermost block around it that holds nothing else.
fn with_emptied_blocks(entry: Item<'_>) -> Item<'_> {
    let outer = entry.parent().filter(|block| block.items().count() == 1);
    outer.map_or(entry, with_emptied_blocks)
}
