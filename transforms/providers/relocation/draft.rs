//! An edited copy of some source text. A `Fix` cannot do this: it copies only within one file, and applies
//! the same edits to every copy.

use super::Restated;
use crate::rewrite::Fix;
use crate::syntax::{Item, Node};
use crate::text::{Span, line_end, line_start};

#[derive(Clone)]
pub(crate) struct Draft<'a> {
    near: Node<'a>,
    span: Span,
    edits: Vec<(Span, String)>,
}

impl<'a> Draft<'a> {
    pub(crate) fn of(near: Node<'a>, span: Span) -> Self {
        Self { near, span, edits: Vec::new() }
    }

    /// Replaces `span`, and so undoes earlier changes inside it.
    pub(crate) fn replace(&mut self, span: Span, text: impl Into<String>) {
        self.edits.push((span, text.into()));
    }

    /// Puts `new` in the place of the expression `old`, if they differ.
    pub(crate) fn restate(&mut self, old: Node<'a>, new: &Restated) {
        if new.is_changed {
            let stays_heredoc = old.is_heredoc() && new.text.starts_with("<<");
            let text = if stays_heredoc {
                new.text.trim_end_matches('\n').to_owned()
            } else if old.as_item().is_some() {
                new.text.clone()
            } else {
                new.operand(old.needs())
            };
            self.replace(old.span(), text);
        }
    }

    /// Adds a line to `block`: after the argument `after`, or else first.
    pub(crate) fn add(&mut self, block: Item<'a>, after: Option<Item<'a>>, line: &str) {
        let text = &block.node.document().text;
        let body = block.value.span();
        if block.value.text().contains('\n') {
            let previous = after.map_or(body.start(), |item| item.node.span().end());
            return self.replace(Span::at(line_end(text, previous)), format!("\n{line}"));
        }
        let rest = if block.items().next().is_some() { "\n" } else { "" };
        self.replace(Span::at(body.start() + 1), format!("\n{line}{rest}"));
        self.replace(Span::at(text[..body.end() - 1].trim_end().len()), "\n");
    }

    /// Sets the alias of a provider block.
    pub(crate) fn set_alias(&mut self, block: Item<'a>, quoted: &str) {
        match block.get("alias") {
            Some(alias) => self.replace(alias.value.span(), quoted),
            None => self.add(block, None, &format!("alias = {quoted}")),
        }
    }

    /// Removes an argument, and its line too unless a comment is on it.
    pub(crate) fn remove(&mut self, item: Item<'a>) {
        let text = &item.node.document().text;
        let span = item.node.span();
        let line = Span::new(line_start(text, span.start()), line_end(text, span.end()));
        if line.of(text).trim() != item.node.text() {
            return self.replace(span, "");
        }
        let opens_body = text[..line.start()].trim_end_matches('\n').ends_with('{')
            || text[..line.start()].ends_with("\n\n");
        let blank = usize::from(opens_body && text[line.end()..].starts_with("\n\n"));
        let closes_body =
            text[line.end()..].trim_start().starts_with('}') && text[..line.start()].ends_with("\n\n");
        self.replace(Span::new(line.start() - usize::from(closes_body), line.end() + 1 + blank), "");
    }

    /// The edits in order, without those inside another.
    fn outermost(&self) -> Vec<&(Span, String)> {
        let mut edits: Vec<_> = self.edits.iter().collect();
        edits.sort_by_key(|(span, _)| (span.start(), !span.is_empty(), std::cmp::Reverse(span.end())));
        let mut done = self.span.start();
        edits.retain(|(span, _)| {
            let is_outside = span.start() >= done;
            done = done.max(span.end());
            is_outside
        });
        edits
    }

    pub(crate) fn text(&self) -> String {
        let mut text = String::new();
        let mut done = self.span.start();
        for (span, new) in self.outermost() {
            text += self.near.source(Span::new(done, span.start()));
            text += new;
            done = span.end();
        }
        text + self.near.source(Span::new(done, self.span.end()))
    }

    /// The same changes, made to the original.
    pub(crate) fn in_place(&self) -> Fix {
        self.outermost().into_iter().map(|(span, text)| Fix::text(self.near, *span, text)).collect()
    }
}
