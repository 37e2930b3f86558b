use crate::analysis::legacy::{OldType, old_type};
use crate::analysis::values::{Scalar, Value};
use crate::analysis::{Context, Slice};
use crate::rewrite::{Assumed, Findings, Fix, Transform, pieces, transform};
use crate::syntax::{BinaryOperator, Kind, Node};
use crate::text::Precedence;

transform! {
    name: "integer-division",
    stage: Meaning,

    /// Keeps the result of `/` on whole numbers a whole number.
    ///
    /// `7 / 2` is 3 in 0.11 and 3.5 in 1.x, so the rewrite adds `floor`. 0.11 rounds towards zero. If a value
    /// in the code or a subtraction can make the result negative, the rewrite subtracts the remainder before
    /// dividing instead.
    ///
    /// ```diff
    ///  locals {
    ///    offset = -90
    /// -  half   = "${length(path.cwd) / 2}"
    /// -  hours  = "${local.offset / 60}"
    /// +  half   = floor(length(path.cwd) / 2)
    /// +  hours  = (local.offset - local.offset % 60) / 60
    ///  }
    /// ```
    ///
    /// ## When to review
    ///
    /// `floor(-7 / 2)` is -4, where 0.11 gave -3. Check that no negative value comes from outside the
    /// migrated code, for example from `-var`.
    pub(crate) struct IntegerDivision;
}

/// The longest division, in bytes, whose operands the rewrite may write twice.
const MAX_REPEATED: usize = 80;

impl Transform for IntegerDivision {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        let mut assumed = Assumed::default();
        for division in cx.slices().flat_map(Slice::operations).filter(|node| cx.is_legacy(*node)) {
            let Some((BinaryOperator::Divide, left, right)) = division.as_binary() else { continue };
            let operands = [left, right].map(|operand| cx.converted(operand, OldType::Int));
            if old_type(division) != OldType::Int || is_exact(left, &operands) {
                continue;
            }
            if operands.iter().any(|operand| operand.scalars().any(Scalar::may_be_negative)) {
                findings.safe(division, towards_zero(division, left, right));
                continue;
            }
            findings.safe(division, rounded_down(division));
            let unsure = operands
                .iter()
                .filter(|operand| !operand.is_never_negative() && !is_count_or_index(division));
            unsure.for_each(|operand| assumed.about(operand));
        }
        assumed.report(
 cx, findings,
 "to a negative number",
 "0.11 rounded a division towards zero, but the added `floor` rounds down. Check the values that you pass in",
);
    }
}

/// Whether the division never has a remainder. A reference does not qualify even if its current value divides
/// evenly, because that value may change.
fn is_exact(left: Node<'_>, [dividend, divisor]: &[Value<'_>; 2]) -> bool {
    let Some(divisor) = divisor.constant().and_then(|text| text.parse::<i64>().ok()) else { return false };
    let divides =
        |text: &str| text.parse::<i64>().ok().and_then(|number| number.checked_rem(divisor)) == Some(0);
    let has_no_references = left.descendants().all(|part| part.as_reference().is_none());
    divisor == 1 || has_no_references && dividend.is_known() && dividend.texts().all(divides)
}

/// Adds `floor`. An enclosing `ceil` becomes `floor`, because in 0.11 it never had a fraction to round up.
fn rounded_down(division: Node<'_>) -> Fix {
    match division.with_wrappers().parent().map(|outer| (outer, outer.kind(), outer.function())) {
        Some((_, _, Some("floor"))) => Fix::none(),
        Some((call, Kind::Call { name, .. }, Some("ceil"))) => Fix::text(call, name, "floor"),
        _ => Fix::call(division, "floor"),
    }
}

fn towards_zero(division: Node<'_>, left: Node<'_>, right: Node<'_>) -> Fix {
    if division.text().len() > MAX_REPEATED || division.text().matches('/').count() > 1 {
        return Fix::truncate(division, true);
    }
    let whole = left.peel().operand(Precedence::Sum);
    let part = left.operand(Precedence::Product);
    let divisor = right.operand(Precedence::Unary);
    Fix::expression(
        division,
        Precedence::Product,
        pieces!["(", whole, " - ", part, " % ", divisor.clone(), ") / ", divisor],
    )
}

/// A count or an index cannot be negative in working code.
fn is_count_or_index(division: Node<'_>) -> bool {
    let picks =
        |outer: Node<'_>| matches!(outer.kind(), Kind::Index { .. }) || outer.function() == Some("element");
    division.ancestors().any(picks) || division.enclosing_item().is_some_and(|item| item.name() == "count")
}
