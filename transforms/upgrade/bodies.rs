//! Finds nested blocks by their path, whether they are written out or `dynamic`.

use crate::syntax::{Item, Node};

/// The body of a block.
#[derive(Clone, Copy)]
pub(super) struct Body<'a> {
    pub(super) node: Node<'a>,
    /// Whether it is the `content` of a `dynamic` block.
    pub(super) is_dynamic: bool,
}

/// The name that the provider knows `item` by.
pub(super) fn name_of(item: Item<'_>) -> &str {
    if is_dynamic(item) { item.label(0) } else { item.name() }
}

pub(super) fn is_dynamic(item: Item<'_>) -> bool {
    item.name() == "dynamic" && item.labels().len() == 1
}

impl<'a> Body<'a> {
    pub(super) fn of(block: Item<'a>) -> Self {
        Self { node: block.value, is_dynamic: false }
    }

    /// The bodies of `item`. There are several if it is a list of objects, as blocks are in JSON.
    pub(super) fn all_of(item: Item<'a>) -> Vec<Self> {
        if is_dynamic(item) {
            return item.all("content").map(|it| Self { node: it.value, is_dynamic: true }).collect();
        }
        let nodes = item.value.elements_or_self();
        nodes.into_iter().filter(|it| it.is_object()).map(|node| Self { node, is_dynamic: false }).collect()
    }

    pub(super) fn named(self, name: &str) -> Vec<Item<'a>> {
        self.node.items().filter(|item| name_of(*item) == name).collect()
    }

    /// For each block at `path` below this body, the bodies from this one down to that block's.
    pub(super) fn chains(self, path: &[&str]) -> Vec<Vec<Self>> {
        let Some((first, rest)) = path.split_first() else { return vec![vec![self]] };
        let inner = self.named(first).into_iter().flat_map(Self::all_of);
        inner.flat_map(|body| body.chains(rest)).map(|chain| [vec![self], chain].concat()).collect()
    }
}
