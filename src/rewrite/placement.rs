//! Chooses the file and the position for a block that is added or moved.

use crate::analysis::providers::Alias;
use crate::analysis::{Context, Module};
use crate::syntax::{Document, Item};
use crate::text::Span;

/// Whether module-specific code can be added to `document`: a writable HCL file that is neither an override
/// file nor linked into other modules, and that Terragrunt does not copy in from elsewhere.
pub(crate) fn is_own(cx: &Context<'_>, document: &Document) -> bool {
    let is_joined = cx.modules_of(document.root()).any(|it| it.folder.joined_files.contains(&document.id));
    !is_joined
        && document.writable
        && !document.is_json
        && !document.is_override()
        && !cx.is_linked(document.root())
}

/// The offset at which to insert a block before `item`: above its comments, unless they start the file.
pub(crate) fn start_of(item: Item<'_>) -> usize {
    match item.span_with_comments().start() {
        0 => item.node.span().start(),
        start => start,
    }
}

/// The text to move with `item`, which includes its comments unless they start the file.
pub(crate) fn moving_span(item: Item<'_>) -> Span {
    Span::new(start_of(item), item.node.span().end())
}

/// The path for a new file in `module`: `STEM.tf`, with a number added if that name is taken.
pub(crate) fn free_file(cx: &Context<'_>, module: &Module<'_>, stem: &str) -> std::path::PathBuf {
    let path = |stem: &str| module.folder.path.join(format!("{stem}.tf"));
    // OpenTofu would ignore the new file beside `STEM.tofu`.
    let is_hidden = |stem: &str| cx.disk.exists(&path(stem).with_extension("tofu"));
    let is_free = |stem: &str| {
        !is_hidden(stem)
            && !cx.disk.exists(&path(stem))
            && module.documents.iter().all(|it| it.path != path(stem))
    };
    path(&Alias::numbered(stem, is_free))
}
