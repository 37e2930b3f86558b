//! Provider schemas: what is a block or an attribute, a set or a list, sensitive or not.

mod index;
mod json;
mod notation;
mod shape;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashMap;

use index::{Index, Section};
pub(crate) use shape::{Block, Field, Type};

static LEGACY: Index = Index::new(include_str!("../../data/schemas/legacy.txt"));
static CURRENT: Index = Index::new(include_str!("../../data/schemas/current.txt"));

/// Which release of a provider a module runs on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Era {
    /// A release from the days of Terraform 0.11, or the nearest one that could be indexed.
    Legacy,
    Current,
}

/// Whether a type names a `resource` or a `data` block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Mode {
    Managed,
    Data,
}

/// The built-in index, and over it the schemas that the user supplied.
#[derive(Debug, Default)]
pub(crate) struct Schemas {
    added: [FxHashMap<String, Block>; Section::COUNT],
}

impl Schemas {
    /// Takes in the output of `terraform providers schema -json`, whole or not at all.
    pub(crate) fn add(&mut self, json: &[u8]) -> Result<(), String> {
        for (section, name, block) in json::read(json)? {
            self.added[section as usize].insert(name, block);
        }
        Ok(())
    }

    /// The shape of a resource or data source; from the other era if this one lacks it.
    pub(crate) fn resource(&self, mode: Mode, type_name: &str, era: Era) -> Option<&Block> {
        let section = match mode {
            Mode::Managed => Section::Resource,
            Mode::Data => Section::Data,
        };
        self.find(section, type_name, era)
    }

    /// The settings of a `provider` block; from the other era if this one lacks the provider.
    pub(crate) fn provider(&self, name: &str, era: Era) -> Option<&Block> {
        let find = |name| self.find(Section::Provider, name, era);
        find(name).or_else(|| find(twin(name)?))
    }

    /// The release that the built-in index holds for exactly this era.
    pub(crate) fn version(&self, provider: &str, era: Era) -> Option<&str> {
        let [index, _] = era.indexes();
        index.release(twin(provider).unwrap_or(provider))
    }

    fn find(&self, section: Section, name: &str, era: Era) -> Option<&Block> {
        let added = self.added[section as usize].get(name);
        added.or_else(|| era.indexes().into_iter().find_map(|index| index.block(section, name)))
    }
}

impl Era {
    /// Its own index, then the one to fall back on.
    fn indexes(self) -> [&'static Index; 2] {
        match self {
            Self::Legacy => [&LEGACY, &CURRENT],
            Self::Current => [&CURRENT, &LEGACY],
        }
    }
}

/// The indexed provider that is built from the same source, and released under the same numbers.
fn twin(provider: &str) -> Option<&'static str> {
    (provider == "google-beta").then_some("google")
}
