//! All that is known about the value of an expression.

use std::rc::Rc;

use smallvec::SmallVec;

use super::marks::{Mark, Marks};
use super::{Case, List, Map, NewType, Scalar, merge};
use crate::analysis::seen::Seen;
use crate::syntax::Item;

/// Walks through a value recurse into its members, so the stack limits how deeply they can nest.
const MAX_NESTING: usize = 100;

/// The alternatives that the code shows for an expression. A default or a variable file gives only likely
/// values: [`Mark::Input`] records that others can come from outside.
#[derive(Clone, Debug)]
pub(crate) struct Value<'a> {
    cases: Rc<[Case<'a>]>,
    marks: Marks<'a>,
}

impl<'a> From<Case<'a>> for Value<'a> {
    fn from(case: Case<'a>) -> Self {
        Self { cases: Rc::new([case]), marks: Marks::default() }
    }
}

impl<'a> From<Scalar<'a>> for Value<'a> {
    fn from(scalar: Scalar<'a>) -> Self {
        Case::Scalar(scalar).into()
    }
}

impl<'a> From<List<'a>> for Value<'a> {
    fn from(list: List<'a>) -> Self {
        Case::List(list.into()).into()
    }
}

impl<'a> From<Map<'a>> for Value<'a> {
    fn from(map: Map<'a>) -> Self {
        Case::Map(map.into()).into()
    }
}

impl<'a> Value<'a> {
    pub(crate) fn unknown() -> Self {
        Case::Unknown.into()
    }

    pub(crate) fn string(text: &str) -> Self {
        Self::from(Scalar::known(NewType::String, text)).marked(Mark::of_text(text))
    }

    pub(crate) fn some(ty: NewType) -> Self {
        Scalar::unknown(ty).into()
    }

    /// A value that can be any of `cases`. Duplicates are dropped, and cases are merged if there are too many.
    pub(crate) fn of(cases: impl IntoIterator<Item = Case<'a>>) -> Self {
        Self::exactly(merge::limit(cases.into_iter().collect()))
    }

    pub(super) fn exactly(cases: merge::Cases<'a>) -> Self {
        let cases = if cases.spilled() { cases.into_vec().into() } else { cases.iter().cloned().collect() };
        Self { cases, marks: Marks::default() }
    }

    /// A value that can be any of `values`.
    pub(crate) fn union(values: impl IntoIterator<Item = Self>) -> Self {
        let mut values: SmallVec<[_; 4]> = values.into_iter().collect();
        if values.len() == 1 {
            return values.swap_remove(0);
        }
        let mut seen = Seen::default();
        let distinct = values.iter().filter(|value| value.cases.len() <= 2 || seen.insert(value.identity()));
        let union = Self::of(distinct.flat_map(|value| value.cases.iter().cloned()));
        values.iter().fold(union, |union, value| union.marked_like(&value.marks))
    }

    pub(crate) fn marked(mut self, marks: impl IntoIterator<Item = Mark<'a>>) -> Self {
        marks.into_iter().for_each(|mark| self.marks.add(mark));
        self
    }

    fn marked_like(mut self, marks: &Marks<'a>) -> Self {
        self.marks.add_all(marks);
        self
    }

