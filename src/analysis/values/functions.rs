//! Evaluates calls.

use super::collections::{concat, flatten, merge};
use super::fold::{combine, text_function};
use super::{Case, List, Map, Mark, NewType, Scalar, Value};
use crate::analysis::Context;
use crate::analysis::legacy::convert::{float_text, to_float};
use crate::analysis::legacy::{OldType, old_type, signature, sprintf};
use crate::syntax::{Kind, Node, Part};

/// Lists nested more deeply than this flatten to unknown elements.
const FLATTEN_DEPTH: usize = 4;

impl<'a> Context<'a> {
    pub(super) fn call(&self, call: Node<'a>) -> Value<'a> {
        let (function, nodes) = (call.function().unwrap_or_default(), call.children());
        let wanted =
            |index: usize| signature(function).map_or(OldType::Text, |it| it.parameter(index).old_type());
        let arguments: Vec<_> =
            nodes.iter().enumerate().map(|(index, node)| self.converted(*node, wanted(index))).collect();
        let marks = || arguments.iter().flat_map(Value::deep_marks);
        let is_sensitive = |mark: &Mark<'_>| *mark == Mark::Sensitive;
        if matches!(call.kind(), Kind::Call { expands: true, .. }) {
            return Value::unknown().marked(marks());
        }
        (self.collection_function(call, &nodes, &arguments))
            .or_else(|| self.number_function(call, &arguments))
            .or_else(|| self.string_function(call, &nodes, &arguments))
            .map(|value| {
                value.marked(hides_all(function).then(marks).into_iter().flatten().find(is_sensitive))
            })
            .unwrap_or_else(|| Value::unknown().marked(marks()))
    }

    fn collection_function(
        &self,
        call: Node<'a>,
        nodes: &[Node<'a>],
        arguments: &[Value<'a>],
    ) -> Option<Value<'a>> {
        let strings = |items: Vec<Value<'a>>| List::of(items).into();
        Some(match (call.function()?, arguments) {
            ("list", _) => List::of(nodes.iter().map(|node| self.element(*node)).collect()).into(),
            ("map", _) => {
                let mut map = Map::default();
                for pair in nodes.chunks_exact(2) {
                    map.insert(&self.value(pair[0]), self.map_argument(pair[1]));
                }
                map.into()
            }
            ("concat", _) => concat(arguments),
            ("merge", _) => merge(arguments),
            ("flatten", [list]) => list.map_lists(|list| flatten(list, FLATTEN_DEPTH)),
            ("coalescelist", _) => {
                let never_empty = arguments.iter().any(Value::has_elements);
                let first =
                    arguments.iter().position(Value::has_elements).map_or(arguments.len(), |first| first + 1);
                Value::union(arguments[..first].to_vec())
                    .map_lists(|list| List { never_empty, is_set: false, ..list.clone() }.into())
            }
            ("element", [list, index]) => list.member(index).or_text(self.is_legacy(call)),
            ("lookup", [map, key, default @ ..]) => {
                let always_found = map.is_map()
                    && key.inputs().next().is_none()
                    && map.maps().all(|map| map.others.is_none() && map.has(key));
                // 1.x converts the default to the type of a map's values.
                let default = default.iter().filter(|_| !always_found).map(|default| {
                    default.map_scalars(|scalar| Scalar {
                        loose: !scalar.is_surely(NewType::String),
                        ..scalar.clone()
                    })
                });
                Value::union(default.chain([map.member(key)])).or_text(self.is_legacy(call))
            }
            ("slice", [list, from, to]) => list.map_lists(|list| {
                let range = || from.constant()?.parse::<usize>().ok().zip(to.constant()?.parse().ok());
                match range()
                    .and_then(|(from, to)| list.items.get(from..to))
                    .filter(|_| list.exact && !list.unordered)
                {
                    Some(items) => List::of(items.to_vec()).into(),
                    None => list.loosened().into(),
                }
            }),
            ("chunklist", [list, _]) => list.map_lists(|list| List::any_of(list.loosened().into()).into()),
            ("distinct" | "matchkeys", [list, ..]) => {
                list.read_as_text().map_lists(|list| list.loosened().into())
            }
            ("compact", [list]) => list.read_as_text().with_strings().map_lists(|list| {
                let filled = |item: &Value<'a>| {
                    let filled = item
                        .scalars()
                        .filter(|it| it.text() != Some(""))
                        .map(|it| Scalar { never_empty: true, ..it.clone() });
                    Value::of(filled.map(Case::Scalar)).or_text(true).marked(item.marks().iter().copied())
                };
                let items =
                    list.items.iter().filter(|item| item.constant() != Some("")).map(filled).collect();
                match list.exact && !list.unordered && list.items.iter().all(|item| item.constant().is_some())
                {
                    true => List::of(items).into(),
                    false => List { items, ..list.loosened() }.into(),
                }
            }),
            ("sort", [list]) => list.read_as_text().with_strings().map_lists(|list| {
                let mut items: Vec<_> = list.items.iter().map(|item| item.clone().or_text(true)).collect();
                items.sort_by(|left, right| left.constant().cmp(&right.constant()));
                let exact = list.exact && items.iter().all(|item| item.constant().is_some());
                List { items, exact, never_empty: list.never_empty, ..List::default() }.into()
            }),
            ("keys", [map]) => map.map_maps(|map| {
                let keys = map.entries.keys().map(|key| Value::string(key));
                match map.others {
                    None => strings(keys.collect()),
                    Some(_) => List::any_of(Value::union(keys.chain([Value::some(NewType::String)]))).into(),
                }
            }),
            ("values", [map]) => map.map_maps(|map| {
                let list = List::of(map.values().map(|(_, value)| value.clone()).collect());
                if map.others.is_none() { list } else { list.loosened() }.into()
            }),
            ("zipmap", [_, values]) => Map { others: Some(values.element()), ..Map::default() }.into(),
            ("transpose", [map]) => {
                let keys = map.maps().flat_map(|map| map.entries.keys()).map(|key| Value::string(key));
                let keys = List::any_of(Value::union(keys.chain([Value::some(NewType::String)])));
                Value::from(Map { others: Some(keys.into()), ..Map::default() }).marked(map.deep_marks())
            }
            ("tolist", [list]) => list.map_lists(|list| List { is_set: false, ..list.clone() }.into()),
            ("toset", [list]) => list.map_lists(|list| List { is_set: true, ..list.loosened() }.into()),
            ("tomap" | "sensitive" | "nonsensitive", [value]) => match call.function()? {
                "sensitive" => value.clone().marked([Mark::Sensitive]),
                "nonsensitive" => value.clone().without(|mark| *mark == Mark::Sensitive),
                _ => value.clone(),
            },
            ("try", _) => Value::union(arguments.to_vec()),
            ("one", [list]) => list.element(),
            _ => return None,
        })
    }

    /// A value of `map()`. 0.11 stores a bool there as a digit, and an empty list as a map.
    fn map_argument(&self, node: Node<'a>) -> Value<'a> {
        let value = self.element(node);
        match old_type(node) {
            _ if !self.is_legacy(node) => value,
            OldType::Bool => value.map_scalars(|scalar| match scalar.text() {
                Some(text) => Scalar::known(NewType::String, if text == "true" { "1" } else { "0" }),
                None => Scalar { never_empty: true, ..Scalar::unknown(NewType::String) },
            }),
            OldType::Float => value.map_scalars(|scalar| Scalar {
                text: scalar.text().and_then(to_float).map(|number| number.to_string().into()),
                ..scalar.clone()
            }),
            _ if node.peel().call_to("list").is_some_and(|elements| elements.is_empty()) => {
                Map::default().into()
            }
            _ => value,
        }
    }

    fn number_function(&self, call: Node<'a>, arguments: &[Value<'a>]) -> Option<Value<'a>> {
        let (function, legacy) = (call.function()?, self.is_legacy(call));
        let count = Scalar { never_negative: true, ..Scalar::unknown(NewType::Number) };
        let marks = || {
            arguments
                .iter()
                .flat_map(|argument| argument.marks().iter().copied())
                .filter(|mark| *mark != Mark::NotAscii)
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
            ("contains" | "can" | "tobool", _) => return Some(Value::some(NewType::Bool).marked(marks())),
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
                ("signum", [number]) => {
                    if *number == 0.0 {
                        0.0
                    } else {
                        number.signum()
                    }
                }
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

    fn string_function(
        &self,
        call: Node<'a>,
        nodes: &[Node<'a>],
        arguments: &[Value<'a>],
    ) -> Option<Value<'a>> {
        let (function, legacy) = (call.function()?, self.is_legacy(call));
        let text = Value::some(NewType::String);
        let filled = Value::from(Scalar { never_empty: true, ..Scalar::unknown(NewType::String) });
        let marks = || arguments.iter().flat_map(Value::deep_marks);
        let is_path = |mark: &Mark<'_>| matches!(mark, Mark::Path(_));
        let types: Vec<_> = nodes.iter().skip(1).map(|node| old_type(*node)).collect();
        let format = |texts: &[&str]| {
            let arguments: Vec<_> = types.iter().copied().zip(texts.iter().skip(1).copied()).collect();
            sprintf::format(texts.first()?, &arguments).map(|text| Value::string(&text))
        };
        Some(match (function, arguments) {
            ("coalesce", _) => {
                let is_filled = |value: &Value<'_>| value.is_never_empty();
                let last = arguments.iter().position(is_filled).unwrap_or(arguments.len().checked_sub(1)?);
                let earlier = arguments[..last].iter().map(|argument| {
                    argument.map_cases(|case| match case {
                        Case::Scalar(scalar) if scalar.text() == Some("") => Value::of([]),
                        Case::Scalar(scalar) => Scalar { never_empty: true, ..scalar.clone() }.into(),
                        other => other.clone().into(),
                    })
                });
                Value::union(earlier.chain([arguments[last].clone()])).read_as_text().or_text(legacy)
            }
            ("tostring", [value]) => value.with_strings(),
            ("format", [pattern, ..]) => {
                let has_text =
                    pattern.is_known() && pattern.texts().all(|it| !it.is_empty() && !it.starts_with('%'));
                combine(arguments, if has_text { filled } else { text }, format)
            }
            ("formatlist", _) => {
                let each = |argument: &Value<'a>| {
                    if argument.lists().next().is_some() { argument.element() } else { argument.clone() }
                };
                let unordered = arguments.iter().flat_map(Value::lists).any(|list| list.unordered);
                List {
                    unordered,
                    ..List::any_of(combine(&arguments.iter().map(each).collect::<Vec<_>>(), text, format))
                }
                .into()
            }
            ("join", [separator, lists @ ..]) => {
                concat(lists).map_lists(|list| match list.exact && !list.unordered {
                    true => {
                        let parts: Vec<_> = [separator].into_iter().chain(&list.items).cloned().collect();
                        combine(&parts, text.clone(), |texts| Some(Value::string(&texts[1..].join(texts[0]))))
                    }
                    // Of a list with one element, as a splat over an optional resource is, it is that element.
                    false => {
                        let alone = list.element().read_as_text().with_strings();
                        Value::of(
                            alone.scalars().cloned().map(Case::Scalar).chain(text.cases().iter().cloned()),
                        )
                        .marked(marks())
                    }
                })
            }
            ("split", _) => combine(arguments, List { never_empty: true, ..List::any_of(text) }, |it| {
                text_function(function, it, legacy)
            }),
            ("basename", [_]) if nodes.first().is_some_and(|path| ends_in_own_name(*path)) => {
                text.marked(marks()).without(is_path)
            }
            ("file" | "templatefile" | "filebase64", _) => {
                text.marked(marks()).without(|mark| *mark != Mark::Sensitive)
            }
            (
                "filemd5" | "filesha1" | "filesha256" | "filesha512" | "filebase64sha256"
                | "filebase64sha512",
                _,
            ) => filled,
            ("base64gzip" | "base64sha256" | "base64sha512", _) => {
                filled.marked(marks()).without(|mark| *mark == Mark::NotAscii).marked([Mark::Binary])
            }
            (
                "md5" | "sha1" | "sha256" | "sha512" | "uuid" | "timestamp" | "bcrypt" | "cidrhost"
                | "cidrsubnet" | "cidrnetmask",
                _,
            ) => filled.marked(marks()).without(|mark| matches!(mark, Mark::NotAscii | Mark::Binary)),
            ("base64encode", _) => text.marked(marks()).without(|mark| *mark == Mark::Binary),
            ("jsonencode" | "abspath" | "dirname", _) => filled.marked(marks()),
            _ if signature(function).is_some() => {
                combine(arguments, text, |texts| text_function(function, texts, legacy))
            }
            _ => return None,
        })
    }
}

/// Whether the last part of the path is spelled out after a slash, so that it says nothing of the folder.
fn ends_in_own_name(path: Node<'_>) -> bool {
    let path = path.peel();
    let has_name = |text: &str| text.rsplit_once('/').is_some_and(|(_, name)| !matches!(name, "." | ".."));
    let ends_in_slash =
        matches!(path.parts().last(), Some(Part::Text { span, .. }) if path.source(*span).ends_with('/'));
    !ends_in_slash && path.texts().any(|(_, text)| has_name(text))
}

impl Value<'_> {
    /// In 0.11, where the function gives only strings, an unknown result is at least a scalar.
    pub(super) fn or_text(self, legacy: bool) -> Self {
        if !legacy || !self.may_be_anything() {
            return self;
        }
        let some = Case::Scalar(Scalar { loose: true, ..Scalar::unknown(NewType::String) });
        let known = self.cases().iter().filter(|case| !matches!(case, Case::Unknown)).cloned();
        Self::of(known.chain([some])).marked(self.marks().iter().copied())
    }

    /// Whether it is text with something in it, whatever comes from outside the tree.
    pub(crate) fn is_never_empty(&self) -> bool {
        self.is_scalar() && self.scalars().all(|scalar| scalar.never_empty)
    }
}

/// Whether one sensitive member of an argument makes the whole result sensitive in 1.x.
fn hides_all(function: &str) -> bool {
    !matches!(
        function,
        "chunklist"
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
