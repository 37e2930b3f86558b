mod files;
mod folders;
mod gather;
mod inline;
pub(super) mod scanner;
mod sharing;
mod translate;

use std::cell::LazyCell;
use std::path::PathBuf;

use inline::Inline;
use sharing::Mentions;
use translate::{Translation, is_modern, new_name, translate};

use crate::analysis::templates::{TemplateProvider, TemplateSource};
use crate::analysis::{Context, Declaration, Reference};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::syntax::{Item, Node};
use crate::text::{Precedence, spell};

transform! {
    name: "templates",
    stage: Structure,

    /// Translates what `template_file` renders, if it ran on a template provider below 2.0.
    ///
    /// That provider renders in the 0.11 language. 2.x, the only one that 1.x can load, renders in the new
    /// one. The release is taken from the provider's constraint, and then from `.terraform/plugins`.
    ///
    /// ```diff
    /// @@ boot.sh.tpl @@
    /// -echo $$HOME ${memory / 2} ${count.index}
    /// +echo $HOME ${floor(memory / 2)} ${count_index}
    /// @@ main.tf @@
    ///  data "template_file" "boot" {
    /// -  template = "${file("boot.sh.tpl")}"
    /// +  template = file("boot.sh.tpl")
    ///
    ///    vars = {
    ///      memory      = 1025
    /// -    count.index = 0
    /// +    count_index = 0
    ///    }
    ///  }
    /// @@ .terraform/plugins/linux_amd64/terraform-provider-template_v1.0.0_x4 @@
    ///  (the provider's program)
    /// ```
    ///
    /// The provider misreads a `$` or `%` right before a closing quote or an interpolation, so that is
    /// written as `\u0024` or `\u0025`.
    ///
    /// A file that is also hashed, packed or uploaded, or that lies outside the migrated modules, stays as
    /// it is, and the data source renders a translated `.tftpl` copy.
    ///
    /// ## When to review
    ///
    /// - Nothing shows the release. Then 2.x is assumed, which any `init` since 2019 installed, and a
    ///   template that the two would render differently is named and left alone.
    /// - The code does not show a template's text.
    /// - A `template_dir` has files that need translating. To change them would replace the resource.
    ///
    /// ## When it is manual
    ///
    /// - A module runs under both releases, or a template string or the `template` attribute is also used as plain text.
    /// - The `template_file` is a resource, which a new text would replace.
    pub(crate) struct Templates;
}

/// A `template_file` of a 0.11 module.
#[derive(Clone, Copy)]
struct Renderer<'c, 'a> {
    declaration: &'c Declaration<'a>,
    argument: Item<'a>,
    provider: TemplateProvider,
}

impl<'a> Renderer<'_, 'a> {
    /// Whether the `template` attribute goes anywhere but into a test for emptiness.
    fn is_read_back(&self, cx: &Context<'a>) -> bool {
        let reads_text = |reader: &Reference<'a>| {
            let attribute = reader.attribute_steps().first().map(|step| reader.name(step));
            attribute == Some("template") && !sharing::is_only_rendered(cx, reader.node, &[])
        };
        cx.resource_readers(self.declaration.block).iter().any(reads_text)
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Home<'a> {
    File(PathBuf),
    String(Node<'a>),
}

/// One text, and all that render it.
struct Template<'c, 'a> {
    home: Home<'a>,
    text: String,
    uses: Vec<(Renderer<'c, 'a>, TemplateSource<'a>)>,
}

impl Transform for Templates {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        let providers = LazyCell::new(|| cx.template_providers());
        let old = |type_name| {
            let renderers = cx.renderers(type_name).filter(|(module, _)| module.was_legacy());
            let known = renderers
                .filter_map(|(module, declaration)| Some((declaration, *providers.get(&module.id)?)));
            known.filter(|(_, provider)| *provider != TemplateProvider::Modern)
        };
        let renderers = old("template_file").filter_map(|(declaration, provider)| {
            Some(Renderer { declaration, argument: declaration.get("template")?, provider })
        });
        let mentions = LazyCell::new(|| Mentions::new(cx));
        for template in gather::templates(cx, renderers, findings) {
            let write = |file: &PathBuf, new: &str| files::write(cx, &mentions, &template, file, new);
            template.migrate(cx, write, findings);
        }
        for (declaration, provider) in old("template_dir") {
            folders::check(cx, declaration, provider, findings);
        }
    }
}

