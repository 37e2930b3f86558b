mod files;
mod inline;
mod sharing;
mod translate;

use std::cell::LazyCell;
use std::path::PathBuf;

use inline::Inline;
use rustc_hash::FxHashMap;
use sharing::Mentions;
use translate::{Translation, is_modern, new_name, translate};

use crate::analysis::templates::{TemplateProvider, TemplateSource};
use crate::analysis::{Context, Declaration};
use crate::rewrite::{Findings, Fix, Transform, manual, pieces};
use crate::syntax::{Item, Node};
use crate::text::{Precedence, spell};

manual! {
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
    /// - A module runs under both releases, or a template string is also used as plain text.
    /// - The `template_file` is a resource, which a new text would replace.
    pub(super) struct Templates;
}

/// A `template_file` of a 0.11 module.
#[derive(Clone, Copy)]
struct Renderer<'c, 'a> {
    declaration: &'c Declaration<'a>,
    argument: Item<'a>,
    provider: TemplateProvider,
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

const SAME_MEANING: &str = "template provider 2.x reads `$$`, `%{`, `/` and `==` differently";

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
        for template in gather(cx, renderers, findings) {
            let write = |file: &PathBuf, new: &str| files::write(cx, &mentions, &template, file, new);
            template.migrate(cx, write, findings);
        }
        for (declaration, provider) in old("template_dir") {
            check_folder(cx, declaration, provider, findings);
        }
    }
}

fn gather<'c, 'a>(
    cx: &Context<'a>,
    renderers: impl Iterator<Item = Renderer<'c, 'a>>,
    findings: &mut Findings,
) -> Vec<Template<'c, 'a>> {
    let (mut templates, mut places) = (Vec::<Template<'_, '_>>::new(), FxHashMap::default());
    for renderer in renderers {
        let (whole, is_legacy) = (renderer.argument.value, renderer.provider == TemplateProvider::Legacy);
        let mut is_unseen = cx.origins(whole, |_| None).into_iter().any(|origin| is_opaque(cx, origin));
        for source in cx.template_sources(whole) {
            let texts: Vec<_> = match source {
                TemplateSource::File { path, .. } => {
                    let (paths, found) = (cx.paths(path), cx.contents(path).collect::<Vec<_>>());
                    is_unseen |= !paths.complete
                        || found.is_empty() && paths.known.iter().any(|it| !it.starts_with("/dev"));
                    found
                        .into_iter()
                        .filter_map(|(path, bytes)| Some((Home::File(path), String::from_utf8(bytes).ok()?)))
                        .collect()
                }
                TemplateSource::Inline(string) => vec![(Home::String(string), Inline::new(string).text())],
                TemplateSource::Computed(_) => Vec::new(),
            };
            for (home, text) in texts.into_iter().filter(|(_, text)| text.contains(['$', '%'])) {
                // Where 2.x is only assumed, the text stays, and so counts as shared.
                let at = *places.entry((home.clone(), is_legacy)).or_insert(templates.len());
                templates.extend((at == templates.len()).then(|| Template { home, text, uses: Vec::new() }));
                templates[at].uses.push((renderer, source));
            }
        }
        if is_unseen && renderer.provider != TemplateProvider::AssumedModern && whole.document().writable {
            let message = format!(
                "the code does not show all the text that `{}` can give, and {SAME_MEANING}; this assumes that \
                 the rest does not use them",
                whole.text().lines().next().unwrap_or_default()
            );
            findings.review(whole, Fix::none(), message);
        }
    }
    templates
}

/// Whether a whole template can come from here without the tree showing its text. An attribute is data.
fn is_opaque<'a>(cx: &Context<'a>, origin: Node<'a>) -> bool {
    let is_attribute = origin.as_reference().is_some()
        && !origin.text().starts_with("var.")
        && !origin.text().contains(".rendered");
    !is_attribute && matches!(cx.template_sources(origin)[..], [TemplateSource::Computed(_)])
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

/// The resource's id is a hash of its source folder, and it renders only when it is created.
fn check_folder<'a>(
    cx: &Context<'a>,
    resource: &Declaration<'a>,
    provider: TemplateProvider,
    findings: &mut Findings,
) {
    let Some(folder) = resource.get("source_dir").filter(|item| item.node.document().writable) else {
        return;
    };
    let differs = |file: &PathBuf| {
        let text =
            cx.disk.read(file).and_then(|(_, bytes)| String::from_utf8(bytes).ok()).unwrap_or_default();
        let is_same = translate(cx, &text, &[resource]).is_ok_and(|new| new.lines.is_empty());
        !is_same && (provider != TemplateProvider::AssumedModern || !is_modern(&text))
    };
    let files = cx.paths(folder.value).known.into_iter().flat_map(|folder| cx.disk.files_below(&folder));
    let names: Vec<_> =
        files.filter(differs).map(|file| cx.disk.display(&file).display().to_string()).collect();
    if !names.is_empty() {
        let message = format!(
            "template provider 2.x renders {} differently from 1.x; they stay as they are, since a change would \
             replace this resource, so if they ran on 1.x, translate them before it is next replaced",
            names.join(", ")
        );
        findings.review(folder.value, Fix::none(), message);
    }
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
