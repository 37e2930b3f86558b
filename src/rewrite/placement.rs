//! Chooses the file and the position for a block that is added or moved.

use crate::analysis::providers::Alias;
use crate::analysis::{Context, Module};
use crate::syntax::{Document, Item};
use crate::text::Span;

/// Whether `document` can take what holds for one module alone, on every machine.
pub(crate) fn is_own(cx: &Context<'_>, document: &Document) -> bool {
    document.writable && !document.is_json && !document.is_override() && !cx.is_linked(document.root())
}

/// Where a block goes that is to precede `item`: above its comments, unless those open the file.
pub(crate) fn start_of(item: Item<'_>) -> usize {
    match item.span_with_comments().start() {
        0 => item.node.span().start(),
        start => start,
    }
}

/// The text that goes along when `item` moves: its comments too, unless those open the file.
pub(crate) fn moving_span(item: Item<'_>) -> Span {
    Span::new(start_of(item), item.node.span().end())
}

/// The path of a new file in `module`: `STEM.tf` unless that is taken.
pub(crate) fn free_file(cx: &Context<'_>, module: &Module<'_>, stem: &str) -> std::path::PathBuf {
    let path = |stem: &str| module.folder.path.join(format!("{stem}.tf"));
    let is_free =
        |stem: &str| !cx.disk.exists(&path(stem)) && module.documents.iter().all(|it| it.path != path(stem));
    path(&Alias::numbered(stem, is_free))
}
