use std::path::PathBuf;

use crate::analysis::Context;
use crate::rewrite::{FileChange, Findings, Fix, Transform, transform};
use crate::syntax::{Document, FileKind};

transform! {
    name: "json-files",
    stage: Repair,

    /// Renames a `.tf` or `.tfvars` file that holds JSON, so that its name ends in `.json`.
    ///
    /// 0.11 recognizes JSON by the file's content, but 1.x only by the file's name.
    ///
    /// ```diff
    /// @@ generated.tf @@
    /// -{ "locals": { "team": "web" } }
    /// @@ generated.tf.json @@
    /// +{ "locals": { "team": "web" } }
    /// ```
    ///
    /// ## When to review
    ///
    /// If a script passes the renamed file with `-var-file`, update the name in the script.
    pub(crate) struct JsonFiles;
}

impl Transform for JsonFiles {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        let is_misnamed = |document: &&Document| {
            document.is_json
                && document.new_path.is_none()
                && document.path.extension().is_none_or(|it| it != "json")
        };
        for document in cx.documents().filter(is_misnamed) {
            let root = document.root();
            let is_linked =
                cx.modules_of(root).any(|module| document.path.parent() != Some(&module.folder.path));
            let Some(path) = free_name(cx, document).filter(|_| !is_linked) else {
                findings.manual(
                    root,
                    "1.x reads JSON only from a file whose name ends in `.json`. Rename this file and any \
                     symbolic link to it",
                );
                continue;
            };
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let fix = Fix::file(FileChange::Rename { file: document.id, path });
            if document.kind == FileKind::Variables
                && name != "terraform.tfvars.json"
                && !name.contains(".auto.")
            {
                findings.review(
                    root,
                    fix,
                    format!("this file contains JSON, so it is renamed to {name}. Use the new name wherever you pass \
                        it with `-var-file`"),
                );
            } else {
                findings.safe(root, fix);
            }
        }
    }
}

/// An unused name that ends in `.json`. A variable file never gets a number added, because its name decides
/// whether and when Terraform loads it.
fn free_name(cx: &Context<'_>, document: &Document) -> Option<PathBuf> {
    let name = document.path.file_name()?.to_str()?;
    let stem = name.trim_end_matches(".tf");
    let numbered = |number: usize| match stem.strip_suffix("override").filter(|_| document.is_override()) {
        Some(start) => format!("{start}{number}_override.tf.json"),
        None => format!("{stem}_{number}.tf.json"),
    };
    let others = (2..100).map(numbered).filter(|_| document.kind == FileKind::Configuration);
    let mut paths =
        [format!("{name}.json")].into_iter().chain(others).map(|name| document.path.with_file_name(name));
    paths.find(|path| !cx.disk.exists(path))
}
