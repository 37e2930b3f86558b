//! Finds the templates that `template_file` blocks render.

use std::path::PathBuf;

use rustc_hash::FxHashMap;

use super::inline::Inline;
use super::{Location, Renderer, Template};
use crate::analysis::templates::{TemplateProvider, TemplateSource, parse_template};
use crate::analysis::values::Map;
use crate::analysis::{Context, Reference, Referent};
use crate::rewrite::{Findings, Fix};
use crate::syntax::{Language, Node};

const DIFFERENCES: &str = "template provider 2.x reads `$$`, `%{`, `/` and `==` differently";

/// Attributes that hold a whole document, which may be a template.
const DOCUMENTS: [&str; 3] = ["body", "content", "rendered"];

/// Each template that `renderers` can render. Reports those whose text cannot be fully determined.
pub(super) fn templates<'c, 'a>(
    cx: &Context<'a>,
    renderers: impl Iterator<Item = Renderer<'c, 'a>>,
    findings: &mut Findings,
) -> Vec<Template<'c, 'a>> {
    let mut templates = Vec::<Template<'_, '_>>::new();
    let mut places = FxHashMap::default();
    for renderer in renderers {
        let whole = renderer.argument.value;
        let is_legacy = renderer.provider == TemplateProvider::Legacy;
        let mut is_unseen = cx.origins(whole, |_| None).into_iter().any(|origin| is_opaque(cx, origin));
        for source in cx.template_sources(whole) {
            let texts: Vec<_> = match source {
                TemplateSource::File { path, .. } => {
                    let paths = cx.paths(path);
                    let mut found: Vec<_> = cx.contents(path).filter_map(as_text).collect();
                    let likely = likely_files(cx, &renderer, path);
                    is_unseen |= !paths.complete && likely.is_empty()
                        || cx.value(path).inputs().next().is_some()
                        || found.is_empty() && paths.known.iter().any(|it| !it.starts_with("/dev"));
                    found.extend(likely);
                    found
                }
                TemplateSource::Inline(string) => {
                    vec![(Location::String(string), Inline::new(string).text())]
                }
                TemplateSource::Computed(_) => Vec::new(),
            };
            for (location, text) in
                texts.into_iter().filter(|(_, text)| text.contains(['$', '%', '\u{feff}']))
            {
                // A template is not translated where 2.x is only assumed, so those uses are grouped
                // separately.
                let at = *places.entry((location.clone(), is_legacy)).or_insert(templates.len());
                if at == templates.len() {
                    templates.push(Template { location, text, uses: Vec::new() });
                }
                templates[at].uses.push((renderer, source));
            }
        }
        if is_unseen && renderer.provider != TemplateProvider::AssumedModern && whole.document().writable {
            let message = format!(
                "tflift cannot determine the whole template in `{}`, and {DIFFERENCES}; check that the \
                 template does not use them",
                whole.text().lines().next().unwrap_or_default()
            );
            findings.review(whole, Fix::none(), message);
        }
    }
    templates
}

fn as_text<'a>((path, bytes): (PathBuf, Vec<u8>)) -> Option<(Location<'a>, String)> {
    Some((Location::File(path), String::from_utf8(bytes).ok()?))
}

/// The files that fit a partly unknown `path`, and that `renderer` has all the variables for.
fn likely_files<'a>(
    cx: &Context<'a>,
    renderer: &Renderer<'_, 'a>,
    path: Node<'a>,
) -> Vec<(Location<'a>, String)> {
    let vars = renderer.declaration.get("vars").map(|vars| cx.value(vars.value));
    let is_given = |name: &str| {
        let may_have = |map: &Map<'_>| map.others.is_some() || map.entries.contains_key(name);
        vars.as_ref().is_some_and(|vars| !vars.is_map() || vars.maps().any(may_have))
    };
    let can_render = |text: &str| {
        parse_template(text, Language::Legacy).is_some_and(|template| {
            template.nodes().filter(|node| node.as_reference().is_some()).all(|var| is_given(var.text()))
        })
    };
    let mut files = cx.matching_files(path);
    files.retain(|file| file.extension().is_none_or(|it| it != "tf" && it != "tfvars"));
    let texts = files.iter().filter_map(|file| as_text(cx.disk.read(file)?));
    texts.filter(|(_, text)| can_render(text)).collect()
}

/// Whether `origin` may supply a whole template whose text is unknown. Most resource attributes are plain
/// data, and do not count.
fn is_opaque<'a>(cx: &Context<'a>, origin: Node<'a>) -> bool {
    let is_open_default = origin.top_item().is_some_and(|top| top.name() == "variable" && cx.is_open(top));
    let is_document = |reference: Reference<'a>| {
        reference.rest.iter().any(|step| DOCUMENTS.contains(&reference.name(step)))
    };
    let is_data = Reference::of(origin)
        .is_some_and(|it| !matches!(it.target, Referent::Variable(_)) && !is_document(it));
    is_open_default || !is_data && matches!(cx.template_sources(origin)[..], [TemplateSource::Computed(_)])
}
