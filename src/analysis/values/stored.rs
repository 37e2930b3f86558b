//! The value of a root's output as another root reads it from the state. It refers to no syntax tree, so it
//! can pass from one estate to another.

use super::{Case, Characters, List, Map, Mark, NewType, Scalar, Value};
use crate::analysis::Context;
use crate::analysis::legacy::convert::{is_misread, is_modern_bool, to_bool};
use crate::syntax::{Kind, Node};

/// An output keeps at most this many values, at all depths together. The rest are unknown.
const MAX_VALUES: usize = 20_000;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct StoredValue {
    cases: Vec<StoredCase>,
    characters: Vec<Characters>,
    /// Whether the value, or any part of it, is not in Unicode normal form C.
    pub(crate) is_decomposed: bool,
    is_binary: bool,
}

#[derive(Clone, Debug, PartialEq)]
enum StoredCase {
    Scalar { text: Option<String>, ty: NewType, loose: bool, signed: bool },
    List { items: Vec<StoredValue>, is_set: bool, unordered: bool },
    Map { entries: Vec<(Option<String>, StoredValue)>, other_keys: Option<Box<StoredValue>> },
    Unknown,
}

impl StoredValue {
    /// The output whose `value` argument is `node`.
    pub(crate) fn of<'a>(cx: &Context<'a>, node: Node<'a>) -> Self {
        Self::new(&cx.output_in_state(node), &mut { MAX_VALUES })
    }

    fn new(value: &Value<'_>, room: &mut usize) -> Self {
        let mut cases = Vec::new();
        for case in value.cases() {
            if *room == 0 {
                cases.push(StoredCase::Unknown);
                break;
            }
            *room -= 1;
            cases.push(StoredCase::new(case, room));
        }
        let characters =
            |mark: &Mark<'_>| if let Mark::Text(characters) = mark { Some(*characters) } else { None };
        Self {
            cases,
            characters: value.marks().iter().filter_map(characters).collect(),
            is_decomposed: value.deep_marks().contains(&Mark::Text(Characters::Decomposed)),
            is_binary: value.marks().contains(&Mark::Binary),
        }
    }

    /// The value for a reader. Nothing in it is constant, since other variables may have produced the state.
    pub(crate) fn value<'a>(&self) -> Value<'a> {
        let marks =
            self.characters.iter().copied().map(Mark::Text).chain(self.is_binary.then_some(Mark::Binary));
        Value::union(self.cases.iter().map(StoredCase::value)).marked(marks)
    }

    /// Whether a reader can get another result in 1.x, unless its migration knows this value.
    pub(crate) fn is_read_differently(&self) -> bool {
        self.differs(false)
    }

    fn differs(&self, is_member: bool) -> bool {
        let text_differs = |text: &str| {
            let is_odd_bool = to_bool(text).is_some() && !is_modern_bool(text);
            is_odd_bool || is_misread(text) || is_member && matches!(text, "true" | "false")
        };
        let case_differs = |case: &StoredCase| match case {
            StoredCase::Scalar { text, ty, .. } => {
                is_member && *ty != NewType::String || text.as_deref().is_some_and(text_differs)
            }
            StoredCase::List { items, is_set, .. } => *is_set || items.iter().any(|item| item.differs(true)),
            StoredCase::Map { entries, other_keys } => {
                let known = entries.iter().filter_map(|(key, _)| key.as_deref());
                known.chain(other_keys.iter().flat_map(|keys| keys.texts())).any(|key| key.contains('.'))
                    || entries.iter().any(|(_, value)| value.differs(true))
            }
            StoredCase::Unknown => false,
        };
        self.characters.iter().any(|it| matches!(it, Characters::NotAscii | Characters::CrLf))
            || self.is_decomposed
            || self.cases.iter().any(case_differs)
    }

    fn texts(&self) -> impl Iterator<Item = &str> {
        self.cases.iter().filter_map(|case| match case {
            StoredCase::Scalar { text, .. } => text.as_deref(),
            _ => None,
        })
    }
}

impl StoredCase {
    fn new(case: &Case<'_>, room: &mut usize) -> Self {
        match case {
            Case::Scalar(scalar) => Self::of_scalar(scalar),
            Case::List(list) => Self::List {
                items: list.items.iter().map(|item| StoredValue::new(item, room)).collect(),
                is_set: list.is_set,
                unordered: list.unordered,
            },
            Case::Map(map) => {
                let entry =
                    |(key, value): (Option<&str>, _)| (key.map(str::to_owned), StoredValue::new(value, room));
                let entries = map.values().map(entry).collect();
                let other_keys = map.other_keys.as_ref().map(|keys| StoredValue::new(keys, room).into());
                Self::Map { entries, other_keys }
            }
            _ => Self::Unknown,
        }
    }

    fn of_scalar(scalar: &Scalar<'_>) -> Self {
        let text = scalar.text().map(str::to_owned);
        let signed = scalar.may_be_negative();
        // The migration keeps the digit of a bare bool in each output that a remote state reads.
        if scalar.bare_bool.is_some() {
            return Self::Scalar { text, ty: NewType::String, loose: false, signed };
        }
        // A number or a bool is a string in the state until 1.x first refreshes it.
        Self::Scalar { text, ty: scalar.ty, loose: !scalar.is_surely(NewType::String), signed }
    }

    fn value<'a>(&self) -> Value<'a> {
        match self {
            Self::Scalar { text, ty, loose, signed } => {
                let other = Scalar { loose: *loose, signed: *signed, ..Scalar::unknown(*ty) };
                let likely = text.as_deref().map(|text| Scalar { text: Some(text.into()), ..other.clone() });
                Value::of(likely.into_iter().chain([other]).map(Case::Scalar))
            }
            Self::List { items, is_set, unordered } => {
                let items = items.iter().map(StoredValue::value).collect();
                List { items, is_set: *is_set, unordered: *unordered, ..List::default() }.into()
            }
            Self::Map { entries, other_keys } => {
                let mut map =
                    Map { other_keys: other_keys.as_ref().map(|keys| keys.value()), ..Map::default() };
                for (key, value) in entries {
                    map.insert(&key.as_deref().map_or_else(Value::unknown, Value::string), value.value());
                }
                map.into()
            }
            Self::Unknown => Value::unknown(),
        }
    }
}

impl<'a> Context<'a> {
    /// The value that the state holds for `node`, which is in a root's output. 0.11 stored what is written out
    /// there as it parsed it: a bare bool stayed a bool, and a map inside a map became a list of one map.
    pub(crate) fn output_in_state(&self, node: Node<'a>) -> Value<'a> {
        if !self.is_legacy(node) {
            return self.value(node);
        }
        match node.kind() {
            Kind::Bool(_) => Scalar::known(NewType::Bool, node.text()).into(),
            Kind::List(_) => {
                let as_list = |element: Node<'a>| {
                    self.output_in_state(element).map_cases(|case| match case {
                        Case::List(_) => case.clone().into(),
                        other => List::of(vec![other.clone().into()]).into(),
                    })
                };
                super::collections::concat(&node.children().into_iter().map(as_list).collect::<Vec<_>>())
            }
            Kind::Object(_) if node.items().all(|item| item.labels().len() == 0) => {
                let mut map = Map::default();
                for item in node.items() {
                    let mut value = self.output_in_state(item.value);
                    if item.value.is_object() {
                        value = List::of(vec![value]).into();
                    }
                    map.insert(&self.value(item.key()), value);
                }
                map.into()
            }
            _ => self.value(node),
        }
    }
}
