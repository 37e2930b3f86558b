//! Keeps `ignore_changes` in step with the arguments.

use crate::analysis::Declaration;
use crate::rewrite::Fix;
use crate::syntax::{Kind, Node, StepKind};
use crate::text::Span;

/// Each entry of `ignore_changes`, with the span of each name in it.
pub(in crate::transforms::upgrade) fn entries<'a>(resource: &Declaration<'a>) -> Vec<(Node<'a>, Vec<Span>)> {
    let lists =
        resource.blocks().flat_map(|it| it.all("lifecycle")).filter_map(|it| it.get("ignore_changes"));
    let entries = lists.flat_map(|list| list.value.elements_or_self());
    entries.map(|entry| (entry, names_in(entry))).collect()
}

fn names_in(entry: Node<'_>) -> Vec<Span> {
    match entry.kind() {
        Kind::Traversal { base, steps } => {
            let mut names = base.map(|base| names_in(entry.at(base))).unwrap_or_default();
            names.extend(steps.iter().filter(|step| step.kind == StepKind::Name).map(|step| step.span));
            names
        }
        Kind::Index { base, .. } => names_in(entry.at(base)),
        // In JSON, an entry is a string.
        _ => entry.texts().filter(|(_, text)| !text.contains(['.', '['])).map(|(span, _)| span).collect(),
    }
}

pub(in crate::transforms::upgrade) fn is_ignored(resource: &Declaration<'_>, name: &str) -> bool {
    starting_with(resource, &[name]).chain(starting_with(resource, &["all"])).next().is_some()
}

fn starting_with<'a>(resource: &Declaration<'a>, path: &[&str]) -> std::vec::IntoIter<(Node<'a>, Vec<Span>)> {
    let mut entries = entries(resource);
    entries.retain(|(entry, names)| {
        names.iter().map(|name| entry.source(*name)).take(path.len()).eq(path.iter().copied())
    });
    entries.into_iter()
}

pub(super) fn rename(resource: &Declaration<'_>, old: &[&str], new: &[&str]) -> Fix {
    let shared = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let rename = |(entry, names): (Node<'_>, Vec<Span>)| {
        let span = names.get(shared)?.through(*names.get(old.len().checked_sub(1)?)?);
        (shared < old.len()).then(|| Fix::text(entry, span, new[shared..].join("[0].")))
    };
    starting_with(resource, old).filter_map(rename).collect()
}

pub(super) fn remove(resource: &Declaration<'_>, path: &[&str]) -> Fix {
    Fix::remove_all(&starting_with(resource, path).map(|(entry, _)| entry).collect::<Vec<_>>())
}
