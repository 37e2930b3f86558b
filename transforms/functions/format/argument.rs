//! What is known of the values that a call formats.

use crate::analysis::legacy::convert::{has_exponent, to_float};
use crate::analysis::legacy::{OldType, old_type};
use crate::analysis::values::{NewType, Scalar, Value};
use crate::analysis::{Context, Reference, Referent};
use crate::syntax::{BinaryOperator, Node};

/// An argument after the format string.
pub(super) struct Argument<'a> {
    pub(super) node: Node<'a>,
    pub(super) old: OldType,
    /// The argument's value. For a list that `formatlist` iterates over, the value of any one element.
    pub(super) value: Value<'a>,
    pub(super) is_iterated: bool,
    /// Whether 1.x's `%v` always prints the value without an exponent.
    pub(super) is_small: bool,
}

impl<'a> Argument<'a> {
    pub(super) fn new(cx: &Context<'a>, node: Node<'a>, is_formatlist: bool) -> Self {
        let value = cx.value(node);
        let is_iterated = is_formatlist && (value.lists().next().is_some() || value.may_be_anything());
        let value = if is_iterated { value.element() } else { value };
        Self { node, old: old_type(node), is_small: is_small(cx, node, &value), value, is_iterated }
    }

    /// Whether every value that the argument can have is in the code.
    pub(super) fn is_fully_known(&self) -> bool {
        self.value.is_known() && self.value.inputs().next().is_none()
    }
}

fn is_small<'a>(cx: &Context<'a>, node: Node<'a>, value: &Value<'a>) -> bool {
    let node = node.peel();
    let closed = value.inputs().next().is_none();
    let is_plain = |scalar: &Scalar<'_>| match scalar.text() {
        _ if scalar.is_surely(NewType::String) || scalar.ty == NewType::Bool => true,
        Some(text) => closed && !to_float(text).is_some_and(has_exponent),
        None => false,
    };
    match node.as_binary() {
        _ if value.is_scalar() && value.scalars().all(is_plain) => true,
        _ if value.texts().filter_map(to_float).any(has_exponent) => false,
        Some((BinaryOperator::Add | BinaryOperator::Subtract, left, right)) => {
            [left, right].into_iter().all(|side| is_small(cx, side, &cx.converted(side, OldType::Int)))
        }
        _ => {
            let is_index =
                Reference::of(node).is_some_and(|it| it.target == Referent::Builtin("count", "index"));
            is_index || matches!(node.function(), Some("length" | "index"))
        }
    }
}
