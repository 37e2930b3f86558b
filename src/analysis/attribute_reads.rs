//! Finds the places that read the attributes of a resource, however they pick its instance.

use super::{Context, Declaration, Reference, Referent};
use crate::syntax::{Item, Kind, Node, Step, StepKind};
use crate::text::Span;

#[derive(Clone, Copy)]
pub(crate) struct AttributeRead<'a> {
    /// The expression whose steps include the attribute.
    pub(crate) node: Node<'a>,
    /// The reference to the resource, unless the instance comes from `self`, `each` or a `for` expression.
    pub(crate) reference: Option<Reference<'a>>,
    pub(crate) step: &'a Step,
    /// Whether a splat reads the attribute of each instance.
    pub(crate) is_splat: bool,
}

impl<'a> AttributeRead<'a> {
    pub(crate) fn name(&self) -> &'a str {
        self.node.source(self.step.span)
    }

    /// The text before the attribute and its dot.
    pub(crate) fn instance(&self) -> Span {
        let before = Span::new(self.node.span().start(), self.step.span.start());
        Span::new(before.start(), before.start() + self.node.source(before).trim_end_matches('.').len())
    }

    /// Whether no step follows the attribute.
    pub(crate) fn is_whole(&self) -> bool {
        self.step.span.end() == self.node.span().end()
    }
}

#[derive(Default)]
pub(crate) struct AttributeReads<'a> {
    pub(crate) found: Vec<AttributeRead<'a>>,
    /// The expressions that pass on whole instances, whose attributes may be read anywhere.
    pub(crate) passed_on: Vec<Node<'a>>,
}

/// These give an instance, or a collection of instances, from their first argument.
const PICKS: [&str; 6] = ["element", "lookup", "one", "tolist", "try", "values"];

impl<'a> Context<'a> {
    pub(crate) fn attribute_reads(&self, resource: &Declaration<'a>) -> AttributeReads<'a> {
        let mut reads = AttributeReads::default();
        for reference in self.resource_readers(resource.block) {
            reads.follow(reference.node, reference.rest, Some(reference));
        }
        let has_self = |block: &Item<'a>| block.node.document().may_name("self");
        for block in resource.blocks().filter(has_self) {
            let own = block.value.descendants().filter_map(Reference::of);
            own.filter(|it| it.target == Referent::This).for_each(|it| reads.follow(it.node, it.rest, None));
        }
        reads
    }
}

impl<'a> AttributeReads<'a> {
    /// `node` gives instances, of which its last `steps` may read an attribute.
    fn follow(&mut self, node: Node<'a>, steps: &'a [Step], reference: Option<Reference<'a>>) {
        if let Some(at) = steps.iter().position(|step| step.kind == StepKind::Name) {
            let is_splat = steps[..at].iter().any(|step| step.kind != StepKind::Digits);
            return self.found.push(AttributeRead { node, reference, step: &steps[at], is_splat });
        }
        let Some(outer) = node.parent() else { return };
        let is_first = outer.children().first() == Some(&node);
        match outer.kind() {
            Kind::Traversal { steps, .. } => self.follow(outer, steps, reference),
            Kind::Index { .. } | Kind::Parentheses(_) if is_first => self.follow(outer, &[], reference),
            Kind::Call { .. } if is_first && outer.function().is_some_and(|name| PICKS.contains(&name)) => {
                self.follow(outer, &[], reference);
            }
            Kind::Control { names: [.., value], .. } if is_first => {
                let uses = outer.descendants().filter_map(Reference::of);
                for used in
                    uses.filter(|it| it.head.len() == 1 && it.name(&it.head[0]) == outer.source(*value))
                {
                    self.follow(used.node, used.rest, None);
                }
            }
            _ if matches!(outer.function(), Some("length" | "keys")) => {}
            _ => self.follow_argument(node),
        }
    }

    fn follow_argument(&mut self, node: Node<'a>) {
        let Some((item, top)) = node.enclosing_item().zip(node.top_item()) else { return };
        match (top.name(), item.name()) {
            (_, "for_each") if item.value == node && item.parent() == Some(top) => {
                let uses = top.value.descendants().filter_map(Reference::of);
                for each in uses.filter(|it| it.target == Referent::Builtin("each", "value")) {
                    self.follow(each.node, each.rest, None);
                }
            }
            ("moved" | "import" | "removed", _) | (_, "depends_on" | "replace_triggered_by") => {}
            _ => self.passed_on.push(node),
        }
    }
}
