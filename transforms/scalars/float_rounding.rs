use crate::analysis::legacy::convert::to_float;
use crate::analysis::legacy::{Need, OldType, old_type, operand_type};
use crate::analysis::{Context, Slice};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::{BinaryOperator, Kind, Node};
use crate::text::Precedence;

transform! {
    name: "float-rounding",
    stage: Meaning,

    /// Rounds fractions to 64 bits, as 0.11 did after each step.
    ///
    /// 1.x works with 512 bits, so `10.0 / 3` has over 150 digits, and `ceil(100 * 0.07)` is 7 where it
    /// was 8. `pow(x, 1)` is the one 1.x function that rounds to 64 bits. Numbers that are exact in
    /// binary, such as 0.75, need nothing.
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

/// How far the 1.x value of an expression can be from the float of 0.11.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Error {
    None,
    /// It is a decimal fraction as written, and prints the same.
    Decimal,
    /// It is the exact result of one step on exact numbers.
    OneStep,
    /// It is a step on numbers that are rounded themselves.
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
                if sides.iter().any(|side| error(cx, *side) == Error::Compound) {
                    findings
                        .safe(node, sides.into_iter().map(|side| rounded(cx, side, Error::None)).collect());
                }
            } else if old_type(node) == OldType::Float && !is_operand(node) {
                findings.safe(node, rounded(cx, node, tolerance(cx, node)));
            }
        }
    }
}

/// Whether the float goes on into a larger expression of floats, which decides for all of it.
fn is_operand(node: Node<'_>) -> bool {
    let outer = node.ancestors().skip(1).find(|outer| !matches!(outer.kind(), Kind::Parentheses(_)));
    outer.is_some_and(|outer| {
        old_type(outer) == OldType::Float
            || outer.as_binary().is_some() && operand_type(outer) == OldType::Float
    })
}

/// The largest error that the place of `node` cannot show.
fn tolerance<'a>(cx: &Context<'a>, node: Node<'a>) -> Error {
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
        Need::Int if is_argument => Error::Compound,
        Need::Int => Error::OneStep,
        Need::Float if outer.is_some_and(|call| matches!(call.function(), Some("ceil" | "floor"))) => {
            Error::OneStep
        }
        Need::Unknown if rounds_text() => Error::OneStep,
        _ => Error::Decimal,
    }
}

/// The operands that can become the value of `node`, or that a step works on.
fn operands(node: Node<'_>) -> Vec<Node<'_>> {
    let skipped = usize::from(matches!(node.kind(), Kind::Conditional(..)));
    if old_type(node) == OldType::Float { node.children().split_off(skipped) } else { Vec::new() }
}

fn error<'a>(cx: &Context<'a>, node: Node<'a>) -> Error {
    let shows_exact = || cx.value(node).texts().all(is_exact);
    let inner = operands(node).into_iter().map(|operand| error(cx, operand)).max();
    match (node.as_binary(), inner) {
        (Some(_), Some(Error::Decimal | Error::OneStep | Error::Compound)) => Error::Compound,
        (Some((BinaryOperator::Divide, _, divisor)), Some(_)) if !is_power_of_two(cx, divisor) => {
            Error::OneStep
        }
        (Some(_), Some(_)) if !shows_exact() => Error::OneStep,
        _ if node.function() == Some("log") => Error::Decimal,
        (None, Some(inner)) if node.function() != Some("pow") => inner,
        _ if shows_exact() => Error::None,
        _ => Error::Decimal,
    }
}

/// Wraps each part of `node` that must be rounded for its error to stay within `tolerated`.
fn rounded<'a>(cx: &Context<'a>, node: Node<'a>, tolerated: Error) -> Fix {
    let inside = |tolerated| {
        operands(node).into_iter().map(|operand| rounded(cx, operand, tolerated)).collect::<Fix>()
    };
    if matches!(node.function(), Some("log" | "pow")) {
        // They round their arguments and their result.
        return inside(Error::Compound);
    }
    if node.as_binary().is_none() && !operands(node).is_empty() {
        return inside(tolerated);
    }
    let fix = inside(Error::None);
    if error(cx, node) > tolerated { fix.and(Fix::wrap(node.peel(), "pow(", ", 1)")) } else { fix }
}

/// Whether a 64-bit float holds the number with no error.
fn is_exact(text: &str) -> bool {
    let in_full =
        |number: f64| format!("{number:.70}").trim_end_matches('0').trim_end_matches('.').to_owned();
    to_float(text).is_none_or(|number| number.abs() < 9e15 && in_full(number) == number.to_string())
}

fn is_power_of_two<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    cx.value(node).constant().and_then(to_float).is_some_and(|number| number.abs().log2().fract() == 0.0)
}
