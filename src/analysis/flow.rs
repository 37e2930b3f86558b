//! Data flow: follows a value back to the expressions that produce it, and forward to those that use it.

use smallvec::{SmallVec, smallvec};

use super::seen::Seen;
use super::{Address, Context, Module, Reference, Referent, Role, Section};
use crate::syntax::{FileKind, Item, Kind, Node, Nodes};

/// One step of a value on its way from an expression to its uses.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Hop<'a> {
    /// The value is an operand or an element of this expression.
    Into(Node<'a>),
    /// This reference reads the value, or a collection that contains it.
    Read(Node<'a>),
    /// The value is part of this argument or nested block of a resource or data source.
    Argument(Item<'a>),
    /// The value is part of this output of a module with no known caller.
    Output(Item<'a>),
    /// The value is passed to a module that could not be read.
    Unread,
    /// The value configures a provider, a backend or another block that is not a resource.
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

    /// The expressions whose value `node` passes on unchanged. `None` if it computes a new value.
    pub(crate) fn sources(&self, node: Node<'a>) -> Option<Nodes<'a>> {
        if let Kind::Conditional(_, yes, no) = node.kind() {
            return Some(smallvec![node.at(yes), node.at(no)]);
        }
        if let Some(arguments) = node.call_to("coalesce") {
            return Some(arguments);
        }
        let reference = Reference::of(node)?;
        let in_module = |module: &Module<'a>| match (reference.target, reference.rest) {
            (Referent::Local(name), []) => module.locals.get(name).copied().into_iter().collect(),
            (Referent::Variable(name), []) => self.assignments_to(module, name),
            (Referent::Call(name), [output]) => {
                let callee = module.calls.get(name).and_then(|call| module.callee(call));
                let output = callee.and_then(|id| self.module(id).outputs.get(reference.name(output)));
                output.and_then(|output| output.get("value")).into_iter().collect()
            }
            _ => Vec::new(),
        };
        let sources: Nodes<'a> = self.modules_of(node).flat_map(in_module).map(|item| item.value).collect();
        (!sources.is_empty()).then_some(sources)
    }

    /// The items that set a variable. Its default is left out if every caller overrides it.
    fn assignments_to(&self, module: &Module<'a>, name: &str) -> Vec<Item<'a>> {
        let calls = module.callers.iter().filter_map(|(caller, call)| self.module(*caller).calls.get(call));
        let mut items: Vec<_> = calls.filter_map(|call| call.get(name)).collect();
        let is_overridden =
            |variable: Item<'a>| items.len() == module.callers.len() && !self.is_open(variable);
        let variable = module.variables.get(name).filter(|it| items.is_empty() || !is_overridden(it.block));
        items.extend(variable.and_then(|variable| variable.get("default")));
        items.extend(module.assignments.get(name).into_iter().flatten());
        items
    }

    /// Follows [`Self::sources`] to the end. `parts` can name further operands to follow.
    pub(crate) fn origins(&self, node: Node<'a>, parts: impl Fn(Node<'a>) -> Option<Nodes<'a>>) -> Nodes<'a> {
        let mut origins = Nodes::new();
        let mut pending: SmallVec<[_; 8]> = smallvec![node];
        let mut seen = Seen::default();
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

    /// Follows the value of `node` forward while `goes_on` returns true for a hop and the node it starts at.
    pub(crate) fn trace(&self, node: Node<'a>, mut goes_on: impl FnMut(Node<'a>, Hop<'a>) -> bool) {
        let mut pending = vec![node];
        let mut seen = Seen::default();
        while let Some(node) = pending.pop() {
            for hop in self.hops(node) {
                if goes_on(node, hop)
                    && let Hop::Into(next) | Hop::Read(next) = hop
                    && seen.insert(next)
                {
                    pending.push(next);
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

    /// The uncalled modules from which calls lead to `module`, or `module` itself if nothing calls it.
    pub(crate) fn uncalled_ancestors<'m>(&'m self, module: &'m Module<'a>) -> Vec<&'m Module<'a>> {
        self.with_ancestors(module).filter(|module| module.callers.is_empty()).collect()
    }

    /// `module` and all its direct and indirect callers.
    pub(crate) fn with_ancestors<'m>(
        &'m self,
        module: &'m Module<'a>,
    ) -> impl Iterator<Item = &'m Module<'a>> {
        let mut pending = vec![module];
        let mut seen = Seen::default();
        std::iter::from_fn(move || {
            let module = pending.pop()?;
            let callers = module.callers.iter().filter(|(caller, _)| seen.insert(*caller));
            pending.extend(callers.map(|(caller, _)| self.module(*caller)));
            Some(module)
        })
    }
}
