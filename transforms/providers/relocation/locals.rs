//! Finds the locals that become unused when the code that refers to them moves away.

use super::holds;
use crate::analysis::{Module, Referent};
use crate::rewrite::Fix;
use crate::syntax::{Item, Node};

pub(crate) struct UnreadLocals<'a>(Vec<Item<'a>>);

impl<'a> UnreadLocals<'a> {
    /// The `candidates` that are used only by each other and by code for which `has_moved` is true.
    pub(crate) fn among(
        module: &Module<'a>,
        candidates: Vec<Item<'a>>,
        has_moved: impl Fn(Node<'a>) -> bool,
    ) -> Self {
        let mut unread = Self(candidates);
        loop {
            let is_gone = |node: &Node<'a>| has_moved(*node) || unread.holds(*node);
            let is_read =
                |local: &Item<'a>| !module.references_to(Referent::Local(local.name())).iter().all(is_gone);
            match unread.0.iter().position(is_read) {
                Some(at) => unread.0.remove(at),
                None => return unread,
            };
        }
    }

    pub(crate) fn holds(&self, node: Node<'_>) -> bool {
        self.0.iter().any(|local| holds(*local, node))
    }

    /// Removes each with `remove_one`, or their whole block if nothing else is in it.
    pub(crate) fn remove(&self, remove_one: impl Fn(Item<'a>) -> Fix) -> Fix {
        let becomes_empty = |block: &Item<'a>| {
            block.items().all(|it| self.0.contains(&it)) && block.node.comments().is_empty()
        };
        let remove = |local: &Item<'a>| {
            local.parent().filter(becomes_empty).map_or_else(|| remove_one(*local), |it| Fix::remove(it.node))
        };
        self.0.iter().map(remove).collect()
    }
}
