use crate::analysis::legacy::convert::to_float;
use crate::analysis::legacy::{Need, OldType, old_type};
use crate::analysis::values::Scalar;
use crate::analysis::{Context, Slice};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::{BinaryOperator, Kind, Node};

transform! {
    name: "float-as-integer",
    stage: Meaning,

    /// Truncates a fractional number where 0.11 converted it to a whole number.
    ///
    /// 0.11 did this for an index, for the arguments of functions such as `slice`, `substr` and `cidrsubnet`,
    /// and next to a whole number in a conditional or an `==` comparison.
    ///
    /// ```diff
    ///  locals {
    ///    zones  = ["a", "b", "c"]
    /// -  middle = "${local.zones[length(local.zones) / 2.0]}"
    /// +  middle = local.zones[floor(length(local.zones) / 2.0)]
    ///  }
    /// ```
    pub(crate) struct FloatAsInteger;
}

impl Transform for FloatAsInteger {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for used in
            slice.uses(cx).filter(|used| used.need == Need::Int && old_type(used.node) == OldType::Float)
        {
            let node = used.node;
            if !used.is_direct() || is_whole(cx, node) {
                continue;
            }
            let fix = match cx.converted(node, OldType::Int).constant().filter(|_| is_literal(node)) {
                Some(whole) => Fix::replace(node, whole),
                None => Fix::truncate(node, used.value.scalars().any(Scalar::may_be_negative)),
            };
            findings.safe(node, fix);
        }
    }
}

fn is_literal(node: Node<'_>) -> bool {
    node.descendants().all(|part| matches!(part.kind(), Kind::Number | Kind::Unary(..)))
}

/// Whether `node` is always a whole number. A string is assumed to be one unless a known value has a
/// fraction.
fn is_whole<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    let known_values_are_whole =
        || cx.value(node).texts().filter_map(to_float).all(|number| number.fract() == 0.0);
    if old_type(node) != OldType::Float {
        return known_values_are_whole();
    }
    let operands = node.children();
    match (node.kind(), node.function()) {
        (Kind::Binary(BinaryOperator::Divide, ..), _) | (_, Some("log")) => false,
        (_, Some("pow"))
            if operands.last().is_some_and(|it| cx.value(*it).scalars().any(Scalar::may_be_negative)) =>
        {
            false
        }
        (Kind::Conditional(..), _) => operands[1..].iter().all(|branch| is_whole(cx, *branch)),
        _ => known_values_are_whole() && operands.into_iter().all(|operand| is_whole(cx, operand)),
    }
}
