//! Resolves references such as `var.name` to the objects that they refer to.

use rustc_hash::FxHashMap;

use super::values::Value;
use super::{Address, Context, Declaration, Module};
use crate::schema::Mode;
use crate::syntax::{Class, Document, FileKind, Item, Kind, Language, Node, Step, StepKind};
use crate::text::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Referent<'a> {
    Variable(&'a str),
    Local(&'a str),
    Call(&'a str),
    Resource(Address<'a>),
    /// `self`
    This,
    /// A built-in value such as `count.index`, `each.key`, `path.module` or `terraform.workspace`.
    Builtin(&'a str, &'a str),
    /// A keyword, or a name defined by a `for` expression, a `dynamic` block or a template's `vars`.
    Bound,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Reference<'a> {
    pub(crate) node: Node<'a>,
    pub(crate) target: Referent<'a>,
    /// The steps that name the target: `aws_instance.web` in `aws_instance.web.0.id`.
    pub(crate) head: &'a [Step],
    /// The steps after `head`: `0.id` in `aws_instance.web.0.id`.
    pub(crate) rest: &'a [Step],
}

impl<'a> Reference<'a> {
    pub(crate) fn of(node: Node<'a>) -> Option<Self> {
        let steps = node.as_reference()?;
        let text: &'a str = &node.document().text;
        let name = |index: usize| match steps.get(index)? {
            Step { kind: StepKind::FullSplat, .. } => None,
            step => Some(step.span.of(text)),
        };
        let resource = |mode, type_name, name| Referent::Resource(Address { mode, type_name, name });
        let (target, length) = match (name(0)?, name(1)) {
            (root, _) if may_be_bound(node) && is_bound(node, root) => (Referent::Bound, 1),
            ("self", _) => (Referent::This, 1),
            (_, None) => (Referent::Bound, 1),
            ("var", Some(name)) => (Referent::Variable(name), 2),
            ("local", Some(name)) => (Referent::Local(name), 2),
            ("module", Some(name)) => (Referent::Call(name), 2),
            (root @ ("count" | "each" | "path" | "terraform"), Some(name)) => {
                (Referent::Builtin(root, name), 2)
            }
            ("data", Some(type_name)) => (resource(Mode::Data, type_name, name(2)?), 3),
            (type_name, Some(name)) => (resource(Mode::Managed, type_name, name), 2),
        };
        let (head, rest) = steps.split_at(length);
        Some(Self { node, target, head, rest })
    }

    pub(crate) fn all_in(document: &'a Document) -> impl Iterator<Item = Self> {
        document.whole().all(Class::Reference).filter_map(Self::of)
    }

    /// The span of `head`, without attributes or indexes.
    pub(crate) fn head_span(&self) -> Span {
        self.head.iter().fold(Span::at(self.node.span().start()), |head, step| head.through(step.span))
    }

    /// The text of a step.
    pub(crate) fn name(&self, step: &Step) -> &'a str {
        self.node.source(step.span)
    }

    /// The steps after `head`, without the index or splat that selects instances.
    pub(crate) fn attribute_steps(&self) -> &'a [Step] {
        match self.rest {
            [first, attribute @ ..] if first.kind != StepKind::Name => attribute,
            rest => rest,
        }
    }

    /// The expression that reads one whole attribute through this reference, and that attribute's name. For
    /// the reference `aws_instance.web` in `aws_instance.web[0].id`, that is the whole expression and `id`.
    pub(crate) fn attribute_read(&self) -> Option<(Node<'a>, &'a str)> {
        if let [attribute] = self.attribute_steps() {
            return Some((self.node, self.name(attribute)));
        }
        let whole = self.node.member_read().filter(|_| self.rest.is_empty())?.parent()?;
        let Kind::Traversal { steps: [attribute], .. } = whole.kind() else { return None };
        Some((whole, self.name(attribute)))
    }

    /// Whether the attribute may be a list or a map, given the reference's `value`. The list that a splat
    /// builds does not count.
    pub(crate) fn reads_collection(&self, value: &Value<'a>) -> bool {
        match self.rest.first() {
            Some(Step { kind: StepKind::Splat, .. }) => value.members().any(Value::may_be_collection),
            _ => value.may_be_collection(),
        }
    }
}

fn may_be_bound(node: Node<'_>) -> bool {
    let document = node.document();
    document.kind == FileKind::Template || document.language == Language::Modern && document.may_bind_names()
}

#[cold]
fn is_bound(node: Node<'_>, root: &str) -> bool {
    let binds = |outer: Node<'_>| match outer.kind() {
        Kind::Control { names, .. } => names.iter().any(|name| outer.source(*name) == root),
        _ => outer.as_item().is_some_and(|block| {
            let iterator = || block.get("iterator").map_or(block.label(0), |iterator| iterator.value.text());
            block.name() == "dynamic" && iterator() == root
        }),
    };
    node.document().kind == FileKind::Template || node.ancestors().any(binds)
}

impl<'a> Module<'a> {
    /// The references to `target` in this module.
    pub(crate) fn references_to(&self, target: Referent<'a>) -> &[Node<'a>] {
        let all = self.references.get_or_init(|| {
            let count: usize = self.documents.iter().map(|it| it.whole().all(Class::Reference).len()).sum();
            let mut all = FxHashMap::<_, Vec<_>>::with_capacity_and_hasher(count / 2, Default::default());
            for reference in self.documents.iter().copied().flat_map(Reference::all_in) {
                all.entry(reference.target).or_default().push(reference.node);
            }
            all
        });
        all.get(&target).map_or(&[], Vec::as_slice)
    }
}

impl<'a> Context<'a> {
    /// The resource that `reference` names, `self` included, in each module that has its file.
    pub(crate) fn resources<'c>(
        &'c self,
        reference: &Reference<'a>,
    ) -> impl Iterator<Item = &'c Declaration<'a>> + use<'a, 'c> {
        let address = match reference.target {
            Referent::Resource(address) => Some(address),
            Referent::This => reference.node.top_item().and_then(Address::of),
            _ => None,
        };
        self.modules_of(reference.node).filter_map(move |module| module.resources.get(&address?))
    }

    pub(crate) fn resource(&self, reference: &Reference<'a>) -> Option<&Declaration<'a>> {
        self.resources(reference).next()
    }

    /// Whether the resource has `count`. `None` if modules that share the file give different answers.
    pub(crate) fn is_counted(&self, reference: &Reference<'a>) -> Option<bool> {
        let mut counted = self.resources(reference).map(|resource| resource.get("count").is_some());
        let first = counted.next().unwrap_or(false);
        counted.all(|other| other == first).then_some(first)
    }

    /// The resource or data source whose block contains `node`.
    pub(crate) fn enclosing_resource(&self, node: Node<'a>) -> Option<&Declaration<'a>> {
        let address = Address::of(node.top_item()?)?;
        self.modules_of(node).find_map(|module| module.resources.get(&address))
    }

    /// The local's definition, if `node` is exactly `local.NAME`.
    pub(crate) fn local(&self, node: Node<'a>) -> Option<Item<'a>> {
        let Reference { target: Referent::Local(name), rest: [], .. } = Reference::of(node)? else {
            return None;
        };
        self.modules_of(node).find_map(|module| module.locals.get(name)).copied()
    }

    /// The module that the `module` block around `node` calls, if it could be read.
    pub(crate) fn called_module(&self, node: Node<'a>) -> Option<&Module<'a>> {
        let block = node.top_item().filter(|block| block.name() == "module")?;
        let id = self.modules_of(node).find_map(|module| module.callee(module.calls.get(block.label(0))?))?;
        Some(self.module(id))
    }
}
