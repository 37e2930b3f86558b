use super::bools::stands_for_bool;
use super::{applies, calls, is_same};
use crate::analysis::values::{NewType, Scalar};
use crate::analysis::{Context, Role, Slice};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::syntax::{BinaryOperator, Kind, Node};
use crate::text::Precedence;

transform! {
    name: "idiom-counts",
    stage: Polish,
    switch: Skippable,

    /// Removes the detours that 0.11 needed to compute a count.
    ///
    /// ```diff
    ///  locals {
    ///    sizes = { web = "small" }
    /// -  all   = "${length(keys(local.sizes))}"
    /// -  live  = "${(terraform.workspace == "live" ? 1 : 0) * 3}"
    /// -  some  = "${length(local.sizes) > 0 ? length(local.sizes) : 0}"
    /// +  all   = length(local.sizes)
    /// +  live  = terraform.workspace == "live" ? 3 : 0
    /// +  some  = length(local.sizes)
    ///  }
    /// ```
    pub(crate) struct Counts;
}

impl Transform for Counts {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for (_, arguments) in calls(self, cx, slice, "length") {
            if let [keys] = arguments[..]
                && let Some(&[map]) = keys.call_to("keys").as_deref()
            {
                findings.safe(keys, Fix::hoist(keys, map));
            }
        }
        for node in slice.operations() {
            let fix = product(cx, node).or_else(|| comparison(cx, node)).or_else(|| guarded_length(node));
            if let Some(fix) = fix.filter(|_| applies(self, cx, node)) {
                findings.safe(node, fix);
            }
        }
    }
}

/// The condition of `c ? 1 : 0`.
fn switch(node: Node<'_>) -> Option<Node<'_>> {
    let node = node.peel();
    let Kind::Conditional(condition, yes, no) = node.kind() else { return None };
    ([yes, no].map(|branch| node.at(branch).text()) == ["1", "0"]).then(|| node.at(condition))
}

/// The left side of `left > 0`.
fn positive(node: Node<'_>) -> Option<Node<'_>> {
    let (operator, left, right) = node.peel().as_binary()?;
    (operator == BinaryOperator::Greater && right.text() == "0").then_some(left)
}

/// Whether `node` is the `c ? 1 : 0` in `(c ? 1 : 0) > 0`.
pub(super) fn is_compared_switch(node: Node<'_>) -> bool {
    switch(node).is_some() && node.with_wrappers().parent().and_then(positive).is_some()
}

/// `(c ? 1 : 0) * n` is `c ? n : 0`.
fn product<'a>(cx: &Context<'a>, node: Node<'a>) -> Option<Fix> {
    let (BinaryOperator::Multiply, left, right) = node.as_binary()? else { return None };
    let (condition, factor) = switch(left).map(|it| (it, right)).or_else(|| Some((switch(right)?, left)))?;
    let item = node.parent().and_then(Node::as_item);
    let is_count = item.is_some_and(|item| item.name() == "count" && matches!(cx.role(item), Role::Meta));
    let is_plain = item.is_some() && !factor.text().contains(['?', '\n']);
    let text =
        pieces![condition.operand(Precedence::Or), " ? ", factor.peel().operand(Precedence::Or), " : 0"];
    // Zero times a negative number is "-0".
    let keeps_text = || {
        let factor = cx.value(factor);
        factor.is_surely(NewType::Number) && !factor.scalars().any(Scalar::may_be_negative)
    };
    (is_plain && (is_count || keeps_text())).then(|| Fix::expression(node, Precedence::Conditional, text))
}

/// `(c ? 1 : 0) > 0` is `c`.
fn comparison<'a>(cx: &Context<'a>, node: Node<'a>) -> Option<Fix> {
    let condition = switch(node.as_binary().and(positive(node))?)?;
    stands_for_bool(cx, condition, node).then(|| Fix::reduce(node, condition))
}

/// `length(l) > 0 ? length(l) : 0` is `length(l)`, and such a test after `&&` can go too.
fn guarded_length(node: Node<'_>) -> Option<Fix> {
    let Kind::Conditional(condition, yes, no) = node.kind() else { return None };
    let (condition, length) = (node.at(condition), node.at(yes));
    let tests_it = |test: Node<'_>| positive(test).is_some_and(|left| is_same(left, length));
    if length.function() != Some("length") || node.at(no).text() != "0" {
        return None;
    }
    match condition.as_binary() {
        _ if tests_it(condition) => Some(Fix::reduce(node, length)),
        Some((BinaryOperator::And, other, test)) if tests_it(test) => Some(Fix::reduce(condition, other)),
        _ => None,
    }
}
