//! Evaluates the functions that return a number or a bool.

use crate::analysis::Context;
use crate::analysis::legacy::convert::{float_text, to_float};
use crate::analysis::legacy::{OldType, old_type};
use crate::analysis::values::fold::combine;
use crate::analysis::values::{Case, Mark, NewType, Scalar, Value};
use crate::syntax::Node;

impl<'a> Context<'a> {
    pub(super) fn number_function(&self, call: Node<'a>, arguments: &[Value<'a>]) -> Option<Value<'a>> {
        let function = call.function()?;
        let legacy = self.is_legacy(call);
        let count = Scalar { never_negative: true, ..Scalar::unknown(NewType::Number) };
        let marks = || {
            arguments
                .iter()
                .flat_map(|argument| argument.marks().iter().copied())
                .filter(|mark| !mark.is_about_characters())
        };
        match (function, arguments) {
            ("length", [value]) => {
                let known = |length: usize| {
                    Case::Scalar(Scalar { text: Some(length.to_string().into()), ..count.clone() })
                };
                let lengths = value.cases().iter().flat_map(|case| match case {
                    Case::Scalar(Scalar { text: Some(text), .. }) if legacy || text.is_ascii() => {
                        vec![known(text.len())]
                    }
                    Case::List(list) if list.exact => vec![known(list.items.len())],
                    Case::Map(map) if map.others.is_none() => vec![known(map.entries.len())],
                    _ => vec![Case::Scalar(count.clone())],
                });
                return Some(Value::of(lengths).marked(marks()));
            }
            ("index", _) => return Some(Value::from(count).marked(marks())),
            // `can` only tests for an error, so it passes on nothing of its argument.
            ("can", _) => {
                return Some(Value::some(NewType::Bool).marked(marks().filter(|it| *it != Mark::Sensitive)));
            }
            ("contains" | "tobool", _) => return Some(Value::some(NewType::Bool).marked(marks())),
            (
                "abs" | "ceil" | "floor" | "log" | "max" | "min" | "pow" | "signum" | "tonumber" | "parseint",
                _,
            ) => {}
            _ => return None,
        }
        let other = Scalar {
            signed: function != "abs"
                && arguments.iter().any(|argument| argument.scalars().any(Scalar::may_be_negative)),
            never_negative: match function {
                "abs" => true,
                "max" => arguments.iter().any(Value::is_never_negative),
                _ => function != "log" && arguments.iter().all(Value::is_never_negative),
            },
            ..Scalar::unknown(NewType::Number)
        };
        let never_negative = other.never_negative;
        Some(combine(arguments, other, |texts| {
            let numbers: Vec<f64> = texts.iter().map(|text| to_float(text)).collect::<Option<_>>()?;
            let result = match (function, numbers.as_slice()) {
                ("abs", [number]) => number.abs(),
                ("ceil", [number]) => number.ceil() + 0.0,
                ("floor", [number]) => number.floor() + 0.0,
                ("signum", [number]) if *number == 0.0 => 0.0,
                ("signum", [number]) => number.signum(),
                ("tonumber", [number]) => *number,
                ("log", [number, base]) => number.ln() / base.ln(),
                ("pow", [number, power]) => number.powf(*power),
                ("max", _) => numbers.iter().copied().reduce(f64::max)?,
                ("min", _) => numbers.iter().copied().reduce(f64::min)?,
                _ => return None,
            };
            let text = if legacy && old_type(call) == OldType::Float {
                float_text(result)
            } else {
                result.to_string()
            };
            result
                .is_finite()
                .then(|| Scalar { never_negative, ..Scalar::known(NewType::Number, &text) }.into())
        }))
    }
}