impl<'a> Template<'_, 'a> {
    fn migrate(
        &self,
        cx: &Context<'a>,
        write: impl Fn(&PathBuf, &str) -> Option<Fix>,
        findings: &mut Findings,
    ) {
        let renderers = || self.uses.iter().map(|(renderer, _)| renderer);
        let string = if let Home::String(string) = self.home { Some(string) } else { None };
        let places = string.into_iter().chain(renderers().map(|renderer| renderer.argument.value));
        let Some(at) = places.into_iter().find(|place| place.document().writable) else { return };
        let has = |provider| renderers().any(|renderer| renderer.provider == provider);
        let is_assumed = !has(TemplateProvider::Legacy) && !has(TemplateProvider::Mixed);
        let name = match &self.home {
            Home::File(path) => format!("the template {}", cx.disk.display(path).display()),
            Home::String(_) => "this template".to_owned(),
        };
        let translated = translate(cx, &self.text, &renderers().map(|it| it.declaration).collect::<Vec<_>>());
        let lines = translated.as_ref().map_or_else(|(line, _)| vec![*line], |new| new.lines.clone());
        if is_assumed {
            if !lines.is_empty() && !is_modern(&self.text) {
                findings.review(at, Fix::none(), assumed(&name, &lines));
            }
            return;
        }
        let new = match translated {
            Ok(new) => new,
            Err((line, cause)) => return findings.manual(at, format!("line {line} of {name}: {cause}")),
        };
        let fix = match &self.home {
            _ if lines.is_empty() => Ok(Fix::none()),
            _ if has(TemplateProvider::Mixed) => {
                Err("its module also runs under 2.x, where the text must stay")
            }
            _ if renderers().any(|renderer| renderer.declaration.block.name() != "data") => {
                Err("a new text would replace the resource; make that a data source")
            }
            _ if renderers().any(|renderer| renderer.is_read_back(cx)) => {
                Err("its data source's `template` is read as plain text; read the old text there")
            }
            Home::File(file) => {
                write(file, &new.text).ok_or("the file must stay as it is; render a translated copy")
            }
            Home::String(string) => {
                self.rewrite(cx, *string, &new.text).ok_or("its text is also used in another way")
            }
        };
        let renames =
            renderers().map(|renderer| rename_vars(renderer.declaration, &new)).collect::<Option<Fix>>();
        match fix
            .and_then(|fix| Ok(fix.and(renames.ok_or("a var with a dot in its name cannot be renamed")?)))
        {
            Ok(fix) => findings.safe(at, fix),
            Err(cause) => {
                let lines = list(&lines);
                return findings.manual(
                    at,
                    format!("template provider 2.x renders {lines} of {name} differently, and {cause}"),
                );
            }
        }
        for (line, assumption) in new.assumptions {
            findings.review(at, Fix::none(), format!("line {line} of {name}: {assumption}"));
        }
    }

    /// Edits the string. If others read it too, each data source that renders only it gets its own text.
    fn rewrite(&self, cx: &Context<'a>, string: Node<'a>, new: &str) -> Option<Fix> {
        let blocks: Vec<_> =
            self.uses.iter().flat_map(|(renderer, _)| renderer.declaration.blocks()).collect();
        if sharing::is_only_rendered(cx, string, &blocks) {
            return Inline::new(string).fix(new);
        }
        let own_text = |(renderer, _): &(Renderer<'_, 'a>, _)| {
            let whole = renderer.argument.value;
            let is_constant = cx.value(whole).constant().is_some_and(|text| text == self.text);
            is_constant.then(|| Fix::replace(whole.peel(), spell::quoted(new)))
        };
        self.uses.iter().map(own_text).collect()
    }
}

/// `None` if a new name is taken, or cannot be given.
fn rename_vars(renderer: &Declaration<'_>, new: &Translation) -> Option<Fix> {
    let Some(vars) = renderer.get("vars").filter(|_| !new.renamed.is_empty()) else {
        return Some(Fix::none());
    };
    if !vars.value.is_object() {
        let (vars, only_dots) =
            (vars.value.peel(), new.renamed.iter().all(|it| it.replace('.', "_") == new_name(it)));
        let renamed = pieces![
            "{ for name, value in ",
            vars.operand(Precedence::Or),
            r#" : replace(name, ".", "_") => value }"#
        ];
        return only_dots.then(|| Fix::expression(vars, Precedence::Term, renamed));
    }
    let odd = vars.items().filter(|var| new.renamed.iter().any(|name| name == var.name()));
    let rename = |var: Item<'_>| {
        let name = new_name(var.name());
        let is_free = vars.items().all(|other| other.name() == var.name() || new_name(other.name()) != name);
        is_free.then(|| Fix::rename(var.key(), &name))
    };
    odd.map(rename).collect()
}

fn assumed(name: &str, lines: &[u32]) -> String {
    format!(
        "template provider 1.x renders {} of {name} differently from 2.x, which is assumed; if it ran on 1.x, \
         pin the provider to `~> 1.0` before migrating, and it is translated",
        list(lines)
    )
}

fn list(lines: &[u32]) -> String {
    const MOST: usize = 8;
    let shown: Vec<_> = lines.iter().take(MOST).map(u32::to_string).collect();
    let (noun, more) = (if lines.len() == 1 { "line" } else { "lines" }, lines.len().saturating_sub(MOST));
    let more = if more > 0 { format!(" and {more} more") } else { String::new() };
    format!("{noun} {}{more}", shown.join(", "))
}
