use crate::analysis::{Address, Context};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::{FileKind, Item, Node};

transform! {
    name: "idle-settings",
    stage: Prepare,

    /// Removes settings that do nothing in 0.11, and that 1.x rejects.
    ///
    /// These are the `atlas` block of `terraform push`, unknown settings in the `terraform` block, an empty
    /// `type` of a variable or port of a connection, and `lifecycle` on a data source or a remote state.
    ///
    /// A local that refers to itself is removed too if no resource, module or output uses it. 0.11 silently
    /// skipped such a local, but 1.x reports a cycle.
    ///
    /// ```diff
    /// -atlas {
    /// -  name = "example/network"
    /// -}
    /// -
    ///  resource "random_pet" "name" {}
    /// ```
    pub(crate) struct IdleSettings;
}

impl Transform for IdleSettings {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        let mut remove = |items: &mut dyn Iterator<Item = Item<'_>>| {
            let nodes: Vec<Node<'_>> = items.map(|item| item.node).collect();
            if let Some(first) = nodes.first() {
                findings.safe(*first, Fix::remove_all(&nodes));
            }
        };
        for document in cx.documents().filter(|document| document.kind == FileKind::Configuration) {
            remove(&mut document.whole().blocks("atlas"));
        }
        for block in cx.blocks("terraform").filter(|block| cx.is_legacy(block.node)) {
            remove(&mut block.items().filter(|setting| !is_setting(setting.name())));
        }
        for module in cx.modules() {
            let skipped = module.skipped_locals();
            let is_skipped = |local: &Item<'_>| skipped.contains(local.name());
            for block in module.documents.iter().flat_map(|document| document.whole().blocks("locals")) {
                if block.items().next().is_some() && block.items().all(|local| is_skipped(&local)) {
                    remove(&mut std::iter::once(block));
                } else {
                    remove(&mut block.items().filter(is_skipped));
                }
            }
        }
        let is_empty = |setting: &Item<'_>| setting.value.literal() == Some("");
        for block in cx.blocks("variable").filter(|block| cx.is_legacy(block.node)) {
            remove(&mut block.all("type").filter(is_empty));
        }
        for block in cx.blocks("resource").filter(|block| cx.is_legacy(block.node)) {
            let connections = block.all("provisioner").chain([block]).flat_map(|it| it.all("connection"));
            let ports = connections.flat_map(|it| it.all("port").chain(it.all("bastion_port")));
            remove(&mut ports.filter(is_empty));
        }
        // The `remote-state` transform turns these resources into data sources.
        let remote_states = cx.blocks("resource").filter(|it| {
            it.get("lifecycle").is_some() && Address::of(*it).is_some_and(Address::is_remote_state)
        });
        for block in cx.blocks("data").chain(remote_states) {
            let is_for_resources = |it: Item<'_>| {
                matches!(it.name(), "create_before_destroy" | "ignore_changes" | "prevent_destroy")
            };
            let has_no_effect = |lifecycle: &Item<'_>| {
                lifecycle.items().next().is_some() && lifecycle.items().all(is_for_resources)
            };
            remove(&mut block.all("lifecycle").filter(has_no_effect));
        }
    }
}

/// Whether any release of Terraform or OpenTofu takes `name` in its `terraform` block.
fn is_setting(name: &str) -> bool {
    matches!(
        name,
        "backend"
            | "cloud"
            | "encryption"
            | "experiments"
            | "language"
            | "provider_meta"
            | "required_providers"
            | "required_version"
            | "state_store"
    )
}
