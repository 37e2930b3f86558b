//! Evaluates function calls.

mod collections;
mod numbers;
mod strings;

use super::{Case, Mark, NewType, Scalar, Value};
use crate::analysis::Context;
use crate::analysis::legacy::{OldType, signature};
use crate::syntax::{Kind, Node};

impl<'a> Context<'a> {
    pub(super) fn call(&self, call: Node<'a>) -> Value<'a> {
        let function = call.function().unwrap_or_default();
        let nodes = call.children();
        let wanted =
            |index: usize| signature(function).map_or(OldType::Text, |it| it.parameter(index).old_type());
        let arguments: Vec<_> =
            nodes.iter().enumerate().map(|(index, node)| self.converted(*node, wanted(index))).collect();
        let is_sensitive = |argument: &Value<'a>| argument.deep_marks().contains(&Mark::Sensitive);
        if matches!(call.kind(), Kind::Call { expands: true, .. }) {
            return Value::unknown().derived_from(&arguments);
        }
        let result = self
            .collection_function(call, &nodes, &arguments)
            .or_else(|| self.number_function(call, &arguments))
            .or_else(|| self.string_function(call, &nodes, &arguments));
        let Some(result) = result else { return Value::unknown().derived_from(&arguments) };
        let is_secret = spreads_sensitivity(function) && arguments.iter().any(is_sensitive);
        result.marked(is_secret.then_some(Mark::Sensitive))
    }
}

impl Value<'_> {
    /// In 0.11 code, narrows an unknown result to a scalar. For operations that only return scalars in 0.11.
    pub(super) fn or_text(self, legacy: bool) -> Self {
        if !legacy || !self.may_be_anything() {
            return self;
        }
        let some = Case::Scalar(Scalar { loose: true, ..Scalar::unknown(NewType::String) });
        let known = self.cases().iter().filter(|case| !matches!(case, Case::Unknown)).cloned();
        Self::of(known.chain([some])).marked(self.marks().iter().copied())
    }

    /// Whether the value is a non-empty string, whatever the input variables are.
    pub(crate) fn is_never_empty(&self) -> bool {
        self.is_scalar() && self.scalars().all(|scalar| scalar.never_empty)
    }
}

/// Whether one sensitive member of an argument makes the whole result sensitive in 1.x.
fn spreads_sensitivity(function: &str) -> bool {
    !matches!(
        function,
        "can"
            | "chunklist"
            | "concat"
            | "element"
            | "flatten"
            | "keys"
            | "length"
            | "list"
            | "lookup"
            | "map"
            | "merge"
            | "nonsensitive"
            | "reverse"
            | "slice"
            | "tolist"
            | "tomap"
            | "try"
            | "values"
            | "zipmap"
    )
}
