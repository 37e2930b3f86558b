//! Evaluates a node.

use std::rc::Rc;

use super::fold::combine;
use super::{Case, List, Map, NewType, Scalar, Value};
use crate::analysis::legacy::convert;
use crate::analysis::{Context, Role};
use crate::syntax::{FileKind, Item, Kind, Node, Part};

/// The values that the `template_file` blocks of a template pass for one entry of `vars`.
pub(crate) struct TemplateVar {
    pub(crate) name: String,
    pub(crate) texts: Vec<String>,
    /// Whether `texts` lists every possible value.
    pub(crate) is_closed: bool,
}

impl<'a> Context<'a> {
    /// Sets the values of a template's `vars`, so that expressions in the template can be evaluated.
    pub(crate) fn with_template_vars(mut self, vars: &[TemplateVar]) -> Self {
        let value = |var: &TemplateVar| {
            let other = (!var.is_closed).then(|| Value::some(NewType::String));
            Value::union(var.texts.iter().map(|text| Value::string(text)).chain(other))
        };
        self.memo.template_vars = vars.iter().map(|var| (var.name.clone(), value(var))).collect();
        self
    }

    /// The possible values of the expression `node`.
    pub(crate) fn value(&self, node: Node<'a>) -> Value<'a> {
        let node = node.peel();
        match node.literal() {
            Some(text) => Value::string(text),
            None => self.remembered_expression(node),
        }
    }

    /// Computes the value of `node`, without looking for it in the cache.
    pub(super) fn evaluate(&self, node: Node<'a>) -> Value<'a> {
        let value = match node.kind() {
            Kind::Null => Case::Null.into(),
            Kind::Bool(on) if self.is_legacy(node) && !node.is_interpolated() => {
                let digit = Scalar::known(NewType::Bool, if on { "1" } else { "0" });
                Scalar { bare_bool: Some(node), loose: true, ..digit }.into()
            }
            Kind::Bool(_) => Scalar::known(NewType::Bool, node.text()).into(),
            Kind::Number => self
                .number(node)
                .map_or(Scalar::unknown(NewType::Number), |it| Scalar::known(NewType::Number, &it))
                .into(),
            Kind::Template(..) => self.template(node),
            Kind::List(_) => self.list(node),
            Kind::Object(_) => self.object(node),
            Kind::Traversal { base: None, .. } => self.reference(node),
            Kind::Traversal { base: Some(base), steps } => {
                self.follow(node, &self.value(node.at(base)), steps)
            }
            Kind::Index { base, key } => self.indexed(node.at(base), &self.value(node.at(key))),
            Kind::Call { .. } => self.call(node),
            Kind::Unary(..) | Kind::Binary(..) => self.operation(node),
            Kind::Conditional(condition, yes, no) => {
                self.conditional(node, [condition, yes, no].map(|id| node.at(id)))
            }
            Kind::Control { .. } => {
                let sources: Vec<_> = node.children().into_iter().map(|child| self.value(child)).collect();
                let shape = match node.text().as_bytes() {
                    [b'[', ..] => List::any_of(Value::unknown()).into(),
                    [b'{', ..] => Map { others: Some(Value::unknown()), ..Map::default() }.into(),
                    _ => Value::some(NewType::String),
                };
                shape.derived_from(&sources)
            }
            Kind::Name | Kind::Item { .. } | Kind::Parentheses(_) => Value::unknown(),
        };
        value.with_limited_nesting()
    }

    fn number(&self, node: Node<'a>) -> Option<String> {
        let text = node.text();
        let legacy = self.is_legacy(node);
        if legacy && !node.is_interpolated() {
            return convert::bare_number_text(text);
        }
        if legacy && text.contains('.') {
            return convert::to_float(text).map(convert::float_text);
        }
        match text.parse::<i64>() {
            Ok(int) => Some(int.to_string()),
            Err(_) => Some(convert::to_float(text)?.to_string()),
        }
    }

    fn template(&self, node: Node<'a>) -> Value<'a> {
        let part = |part: &Part| match part {
            Part::Text(run) => Value::string(node.meaning(run)),
            Part::Interpolation { expression, strips: false, .. } => self.value(node.at(*expression)),
            Part::Interpolation { expression: inner, .. } | Part::Directive(inner) => {
                Value::some(NewType::String).derived_from([&self.value(node.at(*inner))])
            }
        };
        let parts: Vec<_> = node.parts().iter().map(part).collect();
        let never_empty =
            parts.iter().any(|part| part.is_scalar() && part.scalars().all(|scalar| scalar.never_empty));
        let other = Scalar { never_empty, ..Scalar::unknown(NewType::String) };
        combine(&parts, other, |texts| Some(Scalar::known(NewType::String, &texts.concat()).into()))
    }

    /// The value of `node` as an element of a list or a map.
    pub(super) fn element(&self, node: Node<'a>) -> Value<'a> {
        let value = self.value(node);
        if value.scalars().all(|scalar| scalar.is_surely(NewType::String)) {
            return value;
        }
        value.map_scalars(|scalar| {
            if scalar.is_surely(NewType::String) {
                return scalar.clone();
            }
            Scalar { element: Some(node.peel()), loose: true, ..scalar.clone() }
        })
    }

    /// Whether lists nested in `list` are flattened into it. 0.11 does that wherever it interpolates.
    pub(crate) fn splices(&self, list: Node<'a>) -> bool {
        let in_variable = || list.top_item().is_some_and(|top| top.name() == "variable");
        self.is_legacy(list) && list.document().kind == FileKind::Configuration && !in_variable()
    }

    fn list(&self, node: Node<'a>) -> Value<'a> {
        let elements = node.children().into_iter().map(|element| self.element(element));
        if !self.splices(node) {
            return List::of(elements.collect()).into();
        }
        let as_list = |element: Value<'a>| {
            if element.lists().next().is_none() && !element.may_be_anything() {
                return List::of(vec![element]).into();
            }
            element.map_cases(|case| match case {
                Case::List(_) => case.clone().into(),
                Case::Unknown => List::any_of(Value::unknown()).into(),
                other => List::of(vec![other.clone().into()]).into(),
            })
        };
        let mut lists: Vec<Value<'a>> = elements.map(as_list).collect();
        if lists.len() == 1 { lists.swap_remove(0) } else { super::collections::concat(&lists) }
    }

    fn object(&self, node: Node<'a>) -> Value<'a> {
        let mut map = Map::default();
        for item in node.items() {
            map.insert(&self.key(item), self.item_value(item));
        }
        map.into()
    }

    fn key(&self, item: Item<'a>) -> Value<'a> {
        let key = item.key();
        if self.keeps_key_unexpanded(item) {
            Value::string(key.text().trim_matches('"'))
        } else {
            self.value(key)
        }
    }

    /// Whether `item` has an interpolated key that 0.11 stores as written, with an empty value.
    pub(crate) fn keeps_key_unexpanded(&self, item: Item<'a>) -> bool {
        let in_resource =
            || item.node.top_item().is_some_and(|top| matches!(top.name(), "resource" | "data"));
        let in_argument = || item.parent().is_some_and(|outer| matches!(self.role(outer), Role::Argument(_)));
        item.key().literal().is_none() && self.is_legacy(item.node) && in_resource() && in_argument()
    }

    /// The value of an item. In 0.11, `a "b" { }` is `a = { b = { } }`.
    pub(crate) fn item_value(&self, item: Item<'a>) -> Value<'a> {
        item.labels().rev().fold(self.element(item.value), |inner, label| {
            let key = Rc::from(label.literal().unwrap_or_default());
            Map { entries: [(key, inner)].into_iter().collect(), ..Map::default() }.into()
        })
    }
}
