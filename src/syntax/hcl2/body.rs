//! Converts hcl-edit's blocks and arguments into tree nodes.

use super::Reader;
use crate::syntax::tree::NodeId;
use crate::syntax::{Kind, Quoting};
use crate::text::Span;
use hcl_edit::expr::Expression;
use hcl_edit::structure::{BlockLabel, Structure};

impl Reader<'_> {
    pub(super) fn structure(&mut self, structure: &Structure) -> NodeId {
        match structure {
            Structure::Attribute(attribute) => {
                let key = self.tree.push(self.span(&attribute.key), Kind::Name);
                self.assignment(key, &attribute.value)
            }
            Structure::Block(block) => {
                let span = self.span(block);
                let mut last = self.span(&block.ident);
                let mut keys = vec![self.tree.push(last, Kind::Name)];
                for label in &block.labels {
                    last = self.span(label);
                    keys.push(match label {
                        BlockLabel::Ident(_) => self.tree.push(last, Kind::Name),
                        BlockLabel::String(text) => self.string(last, text),
                    });
                }
                let items: Vec<_> = block.body.iter().map(|inner| self.structure(inner)).collect();
                let value = self.tree.push(self.mark_after(last).through(span), Kind::Object(&items));
                self.tree.push(span, Kind::Item { keys: &keys, equals: None, value })
            }
        }
    }

    pub(super) fn assignment(&mut self, key: NodeId, value: &Expression) -> NodeId {
        let key_span = self.tree.span(key);
        let value = self.expression(value);
        let kind = Kind::Item { keys: &[key], equals: Some(self.mark_after(key_span)), value };
        self.tree.push(key_span.through(self.tree.span(value)), kind)
    }

    pub(super) fn string(&mut self, span: Span, value: &str) -> NodeId {
        let quote = if span.of(self.source).starts_with('\\') { 2 } else { 1 };
        let inside = Span::new(span.start() + quote, span.end().saturating_sub(quote));
        let parts = (!value.is_empty()).then(|| self.tree.text(self.source, inside, value));
        self.tree.push(span, Kind::Template(Quoting::Quotes, parts.as_slice()))
    }
}
