//! Parses common strings. Directives, `<<-` and the rarer escapes go to hcl-edit.

use memchr::memchr3;

use super::{Lines, Shortcut};
use crate::syntax::tree::{NodeId, Parts};
use crate::syntax::{Heredoc, Kind, Part, Quoting};
use crate::text::{ByteSet, Span, line_end};

/// The bytes that are always literal text in a quoted string, whatever follows them.
const PLAIN_TEXT: ByteSet = ByteSet::all_but(b"\"\\$%\n\r");

impl Shortcut<'_> {
    pub(super) fn label(&mut self) -> Option<NodeId> {
        let start = self.at;
        if !self.eat(b'"') {
            return self.name().map(|name| self.tree.push(name, Kind::Name));
        }
        let text = self.take(&PLAIN_TEXT);
        self.expect(b'"')?;
        let part = (!text.is_empty()).then(|| Part::verbatim(text));
        Some(self.tree.push(Span::new(start, self.at), Kind::Template(Quoting::Quotes, part.as_slice())))
    }

    pub(super) fn string(&mut self) -> Option<NodeId> {
        let start = self.at;
        let mut parts = Parts::new();
        self.expect(b'"')?;
        loop {
            parts.extend(self.quoted_text());
            if self.eat(b'"') {
                return Some(
                    self.tree.push(Span::new(start, self.at), Kind::Template(Quoting::Quotes, &parts)),
                );
            }
            parts.push(self.interpolation()?);
        }
    }

    /// Reads literal text, up to whatever else comes next. `None` if there is none.
    fn quoted_text(&mut self) -> Option<Part> {
        let start = self.at;
        let mut value = String::new();
        let mut copied = start;
        loop {
            self.take(&PLAIN_TEXT);
            match *self.rest() {
                [b'$' | b'%', next, ..] if is_plain_after_sign(next) => self.at += 1,
                [b'\\', escape @ (b'"' | b'\\' | b'n'), ..] => {
                    value += Span::new(copied, self.at).of(self.text);
                    value.push(if escape == b'n' { '\n' } else { escape.into() });
                    self.at += 2;
                    copied = self.at;
                }
                _ => break,
            }
        }
        let span = Span::new(start, self.at);
        if copied == start {
            return (!span.is_empty()).then(|| Part::verbatim(span));
        }
        value += Span::new(copied, self.at).of(self.text);
        Some(self.tree.text(self.text, span, &value))
    }

    fn interpolation(&mut self) -> Option<Part> {
        let start = self.at;
        self.expect(b'$')?;
        self.expect(b'{')?;
        let expression = self.expression(Lines::Any).filter(|_| self.eat(b'}'))?;
        Some(Part::Interpolation { span: Span::new(start, self.at), expression, strips: false })
    }

    /// Parses a heredoc that has text, and whose closing marker is alone on its line.
    pub(super) fn heredoc(&mut self) -> Option<NodeId> {
        let start = self.at;
        self.expect(b'<')?;
        self.expect(b'<')?;
        let marker = self.name()?;
        self.expect(b'\n')?;
        let first_line = self.at;
        let mut parts = Parts::new();
        let mut text_start = self.at;
        let mut end_text = |parts: &mut Parts, at: usize, next: usize| {
            let text = Span::new(std::mem::replace(&mut text_start, next), at);
            parts.extend((!text.is_empty()).then(|| Part::verbatim(text)));
        };
        while !self.text.get(self.at..)?.trim_start_matches([' ', '\t']).starts_with(marker.of(self.text)) {
            loop {
                self.at += memchr3(b'$', b'%', b'\n', self.rest())?;
                match *self.rest() {
                    [b'\n', ..] => break self.at += 1,
                    [_, next, ..] if is_plain_after_sign(next) => self.at += 1,
                    _ => {
                        let at = self.at;
                        let interpolation = self.interpolation()?;
                        end_text(&mut parts, at, self.at);
                        parts.push(interpolation);
                    }
                }
            }
        }
        let closing_marker = Span::new(self.at, line_end(self.text, self.at));
        let body = Span::new(first_line, self.at);
        if closing_marker.of(self.text) != marker.of(self.text)
            || body.is_empty()
            || body.of(self.text).contains('\r')
        {
            return None;
        }
        end_text(&mut parts, self.at, self.at);
        self.at = closing_marker.end();
        let heredoc = Heredoc { indented: false, marker, body, closing_marker };
        Some(self.tree.push(Span::new(start, self.at), Kind::Template(Quoting::Heredoc(&heredoc), &parts)))
    }
}

/// Whether a `$` or `%` before `next` is literal text.
fn is_plain_after_sign(next: u8) -> bool {
    !matches!(next, b'{' | b'$' | b'%')
}
