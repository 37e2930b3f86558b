//! Operations on lists and maps.

use rustc_hash::FxHashMap;

use super::shared::Collection;
use super::{Case, List, Map, NewType, Scalar, Value};

/// A longer list loses its order and length, so that repeated concatenation stays cheap.
const MAX_ITEMS: usize = 512;

impl<'a> Map<'a> {
    /// Sets the entry with `key`, which may not be known.
    pub(super) fn insert(&mut self, key: &Value<'a>, value: Value<'a>) {
        match key.constant() {
            Some(key) => self.entries.insert(key.into(), value),
            None => {
                self.others = Some(Value::union(self.others.take().into_iter().chain([value])));
                self.add_other_keys([key]);
            }
        }
    }

    pub(super) fn add_other_keys<'k>(&mut self, keys: impl IntoIterator<Item = &'k Value<'a>>)
    where
        'a: 'k,
    {
        let as_key = |case: &Case<'a>| match case {
            Case::Scalar(_) => case.clone().into(),
            _ => Value::some(NewType::String),
        };
        let new = keys.into_iter().map(|key| key.map_cases(as_key));
        let all: Vec<_> = self.other_keys.take().into_iter().chain(new).collect();
        self.other_keys = (!all.is_empty()).then(|| Value::union(all));
    }

    /// A value that can be any key of the map.
    pub(super) fn any_key(&self) -> Value<'a> {
        let computed = self.other_keys.iter().map(|keys| keys.read_as_text().with_strings());
        let known = self.entries.keys().map(|key| Value::string(key));
        Value::union(known.chain(computed).chain([Value::some(NewType::String)]))
    }

    fn get(&self, key: &Value<'a>) -> Value<'a> {
        let found: Vec<_> =
            key.texts().filter_map(|key| self.entries.get(key)).chain(&self.others).cloned().collect();
        // Only a constant key narrows the result. An input variable could supply any other key.
        if key.is_known() && key.inputs().next().is_none() {
            return Value::union(found);
        }
        Value::union(self.values().map(|(_, value)| value.clone()))
    }

    /// Whether the map certainly has an entry for each known value of `key`.
    pub(crate) fn has(&self, key: &Value<'a>) -> bool {
        key.is_known() && key.texts().all(|key| self.entries.contains_key(key))
    }
}

impl<'a> List<'a> {
    /// A value that can be any element of the list.
    pub(crate) fn element(&self) -> Value<'a> {
        Value::union(self.items.iter().cloned())
    }

    /// The element at `index`, which wraps round as in `element()`.
    fn get(&self, index: &Value<'a>) -> Value<'a> {
        let at =
            |text: &str| self.items.get(text.parse::<usize>().ok()?.checked_rem(self.items.len())?).cloned();
        let picked: Option<Vec<_>> = index.texts().map(at).collect();
        let is_certain = self.exact && !self.unordered && index.is_known() && index.inputs().next().is_none();
        match picked.filter(|_| is_certain) {
            Some(picked) => Value::union(picked),
            None => self.element(),
        }
    }

    /// A list of any number of these elements. It is unordered if this list is.
    pub(super) fn any_subset(&self) -> Self {
        Self { items: self.items.clone(), unordered: self.unordered, ..Self::default() }
    }
}

impl<'a> Value<'a> {
    /// The member at `key`.
    pub(super) fn member(&self, key: &Self) -> Self {
        let found = self.map_cases(|case| match case {
            Case::List(list) => list.get(key),
            Case::Map(map) => map.get(key),
            Case::Null => Self::of([]),
            _ => Self::unknown(),
        });
        found.marked(key.marks().iter().copied().filter(|mark| matches!(mark, super::Mark::Sensitive)))
    }

    /// A value that can be any element of the list cases.
    pub(crate) fn element(&self) -> Self {
        self.map_cases(|case| match case {
            Case::List(list) => list.element(),
            Case::Unknown => Self::unknown(),
            _ => Self::of([]),
        })
    }

