//! Finds code that 0.11 never evaluated. Such code may be invalid, and 1.x checks it all the same.

use std::collections::BTreeSet;

use crate::analysis::seen::Seen;
use crate::analysis::{Context, Declaration, Module, Reference, Referent};
use crate::syntax::{Item, Kind, Node};

impl<'a> Context<'a> {
    /// Whether the code shows a count of 0 for the resource, perhaps among other counts.
    pub(crate) fn may_have_no_instance(&self, resource: &Declaration<'a>) -> bool {
        let Some(count) = resource.get("count") else { return false };
        // `count` treats the length of a list variable as unknown, because callers can set it. So look for an
        // empty list among the expressions that it comes from.
        let is_empty = |list: Node<'a>| {
            let origins = self.origins(list, |_| None);
            origins.iter().any(|it| matches!(it.kind(), Kind::List([]) | Kind::Object([])))
        };
        let measures_nothing = |node: Node<'a>| node.call_to("length").into_iter().flatten().any(is_empty);
        self.count(resource).texts().any(|count| count == "0")
            || self.origins(count.value, |_| None).into_iter().any(measures_nothing)
    }

    /// Whether 0 is the only count that the code shows for the resource. A variable may still enable it.
    pub(crate) fn is_disabled(&self, resource: &Declaration<'a>) -> bool {
        self.may_have_no_instance(resource) && self.count(resource).texts().all(|count| count == "0")
    }

    /// Whether `argument` of a `module` block sets a variable that the called module never uses.
    pub(crate) fn is_unused_input(&self, argument: Item<'a>) -> bool {
        self.variable_set_by(argument).is_some() && self.later_readers(argument).is_empty()
    }

    /// Whether `node` is in the body of a disabled resource, or in an unused argument of a module.
    pub(crate) fn is_unevaluated(&self, node: Node<'a>) -> bool {
        let Some(top) = node.top_item() else { return false };
        let mut items = node.ancestors().filter_map(Node::as_item);
        let Some(argument) = items.find(|item| item.parent() == Some(top)) else { return false };
        match self.enclosing_resource(node) {
            Some(resource) => argument.name() != "count" && self.is_disabled(resource),
            None => top.name() == "module" && self.is_unused_input(argument),
        }
    }

    /// Whether 1.x knows the value during validation, when all variables and resources are still unknown.
    pub(crate) fn is_known_to_validation(&self, node: Node<'a>) -> bool {
        let mut pending = vec![node];
        let mut seen = Seen::default();
        while let Some(node) = pending.pop() {
            for reference in node.descendants().filter_map(Reference::of) {
                match reference.target {
                    Referent::Builtin("path" | "terraform", _) => {}
                    Referent::Local(name) => {
                        let locals = self.modules_of(node).filter_map(|module| module.locals.get(name));
                        pending.extend(locals.map(|local| local.value).filter(|value| seen.insert(*value)));
                    }
                    _ => return false,
                }
            }
        }
        true
    }
}

impl<'a> Module<'a> {
    /// The locals that 0.11 silently skipped because they refer to themselves, and the locals that use them.
    /// A local is left out if anything else uses it, since that never worked.
    pub(crate) fn skipped_locals(&self) -> BTreeSet<&'a str> {
        let mut skipped = BTreeSet::new();
        if !self.was_legacy() {
            return skipped;
        }
        for (&name, local) in self.locals.iter() {
            let mut references = local.value.descendants().filter_map(Reference::of);
            if references.any(|reference| reference.target == Referent::Local(name)) {
                skipped.extend(self.with_dependent_locals(name).unwrap_or_default());
            }
        }
        skipped
    }

    /// The local `name` and the locals that depend on it. `None` if anything but a local depends on it.
    fn with_dependent_locals(&self, name: &'a str) -> Option<BTreeSet<&'a str>> {
        let mut found = BTreeSet::from([name]);
        let mut pending = vec![name];
        while let Some(name) = pending.pop() {
            for reader in self.references_to(Referent::Local(name)) {
                let block = reader.top_item().filter(|block| block.name() == "locals")?;
                let mut items = reader.ancestors().filter_map(Node::as_item);
                let local = items.find(|item| item.parent() == Some(block))?;
                if found.insert(local.name()) {
                    pending.push(local.name());
                }
            }
        }
        Some(found)
    }
}
