use crate::analysis::Context;
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::Kind;

transform! {
    name: "json-literals",
    stage: Prepare,

    /// Replaces `null` in a JSON file with `""`, and removes `true` and `false` from its lists.
    ///
    /// 0.11 read `null` as an empty string, and ignored bools in a list.
    ///
    /// ```diff
    /// @@ main.tf.json @@
    /// -{ "locals": { "suffix": null, "flags": [true, "quiet"] } }
    /// +{ "locals": { "suffix": "", "flags": [ "quiet"] } }
    /// @@ .terraform-version @@
    ///  0.11.14
    /// ```
    ///
    /// ## When to review
    ///
    /// If tflift cannot tell which Terraform version the module was written for, it leaves these values
    /// unchanged, because they are far more common in later code. Pass `--from 0.11` if the module ran on
    /// 0.11.
    pub(crate) struct JsonLiterals;
}

impl Transform for JsonLiterals {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for document in cx.documents().filter(|document| document.is_json && cx.is_legacy(document.root())) {
            let mut fixes = document.nodes().filter_map(|node| match (node.kind(), node.parent()?.kind()) {
                (Kind::Null, _) => Some((node, Fix::text(node, node.span(), "\"\""))),
                (Kind::Bool(_), Kind::List(_)) => Some((node, Fix::remove(node))),
                _ => None,
            });
            if cx.modules_of(document.root()).any(|module| !module.folder.guessed) {
                fixes.for_each(|(node, fix)| findings.safe(node, fix));
            } else if let Some((first, _)) = fixes.next() {
                let message = "tflift cannot tell if this module is 0.11 code, so it leaves `null` and bools in lists \
                    unchanged. 0.11 read `null` as \"\" and ignored such bools. Pass `--from 0.11` if the \
                    module ran on 0.11";
                findings.review(first, Fix::none(), message);
            }
        }
    }
}
