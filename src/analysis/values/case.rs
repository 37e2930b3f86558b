//! The alternatives that make up a [`Value`].

use std::rc::Rc;

use super::Value;
use super::entries::Entries;
use super::shared::Shared;
use crate::analysis::ModuleId;
use crate::syntax::{Item, Node};

/// A longer string is treated as unknown, so that no huge constant is built.
const MAX_TEXT: usize = 4096;

#[derive(Clone, Debug)]
pub(crate) enum Case<'a> {
    Scalar(Scalar<'a>),
    List(Shared<'a, List<'a>>),
    Map(Shared<'a, Map<'a>>),
    /// One instance of the resource with this block.
    Resource(Item<'a>),
    /// One instance of a module.
    Module(ModuleId),
    Null,
    /// Nothing is known, not even whether it is a scalar or a collection.
    Unknown,
}

/// The type of a scalar in Terraform 1.x.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum NewType {
    String,
    Number,
    Bool,
}

/// A string, number or bool. After migration, 1.x prints it as 0.11 did, unless it is a bare bool.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Scalar<'a> {
    /// The string that 0.11 stores for the scalar, if known.
    pub(crate) text: Option<Rc<str>>,
    pub(crate) ty: NewType,
    /// Whether `ty` is uncertain. Another rewrite, a conversion or an unseen caller may change the type.
    pub(crate) loose: bool,
    /// Where 0.11 turned the scalar into "1" or "0": an unquoted bool, or a reference to an attribute.
    pub(crate) bare_bool: Option<Node<'a>>,
    /// The expression that put the scalar into a list or a map. Only set if it may not be a string.
    pub(crate) element: Option<Node<'a>>,
    /// Whether the scalar is certainly not the empty string, even if `text` is unknown.
    pub(crate) never_empty: bool,
    /// Whether the scalar may be negative, because it comes from a subtraction or negation of an unknown.
    pub(crate) signed: bool,
    /// Whether the scalar is certainly not negative, even if `text` is unknown.
    pub(crate) never_negative: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct List<'a> {
    pub(crate) items: Vec<Value<'a>>,
    /// Whether `items` are exactly the elements, in order. If not, each may occur any number of times.
    pub(crate) exact: bool,
    pub(crate) never_empty: bool,
    /// Whether 1.x makes this a set.
    pub(crate) is_set: bool,
    /// Whether the order comes from a set that may have several elements.
    pub(crate) unordered: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Map<'a> {
    pub(crate) entries: Entries<'a>,
    /// The value of any entries whose keys are unknown.
    pub(crate) others: Option<Value<'a>>,
    /// What the code shows of the keys of those entries. It holds only scalars.
    pub(crate) other_keys: Option<Value<'a>>,
}

impl Case<'_> {
    /// For a list or a map, a number that only its clones share.
    pub(crate) fn collection_identity(&self) -> Option<usize> {
        match self {
            Self::List(list) => Some(list.identity()),
            Self::Map(map) => Some(map.identity()),
            _ => None,
        }
    }
}

impl<'a> Scalar<'a> {
    pub(crate) fn unknown(ty: NewType) -> Self {
        let never_empty = ty != NewType::String;
        Self {
            text: None,
            ty,
            loose: false,
            bare_bool: None,
            element: None,
            never_empty,
            signed: false,
            never_negative: false,
        }
    }

    pub(crate) fn known(ty: NewType, text: &str) -> Self {
        Self {
            text: (text.len() <= MAX_TEXT).then(|| text.into()),
            never_empty: !text.is_empty(),
            ..Self::unknown(ty)
        }
    }

    pub(crate) fn text(&self) -> Option<&str> {
        self.text.as_deref()
    }

    pub(crate) fn is_surely(&self, ty: NewType) -> bool {
        self.ty == ty && !self.loose
    }

    pub(crate) fn may_be_negative(&self) -> bool {
        self.text().map_or(self.signed, |text| text.starts_with('-'))
    }
}

impl<'a> List<'a> {
    pub(crate) fn of(items: Vec<Value<'a>>) -> Self {
        Self { exact: true, never_empty: !items.is_empty(), items, ..Self::default() }
    }

    pub(crate) fn any_of(element: Value<'a>) -> Self {
        Self { items: vec![element], ..Self::default() }
    }
}

impl<'a> Map<'a> {
    /// A map that may have any of `keys`, each with any of `values`.
    pub(super) fn any_of(keys: &Value<'a>, values: Value<'a>) -> Self {
        let mut map = Self { others: Some(values), ..Self::default() };
        map.add_other_keys([keys]);
        map
    }

    /// The keys that the code shows. The map may lack some of them, and have others.
    pub(crate) fn likely_keys(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(|key| &**key).chain(self.other_keys.iter().flat_map(Value::texts))
    }

    /// Each value, with its key if that is known.
    pub(crate) fn values(&self) -> impl Iterator<Item = (Option<&str>, &Value<'a>)> {
        self.entries
            .iter()
            .map(|(key, value)| (Some(&**key), value))
            .chain(self.others.iter().map(|value| (None, value)))
    }
}
