//! Properties that must hold for any input. Each function panics if its property is violated. The seeded
//! tests and the fuzz targets call them.
#![allow(clippy::unwrap_used, reason = "a failed step is a failed check")]

#[cfg(test)]
mod mutate;
#[cfg(test)]
mod tests;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use tempfile::TempDir;

use crate::state::{Configuration, ProcessInputs, State};
use crate::syntax::{Document, FileKind, Kind, Language, Node, Part, both_readings, comments};
use crate::text::Span;
use crate::{Migration, Options, WriteOptions};

/// The input to [`pipeline`] is split at form feeds, and its parts are written to these files.
const FILES: [&str; 5] = ["main.tf", "child/main.tf", "terraform.tfvars", "more.tf.json", "main_override.tf"];

/// Checks that the 0.11 parser loses nothing: the text encodes back to the same bytes, and there is only
/// punctuation, white space and comments between the nodes of the tree.
pub fn front_end(bytes: &[u8]) {
    for kind in [FileKind::Configuration, FileKind::Variables, FileKind::Template] {
        let mut document = Document::new(PathBuf::from("main.tf"), kind, bytes);
        assert_eq!(document.form.encode(&document.text, &document.history, &[]), bytes);
        if document.parse(Language::Legacy).is_ok() && !document.is_json {
            document.nodes().for_each(accounts_for_its_text);
        }
    }
    shortcut(bytes);
}

/// Checks that if the shortcut parser accepts the input, hcl-edit accepts it too and gives the same tree.
pub fn shortcut(bytes: &[u8]) {
    let document = Document::new(PathBuf::from("main.tf"), FileKind::Configuration, bytes);
    let Some((quick, full)) = both_readings(&document.text) else { return };
    let [quick, full] = [quick, full.unwrap()].map(|tree| Document { tree, ..document.clone() });
    let describe = |node: Node<'_>| {
        let texts: Vec<_> = node.texts().collect();
        match node.kind() {
            // Text is compared by value, because its index in the tree's table may differ.
            Kind::Template(quoting, parts) => {
                let others: Vec<_> = parts.iter().filter(|part| !matches!(part, Part::Text(_))).collect();
                format!("{node:?} at {:?}: {quoting:?} {texts:?} {others:?}", node.span())
            }
            kind => format!("{node:?} at {:?}: {kind:?}", node.span()),
        }
    };
    quick.nodes().zip(full.nodes()).for_each(|(quick, full)| assert_eq!(describe(quick), describe(full)));
    assert_eq!(quick.tree.len(), full.tree.len());
}

fn accounts_for_its_text(node: Node<'_>) {
    let text = &node.document().text;
    let span = node.span();
    assert!(text.get(span.range()).is_some(), "{span:?} does not fit the text");
    let mut done = span.start();
    for child in node.children().into_iter().map(Node::span).chain([Span::at(span.end())]) {
        assert!(done <= child.start() && span.contains(child), "the parts of {node:?} are out of order");
        if matches!(node.kind(), Kind::Object(_) | Kind::List(_) | Kind::Item { .. }) {
            let gap = Span::new(done, child.start());
            let comments = comments(text, gap);
            let is_separator = |(at, byte): (usize, &u8)| {
                b"{}[],= \t\r\n".contains(byte) || comments.iter().any(|it| it.range().contains(&at))
            };
            assert!(
                gap.range().zip(&text.as_bytes()[gap.range()]).all(is_separator),
                "{node:?} leaves out {:?}",
                gap.of(text)
            );
        }
        done = child.end();
    }
}

fn tree_of(bytes: &[u8]) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("child")).unwrap();
    for (name, part) in
        FILES.iter().zip(bytes.split(|byte| *byte == 0x0c)).filter(|(_, part)| !part.is_empty())
    {
        fs::write(folder.path().join(name), part).unwrap();
    }
    folder
}

fn plan(folder: &Path) -> Migration {
    Migration::plan(&[folder], &Options::default()).unwrap()
}

/// Checks that a migration does not panic, that its output parses, and that a second run changes nothing.
pub fn pipeline(bytes: &[u8]) {
    let folder = tree_of(bytes);
    let first = plan(folder.path());
    let own_fault = first.failures.iter().find(|failure| failure.message.contains("a bug in tflift"));
    assert!(own_fault.is_none(), "{own_fault:?}");
    if first.changes.is_empty() {
        return;
    }
    assert!(!first.diff().is_empty());
    first.changes.iter().filter_map(|change| change.after()).for_each(shortcut);
    first.write(&WriteOptions { allow_dirty: true }).unwrap();
    let second = plan(folder.path());
    assert!(second.changes.is_empty(), "a second run changes:\n{}", String::from_utf8_lossy(&second.diff()));
    assert!(
        second.failures.len() <= first.failures.len(),
        "the output cannot be read: {:?}",
        second.failures
    );
}

/// Checks that reading a state does not panic, and that a repaired state needs no further repair.
pub fn state(bytes: &[u8]) {
    static SAMPLE: LazyLock<Configuration> = LazyLock::new(|| {
        let folder = tree_of(
            concat!(include_str!("sample/main.tf"), "\x0c", include_str!("sample/child/main.tf")).as_bytes(),
        );
        plan(folder.path()).write(&WriteOptions { allow_dirty: true }).unwrap();
        Configuration::read(folder.path(), &Options::default()).unwrap()
    });
    let repair = |state: &State<'_>| SAMPLE.repair(state, &ProcessInputs::default()).bytes;
    if let Some(repaired) = State::parse(bytes).ok().and_then(|state| repair(&state)) {
        assert_eq!(repair(&State::parse(&repaired).unwrap()).map(String::from_utf8), None);
    }
}
