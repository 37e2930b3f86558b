//! Finds the other uses of a template, which need its text to stay the same.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::Context;
use crate::analysis::flow::Hop;
use crate::analysis::templates::text_parts;
use crate::syntax::{Item, Kind, Node};

/// The arguments that name a file, or a folder, to copy, pack or run.
const FILE_ARGUMENTS: [&str; 7] =
    ["filename", "script", "source", "source_dir", "source_file", "source_path", "file_path"];

/// The expressions that refer to each file or folder, and the words of commands, which may be file names.
pub(super) struct Mentions<'a> {
    paths: FxHashMap<PathBuf, Vec<Node<'a>>>,
    words: FxHashSet<&'a str>,
}

impl<'a> Mentions<'a> {
    pub(super) fn new(cx: &Context<'a>) -> Self {
        let mut mentions = Self { paths: FxHashMap::default(), words: FxHashSet::default() };
        for node in cx.all_modules().iter().flat_map(|module| &module.documents).flat_map(|it| it.nodes()) {
            let item =
                node.as_item().filter(|item| item.parent().is_some_and(|outer| outer.name() != "module"));
            let path = match (item, node.function()) {
                (Some(item), _) if FILE_ARGUMENTS.contains(&item.name()) => Some(item.value),
                (Some(item), _) if matches!(item.name(), "command" | "program" | "scripts") => {
                    let is_separator = |next: char| next.is_whitespace() || "/\"'\\;)".contains(next);
                    mentions.words.extend(item.value.text().split(is_separator));
                    None
                }
                (_, Some(name)) if name.starts_with("file") && name != "fileexists" => {
                    node.children().first().copied()
                }
                _ => None,
            };
            let Some(node) = path else { continue };
            for path in cx.paths(node).known.into_iter().chain(cx.matching_files(node)) {
                let real = cx.disk.read(&path).map_or(path, |(real, _)| real);
                mentions.paths.entry(real).or_default().push(node);
            }
        }
        mentions
    }

    /// Whether anything but the expressions in `own` names `file`, or a folder that holds it.
    pub(super) fn has_other(&self, file: &Path, own: &FxHashSet<Node<'a>>) -> bool {
        let mut readers = file.ancestors().filter_map(|path| self.paths.get(path)).flatten();
        let name = file.file_name().and_then(|name| name.to_str()).unwrap_or_default();
        readers.any(|reader| !own.contains(reader)) || self.words.contains(name)
    }
}

/// Whether the text of `source` is used only as the `template` of `blocks`.
pub(super) fn is_only_rendered<'a>(cx: &Context<'a>, source: Node<'a>, blocks: &[Item<'a>]) -> bool {
    let mut only = true;
    cx.trace(source, |_, hop| {
        match hop {
            Hop::Read(_) => return true,
            Hop::Into(outer) if matches!(outer.kind(), Kind::Template(..) | Kind::Parentheses(_)) => {
                return true;
            }
            Hop::Into(outer) if text_parts(outer).is_some() || cx.sources(outer).is_some() => return true,
            // Translation does not change whether a template is empty.
            Hop::Into(outer) if outer.as_binary().is_some() => {
                only &= outer.children().iter().any(|side| side.literal() == Some(""));
            }
            Hop::Argument(item) => {
                only &=
                    item.name() == "template" && item.parent().is_some_and(|block| blocks.contains(&block));
            }
            _ => only = false,
        }
        false
    });
    only
}
