use crate::analysis::legacy::convert::to_float;
use crate::analysis::legacy::{Need, OldType, old_type, operand_type};
use crate::analysis::values::Scalar;
use crate::analysis::{Context, Slice};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::{BinaryOperator, Kind, Node, Nodes};
use crate::text::Precedence;

transform! {
    name: "float-rounding",
    stage: Meaning,

    /// Rounds fractional numbers to 64 bits, as 0.11 did after each operation.
    ///
    /// 1.x calculates with 512 bits, so `10.0 / 3` has over 150 digits, and `ceil(100 * 0.07)` is 7 where
    /// 0.11 gave 8. The rewrite uses `pow(x, 1)`, which rounds `x` to 64 bits. Numbers that are exact in
    /// binary, such as 0.75, are left unchanged.
    ///
    /// ```diff
    ///  locals {
    /// -  third   = "${length(path.cwd) / 3.0}"
    /// -  reserve = "${ceil(length(path.cwd) * 0.07)}"
    /// +  third   = pow(length(path.cwd) / 3.0, 1)
    /// +  reserve = ceil(pow(length(path.cwd) * pow(0.07, 1), 1))
    ///  }
    /// ```
    pub(crate) struct FloatRounding;
}

/// How far the 1.x value of an expression can differ from the 64-bit float that 0.11 calculated.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Drift {
    None,
    /// A decimal fraction as written, which both versions print the same.
    Decimal,
    /// The unrounded result of one operation on exact numbers.
    OneStep,
    /// The result of an operation whose operands already differ.
    Compound,
}

impl Transform for FloatRounding {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        let candidates =
            slice.operations().chain(slice.calls(&["abs", "log", "max", "min", "pow"]).map(|(call, _)| call));
        for node in candidates.filter(|node| cx.is_legacy(*node)) {
            let is_comparison =
                node.as_binary().is_some_and(|(operator, ..)| operator.precedence() < Precedence::Sum);
            if is_comparison && operand_type(node) == OldType::Float {
                let sides = node.children();
                if sides.iter().any(|side| drift(cx, *side) == Drift::Compound) {
                    findings
                        .safe(node, sides.into_iter().map(|side| rounded(cx, side, Drift::None)).collect());
                }
            } else if old_type(node) == OldType::Float && !is_operand(node) {
                findings.safe(node, rounded(cx, node, tolerance(cx, node)));
            }
        }
    }
}

/// Whether `node` is part of a larger float expression, which is then rounded as a whole.
fn is_operand(node: Node<'_>) -> bool {
    let outer = node.ancestors().skip(1).find(|outer| !matches!(outer.kind(), Kind::Parentheses(_)));
    outer.is_some_and(|outer| {
        old_type(outer) == OldType::Float
            || outer.as_binary().is_some() && operand_type(outer) == OldType::Float
    })
}

/// The largest drift that makes no difference where `node` is used.
fn tolerance<'a>(cx: &Context<'a>, node: Node<'a>) -> Drift {
    let outer = node.with_wrappers().parent();
    let is_argument = outer.is_some_and(|outer| outer.as_item().is_some());
    let rounds_text = || {
        let pattern = outer.and_then(|call| call.call_to("format")?.first()?.literal());
        let is_tie = cx.value(node).texts().any(|text| text.ends_with('5'));
        pattern.is_some_and(|it| it.matches('%').count() == 1 && it.contains("%.") && it.contains('f'))
            && !is_tie
    };
    match cx.need(node).0 {
        // A provider takes a 64-bit float.
        Need::Int if is_argument => Drift::Compound,
        Need::Int => Drift::OneStep,
        Need::Float if outer.is_some_and(|call| matches!(call.function(), Some("ceil" | "floor"))) => {
            Drift::OneStep
        }
        Need::Unknown if rounds_text() => Drift::OneStep,
        _ => Drift::Decimal,
    }
}

/// The operands or arguments of a float expression. For a conditional, only its two branches.
fn operands(node: Node<'_>) -> Nodes<'_> {
    let skipped = usize::from(matches!(node.kind(), Kind::Conditional(..)));
    if old_type(node) == OldType::Float { node.children()[skipped..].into() } else { Nodes::new() }
}

fn drift<'a>(cx: &Context<'a>, node: Node<'a>) -> Drift {
    let known_values_are_exact = || cx.value(node).texts().all(is_exact);
    let inner = operands(node).into_iter().map(|operand| drift(cx, operand)).max();
    match (node.as_binary(), inner) {
        (Some(_), Some(Drift::Decimal | Drift::OneStep | Drift::Compound)) => Drift::Compound,
        (Some((BinaryOperator::Divide, _, divisor)), Some(_)) if !is_power_of_two(cx, divisor) => {
            Drift::OneStep
        }
        (Some(_), Some(_)) if !known_values_are_exact() || cx.value(node).texts().any(is_large) => {
            Drift::OneStep
        }
        _ if node.function() == Some("log") => Drift::Decimal,
        _ if !cx.value(node).is_known() && may_be_inexact_power(cx, node) => Drift::Decimal,
        (None, Some(inner)) if node.function() != Some("pow") => inner,
        _ if known_values_are_exact() => Drift::None,
        _ => Drift::Decimal,
    }
}

/// Whether `node` is a `pow` that can give a root, or a fraction that is not exact in binary.
fn may_be_inexact_power<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    let Some(&[base, exponent]) = node.call_to("pow").as_deref() else { return false };
    let powers = cx.value(exponent);
    let has_fraction = old_type(exponent) == OldType::Float || powers.texts().any(|text| text.contains('.'));
    has_fraction || powers.scalars().any(Scalar::may_be_negative) || drift(cx, base) != Drift::None
}

/// Wraps each part of `node` that must be rounded for its drift to stay within `tolerated`.
fn rounded<'a>(cx: &Context<'a>, node: Node<'a>, tolerated: Drift) -> Fix {
    let inside = |tolerated| {
        operands(node).into_iter().map(|operand| rounded(cx, operand, tolerated)).collect::<Fix>()
    };
    if matches!(node.function(), Some("log" | "pow")) {
        // In 1.x, these functions already round their arguments and their result to 64 bits.
        return inside(Drift::Compound);
    }
    // Beside a string, 1.x turns a branch into decimal text. That undoes any rounding inside the conditional.
    let is_via_text = matches!(node.kind(), Kind::Conditional(..))
        && tolerated == Drift::None
        && operands(node).into_iter().any(|branch| old_type(branch) == OldType::Text);
    if node.as_binary().is_none() && !operands(node).is_empty() && !is_via_text {
        return inside(tolerated);
    }
    let fix = inside(if is_via_text { Drift::Decimal } else { Drift::None });
    if drift(cx, node) > tolerated { fix.and(Fix::wrap(node.peel(), "pow(", ", 1)")) } else { fix }
}

/// Whether a 64-bit float represents the number exactly.
fn is_exact(text: &str) -> bool {
    let in_full =
        |number: f64| format!("{number:.70}").trim_end_matches('0').trim_end_matches('.').to_owned();
    to_float(text).is_none_or(|number| number.abs() < 9e15 && in_full(number) == number.to_string())
}

/// Whether the number has so few bits left for a fraction that a rounded result can look exact.
fn is_large(text: &str) -> bool {
    to_float(text).is_some_and(|number| number.abs() >= 1e12)
}

fn is_power_of_two<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    cx.value(node).constant().and_then(to_float).is_some_and(|number| number.abs().log2().fract() == 0.0)
}