    /// Applies `change` to each list case. Any other case counts as a list of unknown elements.
    pub(super) fn map_lists(&self, change: impl Fn(&List<'a>) -> Self) -> Self {
        self.map_cases(|case| match case {
            Case::List(list) => change(list),
            _ => change(&List::any_of(Self::unknown())),
        })
    }

    pub(super) fn map_maps(&self, change: impl Fn(&Map<'a>) -> Self) -> Self {
        self.map_cases(|case| match case {
            Case::Map(map) => change(map),
            _ => change(&Map { others: Some(Self::unknown()), ..Map::default() }),
        })
    }

    /// Applies `change` to each scalar in the value, at any depth.
    pub(super) fn map_leaves(&self, change: &dyn Fn(&Scalar<'a>) -> Scalar<'a>) -> Self {
        self.map_leaves_once(change, &mut FxHashMap::default())
    }

    fn map_leaves_once(
        &self,
        change: &dyn Fn(&Scalar<'a>) -> Scalar<'a>,
        done: &mut FxHashMap<usize, Self>,
    ) -> Self {
        if !self.may_be_collection() {
            return self.map_scalars(change);
        }
        if let Some(changed) = done.get(&self.identity()) {
            return changed.clone().marked(self.marks().iter().copied());
        }
        let mut inner = |value: &Self| value.map_leaves_once(change, done);
        let changed = Self::of(self.cases().iter().map(|case| match case {
            Case::Scalar(scalar) => Case::Scalar(change(scalar)),
            Case::List(list) => Case::List(list.map_members(&mut inner).into()),
            Case::Map(map) => Case::Map(map.map_members(&mut inner).into()),
            other => other.clone(),
        }));
        done.insert(self.identity(), changed.clone());
        changed.marked(self.marks().iter().copied())
    }

    /// The value after 1.x converts its scalars to strings. A bare bool then becomes "true", not "1".
    pub(super) fn with_strings(&self) -> Self {
        if self.is_plain_string() {
            return self.clone();
        }
        let cases = self.cases().iter().map(|case| match case {
            Case::Scalar(scalar) => {
                Case::Scalar(Scalar { ty: NewType::String, loose: false, element: None, ..scalar.clone() })
            }
            Case::List(list) => Case::List(list.with_strings()),
            Case::Map(map) => Case::Map(map.with_strings()),
            other => other.clone(),
        });
        Self::of(cases).marked(self.marks().iter().copied())
    }

    /// Whether the value is a non-empty list, whatever the input variables are.
    pub(crate) fn has_elements(&self) -> bool {
        self.is_list() && self.lists().all(|list| list.never_empty)
    }
}

pub(super) fn concat<'a>(lists: &[Value<'a>]) -> Value<'a> {
    let mut whole = List::of(Vec::new());
    for part in lists {
        whole.exact &= part.is_list() && part.cases().len() == 1 && part.lists().all(|list| list.exact);
        whole.never_empty |= part.has_elements();
        whole.unordered |= part.lists().any(|list| list.unordered);
        let items = part.lists().flat_map(|list| &list.items);
        whole.items.extend(items.map(|item| item.clone().marked(part.marks().iter().copied())));
        whole.items.extend(part.may_be_anything().then(Value::unknown));
    }
    if whole.items.len() > MAX_ITEMS {
        whole = List { exact: false, items: vec![whole.element()], ..whole };
    }
    let collections =
        lists.iter().filter(|part| part.lists().any(|list| !list.exact) || !part.marks().is_empty());
    Value::from(whole).marked(collections.flat_map(|part| part.marks().iter().copied()))
}

pub(super) fn merge<'a>(maps: &[Value<'a>]) -> Value<'a> {
    let mut whole = Map::default();
    for part in maps {
        let certain = part.cases().len() == 1;
        let overwrites = certain && part.inputs().next().is_none();
        let resolve = |earlier: &Value<'a>, later: &Value<'a>| {
            if overwrites { later.clone() } else { Value::union([earlier.clone(), later.clone()]) }
        };
        for map in part.maps() {
            whole.entries = whole.entries.joined(&map.entries, resolve);
            whole.add_other_keys(&map.other_keys);
        }
        let others = part
            .maps()
            .filter_map(|map| map.others.clone())
            .chain(part.may_be_anything().then(Value::unknown));
        let others: Vec<_> =
            whole.others.take().into_iter().chain(others).chain((!certain).then(|| Value::of([]))).collect();
        whole.others = (!others.is_empty()).then(|| Value::union(others));
    }
    Value::from(whole).marked(maps.iter().flat_map(|part| part.marks().iter().copied()))
}

pub(super) fn flatten<'a>(list: &List<'a>, depth: usize) -> Value<'a> {
    let part = |item: &Value<'a>| {
        item.map_cases(|case| match case {
            Case::List(inner) if depth > 0 => flatten(inner, depth - 1),
            Case::List(_) | Case::Unknown => List::any_of(Value::unknown()).into(),
            other => List::of(vec![other.clone().into()]).into(),
        })
    };
    let flat = concat(&list.items.iter().map(part).collect::<Vec<_>>());

    flat.map_lists(|flat| {
        let base = if list.exact { flat.clone() } else { flat.any_subset() };
        List { unordered: flat.unordered || list.unordered, ..base }.into()
    })
}
