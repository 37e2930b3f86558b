use crate::analysis::Context;
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::Kind;

transform! {
    name: "json-literals",
    stage: Prepare,

    /// Writes what 0.11 read in a JSON file for `null`, and for `true` and `false` in a list.
    ///
    /// `null` was an empty string, and the bools were left out of the list.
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
    /// Nothing shows the module's language. These are far more common in later code, so they stay.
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
                let message = "nothing shows this module's language, so `null`, and a bool in a list, stay as they \
                               are; 0.11 read \"\" and nothing, so pass `--from 0.11` if it ran this";
                findings.review(first, Fix::none(), message);
            }
        }
    }
}
