//! The 0.11 type of an expression.

use super::signature;
use crate::analysis::{Reference, Referent};
use crate::syntax::{BinaryOperator, Kind, Node, UnaryOperator};
use crate::text::Precedence;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OldType {
    /// A string, or a list or map of strings.
    Text,
    Int,
    Float,
    Bool,
}

pub(crate) fn old_type(node: Node<'_>) -> OldType {
    match node.kind() {
        Kind::Bool(_) | Kind::Number if !node.is_interpolated() => OldType::Text,
        Kind::Bool(_) | Kind::Unary(UnaryOperator::Not, _) => OldType::Bool,
        Kind::Number if node.text().contains('.') => OldType::Float,
        Kind::Number => OldType::Int,
        Kind::Parentheses(inner) => old_type(node.at(inner)),
        Kind::Unary(UnaryOperator::Negate, _) => operand_type(node),
        Kind::Binary(operator, ..) if operator.precedence() >= Precedence::Sum => operand_type(node),
        Kind::Binary(..) => OldType::Bool,
        Kind::Conditional(_, yes, no) => match old_type(node.at(yes)) {
            OldType::Text => old_type(node.at(no)),
            first => first,
        },
        Kind::Call { name, .. } => signature(node.source(name)).map_or(OldType::Text, |it| it.result),
        Kind::Traversal { steps: [.., last], .. } if !matches!(node.source(last.span), "index" | "count") => {
            OldType::Text
        }
        Kind::Traversal { .. } => match Reference::of(node) {
            Some(Reference { target: Referent::Builtin("count", "index"), .. }) => OldType::Int,
            Some(Reference { target: Referent::Resource(_), rest: [only], .. })
                if node.source(only.span) == "count" =>
            {
                OldType::Int
            }
            _ => OldType::Text,
        },
        _ => OldType::Text,
    }
}

/// The type that the operator at `node` converts its operands to.
pub(crate) fn operand_type(node: Node<'_>) -> OldType {
    match node.as_binary() {
        Some((BinaryOperator::Or | BinaryOperator::And, ..)) => OldType::Bool,
        Some((BinaryOperator::Equal | BinaryOperator::NotEqual, left, _)) => old_type(left),
        None if matches!(node.kind(), Kind::Unary(UnaryOperator::Not, _)) => OldType::Bool,
        _ if node.children().into_iter().any(|operand| old_type(operand) == OldType::Float) => OldType::Float,
        _ => OldType::Int,
    }
}
