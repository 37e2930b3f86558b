use std::path::{Path, PathBuf};

use crate::analysis::flow::Hop;
use crate::analysis::{Context, Declaration, Module};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::schema::TypeFacts;
use crate::syntax::{Class, Document, Node};

transform! {
    name: "stored-code",
    stage: Stamp,

    /// Reports a resource that uploads, hashes, archives or generates a file which the migration changes.
    ///
    /// ```diff
    ///  data "archive_file" "function" {
    ///    type        = "zip"
    ///    output_path = "function.zip"
    /// -  source_dir  = "${path.module}"
    /// +  # TFLIFT-TODO(stored-code): this reads main.tf, which the migration changes, so the next plan will show a change. Exclude that file, or accept the change
    /// +  source_dir = path.module
    ///  }
    /// ```
    ///
    /// ## When to review
    ///
    /// The file belongs to another root module, which is migrated separately. Check whether the diff changes
    /// it.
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
                    findings.manual(path, changed_file_message(file));
                }
            }
            for (type_name, facts) in TypeFacts::all() {
                for argument in facts.folder_argument.into_iter().chain(facts.file_argument) {
                    for (_, resource) in module.of_either_mode(type_name) {
                        check(cx, resource, argument, &changed, findings);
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
    resource: &Declaration<'a>,
    argument: &str,
    changed: &[&Path],
    findings: &mut Findings,
) {
    let Some(path) = resource.get(argument).map(|item| item.value) else { return };
    // Skip a disabled block. Its path often ends in an empty default, and would then name the module's whole
    // folder.
    if cx.count(resource).likely_text() == Some("0") {
        return;
    }
    let paths = cx.paths(path).known;
    let is_folder = TypeFacts::of(resource.block.label(0)).folder_argument == Some(argument);
    let mut files = paths.iter().flat_map(|named| {
        let from = &changed[changed.partition_point(|file| *file < named.as_path())..];
        let holds = move |file: &&&Path| **file == named || is_folder && file.starts_with(named);
        from.iter().take_while(holds).filter(move |file| !is_excluded(cx, resource, named, file))
    });
    match (files.next(), resource.block.name(), resource.block.label(0)) {
        (Some(file), "resource", "local_file") => {
            let message = format!(
                "this resource writes {}, which the migration changes, so the next apply would undo the \
                 migration of that file. Update the resource to write the migrated text",
                file.file_name().unwrap_or_default().display()
            );
            findings.manual(path, message);
        }
        (Some(file), ..) => findings.manual(path, changed_file_message(file)),
        (None, ..) => {
            let below =
                |named: &PathBuf| if is_folder { cx.disk.files_below(named) } else { vec![named.clone()] };
            if let Some(file) = paths.iter().flat_map(below).find(|file| is_migrated_separately(cx, file)) {
                let message = format!(
                    "this reads {}, which is migrated separately from this module. Check that the diff does \
                     not change that file",
                    cx.disk.display(&file).display()
                );
                findings.review(path, Fix::none(), message);
            }
        }
    }
}

/// Whether `file` is Terraform code that this run migrates with other modules, so that its changes are not
/// known here.
fn is_migrated_separately(cx: &Context<'_>, file: &Path) -> bool {
    file.extension().is_some_and(|it| it == "tf" || it == "tofu" || it == "tfvars")
        && !file.iter().any(|name| name == ".terraform")
        && cx.disk.exists(file)
        && cx.disk.is_writable(file)
        && cx.estate.documents.iter().all(|document| document.path != file)
}

fn changed_file_message(file: &Path) -> String {
    format!(
        "this reads {}, which the migration changes, so the next plan will show a change. Exclude \
         that file, or accept the change",
        file.file_name().unwrap_or_default().display()
    )
}

fn is_excluded<'a>(cx: &Context<'a>, resource: &Declaration<'a>, folder: &Path, file: &Path) -> bool {
    let Some(excludes) = resource.get("excludes") else { return false };
    cx.value(excludes.value).element().texts().any(|name| file.starts_with(folder.join(name)))
}

/// Whether the file's content reaches a resource argument, and not only outputs and provisioners.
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
