use crate::analysis::legacy::convert::{is_misread, is_number_text, looks_typed};
use crate::analysis::legacy::{Need, OldType, old_type};
use crate::analysis::values::NewType;
use crate::analysis::{Context, Slice};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::{BinaryOperator, Node};

transform! {
    name: "equality",
    stage: Meaning,

    /// Converts both sides of `==` and `!=` to the same type.
    ///
    /// 0.11 converts the right side to the type of the left side, and stores every variable, local value and
    /// attribute as a string. In 1.x, values of different types are never equal.
    ///
    /// ```diff
    ///  locals {
    ///    replicas = "0"
    /// -  single   = "${local.replicas == 0}"
    /// -  mode     = "${local.single == "true" ? "one" : "many"}"
    /// +  single   = local.replicas == "0"
    /// +  mode     = local.single ? "one" : "many"
    ///  }
    /// ```
    ///
    /// 0.11 stored an unquoted `true` as "1", so the stored value never equalled `true` or "true". The
    /// rewrite keeps that behavior.
    pub(crate) struct Equality;
}

impl Transform for Equality {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for node in slice.operations().filter(|node| cx.is_legacy(*node)) {
            let Some((operator @ (BinaryOperator::Equal | BinaryOperator::NotEqual), left, right)) =
                node.as_binary()
            else {
                continue;
            };
            let comparison = Comparison { cx, node, is_equal: operator == BinaryOperator::Equal };
            let fix = match old_type(left) {
                OldType::Bool => comparison.of_bools(left, right),
                OldType::Int | OldType::Float => comparison.as_number(left).and(comparison.as_number(right)),
                OldType::Text if right.peel().is_constant() => comparison.with_constant(left, right),
                OldType::Text if left.peel().is_constant() => comparison.with_constant(right, left),
                OldType::Text => comparison.of_texts(left, right),
            };
            findings.safe(node, fix);
        }
    }
}

struct Comparison<'c, 'a> {
    cx: &'c Context<'a>,
    node: Node<'a>,
    is_equal: bool,
}

impl<'a> Comparison<'_, 'a> {
    fn of_bools(&self, left: Node<'a>, right: Node<'a>) -> Fix {
        let constant = |side: Node<'a>| {
            let value = side.peel().is_constant().then(|| self.cx.converted(side, OldType::Bool))?;
            Some(value.constant()? == "true")
        };
        match (constant(left), constant(right)) {
            (None, Some(wanted)) if old_type(right) != OldType::Bool => self.as_condition(left, wanted),
            (Some(wanted), None) if old_type(right) != OldType::Bool => self.as_condition(right, wanted),
            _ => Fix::coerce(self.cx, left, NewType::Bool).and(Fix::coerce(self.cx, right, NewType::Bool)),
        }
    }

    /// Replaces the comparison of `side` with `wanted` by `side` itself, or by its negation.
    fn as_condition(&self, side: Node<'a>, wanted: bool) -> Fix {
        match (wanted == self.is_equal, self.cx.need(self.node)) {
            (false, _) => Fix::negate(self.node, side),
            (true, (Need::Bool, false)) if self.node.branch_of().is_none() => Fix::reduce(self.node, side),
            (true, _) => Fix::reduce(self.node, side).and(Fix::coerce(self.cx, side, NewType::Bool)),
        }
    }

    fn as_number(&self, side: Node<'a>) -> Fix {
        let value = self.cx.value(side);
        let (need, _) = self.cx.need(side);
        // `bare-bools`, `number-spellings` and `float-as-integer` already convert these cases to numbers.
        let is_misread =
            need == Need::Int && old_type(side) == OldType::Text && value.texts().any(is_misread);
        let is_truncated = need == Need::Int && old_type(side) == OldType::Float && side.peel().is_constant();
        if self.cx.may_stay_bool(&value) || is_misread || is_truncated {
            return Fix::none();
        }
        Fix::coerce(self.cx, side, NewType::Number)
    }

    fn with_constant(&self, side: Node<'a>, constant: Node<'a>) -> Fix {
        let value = self.cx.value(side);
        let other = self.cx.value(constant);
        let Some(text) = other.constant() else { return Fix::none() };
        let always = |ty| self.cx.always_ends_as(&value, ty);
        match text {
            "1" | "0" if self.cx.may_stay_bool(&value) => self.as_condition(side, text == "1"),
            "true" | "false"
                if always(NewType::Bool) && !value.has_bare_bool() && constant.peel().literal().is_some() =>
            {
                self.as_condition(side, text == "true")
            }
            "true" | "false" if always(NewType::Bool) && !value.has_bare_bool() => Fix::none(),
            _ if is_number_text(text)
                && always(NewType::Number)
                && old_type(side) != OldType::Float
                && !self.gets_exponent(side) =>
            {
                Fix::coerce(self.cx, constant, NewType::Number)
            }
            _ if looks_typed(text) => self.as_text(side).and(self.as_text(constant)),
            _ => self.as_text(constant),
        }
    }

    fn of_texts(&self, left: Node<'a>, right: Node<'a>) -> Fix {
        let values = [left, right].map(|side| self.cx.value(side));
        let both =
            |ty| values.iter().all(|value| self.cx.always_ends_as(value, ty) && !value.has_bare_bool());
        let is_plain_text = |side: usize| {
            let value = &values[side];
            value.is_known() && value.inputs().next().is_none() && !value.texts().any(looks_typed)
        };
        let are_numbers = both(NewType::Number) && !self.gets_exponent(left) && !self.gets_exponent(right);
        if are_numbers || both(NewType::Bool) || is_plain_text(0) || is_plain_text(1) {
            return Fix::none();
        }
        self.as_text(left).and(self.as_text(right))
    }

    /// Whether `float-exponents` turns `side`, whose value is unknown, into a string.
    fn gets_exponent(&self, side: Node<'a>) -> bool {
        let origins = self.cx.origins(side, |_| None);
        origins.into_iter().chain([side.peel()]).any(|origin| self.cx.may_get_exponent(origin))
    }

    fn as_text(&self, side: Node<'a>) -> Fix {
        if self.cx.may_stay_bool(&self.cx.value(side)) {
            Fix::choose(side.peel(), "\"1\"", "\"0\"")
        } else {
            Fix::coerce(self.cx, side, NewType::String)
        }
    }
}
