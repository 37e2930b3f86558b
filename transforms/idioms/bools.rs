use super::{applies, counts};
use crate::analysis::values::NewType;
use crate::analysis::{Context, Role, Slice};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::schema::Type;
use crate::syntax::{BinaryOperator, Kind, Node, UnaryOperator};
use crate::text::Precedence;

transform! {
    name: "idiom-bools",
    stage: Polish,
    switch: Skippable,

    /// Drops `? true : false` from a condition, and the quotes from a bool that a provider takes as a bool.
    ///
    /// Text that only looks like a bool stays text: a member of a map, a default, or an argument of a module.
    ///
    /// ```diff
    ///  resource "random_string" "name" {
    ///    length  = 12
    /// -  special = "false"
    /// -  upper   = "${terraform.workspace == "live" ? false : true}"
    /// +  special = false
    /// +  upper   = terraform.workspace != "live"
    ///  }
    /// ```
    pub(crate) struct Bools;
}

impl Transform for Bools {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for node in slice.operations() {
            let fix = match bool_choice(cx, node).filter(|_| applies(self, cx, node)) {
                Some((condition, true)) if stands_for_bool(cx, condition, node) => {
                    Fix::reduce(node, condition)
                }
                Some((condition, false)) => negated(cx, node, condition.peel()),
                _ => continue,
            };
            findings.safe(node, fix);
        }
        for string in slice.strings().filter(|it| matches!(it.text(), "\"true\"" | "\"false\"")) {
            let item = string.parent().and_then(Node::as_item).filter(|item| item.value == string);
            let is_bool = item.is_some_and(
                |it| matches!(cx.role(it), Role::Argument(Some(field)) if field.ty == Type::Bool),
            );
            if is_bool && applies(self, cx, string) {
                findings.safe(string, Fix::replace(string, string.text().trim_matches('"')));
            }
        }
    }
}

/// The condition of `c ? true : false` with `true`, or that of `c ? false : true` with `false`.
fn bool_choice<'a>(cx: &Context<'a>, node: Node<'a>) -> Option<(Node<'a>, bool)> {
    let Kind::Conditional(condition, yes, no) = node.kind() else { return None };
    let is_true = match [yes, no].map(|branch| node.at(branch).text()) {
        ["true", "false"] => true,
        ["false", "true"] => false,
        ["\"true\"", "\"false\""] if cx.expected_type(node) == Some(&Type::Bool) => true,
        ["\"false\"", "\"true\""] if cx.expected_type(node) == Some(&Type::Bool) => false,
        _ => return None,
    };
    Some((node.at(condition), is_true))
}

/// Whether `condition` can take the place of the bool `node`: it is a bool, or that place converts it to one.
pub(super) fn stands_for_bool<'a>(cx: &Context<'a>, condition: Node<'a>, node: Node<'a>) -> bool {
    cx.value(condition).is_surely(NewType::Bool) || is_converted(cx, node)
}

fn is_converted<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    let node = node.with_wrappers();
    let Some(outer) = node.parent() else { return false };
    match outer.kind() {
        // Another idiom may remove the operator that converts it.
        Kind::Conditional(condition, ..) if condition == node.id() => {
            bool_choice(cx, outer).is_none() && !counts::is_compared_switch(outer) || is_converted(cx, outer)
        }
        Kind::Binary(BinaryOperator::And | BinaryOperator::Or, ..) => true,
        _ => cx.expected_type(node) == Some(&Type::Bool),
    }
}

fn negated<'a>(cx: &Context<'a>, node: Node<'a>, condition: Node<'a>) -> Fix {
    let operator = match condition.kind() {
        Kind::Binary(BinaryOperator::Equal, ..) => " != ",
        Kind::Binary(BinaryOperator::NotEqual, ..) => " == ",
        Kind::Unary(UnaryOperator::Not, inner) if stands_for_bool(cx, condition.at(inner), node) => {
            return Fix::reduce(node, condition.at(inner));
        }
        // `!(a && b)` is no easier to read.
        _ if condition.binds() < Precedence::Term => return Fix::none(),
        _ => {
            return Fix::expression(
                node,
                Precedence::Unary,
                pieces!["!", condition.operand(Precedence::Term)],
            );
        }
    };
    let Some((_, left, right)) = condition.as_binary() else { return Fix::none() };
    let text = pieces![left.operand(Precedence::Equality), operator, right.operand(Precedence::Comparison)];
    Fix::expression(node, Precedence::Equality, text)
}
