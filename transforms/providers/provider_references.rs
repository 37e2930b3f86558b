use crate::analysis::Context;
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::Node;

transform! {
    name: "provider-references",
    stage: Repair,

    /// Removes the quotes from `provider` arguments, and from the keys and values of a `providers` map.
    ///
    /// ```diff
    ///  provider "aws" {
    ///    alias = "west"
    ///  }
    ///
    ///  resource "aws_sqs_queue" "jobs" {
    /// -  provider = "aws.west"
    /// +  provider = aws.west
    ///  }
    /// ```
    pub(crate) struct ProviderReferences;
}

impl Transform for ProviderReferences {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for wiring in cx.modules().map(|module| module.wiring()) {
            let values =
                wiring.uses.iter().flat_map(|(name, nodes)| nodes.iter().map(move |node| (name, *node)));
            let keys = wiring.all_passes().map(|pass| (&pass.inner, pass.entry.key()));
            for (name, node) in values.chain(keys).filter(|(name, node)| name.is_valid() && is_quoted(*node))
            {
                findings.safe(node, Fix::text(node, node.span(), name.to_string()));
            }
        }
        // 0.11 treats an empty provider name or alias as unset.
        for (kind, argument) in [("resource", "provider"), ("data", "provider"), ("provider", "alias")] {
            let items = cx.blocks(kind).filter_map(|block| block.get(argument));
            for item in items.filter(|item| item.value.text() == "\"\"") {
                findings.safe(item.node, Fix::remove(item.node));
            }
        }
    }
}

fn is_quoted(node: Node<'_>) -> bool {
    node.text().starts_with('"') && !node.document().is_json && node.document().writable
}
