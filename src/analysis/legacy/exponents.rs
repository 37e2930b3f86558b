//! Whether a float whose value is unknown may be large enough for 0.11 to print it with an exponent.

use std::cell::Cell;

use smallvec::smallvec;

use super::convert::to_float;
use super::{OldType, old_type};
use crate::analysis::{Context, Reference, Referent};
use crate::syntax::{BinaryOperator, Kind, Node, Nodes};

impl<'a> Context<'a> {
    /// Whether `node` is an unknown 0.11 float that may reach a million with the variable values in the code.
    pub(crate) fn may_get_exponent(&self, node: Node<'a>) -> bool {
        if old_type(node) != OldType::Float || !self.is_legacy(node) {
            return false;
        }
        !self.value(node).is_known() && (self.may_grow(node) || self.is_unbounded(node))
    }

    /// Whether unknown operands that are small, such as lengths, can give a result beyond the bounds.
    fn may_grow(&self, node: Node<'a>) -> bool {
        let multiplies = Cell::new(false);
        let operands = |node: Node<'a>| {
            let is_product =
                matches!(node.kind(), Kind::Binary(BinaryOperator::Multiply | BinaryOperator::Divide, ..));
            multiplies.set(multiplies.get() || is_product);
            let is_arithmetic = matches!(node.kind(), Kind::Binary(..) | Kind::Unary(..))
                || matches!(node.function(), Some("abs" | "ceil" | "floor" | "max" | "min"));
            (is_arithmetic && !self.value(node).is_known()).then(|| node.children())
        };
        let origins = self.origins(node, operands);
        // The exponent starts at 1e6 and below 1e-4. A known operand must leave room for the unknown ones.
        let plain = if multiplies.get() { 0.01..1e3 } else { 1e-4..1e5 };
        let is_extreme = |number: f64| number != 0.0 && !plain.contains(&number.abs());
        origins.into_iter().any(|origin| {
            let value = self.value(origin);
            origin.function() == Some("pow") && !value.is_known()
                || value.texts().filter_map(to_float).any(is_extreme)
        })
    }

    /// Whether the size of the number `node` depends on an attribute, a remote module or a file.
    fn is_unbounded(&self, node: Node<'a>) -> bool {
        let is_small = |operand: &Node<'a>| {
            self.value(*operand).likely_text().and_then(to_float).is_some_and(|number| number < 1e6)
        };
        let operands = |node: Node<'a>| match (node.kind(), node.function()) {
            (Kind::Binary(BinaryOperator::Modulo, _, divisor), _) => Some(smallvec![node.at(divisor)]),
            (Kind::Index { base, .. }, _) => Some(smallvec![node.at(base)]),
            (Kind::Traversal { .. }, _) | (_, Some("file")) => None,
            (_, Some("index" | "length" | "log" | "signum")) => Some(Nodes::new()),
            (_, Some("min")) if node.children().iter().any(is_small) => Some(Nodes::new()),
            _ => Some(node.children()),
        };
        let comes_from_outside = |origin: &Node<'a>| match Reference::of(*origin).map(|it| it.target) {
            Some(Referent::Resource(_) | Referent::Call(_)) => {
                old_type(*origin) == OldType::Text && !self.value(*origin).is_known()
            }
            Some(_) => false,
            None => true,
        };
        self.origins(node, operands).iter().any(comes_from_outside)
    }
}
