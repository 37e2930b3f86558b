//! Carries the nodes of an unchanged block over into the tree of a revised text.

use std::ops::Range;

use super::tree::{Ids, NodeId, Parts, Steps};
use super::{Heredoc, Kind, Part, Quoting, Step, Tree};
use crate::text::Span;

impl Tree {
    /// The span and the nodes of each top-level item.
    pub(super) fn blocks(&self) -> impl Iterator<Item = (Span, Range<u32>)> {
        let items = match self.len().checked_sub(1).map(|root| self.kind(NodeId(root as u32))) {
            Some(Kind::Object(items)) => items,
            _ => &[],
        };
        let mut first = 0;
        items
            .iter()
            .map(move |item| (self.span(*item), std::mem::replace(&mut first, item.0 + 1)..item.0 + 1))
    }

    /// Adds a copy of the block that `nodes` of `other` make up, which now starts at the offset `start`.
    pub(super) fn graft(&mut self, other: &Self, nodes: Range<u32>, start: usize) -> NodeId {
        let (old_start, old_first, first) =
            (other.span(NodeId(nodes.end - 1)).start(), nodes.start, self.len());
        let id = |id: NodeId| NodeId(id.0 - old_first + first as u32);
        let ids = |old: &[NodeId]| old.iter().copied().map(id).collect::<Ids>();
        let span = |span: Span| Span::new(span.start() + start - old_start, span.end() + start - old_start);
        for old in nodes.map(NodeId) {
            let whole = span(other.span(old));
            match other.kind(old) {
                leaf @ (Kind::Null | Kind::Bool(_) | Kind::Number | Kind::Name) => self.push(whole, leaf),
                Kind::Template(quoting, parts) => {
                    let part = |part: &Part| match *part {
                        Part::Text(text) => self.decoded_text(span(text.span), other.decoded(text)),
                        Part::Interpolation { span: whole, expression, strips } => {
                            Part::Interpolation { span: span(whole), expression: id(expression), strips }
                        }
                        Part::Directive(directive) => Part::Directive(id(directive)),
                    };
                    let parts: Parts = parts.iter().map(part).collect();
                    let quoting = match quoting {
                        Quoting::Heredoc(old) => Quoting::Heredoc(&Heredoc {
                            marker: span(old.marker),
                            body: span(old.body),
                            closing_marker: span(old.closing_marker),
                            ..*old
                        }),
                        other => other,
                    };
                    self.push(whole, Kind::Template(quoting, &parts))
                }
                Kind::List(elements) => self.push(whole, Kind::List(&ids(elements))),
                Kind::Object(items) => self.push(whole, Kind::Object(&ids(items))),
                Kind::Item { keys, equals, value } => self
                    .push(whole, Kind::Item { keys: &ids(keys), equals: equals.map(span), value: id(value) }),
                Kind::Traversal { base, steps } => {
                    let steps: Steps =
                        steps.iter().map(|step| Step { span: span(step.span), ..*step }).collect();
                    self.push(whole, Kind::Traversal { base: base.map(id), steps: &steps })
                }
                Kind::Index { base, key } => self.push(whole, Kind::Index { base: id(base), key: id(key) }),
                Kind::Call { name, arguments, expands } => {
                    self.push(whole, Kind::Call { name: span(name), arguments: &ids(arguments), expands })
                }
                Kind::Unary(operator, operand) => self.push(whole, Kind::Unary(operator, id(operand))),
                Kind::Binary(operator, left, right) => {
                    self.push(whole, Kind::Binary(operator, id(left), id(right)))
                }
                Kind::Conditional(test, yes, no) => {
                    self.push(whole, Kind::Conditional(id(test), id(yes), id(no)))
                }
                Kind::Parentheses(inner) => self.push(whole, Kind::Parentheses(id(inner))),
                Kind::Control { names, children } => {
                    let names: Vec<Span> = names.iter().copied().map(span).collect();
                    self.push(whole, Kind::Control { names: &names, children: &ids(children) })
                }
            };
        }
        NodeId(self.len() as u32 - 1)
    }
}
