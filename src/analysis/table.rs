//! A module's declarations of one kind, collected on first use because most passes need only a few kinds.

use std::cell::OnceCell;
use std::ops::Deref;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Estate, Folder};
use crate::syntax::{Document, Item};

/// The configuration files of one module.
#[derive(Clone, Copy)]
pub(super) struct Code<'a> {
    pub(super) estate: &'a Estate,
    pub(super) folder: &'a Folder,
}

impl<'a> Code<'a> {
    pub(super) fn documents(self) -> impl Iterator<Item = &'a Document> {
        self.folder.files.iter().map(move |file| &self.estate.documents[file.0])
    }

    pub(super) fn blocks(self, kind: &'static str) -> impl Iterator<Item = Item<'a>> {
        self.documents().flat_map(move |document| document.whole().blocks(kind))
    }
}

pub(crate) type Rows<K, V> = IndexMap<K, V, FxBuildHasher>;

/// Rows in order of key. They are found by hash, since lookups far outnumber walks.
pub(crate) struct Table<'a, K, V> {
    code: Code<'a>,
    gather: fn(Code<'a>) -> Rows<K, V>,
    gathered: OnceCell<Rows<K, V>>,
}

impl<'a, K, V> Table<'a, K, V> {
    pub(super) fn new(code: Code<'a>, gather: fn(Code<'a>) -> Rows<K, V>) -> Self {
        Self { code, gather, gathered: OnceCell::new() }
    }
}

impl<K: Ord, V> Deref for Table<'_, K, V> {
    type Target = Rows<K, V>;

    fn deref(&self) -> &Self::Target {
        self.gathered.get_or_init(|| {
            let mut rows = (self.gather)(self.code);
            rows.sort_unstable_keys();
            rows
        })
    }
}

impl<K: Ord, V> Table<'_, K, V> {
    /// The rows after those whose key `is_before`, found by binary search.
    pub(crate) fn skipping(&self, is_before: impl Fn(&K) -> bool) -> indexmap::map::Iter<'_, K, V> {
        self.as_slice()[self.partition_point(|key, _| is_before(key))..].iter()
    }
}
