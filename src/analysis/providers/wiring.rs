//! Where a module configures providers, uses them and passes them on.

use std::collections::{BTreeMap, BTreeSet};

use super::{Alias, ProviderName};
use crate::analysis::{Context, Declaration, Module};
use crate::syntax::{Item, Node};

/// An entry of a call's `providers` map.
#[derive(Clone, Debug)]
pub(crate) struct Pass<'a> {
    pub(crate) entry: Item<'a>,
    /// The configuration's name in the called module.
    pub(crate) inner: ProviderName<'a>,
    /// The configuration's name in the calling module.
    pub(crate) outer: ProviderName<'a>,
}

#[derive(Debug, Default)]
pub(crate) struct Wiring<'a> {
    /// The `provider` blocks.
    pub(crate) blocks: BTreeMap<ProviderName<'a>, Declaration<'a>>,
    /// The values of `provider` arguments and of entries in `providers` maps.
    pub(crate) uses: BTreeMap<ProviderName<'a>, Vec<Node<'a>>>,
    /// Each provider implied by a resource with no `provider` argument, with one such resource.
    pub(crate) implied: BTreeMap<&'a str, Item<'a>>,
    passes: BTreeMap<&'a str, Vec<Pass<'a>>>,
}

impl<'a> Wiring<'a> {
    fn of(module: &Module<'a>) -> Self {
        let mut wiring = Self::default();
        for &block in &module.providers {
            let first = Declaration { block, overrides: Vec::new() };
            let declaration = wiring.blocks.entry(ProviderName::of_block(block)).or_insert(first);
            declaration.overrides.extend((declaration.block != block).then_some(block));
        }
        for (address, resource) in module.resources.iter() {
            let mut is_named = false;
            for argument in resource.blocks().filter_map(|block| block.get("provider")) {
                is_named |= wiring.add_use(argument.value).is_some();
            }
            if !is_named {
                wiring.implied.entry(address.provider()).or_insert(resource.block);
            }
        }
        for (name, call) in module.calls.iter() {
            let maps = call.blocks().flat_map(|block| block.all("providers"));
            let bodies = maps.flat_map(|map| map.value.elements_or_self());
            for entry in bodies.flat_map(Node::items) {
                let names = ProviderName::of_reference(entry.key()).zip(wiring.add_use(entry.value));
                let pass = names.map(|(inner, outer)| Pass { entry, inner, outer });
                wiring.passes.entry(name).or_default().extend(pass);
            }
        }
        wiring
    }

    fn add_use(&mut self, node: Node<'a>) -> Option<ProviderName<'a>> {
        let name = ProviderName::of_reference(node)?;
        self.uses.entry(name.clone()).or_default().push(node);
        Some(name)
    }

    /// The entries of a call's `providers` map.
    pub(crate) fn passes(&self, call: &str) -> &[Pass<'a>] {
        self.passes.get(call).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn all_passes(&self) -> impl Iterator<Item = &Pass<'a>> {
        self.passes.values().flatten()
    }

    /// The `providers` entry that passes the configuration `inner` to the called module.
    pub(crate) fn pass(&self, call: &str, inner: &ProviderName<'a>) -> Option<&Pass<'a>> {
        self.passes(call).iter().rfind(|pass| pass.inner == *inner)
    }

    /// The configurations that the module defines or uses. One that is defined and used appears twice.
    pub(crate) fn names(&self) -> impl Iterator<Item = &ProviderName<'a>> {
        self.blocks.keys().chain(self.uses.keys())
    }

    /// The aliases of `provider` that the module configures or uses.
    pub(crate) fn aliases(&self, provider: &str) -> impl Iterator<Item = &Alias> {
        self.names().filter(move |name| name.provider == provider).filter_map(|name| name.alias.as_ref())
    }

    /// Each provider that the module mentions, with one mention. The built-in provider is left out.
    pub(crate) fn providers(&self) -> BTreeMap<&'a str, Node<'a>> {
        let uses = self.uses.iter().filter_map(|(name, nodes)| Some((name.provider, *nodes.first()?)));
        let implied = self.implied.iter().map(|(provider, block)| (*provider, block.key()));
        let blocks = self.blocks.iter().map(|(name, declaration)| (name.provider, declaration.block.key()));
        let named = uses.chain(implied).chain(blocks);
        named.filter(|(name, _)| *name != "terraform" && crate::text::spell::is_identifier(name)).collect()
    }
}

impl Declaration<'_> {
    /// Whether this `provider` block is only a placeholder for a configuration that a caller passes.
    pub(crate) fn is_proxy(&self) -> bool {
        self.blocks().flat_map(Item::items).all(|item| matches!(item.name(), "alias" | "version"))
    }
}

impl<'a> Module<'a> {
    pub(crate) fn wiring(&self) -> &Wiring<'a> {
        self.wiring.get_or_init(|| Wiring::of(self))
    }

    /// Whether exactly one of the two modules was 0.11 code. The other may already have renamed aliases.
    pub(crate) fn is_mixed_with(&self, other: &Module<'_>) -> bool {
        self.was_legacy() != other.was_legacy()
    }

    /// The `configuration_aliases` that the module declares.
    pub(crate) fn declared_aliases(&self) -> BTreeSet<ProviderName<'a>> {
        let entries = self.setting("required_providers").flat_map(Item::items);
        let lists = entries.filter_map(|entry| entry.get("configuration_aliases")?.value.as_list());
        lists.flatten().filter_map(ProviderName::of_reference).collect()
    }
}

impl<'a> Context<'a> {
    /// For each call to `module`, the entry that passes it `name`.
    pub(crate) fn passes_to(
        &self,
        module: &Module<'a>,
        name: &ProviderName<'a>,
    ) -> impl Iterator<Item = Option<&Pass<'a>>> {
        module.callers.iter().map(|(caller, call)| self.module(*caller).wiring().pass(call, name))
    }

    /// Whether `module` has callers, and each of them passes it `name`.
    pub(crate) fn is_always_passed(&self, module: &Module<'a>, name: &ProviderName<'a>) -> bool {
        !module.callers.is_empty() && self.passes_to(module, name).all(|pass| pass.is_some())
    }

    /// Whether `module` seems to be used in ways that tflift cannot see: by other callers, or as a root.
    pub(crate) fn has_unseen_callers(&self, module: &Module<'a>) -> bool {
        let has_state = module.folder.init_evidence.initialized || module.setting("backend").next().is_some();
        has_state
            || module.folder.is_run_by_unit
            || module.folder.automatic_variable_files > 0
            || !module.folder.unread_callers.is_empty()
            || self.is_published(module)
    }

    /// `module`, then each module that it calls directly or indirectly.
    pub(crate) fn modules_below<'c>(&'c self, module: &'c Module<'a>) -> Vec<&'c Module<'a>> {
        let mut found = vec![module];
        let mut seen = BTreeSet::from([module.id]);
        let mut next = 0;
        while let Some(&caller) = found.get(next) {
            let callees = caller.calls.values().filter_map(|call| caller.callee(call));
            found.extend(callees.filter(|id| seen.insert(*id)).map(|id| self.module(id)));
            next += 1;
        }
        found
    }

    /// Whether the file that holds `node` is linked into several modules.
    pub(crate) fn is_linked(&self, node: Node<'_>) -> bool {
        self.modules_of(node).nth(1).is_some()
    }
}
