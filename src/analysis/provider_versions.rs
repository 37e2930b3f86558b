//! What a module says about the versions of its providers.

use super::Module;
use crate::syntax::Item;
use crate::terraform::version::{Constraint, Version};

impl<'a> Module<'a> {
    /// The items that constrain `provider`, in provider blocks and in `required_providers`.
    pub(crate) fn provider_versions(&self, provider: &str) -> impl Iterator<Item = Item<'a>> {
        let blocks = self.providers.iter().filter(move |block| block.label(0) == provider);
        let required = self.setting("required_providers").filter_map(move |block| block.get(provider));
        let required = required
            .filter_map(|entry| if entry.value.is_object() { entry.get("version") } else { Some(entry) });
        blocks.filter_map(|block| block.get("version")).chain(required)
    }

    /// All of the module's version constraints on `provider`, combined.
    pub(crate) fn provider_constraint(&self, provider: &str) -> Constraint {
        let constraints =
            self.provider_versions(provider).filter_map(|item| Constraint::parse(item.value.literal()?));
        constraints.fold(Constraint::default(), Constraint::and)
    }

    /// The version of `provider` in the lock file or in `.terraform/plugins`.
    pub(crate) fn installed_provider(&self, provider: &str) -> Option<Version> {
        let installed = self.folder.init_evidence.providers.iter().filter(|(name, _)| name == provider);
        installed.filter_map(|(_, version)| Version::parse(version)).max()
    }
}
