use std::path::{Path, PathBuf};

use crate::analysis::flow::Hop;
use crate::analysis::{Context, Declaration, Module};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::schema::TypeFacts;
use crate::syntax::{Class, Document, Node};

transform! {
    name: "stored-code",
    stage: Stamp,

    /// Marks a resource that stores, hashes, packs or generates a file which the migration itself changes.
    ///
    /// ```diff
    ///  data "archive_file" "function" {
    ///    type        = "zip"
    ///    output_path = "function.zip"
    /// -  source_dir  = "${path.module}"
    /// +  # TFLIFT-TODO(stored-code): this takes in main.tf, which the migration writes, so what stores it changes; leave that file out, or accept the change
    /// +  source_dir = path.module
    ///  }
    /// ```
    ///
    /// ## When to review
    ///
    /// The file belongs to another root, so look for it in the diff.
    pub(crate) struct StoredCode;
}

impl Transform for StoredCode {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        let is_changed = |document: &&Document| document.original.is_none() || !document.history.is_empty();
        let mut changed: Vec<&Path> = cx.documents().filter(is_changed).map(|it| &*it.path).collect();
        changed.sort_unstable();
        for module in cx.modules().filter(|_| !changed.is_empty()) {
            for path in paths_of_calls(module) {
                let paths = cx.paths(path).known;
                let file = paths.iter().find(|named| changed.binary_search(&named.as_path()).is_ok());
                if let Some(file) = file.filter(|_| is_stored(cx, path)) {
                    findings.manual(path, is_taken_in(file));
                }
            }
            for (type_name, facts) in TypeFacts::all() {
                for argument in facts.folder_argument.into_iter().chain(facts.file_argument) {
                    for (_, holder) in module.of_either_mode(type_name) {
                        check(cx, holder, argument, &changed, findings);
                    }
                }
            }
        }
    }
}

fn paths_of_calls<'a>(module: &Module<'a>) -> impl Iterator<Item = Node<'a>> {
    let calls = module.documents.iter().flat_map(|document| document.whole().all(Class::Call));
    calls.filter_map(Node::path_read)
}

fn check<'a>(
    cx: &Context<'a>,
    holder: &Declaration<'a>,
    argument: &str,
    changed: &[&Path],
    findings: &mut Findings,
) {
    let Some(path) = holder.get(argument).map(|item| item.value) else { return };
    // An empty default, which switches the block off, would leave the path of the module's folder.
    if cx.count(holder).likely_text() == Some("0") {
        return;
    }
    let paths = cx.paths(path).known;
    let is_folder = TypeFacts::of(holder.block.label(0)).folder_argument == Some(argument);
    let mut files = paths.iter().flat_map(|named| {
        let from = &changed[changed.partition_point(|file| *file < named.as_path())..];
        let holds = move |file: &&&Path| **file == named || is_folder && file.starts_with(named);
        from.iter().take_while(holds).filter(move |file| !is_excluded(cx, holder, named, file))
    });
    match (files.next(), holder.block.name(), holder.block.label(0)) {
        (Some(file), "resource", "local_file") => {
            let message = format!(
                "this writes {}, which the migration changes, so the next apply would undo that; give it the new text",
                file.file_name().unwrap_or_default().display()
            );
            findings.manual(path, message);
        }
        (Some(file), ..) => findings.manual(path, is_taken_in(file)),
        (None, ..) => {
            let below =
                |named: &PathBuf| if is_folder { cx.disk.files_below(named) } else { vec![named.clone()] };
            if let Some(file) = paths.iter().flat_map(below).find(|file| is_migrated_apart(cx, file)) {
                let message = format!(
                    "this holds {}, which is migrated apart from this module; this assumes that the diff leaves it as it is",
                    cx.disk.display(&file).display()
                );
                findings.review(path, Fix::none(), message);
            }
        }
    }
}

/// Whether `file` is code under the paths that has no tie to these modules, so that its changes are out of sight.
fn is_migrated_apart(cx: &Context<'_>, file: &Path) -> bool {
    file.extension().is_some_and(|it| it == "tf" || it == "tfvars")
        && !file.iter().any(|name| name == ".terraform")
        && cx.disk.exists(file)
        && cx.disk.is_writable(file)
        && cx.estate.documents.iter().all(|document| document.path != file)
}

fn is_taken_in(file: &Path) -> String {
    format!(
        "this takes in {}, which the migration writes, so what stores it changes; leave that file out, or accept the change",
        file.file_name().unwrap_or_default().display()
    )
}

fn is_excluded<'a>(cx: &Context<'a>, holder: &Declaration<'a>, folder: &Path, file: &Path) -> bool {
    let Some(excludes) = holder.get("excludes") else { return false };
    cx.value(excludes.value).element().texts().any(|name| file.starts_with(folder.join(name)))
}

/// Whether the text reaches an argument, and not only outputs and provisioners.
fn is_stored<'a>(cx: &Context<'a>, path: Node<'a>) -> bool {
    let mut is_stored = false;
    cx.trace(path, |_, hop| {
        is_stored |= match hop {
            Hop::Argument(item) => !matches!(item.name(), "connection" | "provisioner"),
            other => matches!(other, Hop::Unread),
        };
        !is_stored
    });
    is_stored
}
