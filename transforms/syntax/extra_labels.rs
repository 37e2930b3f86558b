use crate::analysis::Context;
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::{Item, comments};
use crate::text::Span;

transform! {
    name: "extra-labels",
    stage: Prepare,

    /// Removes extra block labels, which 0.11 ignored and 1.x rejects.
    ///
    /// ```diff
    /// -provider "aws" "west" {
    /// +provider "aws" {
    ///    alias  = "west"
    ///    region = "us-west-2"
    ///  }
    /// ```
    pub(crate) struct ExtraLabels;
}

impl Transform for ExtraLabels {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        let mut keep = |count: usize, block: Item<'_>| {
            if block.labels().len() > count && !block.node.document().is_json && cx.is_legacy(block.node) {
                findings.safe(block.key(), without_labels_after(count, block));
            }
        };
        for kind in ["module", "output", "provider"] {
            cx.blocks(kind).for_each(|block| keep(1, block));
        }
        for resource in cx.blocks("resource") {
            resource.all("lifecycle").chain(resource.all("connection")).for_each(|block| keep(0, block));
            for provisioner in resource.all("provisioner") {
                keep(1, provisioner);
                provisioner.all("connection").for_each(|block| keep(0, block));
            }
        }
    }
}

/// Removes all labels after the first `count`, each with the space before it unless that has a comment.
fn without_labels_after(count: usize, block: Item<'_>) -> Fix {
    let keys: Vec<Span> = [block.key()].into_iter().chain(block.labels()).map(|key| key.span()).collect();
    let remove = |pair: &[Span]| {
        let has_comment = !comments(&block.node.document().text, pair[0].until(pair[1])).is_empty();
        Fix::text(block.node, if has_comment { pair[1] } else { Span::new(pair[0].end(), pair[1].end()) }, "")
    };
    keys.windows(2).skip(count).map(remove).collect()
}
