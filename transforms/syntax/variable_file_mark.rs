use crate::analysis::Context;
use crate::analysis::dialect::MIGRATED_MARK;
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::{Class, Document, FileKind, Node};

transform! {
    name: "variable-file-mark",
    stage: Meaning,

    /// Adds a "migrated" comment to a standalone variable file, if migrating it twice would change its
    /// values.
    ///
    /// `${` and `%{` were plain text in a 0.11 variable file, so tflift escapes them. Normally the module's
    /// `required_version` stops a second run from escaping them again. A file that has no module, or that you
    /// pass by its own path, gets a comment for that purpose. Do not delete the comment.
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
    /// The file already contains `$${` or `%%{`. If it was migrated before, by hand or with its module, do
    /// not migrate it again.
    pub(crate) struct VariableFileMark;
}

impl Transform for VariableFileMark {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        let is_standalone = |document: &&Document| {
            cx.disk.is_named(&document.path)
                || cx.modules_of(document.root()).any(|it| it.documents.is_empty())
        };
        let files = cx.documents().filter(|it| it.kind == FileKind::Variables && !it.is_json);
        for document in files.filter(|it| cx.is_legacy(it.root())).filter(is_standalone) {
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
                    let message = "this string looks escaped already, and tflift escapes it again to keep the value that \
                        0.11 read. If this file was migrated before, do not apply this change";
                    findings.review(twice, fix, message).headline();
                }
                None => findings.safe(escaped, fix),
            }
        }
    }
}
