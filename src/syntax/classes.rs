//! The nodes of a document by class, so that no transform walks whole trees.

use super::tree::NodeId;
use super::{Document, Kind, Node, Tree};

#[derive(Clone, Copy)]
pub(crate) enum Class {
    Item,
    String,
    Reference,
    Call,
    List,
    /// A number or a bool.
    Literal,
    /// An operator, a conditional, an index, steps after another expression, or a `for` expression.
    Operation,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Classes([Vec<NodeId>; Class::Operation as usize + 1]);

impl Classes {
    fn of(tree: &Tree) -> Self {
        let mut classes = Self::default();
        for class in [Class::Item, Class::String, Class::Reference] {
            classes.0[class as usize].reserve(tree.len() / 3);
        }
        for id in (0..tree.len() as u32).map(NodeId) {
            let class = match tree.kind(id) {
                Kind::Name | Kind::Null | Kind::Object(_) | Kind::Parentheses(_) => continue,
                Kind::Item { .. } => Class::Item,
                Kind::Template(..) => Class::String,
                Kind::Traversal { base: None, .. } => Class::Reference,
                Kind::Call { .. } => Class::Call,
                Kind::List(_) => Class::List,
                Kind::Bool(_) | Kind::Number => Class::Literal,
                _ => Class::Operation,
            };
            classes.0[class as usize].push(id);
        }
        classes
    }
}

impl Document {
    /// Inner nodes come before outer ones.
    pub(crate) fn all(&self, class: Class) -> impl Iterator<Item = Node<'_>> {
        let classes = self.tree.classes.get_or_init(|| Classes::of(&self.tree));
        classes.0[class as usize].iter().map(|id| Node::new(self, *id))
    }
}
