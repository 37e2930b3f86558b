//! Finds the texts that data sources render.

use rustc_hash::FxHashMap;

use super::inline::Inline;
use super::{Home, Renderer, Template};
use crate::analysis::templates::{TemplateProvider, TemplateSource};
use crate::analysis::{Context, Reference, Referent};
use crate::rewrite::{Findings, Fix};
use crate::syntax::Node;

const SAME_MEANING: &str = "template provider 2.x reads `$$`, `%{`, `/` and `==` differently";

/// The attributes that hold a whole text, which may well be a template.
const DOCUMENTS: [&str; 3] = ["body", "content", "rendered"];

/// Each text that `renderers` can render. Says where the tree does not show all of one.
pub(super) fn templates<'c, 'a>(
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
                        || cx.value(path).inputs().next().is_some()
                        || found.is_empty() && paths.known.iter().any(|it| !it.starts_with("/dev"));
                    found
                        .into_iter()
                        .filter_map(|(path, bytes)| Some((Home::File(path), String::from_utf8(bytes).ok()?)))
                        .collect()
                }
                TemplateSource::Inline(string) => vec![(Home::String(string), Inline::new(string).text())],
                TemplateSource::Computed(_) => Vec::new(),
            };
            for (home, text) in texts.into_iter().filter(|(_, text)| text.contains(['$', '%', '\u{feff}'])) {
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

/// Whether a whole template can come from here without the tree showing its text. Most attributes are data.
fn is_opaque<'a>(cx: &Context<'a>, origin: Node<'a>) -> bool {
    let is_open_default = origin.top_item().is_some_and(|top| top.name() == "variable" && cx.is_open(top));
    let is_document = |reference: Reference<'a>| {
        reference.rest.iter().any(|step| DOCUMENTS.contains(&reference.name(step)))
    };
    let is_data = Reference::of(origin)
        .is_some_and(|it| !matches!(it.target, Referent::Variable(_)) && !is_document(it));
    is_open_default || !is_data && matches!(cx.template_sources(origin)[..], [TemplateSource::Computed(_)])
}
