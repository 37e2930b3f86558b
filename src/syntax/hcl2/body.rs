//! Reads blocks and arguments.

use super::Reader;
use crate::syntax::plain_line::PlainLine;
use crate::syntax::tree::{Ids, NodeId};
use crate::syntax::{Kind, Parsed, Quoting, SyntaxError};
use crate::text::Span;
use hcl_edit::expr::Expression;
use hcl_edit::structure::{BlockLabel, Body, Structure};

impl Reader<'_> {
    /// `lines` are the plain lines from here on, which `body` lacks.
    pub(super) fn body(&mut self, body: &Body, span: Span, lines: &mut &[PlainLine]) -> Parsed<NodeId> {
        let mut items = Ids::new();
        for structure in body.iter().map(Some).chain([None]) {
            let next = structure.map_or(span.end(), |structure| self.span(structure).start());
            while let [line, rest @ ..] = *lines
                && line.key.start() < next
            {
                items.push(self.plain_line(*line));
                *lines = rest;
            }
            items.extend(structure.map(|structure| self.structure(structure, lines)).transpose()?);
        }
        if items.len() > body.len().max(1) {
            self.refuse_repeats(&items)?;
        }
        Ok(self.tree.push(span, Kind::Object(&items)))
    }

    /// A name, or a label that the mask has made one.
    fn plain_key(&mut self, span: Span) -> NodeId {
        match span.of(self.source).strip_prefix('"') {
            Some(text) => self.string(span, text.trim_end_matches('"')),
            None => self.tree.push(span, Kind::Name),
        }
    }

    /// A block that holds nothing but plain lines.
    pub(super) fn plain_block(
        &mut self,
        keys: &[Span],
        body: Span,
        lines: &mut &[PlainLine],
    ) -> Parsed<NodeId> {
        let span = keys.first().map_or(body, |first| first.through(body));
        let keys = &keys.iter().map(|key| self.plain_key(*key)).collect::<Ids>();
        let value = self.body(&Body::new(), body, lines)?;
        Ok(self.tree.push(span, Kind::Item { keys, equals: None, value }))
    }

    fn plain_line(&mut self, PlainLine { key, equals, value }: PlainLine) -> NodeId {
        let (name, text) = (self.tree.push(key, Kind::Name), value.of(self.source));
        let node = match text.as_bytes() {
            [b'"', ..] => self.string(value, text.trim_matches('"')),
            [b'0'..=b'9', ..] => self.tree.push(value, Kind::Number),
            b"true" | b"false" => self.tree.push(value, Kind::Bool(text == "true")),
            b"null" => self.tree.push(value, Kind::Null),
            _ => self.tree.push(value, Kind::Traversal { base: None, steps: &self.names(value) }),
        };
        self.tree.push(key.through(value), Kind::Item { keys: &[name], equals: Some(equals), value: node })
    }

    fn refuse_repeats(&self, items: &[NodeId]) -> Parsed<()> {
        let key = |item: &NodeId| match self.tree.kind(*item) {
            Kind::Item { keys, equals: Some(_), .. } => Some(self.tree.span(*keys.first()?)),
            _ => None,
        };
        let mut keys: smallvec::SmallVec<[_; 16]> =
            items.iter().filter_map(key).map(|key| (key.len(), key.of(self.source), key)).collect();
        keys.sort_unstable();
        match keys.windows(2).find(|pair| pair[0].1 == pair[1].1) {
            Some(pair) => {
                Err(SyntaxError { span: pair[1].2, message: format!("`{}` is set twice", pair[1].1) })
            }
            None => Ok(()),
        }
    }

    pub(super) fn structure(&mut self, structure: &Structure, lines: &mut &[PlainLine]) -> Parsed<NodeId> {
        Ok(match structure {
            Structure::Attribute(attribute) => {
                let key = self.tree.push(self.span(&attribute.key), Kind::Name);
                self.assignment(key, &attribute.value)
            }
            Structure::Block(block) => {
                let span = self.span(block);
                let mut last = self.span(&block.ident);
                let mut keys: Ids = smallvec::smallvec![self.tree.push(last, Kind::Name)];
                for label in &block.labels {
                    last = self.span(label);
                    keys.push(match label {
                        BlockLabel::Ident(_) => self.plain_key(last),
                        BlockLabel::String(text) => self.string(last, text),
                    });
                }
                let value = self.body(&block.body, self.mark_after(last).through(span), lines)?;
                self.tree.push(span, Kind::Item { keys: &keys, equals: None, value })
            }
        })
    }

    pub(super) fn assignment(&mut self, key: NodeId, value: &Expression) -> NodeId {
        let (key_span, value) = (self.tree.span(key), self.expression(value));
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
