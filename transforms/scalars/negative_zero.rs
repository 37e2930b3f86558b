use crate::analysis::legacy::{Need, OldType, old_type};
use crate::analysis::values::{Scalar, Value};
use crate::analysis::{Context, Slice};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::syntax::{BinaryOperator, Kind, Node, UnaryOperator};
use crate::text::Precedence;

transform! {
    name: "negative-zero",
    stage: Meaning,

    /// Prevents 1.x from writing a zero as "-0".
    ///
    /// In 1.x, negating zero or multiplying it by a negative number gives "-0". Adding zero removes the sign.
    ///
    /// ```diff
    ///  resource "null_resource" "shift" {
    ///    count = 2
    ///
    ///    triggers = {
    /// -    hours = "${count.index * -8}"
    /// +    hours = count.index * -8 + 0
    ///    }
    ///  }
    /// ```
    pub(crate) struct NegativeZero;
}

impl Transform for NegativeZero {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for node in slice.operations().filter(|node| cx.is_legacy(*node)) {
            let is_negative =
                |operand| cx.converted(operand, OldType::Int).scalars().any(Scalar::may_be_negative);
            let is_zero = |operand| may_be_zero(&cx.converted(operand, OldType::Int));
            let may_negate_zero = match node.kind() {
                Kind::Unary(UnaryOperator::Negate, _) => true,
                // Floats had a negative zero in 0.11 too, so they need no fix.
                Kind::Binary(..) if old_type(node) != OldType::Int => false,
                Kind::Binary(BinaryOperator::Multiply, left, right) => {
                    let [left, right] = [left, right].map(|side| node.at(side));
                    is_negative(left) && is_zero(right) || is_negative(right) && is_zero(left)
                }
                Kind::Binary(BinaryOperator::Divide, _, divisor) => is_negative(node.at(divisor)),
                _ => false,
            };
            if may_negate_zero && may_be_zero(&cx.value(node)) && sign_is_visible(cx, node) {
                let operand = node.operand(Precedence::Sum);
                // The sum has 512 bits, and would show more digits than the float had.
                let fix = if old_type(node) == OldType::Float {
                    Fix::expression(node, Precedence::Term, pieces!["pow(", operand, " + 0, 1)"])
                } else {
                    Fix::expression(node, Precedence::Sum, pieces![operand, " + 0"])
                };
                findings.safe(node, fix);
            }
        }
    }
}

fn may_be_zero(number: &Value<'_>) -> bool {
    !number.is_known() || number.texts().any(|text| text == "0")
}

/// Whether a negative zero at `node` can end up in a string.
fn sign_is_visible<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    let Some(outer) = node.with_wrappers().parent() else { return true };
    let is_plain_number = |other: Node<'a>| matches!(other.peel().kind(), Kind::Number);
    match (outer.kind(), cx.need(node).0) {
        (Kind::Binary(BinaryOperator::Add, ..), _) if node.other_operand().is_some_and(is_plain_number) => {
            false
        }
        (_, Need::Int | Need::Float) if matches!(outer.function(), Some("min" | "max" | "pow")) => {
            sign_is_visible(cx, outer)
        }
        (Kind::Binary(..) | Kind::Unary(..) | Kind::Conditional(..), Need::Int | Need::Float) => {
            old_type(outer) != OldType::Bool && sign_is_visible(cx, outer)
        }
        (_, need) => !need.is_number(),
    }
}
