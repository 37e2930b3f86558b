//! Follows one expression's value through the code: back to the expressions that wrote it, and on to
//! the places that take it.

use rustc_hash::FxHashSet;

use super::{Address, Context, Module, Reference, Referent, Role, Section};
use crate::syntax::{FileKind, Item, Kind, Node};

/// One step that a value takes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Hop<'a> {
    /// It is an operand or a member of this expression.
    Into(Node<'a>),
    /// This reference reads it, or something that holds it.
    Read(Node<'a>),
    /// It is in this argument, or nested block, of the resource or data source around the item.
    Argument(Item<'a>),
    /// It is in this output of a module that nothing in the tree calls.
    Output(Item<'a>),
    /// It is in an input of a module that could not be read.
    Unread,
    /// It configures a provider or the like.
    Setting,
}

impl<'a> Context<'a> {
    /// Where the value of the expression `node` goes next.
    pub(crate) fn hops(&self, node: Node<'a>) -> Vec<Hop<'a>> {
        let Some(parent) = node.parent() else { return Vec::new() };
        let Some(item) = parent.as_item() else { return vec![Hop::Into(parent)] };
        let (Some(top), role) = (parent.top_item(), self.role(item)) else { return Vec::new() };
        let readers = |target| {
            let readers = self.modules_of(node).flat_map(|module| module.references_to(target));
            readers.copied().map(Hop::Read).collect()
        };
        match (role, self.role(top)) {
            _ if node.document().kind == FileKind::Variables && item == top => {
                readers(Referent::Variable(item.name()))
            }
            (Role::Stored, Role::Section(Section::Variable)) => readers(Referent::Variable(top.label(0))),
            (Role::Stored, Role::Section(Section::Module)) if self.called_module(node).is_none() => {
                vec![Hop::Unread]
            }
            (Role::Stored, section) => {
                let is_final = matches!(section, Role::Section(Section::Output))
                    && self.modules_of(node).any(|module| module.callers.is_empty());
                let readers = self.later_readers(item).into_iter().map(Hop::Read);
                readers.chain(is_final.then_some(Hop::Output(top))).collect()
            }
            (Role::Entry, _) => parent.parent().map(Hop::Into).into_iter().collect(),
            (_, Role::Section(Section::Resource)) => {
                let mut outer = parent.ancestors().filter_map(Node::as_item);
                outer.find(|item| item.parent() == Some(top)).map(Hop::Argument).into_iter().collect()
            }
            _ => vec![Hop::Setting],
        }
    }

    /// The references to the resource or data source with this block.
    pub(crate) fn resource_readers(&self, block: Item<'a>) -> Vec<Reference<'a>> {
        let Some(address) = Address::of(block) else { return Vec::new() };
        let readers =
            self.modules_of(block.node).flat_map(|it| it.references_to(Referent::Resource(address)));
        readers.copied().filter_map(Reference::of).collect()
    }

    /// The expressions that `node` only names or picks from; `None` if it makes a value of its own.
    pub(crate) fn sources(&self, node: Node<'a>) -> Option<Vec<Node<'a>>> {
        if let Kind::Conditional(_, yes, no) = node.kind() {
            return Some(vec![node.at(yes), node.at(no)]);
        }
        if let Some(arguments) = node.call_to("coalesce") {
            return Some(arguments);
        }
        let reference = Reference::of(node)?;
        let in_module = |module: &Module<'a>| match (reference.target, reference.rest) {
            (Referent::Local(name), []) => module.locals.get(name).copied().into_iter().collect(),
            (Referent::Variable(name), []) => self.settings_of(module, name),
            (Referent::Call(name), [output]) => {
                let callee = module.calls.get(name).and_then(|call| module.callee(call));
                let output = callee.and_then(|id| self.module(id).outputs.get(reference.name(output)));
                output.and_then(|output| output.get("value")).into_iter().collect()
            }
            _ => Vec::new(),
        };
        let sources: Vec<_> = self.modules_of(node).flat_map(in_module).map(|item| item.value).collect();
        (!sources.is_empty()).then_some(sources)
    }

    /// The items that give a value to a variable. Its default is left out where every caller sets it.
    fn settings_of(&self, module: &Module<'a>, name: &str) -> Vec<Item<'a>> {
        let calls = module.callers.iter().filter_map(|(caller, call)| self.module(*caller).calls.get(call));
        let mut items: Vec<_> = calls.filter_map(|call| call.get(name)).collect();
        let unused = |variable: Item<'a>| items.len() == module.callers.len() && !self.is_open(variable);
        let variable = module.variables.get(name).filter(|it| items.is_empty() || !unused(it.block));
        items.extend(variable.and_then(|variable| variable.get("default")));
        items.extend(module.assignments.get(name).into_iter().flatten());
        items
    }

    /// The expressions that make the value of `node`, each once. `parts` may take one further apart.
    pub(crate) fn origins(
        &self,
        node: Node<'a>,
        parts: impl Fn(Node<'a>) -> Option<Vec<Node<'a>>>,
    ) -> Vec<Node<'a>> {
        let (mut origins, mut pending, mut seen) = (Vec::new(), vec![node], FxHashSet::default());
        while let Some(node) = pending.pop().map(Node::peel) {
            if seen.insert(node) {
                match self.sources(node).or_else(|| parts(node)) {
                    Some(sources) => pending.extend(sources.into_iter().rev()),
                    None => origins.push(node),
                }
            }
        }
        origins
    }

    /// Follows the value of `node` for as long as `goes_on` says so. It sees each hop, and where it starts.
    pub(crate) fn trace(&self, node: Node<'a>, mut goes_on: impl FnMut(Node<'a>, Hop<'a>) -> bool) {
        let (mut pending, mut seen) = (vec![node], FxHashSet::default());
        while let Some(node) = pending.pop() {
            for hop in self.hops(node) {
                if let (true, Hop::Into(next) | Hop::Read(next)) = (goes_on(node, hop), hop) {
                    pending.extend(seen.insert(next).then_some(next));
                }
            }
        }
    }

    /// Whether the value of `node` goes into a call of `jsonencode`.
    pub(crate) fn is_encoded(&self, node: Node<'a>) -> bool {
        let mut is_encoded = false;
        self.trace(node, |_, hop| {
            is_encoded |= matches!(hop, Hop::Into(outer) if outer.function() == Some("jsonencode"));
            !is_encoded
        });
        is_encoded
    }

    /// The modules at the top of each chain of calls to `module`; itself if nothing calls it.
    pub(crate) fn tops<'m>(&'m self, module: &'m Module<'a>) -> Vec<&'m Module<'a>> {
        self.lineage(module).filter(|module| module.callers.is_empty()).collect()
    }

    /// `module`, and each module on a chain of calls to it.
    pub(crate) fn lineage<'m>(&'m self, module: &'m Module<'a>) -> impl Iterator<Item = &'m Module<'a>> {
        let (mut pending, mut seen) = (vec![module], FxHashSet::default());
        std::iter::from_fn(move || {
            let module = pending.pop()?;
            let callers = module.callers.iter().filter(|(caller, _)| seen.insert(*caller));
            pending.extend(callers.map(|(caller, _)| self.module(*caller)));
            Some(module)
        })
    }
}
