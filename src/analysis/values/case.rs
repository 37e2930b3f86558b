//! One of the things that a value can be.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Value;
use crate::analysis::ModuleId;
use crate::syntax::{Item, Node};

/// A longer text is not kept, so that no huge constant is built.
const MAX_TEXT: usize = 4096;

#[derive(Clone, Debug)]
pub(crate) enum Case<'a> {
    Scalar(Scalar<'a>),
    List(Rc<List<'a>>),
    Map(Rc<Map<'a>>),
    /// One instance of the resource with this block.
    Resource(Item<'a>),
    /// One instance of a module.
    Module(ModuleId),
    Null,
    /// Not even its shape is known.
    Unknown,
}

/// The type of a scalar in Terraform 1.x.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum NewType {
    String,
    Number,
    Bool,
}

/// In migrated code, 1.x prints a scalar as 0.11's text, with one exception: a bare bool.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Scalar<'a> {
    /// Its text in 0.11.
    pub(crate) text: Option<Rc<str>>,
    pub(crate) ty: NewType,
    /// It may have another type by the time that it is read: a rewrite elsewhere, a conversion or a
    /// caller outside the tree can change that.
    pub(crate) loose: bool,
    /// Where 0.11 made "1" or "0" of it: a bare `true` or `false`, or a reference to the attribute that holds it.
    pub(crate) bare_bool: Option<Node<'a>>,
    /// The expression that put it into a list or a map, if it may not be a string.
    pub(crate) element: Option<Node<'a>>,
    /// Known without the text.
    pub(crate) never_empty: bool,
    /// It comes from a subtraction or a negation of something unknown.
    pub(crate) signed: bool,
    /// Known without the text.
    pub(crate) never_negative: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct List<'a> {
    pub(crate) items: Vec<Value<'a>>,
    /// The items are the elements, in order. Otherwise the list holds any number of any of them.
    pub(crate) exact: bool,
    pub(crate) never_empty: bool,
    /// It is a set in 1.x.
    pub(crate) is_set: bool,
    /// Its order comes from a set that may have several members.
    pub(crate) unordered: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Map<'a> {
    pub(crate) entries: BTreeMap<Rc<str>, Value<'a>>,
    /// The value of the keys that are not known.
    pub(crate) others: Option<Value<'a>>,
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
    /// Each value, with its key if that is known.
    pub(crate) fn values(&self) -> impl Iterator<Item = (Option<&str>, &Value<'a>)> {
        self.entries
            .iter()
            .map(|(key, value)| (Some(&**key), value))
            .chain(self.others.iter().map(|value| (None, value)))
    }
}
