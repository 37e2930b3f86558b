//! The entries of a map, in a tree whose copies share all the branches that they have not changed.
//!
//! `merge(local.tags, { a = "b" })` then costs as much as one insertion, however large `local.tags` is.

use std::cmp::Ordering;
use std::rc::Rc;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::Value;

/// Values by key, in order of key. It is an AA tree, a simple kind of balanced search tree.
#[derive(Clone, Debug, Default)]
pub(crate) struct Entries<'a> {
    root: Link<'a>,
    len: usize,
    nesting: usize,
}

type Link<'a> = Option<Rc<Branch<'a>>>;

#[derive(Clone, Debug)]
struct Branch<'a> {
    key: Rc<str>,
    value: Value<'a>,
    left: Link<'a>,
    right: Link<'a>,
    /// A leaf has level 1. A left child has a lower level than its parent, and so has a right grandchild.
    level: u8,
}

impl<'a> Entries<'a> {
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The greatest [`Value::nesting`] of the values that were inserted.
    pub(super) fn nesting(&self) -> usize {
        self.nesting
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Value<'a>> {
        let mut link = &self.root;
        while let Some(branch) = link {
            link = match key.cmp(&branch.key) {
                Ordering::Less => &branch.left,
                Ordering::Equal => return Some(&branch.value),
                Ordering::Greater => &branch.right,
            };
        }
        None
    }

    pub(crate) fn contains_key(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = &Rc<str>> {
        self.iter().map(|(key, _)| key)
    }

    pub(crate) fn iter(&self) -> Iter<'_, 'a> {
        let mut iter = Iter { path: SmallVec::new() };
        iter.descend(&self.root);
        iter
    }

    pub(super) fn insert(&mut self, key: Rc<str>, value: Value<'a>) {
        self.nesting = self.nesting.max(value.nesting());
        self.len += usize::from(insert(&mut self.root, key, value));
    }

    /// The entries of both. `resolve` gets the values of a key that both have, this one's first.
    pub(super) fn joined(self, later: &Self, resolve: impl Fn(&Value<'a>, &Value<'a>) -> Value<'a>) -> Self {
        // Start from the larger tree, so that its branches stay shared.
        let later_is_larger = later.len > self.len;
        let mut joined = if later_is_larger { later.clone() } else { self.clone() };
        let smaller = if later_is_larger { &self } else { later };
        for (key, value) in smaller {
            let value = match joined.get(key) {
                None => value.clone(),
                Some(other) if later_is_larger => resolve(value, other),
                Some(other) => resolve(other, value),
            };
            joined.insert(key.clone(), value);
        }
        joined
    }

    /// Calls `visit` on the entries of each tree in turn. A branch that several trees share is visited once.
    pub(super) fn visit_all<'e>(
        trees: impl Iterator<Item = &'e Self>,
        mut visit: impl FnMut(&'e Rc<str>, &'e Value<'a>),
    ) where
        'a: 'e,
    {
        let mut seen = FxHashSet::default();
        let mut pending = Vec::new();
        for tree in trees {
            pending.extend(&tree.root);
            while let Some(branch) = pending.pop() {
                if seen.insert(Rc::as_ptr(branch)) {
                    visit(&branch.key, &branch.value);
                    pending.extend(branch.left.iter().chain(&branch.right));
                }
            }
        }
    }
}

/// Returns whether the key is new. Shared branches on the way to the key are copied.
fn insert<'a>(link: &mut Link<'a>, key: Rc<str>, value: Value<'a>) -> bool {
    let Some(top) = link else {
        *link = Some(Rc::new(Branch { key, value, left: None, right: None, level: 1 }));
        return true;
    };
    let branch = Rc::make_mut(top);
    let is_new = match key.cmp(&branch.key) {
        Ordering::Less => insert(&mut branch.left, key, value),
        Ordering::Greater => insert(&mut branch.right, key, value),
        Ordering::Equal => {
            branch.value = value;
            false
        }
    };
    rebalance(top);
    is_new
}

/// Restores the rule of [`Branch::level`] at `top`, with up to two rotations.
fn rebalance(top: &mut Rc<Branch<'_>>) {
    let level = top.level;
    let is_level = |link: &Link<'_>| link.as_ref().is_some_and(|branch| branch.level == level);
    if let Some(mut left) = Rc::make_mut(top).left.take_if(|left| left.level == level) {
        Rc::make_mut(top).left = Rc::make_mut(&mut left).right.take();
        let lowered = std::mem::replace(top, left);
        Rc::make_mut(top).right = Some(lowered);
    }
    if let Some(mut right) = Rc::make_mut(top).right.take_if(|right| is_level(&right.right)) {
        Rc::make_mut(top).right = Rc::make_mut(&mut right).left.take();
        let lowered = std::mem::replace(top, right);
        let raised = Rc::make_mut(top);
        raised.left = Some(lowered);
        raised.level += 1;
    }
}

pub(crate) struct Iter<'e, 'a> {
    /// The branches whose own entry and right side are still to come. The next one is last.
    path: SmallVec<[&'e Branch<'a>; 8]>,
}

impl<'e, 'a> Iter<'e, 'a> {
    fn descend(&mut self, mut link: &'e Link<'a>) {
        while let Some(branch) = link {
            self.path.push(branch);
            link = &branch.left;
        }
    }
}

impl<'e, 'a> Iterator for Iter<'e, 'a> {
    type Item = (&'e Rc<str>, &'e Value<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        let branch = self.path.pop()?;
        self.descend(&branch.right);
        Some((&branch.key, &branch.value))
    }
}

impl<'e, 'a> IntoIterator for &'e Entries<'a> {
    type Item = (&'e Rc<str>, &'e Value<'a>);
    type IntoIter = Iter<'e, 'a>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a> FromIterator<(Rc<str>, Value<'a>)> for Entries<'a> {
    fn from_iter<I: IntoIterator<Item = (Rc<str>, Value<'a>)>>(pairs: I) -> Self {
        let mut entries = Self::default();
        for (key, value) in pairs {
            entries.insert(key, value);
        }
        entries
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    fn texts(entries: &Entries<'_>) -> Vec<(String, String)> {
        entries.iter().map(|(key, value)| (key.to_string(), value.texts().collect())).collect()
    }

    #[test]
    fn each_copy_keeps_its_own_entries_in_order() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut entries = Entries::default();
        let mut expected = BTreeMap::new();
        let mut copies = Vec::new();
        for step in 0..300 {
            let key = random.u8(..).to_string();
            entries.insert(key.as_str().into(), Value::string(&step.to_string()));
            expected.insert(key, step.to_string());
            copies.push((entries.clone(), expected.clone()));
        }
        for (entries, expected) in copies {
            assert_eq!(entries.len(), expected.len());
            assert!(expected.keys().all(|key| entries.contains_key(key)));
            assert_eq!(texts(&entries), Vec::from_iter(expected));
        }
    }

    #[test]
    fn a_copy_with_one_more_key_shares_nearly_all_branches() {
        let original: Entries<'_> =
            (1000..2000).map(|key| (key.to_string().into(), Value::unknown())).collect();
        let extra = Entries::from_iter([("2000".into(), Value::unknown())]);
        let joined = extra.joined(&original, |_, later| later.clone());
        let mut visits = 0;
        Entries::visit_all([&original, &joined].into_iter(), |_, _| visits += 1);
        assert!((1001..1030).contains(&visits), "{visits}");
    }
}
