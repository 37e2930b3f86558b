//! A list or a map that many values can hold, with the answers that would otherwise take a walk through it
//! for each reader.

use std::cell::OnceCell;
use std::ops::Deref;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::marks::{Mark, Marks};
use super::merge::is_notable_text;
use super::{Case, List, Map, Scalar, Value};

/// Below this many members, looking for duplicates costs more than it saves.
const MIN_SAMPLED: usize = 8;

/// A [`List`] or a [`Map`].
pub(crate) trait Collection<'a>: Sized {
    fn members<'c>(&'c self) -> impl Iterator<Item = &'c Value<'a>>
    where
        'a: 'c;

    /// The marks that the collection has through its keys.
    fn key_marks(&self) -> Marks<'a> {
        Marks::default()
    }

    /// The greatest [`Value::nesting`] of the members.
    fn member_nesting(&self) -> usize;

    /// The same collection, with `change` applied to each member.
    fn map_members(&self, change: impl FnMut(&Value<'a>) -> Value<'a>) -> Self;
}

impl<'a> Collection<'a> for List<'a> {
    fn members<'c>(&'c self) -> impl Iterator<Item = &'c Value<'a>>
    where
        'a: 'c,
    {
        self.items.iter()
    }

    fn member_nesting(&self) -> usize {
        self.items.iter().map(Value::nesting).max().unwrap_or(0)
    }

    fn map_members(&self, change: impl FnMut(&Value<'a>) -> Value<'a>) -> Self {
        Self { items: self.items.iter().map(change).collect(), ..*self }
    }
}

impl<'a> Collection<'a> for Map<'a> {
    fn members<'c>(&'c self) -> impl Iterator<Item = &'c Value<'a>>
    where
        'a: 'c,
    {
        self.values().map(|(_, value)| value)
    }

    fn key_marks(&self) -> Marks<'a> {
        let mut marks = Marks::default();
        let computed =
            self.other_keys.iter().flat_map(Value::marks).copied().filter(Mark::is_about_characters);
        self.entries.keys().flat_map(|key| Mark::of_text(key)).chain(computed).for_each(|it| marks.add(it));
        marks
    }

    fn member_nesting(&self) -> usize {
        self.entries.nesting().max(self.others.as_ref().map_or(0, Value::nesting))
    }

    fn map_members(&self, mut change: impl FnMut(&Value<'a>) -> Value<'a>) -> Self {
        let entries = self.entries.iter().map(|(key, value)| (key.clone(), change(value))).collect();
        Self { entries, others: self.others.as_ref().map(change), other_keys: self.other_keys.clone() }
    }
}

#[derive(Debug)]
pub(crate) struct Shared<'a, T>(Rc<Inner<'a, T>>);

#[derive(Debug)]
struct Inner<'a, T> {
    collection: T,
    nesting: usize,
    marks: OnceCell<Marks<'a>>,
    samples: OnceCell<Vec<Value<'a>>>,
    with_strings: OnceCell<Shared<'a, T>>,
}

impl<T> Clone for Shared<'_, T> {
    fn clone(&self) -> Self {
        Self(Rc::clone(&self.0))
    }
}

impl<T> Deref for Shared<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0.collection
    }
}

impl<'a, T: Collection<'a>> From<T> for Shared<'a, T> {
    fn from(collection: T) -> Self {
        Self(Rc::new(Inner {
            nesting: collection.member_nesting() + 1,
            collection,
            marks: OnceCell::new(),
            samples: OnceCell::new(),
            with_strings: OnceCell::new(),
        }))
    }
}

impl<'a, T: Collection<'a>> Shared<'a, T> {
    /// Equal for clones, so that a walk can skip what it has seen.
    pub(crate) fn identity(&self) -> usize {
        Rc::as_ptr(&self.0).addr()
    }

    pub(super) fn nesting(&self) -> usize {
        self.0.nesting
    }

    /// The marks of everything in the collection, at any depth. Those of the last member come first.
    pub(super) fn deep_marks(&self) -> &Marks<'a> {
        self.0.marks.get_or_init(|| {
            let members: Vec<_> = self.members().collect();
            let mut marks = self.key_marks();
            for member in members.into_iter().rev() {
                marks.add_all(&member.deep_marks());
            }
            marks
        })
    }

    /// See [`Value::sample_members`].
    pub(super) fn samples(&self) -> &[Value<'a>] {
        self.0.samples.get_or_init(|| {
            let mut samples: Vec<_> = self.members().cloned().collect();
            if samples.len() >= MIN_SAMPLED {
                let mut seen = FxHashSet::default();
                samples.retain(|member| scalar_kinds(member).is_none_or(|kinds| seen.insert(kinds)));
            }
            samples
        })
    }

    /// See [`Value::with_strings`].
    pub(super) fn with_strings(&self) -> Self {
        self.0.with_strings.get_or_init(|| self.map_members(Value::with_strings).into()).clone()
    }
}

/// A scalar without its place in the code, and without its text unless that is notable.
#[derive(PartialEq, Eq, Hash)]
struct ScalarKind<'a> {
    scalar: Scalar<'a>,
    is_bare_bool: bool,
}

/// The kind of each case of `value`, or `None` if one of them is not a scalar.
fn scalar_kinds<'a>(value: &Value<'a>) -> Option<Vec<ScalarKind<'a>>> {
    let kind = |case: &Case<'a>| {
        let Case::Scalar(scalar) = case else { return None };
        let text = scalar.text.clone().filter(|text| is_notable_text(text));
        Some(ScalarKind {
            scalar: Scalar { text, bare_bool: None, element: None, ..scalar.clone() },
            is_bare_bool: scalar.bare_bool.is_some(),
        })
    };
    value.cases().iter().map(kind).collect()
}
