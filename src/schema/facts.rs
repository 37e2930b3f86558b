//! Reads `data/resources.hcl`, whose head explains each field.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use crate::syntax::{Document, Item};

static FILE: LazyLock<Document> =
    LazyLock::new(|| Document::built_in("resources.hcl", include_bytes!("../../data/resources.hcl")));

static BY_TYPE: LazyLock<BTreeMap<&str, TypeFacts>> =
    LazyLock::new(|| FILE.items().map(|block| (block.label(0), TypeFacts::read(block))).collect());

/// What tflift knows about a resource or data source type, beyond its schema.
#[derive(Clone, Copy, Default)]
pub(crate) struct TypeFacts {
    pub(crate) json_argument: Option<&'static str>,
    pub(crate) never_empty: Option<&'static str>,
    pub(crate) file_argument: Option<&'static str>,
    pub(crate) folder_argument: Option<&'static str>,
    pub(crate) output_argument: Option<&'static str>,
    pub(crate) file_content: Option<&'static str>,
    pub(crate) number_in_id: Option<&'static str>,
    pub(crate) host: Option<&'static str>,
    pub(crate) likely_host: Option<&'static str>,
}

impl TypeFacts {
    pub(crate) fn of(type_name: &str) -> Self {
        BY_TYPE.get(type_name).copied().unwrap_or_default()
    }

    pub(crate) fn all() -> impl Iterator<Item = (&'static str, Self)> {
        BY_TYPE.iter().map(|(type_name, facts)| (*type_name, *facts))
    }

    fn read(block: Item<'static>) -> Self {
        let text = |name| block.text_of(name);
        Self {
            json_argument: text("json_argument"),
            never_empty: text("never_empty"),
            file_argument: text("file_argument"),
            folder_argument: text("folder_argument"),
            output_argument: text("output_argument"),
            file_content: text("file_content"),
            number_in_id: text("number_in_id"),
            host: text("host"),
            likely_host: text("likely_host"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{BY_TYPE, FILE, TypeFacts};

    #[test]
    fn the_file_parses_and_lists_each_type_once_in_order() {
        assert!(!BY_TYPE.is_empty());
        assert!(FILE.items().all(|block| block.name() == "type"));
        assert!(FILE.items().map(|block| block.label(0)).eq(BY_TYPE.keys().copied()));
    }

    #[test]
    fn no_type_has_an_unknown_field() {
        for block in FILE.items() {
            let it = TypeFacts::read(block);
            let read = [
                it.json_argument,
                it.never_empty,
                it.file_argument,
                it.folder_argument,
                it.output_argument,
                it.file_content,
                it.number_in_id,
                it.host.or(it.likely_host),
            ];
            assert_eq!(read.iter().flatten().count(), block.items().count(), "{}", block.label(0));
        }
    }
}
