//! Where a bare `true` or `false` gets back the "1" or "0" that 0.11 stored for it: at the place that
//! reads it, if all that can arrive there is a switch, and otherwise where it is written.

use rustc_hash::FxHashSet;

use super::convert::to_bool;
use super::{Need, Use};
use crate::analysis::values::{NewType, Value};
use crate::analysis::{Context, Module};
use crate::syntax::Node;

impl<'a> Context<'a> {
    /// The bare bools, and the attributes with bools, that become digits where they are written, for the sake of a reader elsewhere.
    pub(crate) fn bools_read_as_digits(&self) -> &FxHashSet<Node<'a>> {
        self.digits.get_or_init(|| {
            let mut literals = FxHashSet::default();
            for used in self.uses().filter(|used| used.value.may_be_collection() || self.needs_source(used)) {
                let leaves = used.leaves().into_iter().filter(|(_, need)| need.reads_digit());
                literals.extend(leaves.filter_map(|(leaf, _)| leaf.bare_bool));
            }
            literals.extend(self.read_beyond_migration());
            literals.extend(self.attributes_in_root_outputs());
            literals
        })
    }

    /// The bare bools that a module reads as text which is migrated at another time, or already was.
    fn read_beyond_migration(&self) -> Vec<Node<'a>> {
        if self.uses().next().is_none() {
            return Vec::new();
        }
        let is_beyond = |module: &&Module<'a>| {
            let is_migrated_now = module.folder.writable && module.was_legacy();
            !module.callers.is_empty() && !is_migrated_now
        };
        let documents = self.all_modules().iter().filter(is_beyond).flat_map(|module| &module.documents);
        let mut literals = Vec::new();
        for used in documents.flat_map(|document| document.nodes()).filter_map(|node| self.use_of(node)) {
            // Modern code may compare with a real bool.
            if used.need != Need::Compared
                || self.is_legacy(used.node)
                || used.value.is_surely(NewType::String)
            {
                let leaves = used.leaves().into_iter().filter(|(_, need)| need.reads_digit());
                literals.extend(
                    leaves.filter_map(|(leaf, _)| leaf.bare_bool).filter(|it| it.document().writable),
                );
            }
        }
        literals
    }

    /// The attributes whose "true" or "false" would take the place of a digit in a root's output.
    fn attributes_in_root_outputs(&self) -> Vec<Node<'a>> {
        let roots = self.modules().filter(|module| module.was_legacy() && module.is_root());
        let values = roots.flat_map(|root| root.outputs.values()).filter_map(|output| output.get("value"));
        let mut references = Vec::new();
        for node in values.map(|item| item.value).filter(|node| self.is_legacy(*node)) {
            let used = Use { node, need: Need::Text, exact: false, value: self.value(node) };
            let texts = used.leaves().into_iter().filter(|(leaf, _)| leaf.is_surely(NewType::String));
            references.extend(
                texts.filter_map(|(leaf, _)| leaf.bare_bool).filter(|it| it.as_reference().is_some()),
            );
        }
        references
    }

    fn needs_source(&self, used: &Use<'a>) -> bool {
        if used.need != Need::Compared {
            let is_text = used.need == Need::Text && used.value.is_surely(NewType::String);
            return used.value.has_bare_bool() && (is_text || !used.value.is_bool_or_digit());
        }
        // Neither spelling of a bool equals other text.
        let other = used.node.other_operand().map(|other| self.value(other));
        let differs_anyway =
            other.is_some_and(|other| other.constant().is_some_and(|text| to_bool(text).is_none()));
        !differs_anyway && (!used.value.is_bool_or_digit() || used.value.is_surely(NewType::String))
    }

    /// Whether `value` can still be a bool in 1.x where it was a digit in 0.11, and is always one or the other.
    pub(crate) fn stays_switch(&self, value: &Value<'a>) -> bool {
        value.is_bool_or_digit()
            && value
                .scalars()
                .filter_map(|it| it.bare_bool)
                .any(|it| !self.bools_read_as_digits().contains(&it))
    }
}

impl Need<'_> {
    /// Whether the place tells "1" from `true`.
    pub(crate) fn reads_digit(self) -> bool {
        matches!(self, Self::Text | Self::Int | Self::Float | Self::Compared)
    }
}

impl Node<'_> {
    /// The other side of the operator that this is a side of.
    pub(crate) fn other_operand(self) -> Option<Self> {
        let side = self.with_wrappers();
        let (_, left, right) = side.parent()?.as_binary()?;
        Some(if left == side { right } else { left })
    }
}
