use crate::analysis::Context;
use crate::analysis::dialect::MIGRATED_MARK;
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::{Class, Document, FileKind, Node};

transform! {
    name: "variable-file-mark",
    stage: Meaning,

    /// Marks a variable file that is kept elsewhere as migrated, if a second migration would change its values.
    ///
    /// `${` and `%{` were plain text in a variable file, and get escaped. A module's `required_version` keeps
    /// that from happening twice. A file that has no module, or is named as a path, gets a comment for that.
    /// Leave it in.
    ///
    /// ```diff
    /// @@ prod.tfvars @@
    /// -greeting = "Hello, ${name}"
    /// +# tflift has migrated this file from Terraform 0.11.
    /// +greeting = "Hello, $${name}"
    /// ```
    ///
    /// ## When to review
    ///
    /// Such a file has `$${` or `%%{` already. If it was migrated before, by hand or with its module, do not
    /// migrate it again.
    pub(crate) struct VariableFileMark;
}

impl Transform for VariableFileMark {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        let is_elsewhere = |document: &&Document| {
            cx.disk.is_named(&document.path)
                || cx.modules_of(document.root()).all(|it| it.documents.is_empty())
        };
        let files = cx.documents().filter(|it| it.kind == FileKind::Variables && !it.is_json);
        for document in files.filter(|it| cx.is_legacy(it.root())).filter(is_elsewhere) {
            let first_with = |marks: [&str; 2]| {
                let has_mark = |string: &Node<'_>| {
                    string.texts().any(|(_, text)| marks.iter().any(|it| text.contains(it)))
                };
                document.whole().all(Class::String).find(has_mark)
            };
            let Some(escaped) = first_with(["${", "%{"]) else { continue };
            let fix = Fix::insert(document.root(), 0, format!("{MIGRATED_MARK}\n"));
            match first_with(["$${", "%%{"]) {
                Some(twice) => {
                    let message = "this looks escaped already, and is escaped again to keep the text that 0.11 \
                                   read; if this file was migrated before, leave it as it is";
                    findings.review(twice, fix, message).headline();
                }
                None => findings.safe(escaped, fix),
            }
        }
    }
}
