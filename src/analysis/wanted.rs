//! Whether an expression must be a scalar, a list or a map, according to a schema or a variable's type.

use super::values::Shape;
use super::{Address, Context, Role};
use crate::schema::Type;
use crate::syntax::{FileKind, Item, Node};

impl<'a> Context<'a> {
    /// The `variable` block that `item` sets, as a default, a module argument or a line of a variable file.
    pub(crate) fn variable_set_by(&self, item: Item<'a>) -> Option<Item<'a>> {
        if !matches!(self.role(item), Role::Stored) {
            return None;
        }
        let variable = if item.node.document().kind == FileKind::Variables {
            self.modules_of(item.node).find_map(|module| module.variables.get(item.name()))
        } else {
            match item.parent()? {
                block if block.name() == "variable" => return Some(block),
                _ => self.called_module(item.node)?.variables.get(item.name()),
            }
        };
        variable.map(|variable| variable.block)
    }

    pub(crate) fn wanted_shape(&self, node: Node<'a>) -> Shape {
        match self.expected_type(node) {
            _ if is_remote_state_map(node) => Shape::Map,
            Some(Type::List(_) | Type::Set(_)) => Shape::List,
            Some(Type::Map(_) | Type::Object(_)) => Shape::Map,
            Some(Type::Any) => Shape::Any,
            Some(_) => Shape::Scalar,
            None => {
                let item = node.with_wrappers().parent().and_then(Node::as_item);
                let variable = item.and_then(|item| self.variable_set_by(item));
                let checked = variable.filter(|block| !self.is_unused_with_wrong_shape(*block));
                checked.map_or(Shape::Any, |block| self.shape(block))
            }
        }
    }

    /// Whether `node` must be a list with no lists inside it.
    pub(crate) fn wants_flat_list(&self, node: Node<'a>) -> bool {
        if let Some(ty) = self.expected_type(node) {
            return ty.is_sequence() && ty.element().is_some_and(|it| !it.is_sequence() && *it != Type::Any);
        }
        let item = node.with_wrappers().parent().and_then(Node::as_item);
        let declared = item.and_then(|item| self.declared(self.variable_set_by(item)?, "type"));
        declared.is_some_and(|ty| {
            matches!(ty.value.text(), "list(string)" | "set(string)" | "list(number)" | "set(number)")
        })
    }
}

/// Whether `node` is a remote state's `config`, `defaults` or `config.workspaces`. The schema allows any type
/// there, but 1.x accepts only a map.
fn is_remote_state_map(node: Node<'_>) -> bool {
    let Some(item) = node.with_wrappers().parent().and_then(Node::as_item) else { return false };
    let argument = match item.name() {
        "config" | "defaults" => Some(item),
        "workspaces" => item.parent().filter(|outer| outer.name() == "config"),
        _ => None,
    };
    let block = argument.and_then(Item::parent).filter(|block| block.parent().is_none());
    block.and_then(Address::of).is_some_and(Address::is_remote_state)
}
