//! Finds the files outside a module that its strings may name, such as `"${path.module}/../keys/a.pub"`.
//! Copying an extra file costs only time, so every string with a `..` counts.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::configuration::Configuration;
use super::paths;
use crate::syntax::{Document, Kind, Node, Part};

/// Stands for the value of an interpolation.
const ANY: char = '*';

/// Returns the named paths that exist. `values` are the values of variables that are set outside the files.
pub(super) fn find<'a>(
    configuration: &Configuration,
    values: impl Iterator<Item = &'a str>,
) -> BTreeSet<PathBuf> {
    let mut patterns: BTreeSet<String> = values.flat_map(patterns_in).collect();
    let mut found = BTreeSet::new();
    patterns.extend(configuration.variable_files().flat_map(patterns_of));
    for module in configuration.modules() {
        let own: BTreeSet<String> = module.documents.iter().copied().flat_map(patterns_of).collect();
        found.extend(own.iter().flat_map(|pattern| expand(&module.folder.path, pattern)));
        patterns.extend(own);
    }
    // A path without `path.module` starts at the root, whichever module holds it.
    let root = &configuration.root().folder.path;
    found.extend(patterns.iter().flat_map(|pattern| expand(root, pattern)));
    found
}

fn patterns_of(document: &Document) -> Vec<String> {
    let strings = document.nodes_where(|kind| matches!(kind, Kind::Template(..)));
    let texts = strings.filter(|string| string.text().contains("..") || string.text().contains("dirname"));
    texts.filter(|string| is_planned(*string)).flat_map(|string| patterns_in(&sketch(string))).collect()
}

/// Whether a plan could read the file that the string names.
fn is_planned(string: Node<'_>) -> bool {
    string.ancestors().filter_map(Node::as_item).all(|item| match item.name() {
        "provisioner" | "description" | "backend" => false,
        "source" => item.parent().is_none_or(|block| block.name() != "module"),
        _ => true,
    })
}

/// The string's text, with a placeholder for each interpolation.
fn sketch(string: Node<'_>) -> String {
    let part = |part: &Part| match part {
        Part::Text(run) => string.meaning(run).to_owned(),
        Part::Interpolation { expression, .. } => folder(string.at(*expression)).unwrap_or(ANY.into()),
        Part::Directive(_) => ANY.into(),
    };
    string.parts().iter().map(part).collect::<String>().replace('\\', "/").replace("%s", "*")
}

/// The relative path that `path.module`, `path.root`, `path.cwd` or a `dirname` of one stands for.
fn folder(expression: Node<'_>) -> Option<String> {
    let expression = expression.peel();
    match (expression.function(), &*expression.children()) {
        (Some("dirname"), [inner]) => Some(folder(*inner)? + "/.."),
        (Some("abspath"), [inner]) => folder(*inner),
        _ => matches!(expression.text(), "path.module" | "path.root" | "path.cwd").then(|| ".".into()),
    }
}

/// The paths with a `..` in `text`, which may be one path with spaces or a command with several paths.
fn patterns_in(text: &str) -> Vec<String> {
    let words = text.split(|next: char| next.is_whitespace() || "\"'=,;()[]{}<>|&".contains(next));
    let pattern = |word: &str| {
        let steps: Vec<&str> = word.split('/').collect();
        let first = steps.iter().position(|step| *step == "..")?;
        // What comes before an interpolation is unknown, and most often the module's own folder.
        let start = steps[..first].iter().rposition(|step| step.is_empty() || step.contains(ANY));
        Some(steps[start.map_or(0, |at| at + 1)..].join("/"))
    };
    words.chain([text]).filter_map(pattern).collect()
}

fn expand(base: &Path, pattern: &str) -> Vec<PathBuf> {
    let mut found = vec![base.to_owned()];
    for step in pattern.split('/').filter(|step| !step.is_empty()) {
        found = match (step.split_once(ANY), step.rsplit_once(ANY)) {
            (Some((prefix, _)), Some((_, suffix))) => {
                let entries = found.iter().flat_map(|folder| paths::entries(folder));
                let fits = |name: &str| name.starts_with(prefix) && name.ends_with(suffix);
                let is_hidden = |name: &str| prefix.is_empty() && name.starts_with('.');
                entries.filter(|path| fits(&paths::name(path)) && !is_hidden(&paths::name(path))).collect()
            }
            _ => found.iter().map(|folder| folder.join(step)).filter(|path| path.exists()).collect(),
        };
    }
    found
}
