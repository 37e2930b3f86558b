//! All that is known about the value of an expression.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use crate::analysis::ModuleId;
use crate::analysis::legacy::convert;
use crate::syntax::{Item, Node};

/// Beyond this many cases, those that show nothing of note are merged.
const MAX_CASES: usize = 48;
/// A longer text is not kept, so that no huge constant is built.
const MAX_TEXT: usize = 4096;
/// A value names at most this many of the inputs that it rests on.
const MAX_INPUTS: usize = 6;

/// The cases that the tree shows. A default or a variable file gives likely values, not constants:
/// [`Mark::Input`] says that others can come from outside.
#[derive(Clone, Debug)]
pub(crate) struct Value<'a> {
    cases: Rc<[Case<'a>]>,
    marks: Vec<Mark<'a>>,
}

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
    /// The `true` or `false` that it is, which 0.11 stored as "1" or "0".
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

/// Something that a value derives from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark<'a> {
    Sensitive,
    /// A variable, by its block, that can be set outside the tree.
    Input(Item<'a>),
    /// A reference to `path.module` or `path.root`.
    Path(Node<'a>),
    /// Text that is not ASCII.
    NotAscii,
    /// It encodes bytes that are not text.
    Binary,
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

    /// Whether some transform would act on it, so that merging cases must not lose it.
    fn is_notable(&self) -> bool {
        let odd = |text: &str| {
            let misread = convert::to_int(text).is_some_and(|int| int.to_string() != text);
            misread || text.is_empty() || !text.is_ascii() || convert::to_bool(text).is_some()
        };
        self.bare_bool.is_some() || self.element.is_some() || self.text().is_some_and(odd)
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

impl<'a> From<Case<'a>> for Value<'a> {
    fn from(case: Case<'a>) -> Self {
        Self { cases: Rc::new([case]), marks: Vec::new() }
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
        let value = Self::from(Scalar::known(NewType::String, text));
        if text.is_ascii() { value } else { value.marked([Mark::NotAscii]) }
    }

    pub(crate) fn some(ty: NewType) -> Self {
        Scalar::unknown(ty).into()
    }

    /// Any of `cases`. Equal ones are dropped, and too many are merged.
    pub(crate) fn of(cases: impl IntoIterator<Item = Case<'a>>) -> Self {
        let mut cases: Vec<_> = cases.into_iter().collect();
        if cases.len() > 1 {
            drop_repeats(&mut cases);
        }
        if cases.len() > MAX_CASES {
            cases = merge(cases);
            drop_repeats(&mut cases);
        }
        Self { cases: cases.into(), marks: Vec::new() }
    }

    /// Any of `values`.
    pub(crate) fn union(values: impl IntoIterator<Item = Self>) -> Self {
        let mut values: Vec<_> = values.into_iter().collect();
        if values.len() == 1 {
            return values.swap_remove(0);
        }
        let union = Self::of(values.iter().flat_map(|value| value.cases.iter().cloned()));
        union.marked(values.iter().flat_map(|value| value.marks.iter().copied()))
    }

    pub(crate) fn marked(mut self, marks: impl IntoIterator<Item = Mark<'a>>) -> Self {
        for mark in marks {
            let full = matches!(mark, Mark::Input(_)) && self.inputs().count() >= MAX_INPUTS;
            if !full && !self.marks.contains(&mark) {
                self.marks.push(mark);
            }
        }
        self
    }

    pub(crate) fn without(mut self, unwanted: impl Fn(&Mark<'a>) -> bool) -> Self {
        self.marks.retain(|mark| !unwanted(mark));
        self
    }

    /// The same marks on other cases.
    pub(crate) fn map_cases(&self, change: impl FnMut(&Case<'a>) -> Self) -> Self {
        Self::union(self.cases.iter().map(change)).marked(self.marks.iter().copied())
    }

    pub(crate) fn map_scalars(&self, change: impl Fn(&Scalar<'a>) -> Scalar<'a>) -> Self {
        let cases = self.cases.iter().map(|case| match case {
            Case::Scalar(scalar) => Case::Scalar(change(scalar)),
            other => other.clone(),
        });
        Self { marks: self.marks.clone(), ..Self::of(cases) }
    }

    pub(crate) fn cases(&self) -> &[Case<'a>] {
        &self.cases
    }

    /// The marks of the value itself. Its elements have their own.
    pub(crate) fn marks(&self) -> &[Mark<'a>] {
        &self.marks
    }

    /// The marks of the value and of all that it holds.
    pub(crate) fn deep_marks(&self) -> Vec<Mark<'a>> {
        if !self.may_be_collection() {
            return self.marks.clone();
        }
        let (mut all, mut pending, mut seen) = (Self::of([]), vec![self], FxHashSet::default());
        while let Some(value) = pending.pop() {
            all = all.marked(value.marks.iter().copied());
            if value.may_be_collection() && seen.insert(value.identity()) {
                pending.extend(value.members());
            }
        }
        all.marks
    }

    /// Equal for clones of one value, so that a walk can skip what it has seen.
    pub(crate) fn identity(&self) -> usize {
        self.cases.as_ptr().addr()
    }

    /// The variables through which other values can come from outside the tree.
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

    /// The elements of its lists and the values of its maps.
    pub(crate) fn members(&self) -> impl Iterator<Item = &Self> {
        self.lists()
            .flat_map(|list| &list.items)
            .chain(self.maps().flat_map(|map| map.values().map(|(_, value)| value)))
    }

    /// The texts that are known.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> + Clone {
        self.scalars().filter_map(Scalar::text)
    }

    /// Whether every case is a scalar with a known text.
    pub(crate) fn is_known(&self) -> bool {
        !self.cases.is_empty() && self.texts().count() == self.cases.len()
    }

    /// The text, if the tree shows only one.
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

    /// Whether it has this type in 1.x, whatever is rewritten elsewhere.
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

    /// Whether it can be a bare bool, and 1.x takes every case as the condition that 0.11's digit stood for.
    pub(crate) fn is_switch(&self) -> bool {
        let is_digit =
            |scalar: &Scalar<'_>| scalar.ty == NewType::String && matches!(scalar.text(), Some("0" | "1"));
        self.is_scalar()
            && self.has_bare_bool()
            && self.scalars().all(|scalar| scalar.bare_bool.is_some() || is_digit(scalar))
    }
}

fn drop_repeats(cases: &mut Vec<Case<'_>>) {
    let (mut scalars, mut others) = (FxHashSet::default(), FxHashSet::default());
    cases.retain(|case| match case {
        Case::Scalar(scalar) => scalars.insert(scalar.clone()),
        Case::List(list) => others.insert((0, Rc::as_ptr(list).addr())),
        Case::Map(map) => others.insert((1, Rc::as_ptr(map).addr())),
        Case::Resource(block) => others.insert((2 + block.node.document().id.0, block.node.index() + 2)),
        Case::Module(id) => others.insert((usize::MAX, id.0)),
        Case::Null => others.insert((2, 0)),
        Case::Unknown => others.insert((2, 1)),
    });
}

/// One list and one map for all of them, and only the notable texts.
fn merge(cases: Vec<Case<'_>>) -> Vec<Case<'_>> {
    let all = Value { cases: cases.into(), marks: Vec::new() };
    let mut merged = Vec::new();
    if all.lists().next().is_some() {
        let list = List {
            never_empty: all.lists().all(|list| list.never_empty),
            is_set: all.lists().any(|list| list.is_set),
            unordered: all.lists().any(|list| list.unordered),
            ..List::any_of(Value::union(all.lists().flat_map(|list| list.items.iter().cloned())))
        };
        merged.push(Case::List(list.into()));
    }
    if all.maps().next().is_some() {
        let mut entries: BTreeMap<Rc<str>, Vec<Value<'_>>> = BTreeMap::new();
        for (key, value) in all.maps().flat_map(|map| &map.entries) {
            entries.entry(key.clone()).or_default().push(value.clone());
        }
        let others = Some(Value::union(all.maps().filter_map(|map| map.others.clone())));
        let entries = entries.into_iter().map(|(key, values)| (key, Value::union(values))).collect();
        merged.push(Case::Map(Map { entries, others }.into()));
    }
    let mut plain = 0;
    merged.extend(all.cases.iter().filter_map(|case| match case {
        Case::List(_) | Case::Map(_) => None,
        Case::Scalar(scalar) if !scalar.is_notable() => {
            plain += 1;
            let forgotten = Scalar { text: None, signed: scalar.may_be_negative(), ..scalar.clone() };
            Some(Case::Scalar(if plain <= MAX_CASES / 4 { scalar.clone() } else { forgotten }))
        }
        other => Some(other.clone()),
    }));
    merged
}
