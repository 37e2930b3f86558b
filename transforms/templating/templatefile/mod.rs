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
    /// The template provider is archived, and has no build for Apple silicon. A template file is rendered
    /// by `templatefile()`, and an inline template becomes a plain string. The provider converted every
    /// value in `vars` to a string, so a value is still converted if its type matters to the template. When
    /// a module no longer uses the provider, its provider block and its requirement are removed.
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
    /// The state still lists the data sources, and `tflift state` removes them. The provider also rendered
    /// any value that was interpolated into the template itself. Check that no such value contains `${` or
    /// `%{`.
    ///
    /// ## What stays
    ///
    /// A data source is left unchanged, with an `advice` finding, if:
    ///
    /// - it has `depends_on`;
    /// - it has `vars` and its template is computed, unless the module requires Terraform 1.9 and
    ///   `templatestring()` can render it;
    /// - its template calls `list()` or `map()`, or has text such as `%${a}` that the provider misreads;
    /// - an attribute other than `rendered` or `id` is used.
    pub(crate) struct Templatefile;
}

/// The error is the reason that a data source is kept. It completes "... was not converted, because".
type Converted<T> = Result<T, &'static str>;

impl Transform for Templatefile {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        let mut replaced = FxHashSet::default();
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
                        for assumption in assumptions {
                            findings.review(at, Fix::none(), assumption);
                        }
                        report(module, data.block, fix, findings);
                        replaced.insert((module.id, *address));
                    }
                    Err(cause) => {
                        findings.advice(at, format!("`{address}` was not converted, because {cause}"))
                    }
                }
            }
        }
        for module in cx
            .modules()
            .filter(|module| !replaced.is_empty() && no_longer_needs_provider(cx, module, &replaced))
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
    let message = "the state lists the `template_file` data sources until the next apply, so `terraform \
        init` still installs their provider; run `tflift state` to remove them now";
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
        return Err("its name is not a valid name for a local");
    }
    if !block.items().all(|item| matches!(item.name(), "template" | "vars" | "count" | "for_each")) {
        return Err("it has an argument that a local cannot have, such as `depends_on` or `provider`");
    }
    let readers = readers::redirect(cx, data, name)?;
    let template = block.get("template").ok_or("it has no `template`")?.value;
    let mut rendering = Rendering::new(cx, module, block.get("vars").map(|vars| vars.value));
    let text = rendering.of(template)?;
    let (value, iteration) = repeat(block, text, &rendering.bound_names);

    // Comments inside copied code move with that code. The others go above the local.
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

/// Wraps `text` in a `for` expression if the block has `count` or `for_each`. The fix renames `count.index`
/// and `each` to the loop variables.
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
fn no_longer_needs_provider<'a>(
    cx: &Context<'a>,
    module: &Module<'a>,
    replaced: &FxHashSet<(ModuleId, Address<'a>)>,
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
    let mut pending = vec![module.id];
    let mut seen = FxHashSet::default();
    let mut converted = false;
    while let Some(module) = pending.pop().map(|id| cx.module(id)) {
        for address in module.resources.keys().filter(|address| address.provider() == "template") {
            converted = true;
            if !replaced.contains(&(module.id, *address)) {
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
