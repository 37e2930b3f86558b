use crate::analysis::Context;
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::text::spell;

transform! {
    name: "dotted-providers",
    stage: Prepare,

    /// Moves an alias from the label of a `provider` block into its `alias` argument.
    ///
    /// 0.11 reads what follows the first dot in the label as the start of the alias. 1.x allows no dot there.
    ///
    /// ```diff
    /// -provider "aws.west" {
    /// +provider "aws" {
    /// +  alias  = "west"
    ///    region = "us-west-2"
    ///  }
    /// ```
    pub(crate) struct DottedProviders;
}

impl Transform for DottedProviders {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for block in cx.blocks("provider") {
            let Some(label) = block.labels().next() else { continue };
            // The text as written, because 0.11 matches an interpolated alias by its text.
            let Some((provider, start)) = label.text().trim_matches('"').split_once('.') else { continue };
            let alias = match block.get("alias").map(|alias| alias.value) {
                None => Fix::add_argument(block, None, "alias", &format!("\"{start}\"")),
                Some(old) => {
                    let end = old.text().trim_matches('"');
                    let dot = if end.is_empty() { "" } else { "." };
                    Fix::text(old, old.span(), format!("\"{start}{dot}{end}\""))
                }
            };
            if spell::is_identifier(provider) {
                findings.safe(label, Fix::rename(label, provider).and(alias));
            }
        }
    }
}
