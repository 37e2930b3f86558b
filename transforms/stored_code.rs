use std::path::Path;

use crate::analysis::flow::Hop;
use crate::analysis::{Context, Module};
use crate::rewrite::{Findings, Transform, manual};
use crate::syntax::{Class, Document, Item, Node};

manual! {
    name: "stored-code",
    stage: Stamp,

    /// Marks a resource that stores, hashes or packs a file which the migration itself changes.
    ///
    /// ```diff
    ///  data "archive_file" "function" {
    ///    type        = "zip"
    ///    output_path = "function.zip"
    /// -  source_dir  = "${path.module}"
    /// +  # TFLIFT-TODO(stored-code): this takes in main.tf, which the migration changes, so what stores it changes too; leave that file out under 0.11 first, or accept the change
    /// +  source_dir = path.module
    ///  }
    /// ```
    pub(super) struct StoredCode;
}

/// The resources and data sources that read a file or a folder, and their argument that names it.
const READERS: [(&str, &str); 5] = [
    ("archive_file", "source_dir"),
    ("archive_file", "source_file"),
    ("google_storage_bucket_object", "source"),
    ("local_file", "filename"),
    ("template_dir", "source_dir"),
];

impl Transform for StoredCode {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        let is_changed = |document: &&Document| document.original.is_none() || !document.history.is_empty();
        let mut changed: Vec<&Path> = cx.documents().filter(is_changed).map(|it| &*it.path).collect();
        changed.sort_unstable();
        for module in cx.modules().filter(|_| !changed.is_empty()) {
            for (path, reader) in named_paths(module) {
                let paths = cx.paths(path).known;
                let mut files = paths.iter().flat_map(|named| {
                    let from = &changed[changed.partition_point(|file| *file < named.as_path())..];
                    let below = from.iter().take_while(move |file| file.starts_with(named));
                    below.filter(move |file| !is_excluded(cx, reader, named, file))
                });
                if let Some(file) = files.next().filter(|_| reader.is_some() || is_stored(cx, path)) {
                    let message = format!(
                        "this takes in {}, which the migration changes, so what stores it changes too; leave that \
                         file out under 0.11 first, or accept the change",
                        file.file_name().unwrap_or_default().display()
                    );
                    findings.manual(path, message);
                }
            }
        }
    }
}

/// Each expression that names what is read, with the block that reads it, unless a function does.
fn named_paths<'a>(module: &Module<'a>) -> Vec<(Node<'a>, Option<Item<'a>>)> {
    let calls = module.documents.iter().flat_map(|document| document.whole().all(Class::Call));
    let reads = |name: &str| name.starts_with("file") && !matches!(name, "fileexists" | "fileset");
    let calls = calls.filter(|call| call.function().is_some_and(reads));
    let mut paths: Vec<_> = calls.filter_map(|call| Some((*call.children().first()?, None))).collect();
    for (type_name, argument) in READERS {
        for (_, reader) in module.of_either_mode(type_name) {
            let writes = type_name == "local_file" && reader.block.name() == "resource";
            paths.extend(reader.get(argument).filter(|_| !writes).map(|it| (it.value, Some(reader.block))));
        }
    }
    paths
}

fn is_excluded<'a>(cx: &Context<'a>, reader: Option<Item<'a>>, folder: &Path, file: &Path) -> bool {
    let Some(excludes) = reader.and_then(|block| block.get("excludes")) else { return false };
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