    /// Adds the marks of `sources` and of everything nested in them.
    pub(super) fn derived_from<'v>(self, sources: impl IntoIterator<Item = &'v Self>) -> Self
    where
        'a: 'v,
    {
        sources.into_iter().fold(self, |value, source| value.marked_like(&source.deep_marks()))
    }

    pub(crate) fn without(mut self, unwanted: impl Fn(&Mark<'a>) -> bool) -> Self {
        self.marks.remove(unwanted);
        self
    }

    /// Replaces each case with the result of `change`, and keeps the marks.
    pub(crate) fn map_cases(&self, change: impl FnMut(&Case<'a>) -> Self) -> Self {
        Self::union(self.cases.iter().map(change)).marked_like(&self.marks)
    }

    pub(crate) fn map_scalars(&self, change: impl Fn(&Scalar<'a>) -> Scalar<'a>) -> Self {
        let cases = self.cases.iter().map(|case| match case {
            Case::Scalar(scalar) => Case::Scalar(change(scalar)),
            other => other.clone(),
        });
        Self { marks: self.marks.clone(), ..Self::of(cases) }
    }

    /// Whether the value is a string that no conversion changes. Most values are, and need no new copy.
    pub(super) fn is_plain_string(&self) -> bool {
        let is_plain =
            |it: &Scalar<'_>| it.is_surely(NewType::String) && it.bare_bool.or(it.element).is_none();
        self.cases.iter().all(|case| matches!(case, Case::Scalar(scalar) if is_plain(scalar)))
    }

    pub(crate) fn cases(&self) -> &[Case<'a>] {
        &self.cases
    }

    /// The marks of the value itself. Its elements have their own.
    pub(crate) fn marks(&self) -> &[Mark<'a>] {
        &self.marks
    }

    /// The marks of the value and of everything nested in it.
    pub(crate) fn deep_marks(&self) -> Marks<'a> {
        let mut all = self.marks.clone();
        for case in self.cases.iter().rev() {
            match case {
                Case::List(list) => all.add_all(list.deep_marks()),
                Case::Map(map) => all.add_all(map.deep_marks()),
                _ => {}
            }
        }
        all
    }

    /// How many levels of lists and maps the value has.
    pub(super) fn nesting(&self) -> usize {
        let of_case = |case: &Case<'a>| match case {
            Case::List(list) => list.nesting(),
            Case::Map(map) => map.nesting(),
            _ => 0,
        };
        self.cases.iter().map(of_case).max().unwrap_or(0)
    }

    /// The value, unless it is nested too deeply. Then only its scalars and marks stay known.
    pub(super) fn with_limited_nesting(self) -> Self {
        if self.nesting() <= MAX_NESTING {
            return self;
        }
        let scalars = Self::of(self.nested().flat_map(Self::scalars).cloned().map(Case::Scalar));
        Self::of([Case::Unknown, Case::List(List::any_of(scalars).into())]).derived_from([&self])
    }

    /// The value, then its [`Self::sample_members`] at any depth. These include every list and map.
    pub(crate) fn nested_samples(&self) -> impl Iterator<Item = &Self> {
        self.walk(Self::sample_members)
    }

    /// The value, then everything nested in it at any depth.
    pub(crate) fn nested(&self) -> impl Iterator<Item = &Self> {
        self.walk(Self::members)
    }

    fn walk<'v, I: Iterator<Item = &'v Self>>(
        &'v self,
        members: impl Fn(&'v Self) -> I,
    ) -> impl Iterator<Item = &'v Self> {
        let mut pending = SmallVec::<[_; 8]>::from_slice(&[self]);
        let mut seen = Seen::default();
        std::iter::from_fn(move || {
            let value = pending.pop()?;
            if value.may_be_collection() && seen.insert(value.identity()) {
                pending.extend(members(value));
            }
            Some(value)
        })
    }

    /// An id that clones of a value share, so that a traversal can skip what it has seen.
    pub(crate) fn identity(&self) -> usize {
        self.cases.as_ptr().addr()
    }

    /// The variables through which users or unseen callers can supply other values.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = Item<'a>> {
        self.marks
            .iter()
            .filter_map(|mark| if let Mark::Input(variable) = mark { Some(*variable) } else { None })
    }

    pub(crate) fn scalars(&self) -> impl Iterator<Item = &Scalar<'a>> + Clone {
        self.cases.iter().filter_map(|case| if let Case::Scalar(scalar) = case { Some(scalar) } else { None })
    }

    pub(crate) fn lists(&self) -> impl Iterator<Item = &List<'a>> + Clone {
        self.cases.iter().filter_map(|case| if let Case::List(list) = case { Some(&**list) } else { None })
    }

    pub(crate) fn maps(&self) -> impl Iterator<Item = &Map<'a>> + Clone {
        self.cases.iter().filter_map(|case| if let Case::Map(map) = case { Some(&**map) } else { None })
    }

    /// The elements of the list cases and the values of the map cases.
    pub(crate) fn members(&self) -> impl Iterator<Item = &Self> {
        self.lists()
            .flat_map(|list| &list.items)
            .chain(self.maps().flat_map(|map| map.values().map(|(_, value)| value)))
    }

    /// The [`Self::members`], without most scalars that differ from another only in their place in the code or
    /// in ordinary text. This answers a question about types without a walk through a large collection.
    pub(crate) fn sample_members(&self) -> impl Iterator<Item = &Self> {
        self.cases.iter().flat_map(|case| match case {
            Case::List(list) => list.samples(),
            Case::Map(map) => map.samples(),
            _ => &[],
        })
    }

    /// The scalars of the value, and those of its [`Self::sample_members`] at any depth.
    pub(crate) fn sample_scalars(&self) -> impl Iterator<Item = &Scalar<'a>> {
        self.nested_samples().flat_map(Self::scalars)
    }

    /// The text of each scalar case whose text is known.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> + Clone {
        self.scalars().filter_map(Scalar::text)
    }

    /// Whether every case is a scalar with a known text.
    pub(crate) fn is_known(&self) -> bool {
        !self.cases.is_empty() && self.texts().count() == self.cases.len()
    }

    /// The text, if the code shows only one. An input variable may still supply another.
    pub(crate) fn likely_text(&self) -> Option<&str> {
        let first = self.texts().next()?;
        (self.is_known() && self.texts().all(|text| text == first)).then_some(first)
    }

    /// The text, if no other is possible.
    pub(crate) fn constant(&self) -> Option<&str> {
        self.likely_text().filter(|_| self.inputs().next().is_none())
    }

    fn is_all(&self, count: usize) -> bool {
        count > 0 && count == self.cases.iter().filter(|case| !matches!(case, Case::Null)).count()
    }

    pub(crate) fn is_scalar(&self) -> bool {
        self.is_all(self.scalars().count())
    }

    pub(crate) fn is_list(&self) -> bool {
        self.is_all(self.lists().count())
    }

    pub(crate) fn is_map(&self) -> bool {
        self.is_all(self.maps().count())
    }

    pub(crate) fn may_be_collection(&self) -> bool {
        self.cases.iter().any(|case| matches!(case, Case::List(_) | Case::Map(_)))
    }

    pub(crate) fn may_be_anything(&self) -> bool {
        self.cases.is_empty() || self.cases.iter().any(|case| matches!(case, Case::Unknown))
    }

    /// Whether the value has this type in 1.x, whatever is rewritten elsewhere.
    pub(crate) fn is_surely(&self, ty: NewType) -> bool {
        self.is_scalar() && self.scalars().all(|scalar| scalar.is_surely(ty))
    }

    /// Whether some case has this type in 1.x.
    pub(crate) fn shows_type(&self, ty: NewType) -> bool {
        self.scalars().any(|scalar| scalar.ty == ty)
    }

    pub(crate) fn has_bare_bool(&self) -> bool {
        self.scalars().any(|scalar| scalar.bare_bool.is_some())
    }

    /// Whether at least one case is a bare bool, and all other cases are the strings "0" or "1".
    pub(crate) fn is_bool_or_digit(&self) -> bool {
        let is_digit =
            |scalar: &Scalar<'_>| scalar.ty == NewType::String && matches!(scalar.text(), Some("0" | "1"));
        self.is_scalar()
            && self.has_bare_bool()
            && self.scalars().all(|scalar| scalar.bare_bool.is_some() || is_digit(scalar))
    }
}
