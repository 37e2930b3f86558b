//! Whether 1.x treats a value as sensitive.

use rustc_hash::FxHashSet;

use super::values::Mark;
use super::{Context, Declaration, Module, Reference, Referent, Role};
use crate::schema::Field;
use crate::syntax::{Class, Document, Item, Node};

/// After this many steps the search gives up and treats the value as sensitive.
const MAX_STEPS: usize = 500;

impl<'a> Context<'a> {
    /// Finds a sensitive value in an argument that the schema does not mark as sensitive. 1.x plans an update
    /// to mark it.
    pub(crate) fn newly_marked(&self, resource: &Declaration<'a>) -> Option<Item<'a>> {
        resource.blocks().find_map(|block| self.newly_marked_in(block))
    }

    fn newly_marked_in(&self, block: Item<'a>) -> Option<Item<'a>> {
        block.items().find_map(|item| match self.role(item) {
            Role::Argument(Some(field)) if !field.sensitive => self.is_sensitive(item.value).then_some(item),
            Role::Block(_) => self.newly_marked_in(item),
            Role::MetaBlock if matches!(item.name(), "dynamic" | "content") => self.newly_marked_in(item),
            _ => None,
        })
    }

    /// Whether 1.x treats `node` as sensitive. A value's marks cover all calls of its module, so this traces
    /// the mark back through the one call that applies, and ignores secrets passed to other calls.
    pub(crate) fn is_sensitive(&self, node: Node<'a>) -> bool {
        if !self.has_secrets() || node.is_constant() {
            return false;
        }
        let mut pending = vec![(node, Vec::new())];
        let mut seen = FxHashSet::default();
        while let Some((node, calls)) = pending.pop() {
            if !self.is_marked(node) || !seen.insert((node, calls.clone())) {
                continue;
            }
            match self.marked_sources(node, calls).filter(|_| seen.len() < MAX_STEPS) {
                Some(sources) => pending.extend(sources),
                None => return true,
            }
        }
        false
    }

    /// Whether the estate has any sensitive value at all. If not, callers can skip evaluating expressions.
    pub(crate) fn has_secrets(&self) -> bool {
        *self
            .has_secrets
            .get_or_init(|| self.all_modules().iter().any(|module| self.has_secret_source(module)))
    }

    fn has_secret_source(&self, module: &Module<'a>) -> bool {
        let reads_secret = |reference: Reference<'a>| {
            let Some(schema) = self.resource(&reference).and_then(|resource| self.schema(resource.block))
            else {
                return false;
            };
            match reference.attribute_steps().first() {
                Some(step) => schema.field(reference.name(step)).is_some_and(holds_secret),
                None => schema.fields.iter().any(holds_secret),
            }
        };
        let declares_secret = |document: &'a Document| {
            let whole = document.whole();
            let mut declarations = whole.blocks("variable").chain(whole.blocks("output"));
            declarations.any(|it| it.get("sensitive").is_some_and(may_be_true))
                || whole.all(Class::Call).any(|call| call.function() == Some("sensitive"))
        };
        module.documents.iter().any(|&document| {
            document.may_name("sensitive") && declares_secret(document)
                || Reference::all_in(document).any(reads_secret)
        })
    }

    fn is_marked(&self, node: Node<'a>) -> bool {
        self.value(node).deep_marks().contains(&Mark::Sensitive)
    }

    /// The expressions that make `node` sensitive, each with the `module` blocks that lead to it. `None` if
    /// `node` is itself the source.
    fn marked_sources(
        &self,
        node: Node<'a>,
        mut calls: Vec<Node<'a>>,
    ) -> Option<Vec<(Node<'a>, Vec<Node<'a>>)>> {
        let Some(reference) = Reference::of(node) else {
            let operands =
                node.children().into_iter().map(|child| child.as_item().map_or(child, |item| item.value));
            let marked: Vec<_> =
                operands.filter(|it| self.is_marked(*it)).map(|it| (it, calls.clone())).collect();
            return (!marked.is_empty()).then_some(marked);
        };
        let module = self.modules_of(node).next()?;
        let source = match reference.target {
            Referent::Local(name) => module.locals.get(name).copied(),
            Referent::Variable(name) => {
                unless_sensitive(module.variables.get(name)?)?;
                let block = calls.pop()?;
                let call = self.modules_of(block).next()?.calls.get(block.as_item()?.label(0))?;
                return Some(call.get(name).map(|input| (input.value, calls)).into_iter().collect());
            }
            Referent::Call(name) => {
                calls.push(module.calls.get(name)?.block.node);
                self.output_value(module, name, reference.name(reference.rest.first()?))
            }
            _ => None,
        };
        // An object can be unmarked while one of its attributes is sensitive.
        source.filter(|it| self.is_marked(it.value)).map(|it| vec![(it.value, calls)])
    }

    fn output_value(&self, module: &Module<'a>, call: &str, name: &str) -> Option<Item<'a>> {
        let callee = self.module(module.callee(module.calls.get(call)?)?);
        unless_sensitive(callee.outputs.get(name)?)?.get("value")
    }
}

/// Returns the variable or output, unless it is declared `sensitive`.
fn unless_sensitive<'d, 'a>(declaration: &'d Declaration<'a>) -> Option<&'d Declaration<'a>> {
    declaration.get("sensitive").is_none_or(|flag| !may_be_true(flag)).then_some(declaration)
}

fn may_be_true(flag: Item<'_>) -> bool {
    flag.value.text() != "false"
}

/// Whether the schema marks the field, or anything inside it, as sensitive.
fn holds_secret(field: &Field) -> bool {
    let mut ty = &field.ty;
    while let Some(element) = ty.element() {
        ty = element;
    }
    field.sensitive || ty.object().is_some_and(|block| block.fields.iter().any(holds_secret))
}
