//! Writes a translated template file: in place, or as a copy if something else needs the old text.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::sharing::{Mentions, is_only_rendered};
use super::{Renderer, Template, read_back};
use crate::analysis::Context;
use crate::analysis::templates::TemplateSource;
use crate::rewrite::{FileChange, Fix};
use crate::syntax::Node;
use crate::text::spell;

/// Returns `None` if the file must not change and a copy cannot be used either.
pub(super) fn write<'a>(
    cx: &Context<'a>,
    mentions: &Mentions<'a>,
    template: &Template<'_, 'a>,
    file: &Path,
    new: &str,
) -> Option<Fix> {
    let blocks: Vec<_> =
        template.uses.iter().flat_map(|(renderer, _)| renderer.declaration.blocks()).collect();
    let calls = template.uses.iter().filter_map(|(renderer, source)| match *source {
        TemplateSource::File { call, path } => Some((renderer, call, path)),
        _ => None,
    });
    let is_read_back = template.uses.iter().any(|(renderer, _)| !read_back::readers(cx, renderer).is_empty());
    let is_own = |call: Node<'a>, path: Node<'a>| {
        let readers = readers_of_file(cx, call, path);
        !is_read_back
            && path.document().writable
            && readers.into_iter().all(|reader| is_only_rendered(cx, reader, &blocks))
    };
    let own: FxHashSet<_> =
        calls.clone().filter(|(_, call, path)| is_own(*call, *path)).map(|(.., path)| path).collect();
    // A file outside these modules may be used by other modules, whose migration would translate it again.
    let is_inside = cx.modules().any(|module| file.starts_with(&module.folder.path));
    let write = |path, before| Fix::file(FileChange::Write { path, before, after: new.into() });
    if is_inside && cx.disk.is_writable(file) && !mentions.has_other(file, &own) {
        return Some(write(file.to_owned(), Some(template.text.clone().into())));
    }
    let redirect = |(renderer, call, path): (&Renderer<'_, 'a>, Node<'a>, Node<'a>)| {
        let is_whole = cx.origins(renderer.argument.value, |_| None)[..] == [call];
        let place = if own.contains(&path) { path } else { is_whole.then_some(renderer.argument.value)? };
        let paths = cx.paths(path);
        let folder =
            &cx.modules_of(place).next().filter(|_| paths.complete && paths.known.len() == 1)?.folder.path;
        let copy = place_for_copy(cx, mentions, file, folder)?;
        let relative = copy.strip_prefix(folder).ok()?.to_str()?.replace('\\', "/");
        let spelled = format!("\"${{path.module}}/{}\"", spell::in_quotes(&relative));
        let text = if place == path { spelled } else { format!("file({spelled})") };
        Some(Fix::replace(place.peel(), text).and(write(copy, None)))
    };
    calls.map(redirect).collect()
}

/// The expressions that get the file at `path`: the `call` of `file`, or all uses of the data source that reads it.
fn readers_of_file<'a>(cx: &Context<'a>, call: Node<'a>, path: Node<'a>) -> Vec<Node<'a>> {
    let Some(data) = path.top_item().filter(|_| call.function().is_none()) else { return vec![call] };
    let readers = cx.resource_readers(data);
    readers.iter().map(|reader| reader.attribute_read().map_or(reader.node, |(whole, _)| whole)).collect()
}

/// Chooses the path of the copy: beside the file if that is inside the module's `folder`, and never in a
/// folder that is archived or uploaded.
fn place_for_copy(cx: &Context<'_>, mentions: &Mentions<'_>, file: &Path, folder: &Path) -> Option<PathBuf> {
    let places =
        [file.starts_with(folder).then(|| file.to_owned()), file.file_name().map(|name| folder.join(name))];
    let names = |place: PathBuf| {
        let replaces = place.extension().is_some_and(|it| it == "tpl" || it == "tmpl");
        [replaces.then(|| place.with_extension("tftpl")), Some(place.with_added_extension("tftpl"))]
    };
    let is_free = |copy: &PathBuf| {
        !cx.disk.exists(copy) && cx.disk.is_writable(copy) && !mentions.has_other(copy, &FxHashSet::default())
    };
    places.into_iter().flatten().flat_map(names).flatten().find(is_free)
}
