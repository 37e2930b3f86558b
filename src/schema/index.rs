//! The built-in schemas: sorted `section name value` lines, searched in place and parsed on first use.

use std::cmp::Ordering;
use std::sync::{Arc, PoisonError, RwLock};

use memchr::{memchr, memrchr};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Block, notation};

/// The kinds of line whose value is a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Section {
    Data,
    Provider,
    Resource,
    /// An object type that several lines share, named by its hash.
    Shape,
}

impl Section {
    pub(super) const COUNT: usize = Self::Shape as usize + 1;

    pub(super) fn word(self) -> &'static str {
        match self {
            Self::Data => "data",
            Self::Provider => "provider",
            Self::Resource => "resource",
            Self::Shape => "shape",
        }
    }
}

/// The names that were asked for, with `None` for those that the index lacks.
type Cache = RwLock<FxHashMap<Box<str>, Option<&'static Arc<Block>>>>;

/// The index for one [`super::Era`]. Use it only in a `static`, because parsed lines are never freed.
pub(super) struct Index {
    pub(super) text: &'static str,
    parsed: [Cache; Section::COUNT],
}

impl Index {
    pub(super) const fn new(text: &'static str) -> Self {
        Self { text, parsed: [const { RwLock::new(FxHashMap::with_hasher(FxBuildHasher)) }; Section::COUNT] }
    }

    pub(super) fn release(&self, provider: &str) -> Option<&'static str> {
        self.search("release", provider).map(|(_, version)| version)
    }

    pub(super) fn block(&self, section: Section, name: &str) -> Option<&'static Block> {
        self.load(section, name).map(Arc::as_ref)
    }

    fn load(&self, section: Section, name: &str) -> Option<&'static Arc<Block>> {
        let cache = &self.parsed[section as usize];
        if let Some(&block) = cache.read().unwrap_or_else(PoisonError::into_inner).get(name) {
            return block;
        }
        // Hold no lock while parsing, because parsing a line also loads the shapes that it refers to.
        let parse = |(_, value)| notation::parse(value, &|hash| self.load(Section::Shape, hash).cloned());
        let block = self.search(section.word(), name).and_then(parse);
        let mut cache = cache.write().unwrap_or_else(PoisonError::into_inner);
        *cache.entry(name.into()).or_insert_with(|| Some(Box::leak(Box::new(block?))))
    }

    /// Finds a line by binary search, and returns its name and value.
    fn search(&self, section: &str, name: &str) -> Option<(&'static str, &'static str)> {
        let key = format!("{section} {name} ");
        let mut lines = self.text;
        while !lines.is_empty() {
            let (before, after) = lines.as_bytes().split_at(lines.len() / 2);
            let start = memrchr(b'\n', before).map_or(0, |at| at + 1);
            let head = &lines.as_bytes()[start..lines.len().min(start + key.len())];
            let end = || Some(before.len() + memchr(b'\n', after)?);
            // A space sorts before every character of a name, so lines sort in the same order as their names.
            lines = match key.as_bytes().cmp(head) {
                Ordering::Less => &lines[..start],
                Ordering::Equal => {
                    let found = lines[start + section.len() + 1..end()?].split_once(' ');
                    return found.filter(|(its_name, _)| *its_name == name);
                }
                Ordering::Greater => &lines[end()? + 1..],
            };
        }
        None
    }
}
