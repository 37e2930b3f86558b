//! A splat over the instances of a resource, and what a `count` shows about the instances that exist.

use crate::analysis::{Context, Reference, Referent};
use crate::rewrite::pieces;
use crate::syntax::{BinaryOperator, Kind, Node, StepKind};
use crate::text::{Piece, Span};

/// `aws_instance.web[*].id`, in either form of the splat.
pub(super) struct Splat<'a> {
    pub(super) reference: Reference<'a>,
    /// The resource's `count`, if it has one.
    pub(super) count: Option<Node<'a>>,
}

impl<'a> Splat<'a> {
    pub(super) fn of(cx: &Context<'a>, node: Node<'a>) -> Option<Self> {
        let reference = Reference::of(node.peel()).filter(|it| matches!(it.target, Referent::Resource(_)))?;
        let (splat, attribute) = reference.rest.split_first()?;
        let is_bare = matches!(splat.kind, StepKind::Splat | StepKind::FullSplat)
            && attribute.iter().all(|step| matches!(step.kind, StepKind::Name | StepKind::Digits));
        let resource = cx.resource(&reference).filter(|it| it.get("for_each").is_none())?;
        // In another module that shares the file, the resource may have another count.
        (is_bare && cx.modules_of(node).count() == 1)
            .then(|| Self { reference, count: resource.get("count").map(|count| count.value) })
    }

    /// The attribute of the instance at `index`.
    pub(super) fn at(&self, index: impl Into<Piece>) -> Vec<Piece> {
        let node = self.reference.node;
        let head = self.reference.head_span();
        let attribute = Span::new(self.reference.rest[0].span.end(), node.span().end());
        match self.count {
            Some(_) => pieces![head, "[", index.into(), "]", attribute],
            None => pieces![head, attribute],
        }
    }
}

/// The `count` of the resource whose block holds `node`.
pub(super) fn enclosing_count<'a>(cx: &Context<'a>, node: Node<'a>) -> Option<Node<'a>> {
    let count = cx.enclosing_resource(node)?.get("count")?;
    let is_in_count = node.ancestors().any(|outer| outer == count.node);
    (cx.modules_of(node).count() == 1 && !is_in_count).then_some(count.value)
}

/// Whether `count` is always 0, 1, or a value for which `is_bound` holds.
pub(super) fn is_bounded<'a>(cx: &Context<'a>, count: Node<'a>, is_bound: &dyn Fn(Node<'a>) -> bool) -> bool {
    bounded(cx, count, is_bound, 0)
}

/// Locals are followed only this far, since they may form a cycle.
const MAX_DEPTH: usize = 8;

fn bounded<'a>(cx: &Context<'a>, count: Node<'a>, is_bound: &dyn Fn(Node<'a>) -> bool, depth: usize) -> bool {
    let count = count.peel();
    if super::whole_number(count).is_some_and(|number| number <= 1) || is_bound(count) {
        return true;
    }
    let within = |node, is_bound| depth < MAX_DEPTH && bounded(cx, node, is_bound, depth + 1);
    match count.kind() {
        Kind::Conditional(_, yes, no) => within(count.at(yes), is_bound) && within(count.at(no), is_bound),
        Kind::Binary(BinaryOperator::Multiply, left, right) => {
            let (left, right) = (count.at(left), count.at(right));
            within(left, &|_| false) && within(right, is_bound)
                || within(left, is_bound) && within(right, &|_| false)
        }
        _ => cx.local(count).is_some_and(|local| within(local.value, is_bound)),
    }
}
