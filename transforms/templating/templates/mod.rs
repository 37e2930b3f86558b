mod files;
mod folders;
mod gather;
mod inline;
mod read_back;
pub(super) mod scanner;
mod sharing;
mod translate;

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::path::PathBuf;

use inline::Inline;
use sharing::Mentions;
use translate::{Translation, is_modern, new_name, translate};

use crate::analysis::templates::{TemplateProvider, TemplateSource};
use crate::analysis::{Context, Declaration};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::syntax::{Item, Node};
use crate::text::{Precedence, spell};

transform! {
    name: "templates",
    stage: Structure,

    /// Translates the templates of `template_file`, if they ran on a template provider older than 2.0.
    ///
    /// Those versions use the 0.11 template language. 2.x, the only version that Terraform 1.x can load,
    /// uses the new one. tflift takes the version from the provider's constraint, or else from
    /// `.terraform/plugins`.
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
    /// A file that is also hashed, archived or uploaded, or that is outside the migrated modules, is not
    /// changed. The data source renders a translated `.tftpl` copy instead. Code that reads the data source's
    /// `template` attribute gets the old text.
    ///
    /// If a part of the path is unknown, as in `"env/${terraform.workspace}.tpl"`, each file that fits is
    /// translated, provided that `vars` sets all its variables.
    ///
    /// ## When to review
    ///
    /// - tflift cannot tell the provider's version. It assumes 2.x, which `terraform init` has installed
    ///   since 2019, and reports without changing it any template that 1.x and 2.x would render differently.
    /// - The text of a template cannot be determined from the code.
    /// - A `template_dir` has files that need translating. Changing them would replace the resource.
    ///
    /// ## When it is manual
    ///
    /// - A module runs under both provider versions.
    /// - A computed template string is also used as plain text.
    /// - The `template_file` is a resource, and a new template would replace it.
    pub(crate) struct Templates;
}

/// A `template_file` of a 0.11 module.
#[derive(Clone, Copy)]
struct Renderer<'c, 'a> {
    declaration: &'c Declaration<'a>,
    argument: Item<'a>,
    provider: TemplateProvider,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Location<'a> {
    File(PathBuf),
    String(Node<'a>),
}

/// One template, with every `template_file` that renders it.
struct Template<'c, 'a> {
    location: Location<'a>,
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
        let string = if let Location::String(string) = self.location { Some(string) } else { None };
        let places = string.into_iter().chain(renderers().map(|renderer| renderer.argument.value));
        let Some(at) = places.into_iter().find(|place| place.document().writable) else { return };
        let has = |provider| renderers().any(|renderer| renderer.provider == provider);
        let is_assumed = !has(TemplateProvider::Legacy) && !has(TemplateProvider::Mixed);
        let name = match &self.location {
            Location::File(path) => format!("the template {}", cx.disk.display(path).display()),
            Location::String(_) => "this template".to_owned(),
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
        let old_texts: Option<Fix> = renderers().map(|renderer| read_back::redirect(cx, renderer)).collect();
        let fix = match &self.location {
            _ if lines.is_empty() => Ok(Fix::none()),
            _ if has(TemplateProvider::Mixed) => {
                Err("its module is also used with 2.x, so it cannot be translated; rewrite it to work \
                    with both versions")
            }
            _ if renderers().any(|renderer| renderer.declaration.block.name() != "data") => {
                Err("changing it would replace the resource; turn the resource into a data source")
            }
            _ if old_texts.is_none() => {
                Err("its data source's `template` attribute is also used as plain text; translate it by \
                    hand, and keep the old text for that use")
            }
            Location::File(file) => {
                write(file, &new.text).ok_or("the file cannot be changed; render a translated copy instead")
            }
            Location::String(string) => self
                .rewrite(cx, *string, &new.text)
                .ok_or("the same string is also used elsewhere; give the data source a translated copy"),
        };
        let old_texts = old_texts.filter(|_| !lines.is_empty()).unwrap_or_default();
        let renames =
            renderers().map(|renderer| rename_vars(renderer.declaration, &new)).collect::<Option<Fix>>();
        let renames =
            renames.ok_or("tflift cannot rename a key in `vars` that 2.x rejects; rename it by hand");
        match fix.and_then(|fix| Ok(fix.and(old_texts).and(renames?))) {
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

    /// Translates the string in place. If it has other uses, each data source whose whole template it is
    /// gets a translated copy instead.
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

/// Renames the keys of `vars` that 2.x rejects. Returns `None` if a new name is taken.
fn rename_vars(renderer: &Declaration<'_>, new: &Translation) -> Option<Fix> {
    let Some(vars) = renderer.get("vars").filter(|_| !new.renamed.is_empty()) else {
        return Some(Fix::none());
    };
    if !vars.value.is_object() {
        let vars = vars.value.peel();
        let mut key = r#"replace(name, ".", "_")"#.to_owned();
        let others: BTreeSet<_> =
            new.renamed.iter().filter(|it| it.replace('.', "_") != new_name(it)).collect();
        for name in others {
            key = format!("name == {} ? {} : {key}", spell::quoted(name), spell::quoted(&new_name(name)));
        }
        let renamed =
            pieces!["{ for name, value in ", vars.operand(Precedence::Or), format!(" : {key} => value }}")];
        return Some(Fix::expression(vars, Precedence::Term, renamed));
    }
    let invalid = vars.items().filter(|var| new.renamed.iter().any(|name| name == var_name(*var)));
    let rename = |var: Item<'_>| {
        let name = new_name(var_name(var));
        let mut others = vars.items().map(var_name).filter(|other| *other != var_name(var));
        others.all(|other| new_name(other) != name).then(|| Fix::rename(var.key(), &name))
    };
    invalid.map(rename).collect()
}

/// The key of an entry in `vars`. An unquoted `null` is parsed as a value, but it is a name here.
fn var_name(var: Item<'_>) -> &str {
    var.key().literal().unwrap_or(var.key().text())
}

fn assumed(name: &str, lines: &[u32]) -> String {
    format!(
        "template provider 1.x renders {} of {name} differently from 2.x, and tflift assumed 2.x; \
         if you use 1.x, pin the provider to `~> 1.0` before migrating, and tflift will translate \
         the template",
        list(lines)
    )
}

fn list(lines: &[u32]) -> String {
    const MOST: usize = 8;
    let shown: Vec<_> = lines.iter().take(MOST).map(u32::to_string).collect();
    let noun = if lines.len() == 1 { "line" } else { "lines" };
    let more = lines.len().saturating_sub(MOST);
    let more = if more > 0 { format!(" and {more} more") } else { String::new() };
    format!("{noun} {}{more}", shown.join(", "))
}
