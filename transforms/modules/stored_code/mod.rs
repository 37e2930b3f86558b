mod elsewhere;

use std::path::{Path, PathBuf};

use crate::analysis::flow::Hop;
use crate::analysis::{Context, Declaration, Module};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::schema::TypeFacts;
use crate::syntax::{Class, Document, Item, Node};
use crate::text::spell;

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
    /// A file that the migration creates, such as `versions.tf`, is added to the `excludes` of an archive.
    ///
    /// ## When to review
    ///
    /// The file belongs to another root module, which is migrated separately, and tflift sees no change to
    /// it from here. Check whether the diff changes it.
    pub(crate) struct StoredCode;
}

impl Transform for StoredCode {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        let is_changed = |document: &&Document| document.original.is_none() || !document.history.is_empty();
        let mut changed: Vec<&Path> = cx.documents().filter(is_changed).map(|it| &*it.path).collect();
        changed.sort_unstable();
        for module in cx.modules().filter(|_| !changed.is_empty()) {
            for path in paths_of_calls(module) {
                let mut paths = cx.paths(path).known;
                let file =
                    paths.iter().find(|named| changed.binary_search(&named.as_path()).is_ok()).cloned();
                paths.retain(|file| elsewhere::is_migrated(cx, file));
                let file = file.as_ref().or_else(|| elsewhere::first_changed(cx, &paths));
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
    let mut files = Vec::new();
    let mut others = Vec::new();
    for named in &paths {
        let from = &changed[changed.partition_point(|file| *file < named.as_path())..];
        let inside =
            from.iter().copied().take_while(|file| file == named || is_folder && file.starts_with(named));
        files.extend(inside.filter(|file| !is_excluded(cx, resource, named, file)));
        let below = if is_folder { cx.disk.files_below(named) } else { vec![named.clone()] };
        let is_other =
            |file: &PathBuf| elsewhere::is_migrated(cx, file) && !is_excluded(cx, resource, named, file);
        others.extend(below.into_iter().filter(is_other));
    }
    if let [folder] = &paths[..]
        && let Some(fix) = exclude_new_files(cx, resource, folder, &files).filter(|_| is_folder)
    {
        findings.safe(path, fix);
        files.clear();
    }
    let file = files.first().copied().or_else(|| elsewhere::first_changed(cx, &others).map(PathBuf::as_path));
    match (file, resource.block.name(), resource.block.label(0)) {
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
            if let Some(file) = others.first() {
                let message = format!(
                    "this reads {}, which is migrated separately from this module. Check that the diff does \
                     not change that file",
                    cx.disk.display(file).display()
                );
                findings.review(path, Fix::none(), message);
            }
        }
    }
}

/// Adds `files` to the `excludes` of an archive of `folder`. `None` unless the migration creates all of them.
fn exclude_new_files<'a>(
    cx: &Context<'a>,
    resource: &Declaration<'a>,
    folder: &Path,
    files: &[&Path],
) -> Option<Fix> {
    cx.schema(resource.block)?.field("excludes")?;
    let excludes = resource.get("excludes");
    let edited = excludes.unwrap_or(resource.block).node.document();
    let is_new = |file: &&Path| cx.documents().any(|it| it.path == **file && it.original.is_none());
    let packs_the_edit = edited.path.starts_with(folder) && !is_excluded(cx, resource, folder, &edited.path);
    if files.is_empty() || !files.iter().all(is_new) || packs_the_edit {
        return None;
    }
    let name =
        |file: &&Path| Some(spell::quoted(&file.strip_prefix(folder).ok()?.to_str()?.replace('\\', "/")));
    let names = files.iter().map(name).collect::<Option<Vec<_>>>()?.join(", ");
    Some(match excludes {
        Some(excludes) => extend_list(excludes, &names),
        None => {
            let last = resource.block.items().rfind(|item| item.equals().is_some());
            Fix::add_argument(resource.block, last, "excludes", &format!("[{names}]"))
        }
    })
}

fn extend_list(list: Item<'_>, elements: &str) -> Fix {
    match list.value.as_list().and_then(|mut elements| elements.pop()) {
        Some(last) => {
            let gap = if list.value.text().contains('\n') { "\n" } else { " " };
            Fix::insert(last, last.span().end(), format!(",{gap}{elements}"))
        }
        None => Fix::wrap(list.value.peel(), "concat(", &format!(", [{elements}])")),
    }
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
