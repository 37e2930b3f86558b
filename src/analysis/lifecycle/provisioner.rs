//! When a provisioner runs, and what it needs.

use crate::analysis::{Reference, Referent};
use crate::syntax::{Item, Node};

pub(crate) fn runs_on_destroy(provisioner: Item<'_>) -> bool {
    provisioner.get("when").is_some_and(|when| when.value.text().trim_matches('"') == "destroy")
}

/// Whether the provisioner needs a connection.
pub(crate) fn is_remote(provisioner: Item<'_>) -> bool {
    provisioner.label(0) != "local-exec"
}

/// Whether a resource or a provisioner has a connection of its own that names a host.
pub(crate) fn has_host(block: Item<'_>) -> bool {
    block.get("connection").is_some_and(|connection| connection.get("host").is_some())
}

/// Whether `node` is a reference that 1.x forbids in a destroy-time provisioner.
pub(crate) fn is_outside(node: Node<'_>) -> bool {
    Reference::of(node).is_some_and(|reference| match reference.target {
        Referent::Builtin("each", name) => name != "key",
        Referent::This | Referent::Builtin(..) | Referent::Bound => false,
        Referent::Variable(_) | Referent::Local(_) | Referent::Call(_) | Referent::Resource(_) => true,
    })
}

pub(crate) fn reads_outside(node: Node<'_>) -> bool {
    node.descendants().any(is_outside)
}

/// The text of an expression as a `.tf` file would have it, so without JSON escapes.
pub(crate) fn as_hcl(node: Node<'_>) -> String {
    let unescaped = || serde_json::from_str(&format!("\"{}\"", node.text())).ok();
    node.document().is_json.then(unescaped).flatten().unwrap_or_else(|| node.text().to_owned())
}
