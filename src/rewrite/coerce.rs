//! Fixes that convert a 0.11 expression to one type, for places where 1.x does not convert automatically.

use super::{Fix, pieces};
use crate::analysis::Context;
use crate::analysis::legacy::{OldType, convert, old_type};
use crate::analysis::values::{NewType, Scalar, Value};
use crate::syntax::{Kind, Node};
use crate::text::{Precedence, spell};

impl<'a> Context<'a> {
    /// Whether `scalar` will have type `ty` after all transforms have run.
    pub(crate) fn ends_as(&self, scalar: &Scalar<'a>, ty: NewType) -> bool {
        match scalar.bare_bool {
            Some(literal) if self.bools_read_as_digits().contains(&literal) => ty == NewType::String,
            // The `float-exponents` transform turns such a number into a string.
            _ if ty == NewType::Number && scalar.text().is_some_and(|text| text.contains('e')) => false,
            _ => scalar.is_surely(ty),
        }
    }

    pub(crate) fn always_ends_as(&self, value: &Value<'a>, ty: NewType) -> bool {
        value.is_scalar() && value.scalars().all(|scalar| self.ends_as(scalar, ty))
    }
}

impl Fix {
    /// Converts `node` to a string, a number or a bool, with the simplest code that does so.
    pub(crate) fn coerce<'a>(cx: &Context<'a>, node: Node<'a>, ty: NewType) -> Self {
        let node = node.peel();
        let old = match (ty, old_type(node)) {
            (NewType::String, _) => OldType::Text,
            (NewType::Bool, _) => OldType::Bool,
            (NewType::Number, OldType::Int) => OldType::Int,
            (NewType::Number, _) => OldType::Float,
        };
        let value = cx.value(node);
        let is_operator =
            old != OldType::Text && old_type(node) == old && !matches!(node.kind(), Kind::Conditional(..));
        if is_operator || cx.always_ends_as(&value, ty) && !matches!(node.kind(), Kind::Bool(_)) {
            return Self::none();
        }
        if node.is_constant()
            && let Some(text) = cx.converted(node, old).constant()
        {
            let literal = match ty {
                NewType::String => spell::quoted(text),
                NewType::Bool => text.to_owned(),
                NewType::Number => {
                    convert::to_float(text).map_or_else(|| text.to_owned(), |it| it.to_string())
                }
            };
            return Self::replace(node, literal);
        }
        match (ty, node.children().as_slice()) {
            (NewType::String, &[_, yes, no])
                if matches!(node.kind(), Kind::Conditional(..)) && old_type(node) == old =>
            {
                Self::coerce(cx, yes, ty).and(Self::coerce(cx, no, ty))
            }
            (NewType::String, &[map, _, default])
                if node.function() == Some("lookup") && holds_strings(cx, map) =>
            {
                Self::coerce(cx, default, ty)
            }
            (NewType::String, _) => Self::call(node, "tostring"),
            (NewType::Number, _) => Self::call(node, "tonumber"),
            (NewType::Bool, _) => Self::call(node, "tobool"),
        }
    }

    /// Rebuilds the list or map `node`, which has this `value`, with each of its scalars converted.
    /// `conversion` is an expression that calls the scalar `name`.
    pub(crate) fn convert_members(node: Node<'_>, value: &Value<'_>, name: &str, conversion: &str) -> Self {
        let (before, after) = member_loop(value, name, conversion, 0);
        Self::wrap(node, &before, &after)
    }

    /// Replaces `node` with `!operand`.
    pub(crate) fn negate(node: Node<'_>, operand: Node<'_>) -> Self {
        Self::expression(node, Precedence::Unary, pieces!["!", operand.operand(Precedence::Unary)])
    }

    /// Rounds the number `node` towards zero, as 0.11 does when it needs an integer.
    pub(crate) fn truncate(node: Node<'_>, may_be_negative: bool) -> Self {
        if may_be_negative {
            Self::wrap(node, "parseint(split(\".\", ", ")[0], 10)")
        } else {
            Self::call(node, "floor")
        }
    }
}

/// The text before and after a collection, for a `for` expression over it and each collection inside it.
fn member_loop(value: &Value<'_>, name: &str, conversion: &str, depth: usize) -> (String, String) {
    let members = Value::union(value.members().cloned());
    let mut member = name;
    let mut result = conversion.to_owned();
    if members.is_list() || members.is_map() || value.is_list() && members.may_be_collection() {
        member = if depth == 0 && name != "item" { "item" } else { "inner" };
        let (before, after) = member_loop(&members, name, conversion, depth + 1);
        result = format!("{before}{member}{after}");
    }
    if value.is_list() {
        (format!("[for {member} in "), format!(" : {result}]"))
    } else {
        (format!("{{ for key, {member} in "), format!(" : key => {result} }}"))
    }
}

fn holds_strings<'a>(cx: &Context<'a>, map: Node<'a>) -> bool {
    let map = cx.value(map);
    map.is_map() && map.members().all(|it| it.cases().is_empty() || cx.always_ends_as(it, NewType::String))
}

impl Node<'_> {
    /// Whether the node is a number, a bool or a string without interpolations.
    pub(crate) fn is_constant(self) -> bool {
        matches!(self.kind(), Kind::Bool(_) | Kind::Number) || self.literal().is_some()
    }
}
