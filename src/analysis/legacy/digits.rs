//! 0.11 stores an unquoted `true` or `false` (a "bare bool") as "1" or "0". This module decides where to keep
//! that digit: where the value is read if it is always a bool or a digit, otherwise where it is written.

use rustc_hash::FxHashSet;

use super::convert::to_bool;
use super::need::Leaves;
use super::{Need, Use};
use crate::analysis::values::{NewType, Value};
use crate::analysis::{Context, Module};
use crate::syntax::Node;

impl<'a> Context<'a> {
    /// The bare bools and attribute references to convert to digits where they are written, because an
    /// expression elsewhere reads the digit.
    pub(crate) fn bools_read_as_digits(&self) -> &FxHashSet<Node<'a>> {
        self.digits.get_or_init(|| {
            let mut leaves = Leaves::new(Need::reads_digit);
            for used in self.uses() {
                if used.value.may_be_collection() || self.must_convert_at_source(used) {
                    leaves.add(&used.value, used.need);
                }
            }
            let mut literals: FxHashSet<_> = leaves.found.iter().filter_map(|leaf| leaf.bare_bool).collect();
            literals.extend(self.bools_read_by_unmigrated_modules());
            literals.extend(self.attributes_in_root_outputs());
            literals
        })
    }

    /// The bare bools that are read as text by a called module, or by a 0.11 caller, that this run does not migrate.
    fn bools_read_by_unmigrated_modules(&self) -> Vec<Node<'a>> {
        if self.uses().next().is_none() {
            return Vec::new();
        }
        let is_unmigrated = |module: &&Module<'a>| {
            let is_migrated_now = module.folder.writable && module.was_legacy();
            !is_migrated_now && (!module.callers.is_empty() || module.was_legacy())
        };
        let documents = self.all_modules().iter().filter(is_unmigrated).flat_map(|module| &module.documents);
        let mut literals = Vec::new();
        for used in documents.flat_map(|document| document.nodes()).filter_map(|node| self.use_of(node)) {
            // Modern code may compare with a real bool.
            if used.need != Need::Compared
                || self.is_legacy(used.node)
                || used.value.is_surely(NewType::String)
            {
                let leaves = used.leaves(Need::reads_digit).into_iter();
                literals.extend(leaves.filter_map(|leaf| leaf.bare_bool).filter(|it| it.document().writable));
            }
        }
        literals
    }

    /// The attribute references that gave a digit in a root's output, and would give "true" or "false" in 1.x.
    fn attributes_in_root_outputs(&self) -> Vec<Node<'a>> {
        let roots = self.modules().filter(|module| module.was_legacy() && module.is_root());
        let values = roots.flat_map(|root| root.outputs.values()).filter_map(|output| output.get("value"));
        let mut references = Vec::new();
        for node in values.map(|item| item.value).filter(|node| self.is_legacy(*node)) {
            let used = Use { node, need: Need::Text, exact: false, value: self.value(node) };
            let texts =
                used.leaves(Need::reads_digit).into_iter().filter(|leaf| leaf.is_surely(NewType::String));
            references
                .extend(texts.filter_map(|leaf| leaf.bare_bool).filter(|it| it.as_reference().is_some()));
        }
        references
    }

    fn must_convert_at_source(&self, used: &Use<'a>) -> bool {
        if used.need != Need::Compared {
            let is_text = used.need == Need::Text && used.value.is_surely(NewType::String);
            return used.value.has_bare_bool() && (is_text || !used.value.is_bool_or_digit());
        }
        // If the other side is a constant that is not a bool, both "1" and "true" differ from it.
        let other = used.node.other_operand().map(|other| self.value(other));
        let differs_anyway =
            other.is_some_and(|other| other.constant().is_some_and(|text| to_bool(text).is_none()));
        !differs_anyway && (!used.value.is_bool_or_digit() || used.value.is_surely(NewType::String))
    }

    /// Whether `value` is always a bool or a digit, and can still be a bool after the migration.
    pub(crate) fn may_stay_bool(&self, value: &Value<'a>) -> bool {
        value.is_bool_or_digit()
            && value
                .scalars()
                .filter_map(|it| it.bare_bool)
                .any(|it| !self.bools_read_as_digits().contains(&it))
    }
}

impl Need<'_> {
    /// Whether "1" and `true` give different results under this conversion.
    pub(crate) fn reads_digit(self) -> bool {
        matches!(self, Self::Text | Self::Int | Self::Float | Self::Compared)
    }
}

impl Node<'_> {
    /// The other operand of the binary operator that this node is an operand of.
    pub(crate) fn other_operand(self) -> Option<Self> {
        let side = self.with_wrappers();
        let (_, left, right) = side.parent()?.as_binary()?;
        Some(if left == side { right } else { left })
    }
}
