//! A module's declarations of one kind, collected on first use because most passes need only a few kinds.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ops::Deref;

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

pub(crate) struct Table<'a, K, V> {
    code: Code<'a>,
    gather: fn(Code<'a>) -> BTreeMap<K, V>,
    gathered: OnceCell<BTreeMap<K, V>>,
}

impl<'a, K, V> Table<'a, K, V> {
    pub(super) fn new(code: Code<'a>, gather: fn(Code<'a>) -> BTreeMap<K, V>) -> Self {
        Self { code, gather, gathered: OnceCell::new() }
    }
}

impl<K, V> Deref for Table<'_, K, V> {
    type Target = BTreeMap<K, V>;

    fn deref(&self) -> &Self::Target {
        self.gathered.get_or_init(|| (self.gather)(self.code))
    }
}
