//! Evaluates operators and conditionals. 0.11 code follows the rules of 0.11.

use super::fold::combine;
use super::{Case, NewType, Scalar, Value};
use crate::analysis::Context;
use crate::analysis::legacy::convert::{float_text, to_bool, to_float, to_int};
use crate::analysis::legacy::{OldType, old_type, operand_type};
use crate::syntax::{BinaryOperator, Kind, Node, UnaryOperator};
use crate::text::Precedence;

const MAX_REMAINDERS: u8 = 8;

impl<'a> Context<'a> {
    /// The value of `node` after 0.11 has converted it to `wanted`.
    pub(crate) fn converted(&self, node: Node<'a>, wanted: OldType) -> Value<'a> {
        let value = self.value(node);
        let from = old_type(node);
        if from == wanted || wanted == OldType::Text || !self.is_legacy(node) {
            return value;
        }
        let ty = if wanted == OldType::Bool { NewType::Bool } else { NewType::Number };
        let convert = |text: &str| match wanted {
            OldType::Int if from == OldType::Float => Some((to_float(text)?.trunc() as i64).to_string()),
            OldType::Int => Some(to_int(text)?.to_string()),
            OldType::Float => to_float(text).map(float_text),
            _ => Some(to_bool(text)?.to_string()),
        };
        let other = Scalar {
            signed: value.scalars().any(Scalar::may_be_negative),
            never_negative: value.is_never_negative(),
            ..Scalar::unknown(ty)
        };
        combine(&[value], other, |texts| Some(Scalar::known(ty, &convert(texts[0])?).into()))
    }

    pub(super) fn operation(&self, node: Node<'a>) -> Value<'a> {
        let legacy = self.is_legacy(node);
        let converts_to = operand_type(node);
        let mut operands: Vec<_> =
            node.children().into_iter().map(|operand| self.converted(operand, converts_to)).collect();
        let operator = match node.kind() {
            Kind::Binary(operator, ..) => operator,
            Kind::Unary(UnaryOperator::Not, _) => {
                let not = |texts: &[&str]| Some(bool_value(!to_bool(texts[0])?));
                return combine(&operands, Scalar::unknown(NewType::Bool), not);
            }
            _ => {
                operands.insert(0, Scalar::known(NewType::Number, "0").into());
                BinaryOperator::Subtract
            }
        };
        if operator.precedence() < Precedence::Sum {
            // `==` in 1.x also compares types, which are not always known.
            let foldable = legacy || operator.precedence() != Precedence::Equality;
            let test =
                |texts: &[&str]| test(operator, texts[0], texts[1]).filter(|_| foldable).map(bool_value);
            return combine(&operands, Scalar::unknown(NewType::Bool), test);
        }
        let subtracts = operator == BinaryOperator::Subtract;
        let other = Scalar {
            signed: subtracts
                || operands.iter().any(|operand| operand.scalars().any(Scalar::may_be_negative)),
            never_negative: !subtracts && operands.iter().all(Value::is_never_negative),
            ..Scalar::unknown(NewType::Number)
        };
        let is_remainder = legacy && operator == BinaryOperator::Modulo;
        let other = is_remainder.then(|| remainders(&operands)).flatten().unwrap_or_else(|| other.into());
        combine(&operands, other, |texts| {
            let text = if legacy && converts_to == OldType::Int {
                integer_arithmetic(operator, texts[0].parse().ok()?, texts[1].parse().ok()?)?.to_string()
            } else {
                let result = float_arithmetic(operator, to_float(texts[0])?, to_float(texts[1])?)?;
                if legacy { float_text(result) } else { result.to_string() }
            };
            Some(Scalar::known(NewType::Number, &text).into())
        })
    }

    pub(super) fn conditional(&self, node: Node<'a>, [condition, yes, no]: [Node<'a>; 3]) -> Value<'a> {
        let old = old_type(node);
        let condition = self.value(condition);
        let mut branches = [yes, no].map(|branch| self.converted(branch, old));
        // 1.x gives both branches one type, which is string if either is.
        let [first, second] = [yes, no].map(|branch| self.value(branch));
        let keeps_type =
            [NewType::Number, NewType::Bool].iter().any(|ty| first.is_surely(*ty) && second.is_surely(*ty));
        let is_string = first.is_surely(NewType::String) && second.is_surely(NewType::String);
        if !keeps_type && !is_string {
            branches =
                branches.map(|branch| branch.map_scalars(|scalar| Scalar { loose: true, ..scalar.clone() }));
        }
        // A sensitive branch makes the result sensitive even if it is not taken.
        let marks = [&condition, &first, &second]
            .into_iter()
            .flat_map(Value::marks)
            .copied()
            .filter(|mark| *mark == super::Mark::Sensitive);
        let [yes, no] = branches;
        match condition.constant().and_then(to_bool) {
            Some(true) => yes,
            Some(false) => no,
            None => Value::union([yes, no]),
        }
        .or_text(self.is_legacy(node))
        .marked(marks)
    }
}

impl Value<'_> {
    /// Whether the value is never negative, whatever the input variables are.
    pub(crate) fn is_never_negative(&self) -> bool {
        let closed = self.inputs().next().is_none();
        let unsigned = |scalar: &Scalar<'_>| {
            scalar.never_negative || closed && scalar.text.is_some() && !scalar.may_be_negative()
        };
        self.is_scalar() && self.scalars().all(unsigned)
    }
}

/// Each result that `%` can have for an unknown dividend, if there are only a few.
fn remainders<'a>(operands: &[Value<'a>]) -> Option<Value<'a>> {
    let [dividend, divisor] = operands else { return None };
    let count = divisor.constant()?.parse().ok().filter(|count| (1..=MAX_REMAINDERS).contains(count))?;
    let remainder = |number: u8| {
        Case::Scalar(Scalar { never_negative: true, ..Scalar::known(NewType::Number, &number.to_string()) })
    };
    dividend.is_never_negative().then(|| Value::of((0..count).map(remainder)))
}

fn bool_value<'a>(on: bool) -> Value<'a> {
    Scalar::known(NewType::Bool, if on { "true" } else { "false" }).into()
}

fn test(operator: BinaryOperator, left: &str, right: &str) -> Option<bool> {
    Some(match operator {
        BinaryOperator::Or => to_bool(left)? || to_bool(right)?,
        BinaryOperator::And => to_bool(left)? && to_bool(right)?,
        BinaryOperator::Equal => left == right,
        BinaryOperator::NotEqual => left != right,
        BinaryOperator::Less => to_float(left)? < to_float(right)?,
        BinaryOperator::LessOrEqual => to_float(left)? <= to_float(right)?,
        BinaryOperator::Greater => to_float(left)? > to_float(right)?,
        _ => to_float(left)? >= to_float(right)?,
    })
}

fn integer_arithmetic(operator: BinaryOperator, left: i64, right: i64) -> Option<i64> {
    match operator {
        BinaryOperator::Add => left.checked_add(right),
        BinaryOperator::Subtract => left.checked_sub(right),
        BinaryOperator::Multiply => left.checked_mul(right),
        BinaryOperator::Divide => left.checked_div(right),
        _ => left.checked_rem(right),
    }
}

fn float_arithmetic(operator: BinaryOperator, left: f64, right: f64) -> Option<f64> {
    let result = match operator {
        BinaryOperator::Add => left + right,
        BinaryOperator::Subtract => left - right,
        BinaryOperator::Multiply => left * right,
        BinaryOperator::Divide => left / right,
        _ => left % right,
    };
    result.is_finite().then_some(result)
}
