use crate::analysis::legacy::convert::to_float;
use crate::analysis::legacy::{OldType, old_type};
use crate::analysis::{Context, Slice};
use crate::rewrite::{Findings, Transform, transform};
use crate::syntax::{BinaryOperator, Node};

transform! {
    name: "integer-overflow",
    stage: Meaning,

    /// Reports a calculation whose result does not fit a 64-bit integer.
    ///
    /// In 0.11 the result wrapped around, and in 1.x it is exact. `ceil` and `floor` of a number with more than
    /// 16 digits can differ in their last digits too. tflift checks the values that it finds in the code.
    ///
    /// ```diff
    ///  locals {
    /// -  size = "${4294967296 * 4294967297}"
    /// +  # TFLIFT-TODO(integer-overflow): this number is too large for 0.11, which calculated 4294967296 instead. 1.x gives another result. Write the old value here, or accept the change
    /// +  size = 4294967296 * 4294967297
    ///  }
    /// ```
    pub(crate) struct IntegerOverflow;
}

impl Transform for IntegerOverflow {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        let mut report = |node: Node<'a>, old: Option<i64>| {
            let Some(old) = old else { return };
            let message = format!(
                "this number is too large for 0.11, which calculated {old} instead. 1.x gives another result. \
                 Write the old value here, or accept the change"
            );
            findings.manual(node, message);
        };
        for operation in slice.operations().filter(|node| cx.is_legacy(*node)) {
            report(operation, wrapped_result(cx, operation));
        }
        for (call, arguments) in slice.legacy_calls(cx, &["ceil", "floor"]) {
            report(call, arguments.first().and_then(|number| inexact_integer(cx, *number)));
        }
    }
}

/// What 0.11 calculated, if some known operands make `operation` overflow.
fn wrapped_result<'a>(cx: &Context<'a>, operation: Node<'a>) -> Option<i64> {
    let (operator, left, right) = operation.as_binary()?;
    let calculate = match operator {
        BinaryOperator::Add => i64::overflowing_add,
        BinaryOperator::Subtract => i64::overflowing_sub,
        BinaryOperator::Multiply => i64::overflowing_mul,
        _ => return None,
    };
    if old_type(operation) != OldType::Int {
        return None;
    }
    let numbers = |operand: Node<'a>| -> Vec<i64> {
        cx.converted(operand, OldType::Int).texts().filter_map(|text| text.parse().ok()).collect()
    };
    let rights = numbers(right);
    for left in numbers(left) {
        for &right in &rights {
            if let (result, true) = calculate(left, right) {
                return Some(result);
            }
        }
    }
    None
}

/// The integer that 0.11 made of the float `number`, if 1.x prints other digits for it.
fn inexact_integer<'a>(cx: &Context<'a>, number: Node<'a>) -> Option<i64> {
    let value = cx.converted(number, OldType::Float);
    let mut wholes = value.texts().filter_map(to_float).filter(|float| float.abs() > 9e15);
    wholes.find_map(|float| {
        // Go turns a float that is out of range into the lowest integer.
        let old = if float.abs() < i64::MAX as f64 { float as i64 } else { i64::MIN };
        (old.to_string() != float.to_string()).then_some(old)
    })
}
