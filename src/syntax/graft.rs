//! Carries the nodes of an unchanged block over into the tree of a revised text.

use std::ops::Range;

use super::tree::{NodeData, NodeId};
use super::{Kind, Part, Quoting, Tree};
use crate::text::Span;

impl Tree {
    /// The text and the nodes of each top-level item.
    pub(super) fn blocks<'t>(&self, text: &'t str) -> Vec<(&'t str, Range<usize>)> {
        let Some(Kind::Object(items)) = self.nodes.last().map(|root| &root.kind) else { return Vec::new() };
        let mut first = 0;
        let block = |item: &NodeId| {
            let end = item.0 as usize + 1;
            (self.span(*item).of(text), std::mem::replace(&mut first, end)..end)
        };
        items.iter().map(block).collect()
    }

    /// Adds a copy of the block that `nodes` of `other` make up, which now starts at the offset `start`.
    pub(super) fn graft(&mut self, other: &Self, nodes: Range<usize>, start: usize) -> NodeId {
        let (old_start, old_first, first) =
            (other.nodes[nodes.end - 1].span.start(), nodes.start, self.len());
        let id = |id: &mut NodeId| id.0 = (id.0 as usize - old_first + first) as u32;
        let span = |span: &mut Span| {
            *span = Span::new(span.start() + start - old_start, span.end() + start - old_start)
        };
        self.nodes.extend(other.nodes[nodes].iter().map(|node| {
            let mut node: NodeData = node.clone();
            span(&mut node.span);
            node.parent.iter_mut().for_each(id);
            node.kind.shift(id, span);
            node
        }));
        NodeId(self.len() as u32 - 1)
    }
}

impl Kind {
    /// Passes each node and each span that it names through `id` or `span`.
    fn shift(&mut self, id: impl Fn(&mut NodeId) + Copy, span: impl Fn(&mut Span) + Copy) {
        match self {
            Self::Null | Self::Bool(_) | Self::Number | Self::Name => {}
            Self::Template(quoting, parts) => {
                if let Quoting::Heredoc(heredoc) = quoting {
                    [&mut heredoc.marker, &mut heredoc.body, &mut heredoc.closing_marker]
                        .into_iter()
                        .for_each(span);
                }
                for part in parts {
                    match part {
                        Part::Text { span: text, .. } => span(text),
                        Part::Interpolation { span: whole, expression, .. } => {
                            span(whole);
                            id(expression);
                        }
                        Part::Directive(directive) => id(directive),
                    }
                }
            }
            Self::List(children) | Self::Object(children) => children.iter_mut().for_each(id),
            Self::Item { keys, equals, value } => {
                keys.iter_mut().chain([value]).for_each(id);
                equals.iter_mut().for_each(span);
            }
            Self::Traversal { base, steps } => {
                base.iter_mut().for_each(id);
                steps.iter_mut().for_each(|step| span(&mut step.span));
            }
            Self::Call { name, arguments, .. } => {
                span(name);
                arguments.iter_mut().for_each(id);
            }
            Self::Control { names, children } => {
                names.iter_mut().for_each(span);
                children.iter_mut().for_each(id);
            }
            Self::Unary(_, child) | Self::Parentheses(child) => id(child),
            Self::Index { base: left, key: right } | Self::Binary(_, left, right) => {
                [left, right].into_iter().for_each(id)
            }
            Self::Conditional(condition, yes, no) => [condition, yes, no].into_iter().for_each(id),
        }
    }
}
