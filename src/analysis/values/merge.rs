//! Limits the number of cases in a value.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::entries::Entries;
use super::{Case, List, Map, Scalar, Value};
use crate::analysis::legacy::convert;

/// With more cases than this, those that no transform cares about are merged.
const MAX_CASES: usize = 48;

pub(super) type Cases<'a> = SmallVec<[Case<'a>; 2]>;

/// Drops duplicates, and merges the cases if there are still too many.
pub(super) fn limit(mut cases: Cases<'_>) -> Cases<'_> {
    drop_repeats(&mut cases);
    if cases.len() > MAX_CASES {
        cases = merge(cases);
        drop_repeats(&mut cases);
    }
    cases
}

#[derive(PartialEq, Eq, Hash)]
enum Identity<'c, 'a> {
    Scalar(&'c Scalar<'a>),
    Other(usize, usize),
}

fn identity<'c, 'a>(case: &'c Case<'a>) -> Identity<'c, 'a> {
    match case {
        Case::Scalar(scalar) => Identity::Scalar(scalar),
        Case::List(list) => Identity::Other(0, list.identity()),
        Case::Map(map) => Identity::Other(1, map.identity()),
        Case::Resource(block) => Identity::Other(2 + block.node.document().id.0, block.node.index() + 2),
        Case::Module(id) => Identity::Other(usize::MAX, id.0),
        Case::Null => Identity::Other(2, 0),
        Case::Unknown => Identity::Other(2, 1),
    }
}

fn drop_repeats(cases: &mut Cases<'_>) {
    let is_first: SmallVec<[bool; 64]> = match &cases[..] {
        [] | [_] => return,
        [first, second] => SmallVec::from_slice(&[true, identity(first) != identity(second)]),
        all => {
            let mut seen = FxHashSet::with_capacity_and_hasher(all.len(), Default::default());
            all.iter().map(|case| seen.insert(identity(case))).collect()
        }
    };
    let mut is_first = is_first.into_iter();
    cases.retain(|_| is_first.next() == Some(true));
}

/// Whether a transform may act on this scalar, so that merging must keep it.
fn is_notable(scalar: &Scalar<'_>) -> bool {
    scalar.bare_bool.is_some() || scalar.element.is_some() || scalar.text().is_some_and(is_notable_text)
}

pub(super) fn is_notable_text(text: &str) -> bool {
    let is_misread = convert::to_int(text).is_some_and(|int| int.to_string() != text);
    is_misread || !text.is_ascii() || text.is_empty() || convert::to_bool(text).is_some()
}

/// Merges all lists into one and all maps into one, and forgets most texts that are not notable.
fn merge(cases: Cases<'_>) -> Cases<'_> {
    let all = Value::exactly(cases);
    let mut merged = Cases::new();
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
        Entries::visit_all(all.maps().map(|map| &map.entries), |key, value| {
            entries.entry(key.clone()).or_default().push(value.clone());
        });
        let others = Some(Value::union(all.maps().filter_map(|map| map.others.clone())));
        let entries = entries.into_iter().map(|(key, values)| (key, Value::union(values))).collect();
        let mut map = Map { entries, others, other_keys: None };
        map.add_other_keys(all.maps().flat_map(|map| &map.other_keys));
        merged.push(Case::Map(map.into()));
    }
    let mut plain = 0;
    merged.extend(all.cases().iter().filter_map(|case| match case {
        Case::List(_) | Case::Map(_) => None,
        Case::Scalar(scalar) if !is_notable(scalar) => {
            plain += 1;
            let forgotten = Scalar { text: None, signed: scalar.may_be_negative(), ..scalar.clone() };
            Some(Case::Scalar(if plain <= MAX_CASES / 4 { scalar.clone() } else { forgotten }))
        }
        other => Some(other.clone()),
    }));
    merged
}
