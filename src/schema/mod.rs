//! Provider schemas: what is a block or an attribute, a set or a list, sensitive or not.

mod facts;
mod index;
mod json;
mod notation;
mod shape;
#[cfg(test)]
mod tests;
pub(crate) mod upgrades;

use rustc_hash::FxHashMap;

pub(crate) use facts::TypeFacts;
use index::{Index, Section};
pub(crate) use shape::{Block, Field, Type};
use upgrades::Subject;

static LEGACY: Index = Index::new(include_str!("../../data/schemas/legacy.txt"));
static CURRENT: Index = Index::new(include_str!("../../data/schemas/current.txt"));

/// Which generation of a provider's releases a module runs on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Era {
    /// A release from the time of Terraform 0.11, or the nearest one that could be indexed.
    Legacy,
    Current,
}

/// Whether a type names a `resource` or a `data` block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Mode {
    Managed,
    Data,
}

/// The built-in schemas and those from `--schema`, which take precedence.
#[derive(Debug, Default)]
pub(crate) struct Schemas {
    added: [FxHashMap<String, Block>; Section::COUNT],
}

impl Schemas {
    /// Adds the output of `terraform providers schema -json`. On an error, nothing is added.
    pub(crate) fn add(&mut self, json: &[u8]) -> Result<(), String> {
        for (section, name, block) in json::read(json)? {
            self.added[section as usize].insert(name, block);
        }
        Ok(())
    }

    /// The schema of a resource or data source. It falls back to the other era if `era` lacks the type.
    pub(crate) fn resource(&self, mode: Mode, type_name: &str, era: Era) -> Option<&Block> {
        let section = match mode {
            Mode::Managed => Section::Resource,
            Mode::Data => Section::Data,
        };
        self.find(section, type_name, era)
    }

    /// The schema of a `provider` block. It falls back to the other era if `era` lacks the provider.
    pub(crate) fn provider(&self, name: &str, era: Era) -> Option<&Block> {
        let find = |name| self.find(Section::Provider, name, era);
        find(name).or_else(|| find(schema_source(name)?))
    }

    /// The built-in schema of `subject` in `era`, with no fallback.
    pub(crate) fn built_in(subject: Subject<'_>, era: Era) -> Option<&'static Block> {
        let [index, _] = era.indexes();
        match subject {
            Subject::Type(Mode::Managed, type_name) => index.block(Section::Resource, type_name),
            Subject::Type(Mode::Data, type_name) => index.block(Section::Data, type_name),
            Subject::Provider(name) => index.block(Section::Provider, name),
        }
    }

    /// The provider version that the built-in index has for `era`, with no fallback.
    pub(crate) fn version(&self, provider: &str, era: Era) -> Option<&str> {
        let [index, _] = era.indexes();
        index.release(schema_source(provider).unwrap_or(provider))
    }

    fn find(&self, section: Section, name: &str, era: Era) -> Option<&Block> {
        let added = self.added[section as usize].get(name);
        added.or_else(|| era.indexes().into_iter().find_map(|index| index.block(section, name)))
    }
}

impl Era {
    /// This era's index, followed by the fallback index.
    fn indexes(self) -> [&'static Index; 2] {
        match self {
            Self::Legacy => [&LEGACY, &CURRENT],
            Self::Current => [&CURRENT, &LEGACY],
        }
    }
}

/// The provider whose schema to use instead: one built from the same source, with the same version numbers.
fn schema_source(provider: &str) -> Option<&'static str> {
    (provider == "google-beta").then_some("google")
}
