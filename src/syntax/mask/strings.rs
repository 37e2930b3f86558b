//! Scans and masks quoted strings, labels and heredocs.

use super::{Enclosure, Masker};
use crate::syntax::tokens::UNCLOSED_LINE;
use crate::syntax::{Parsed, SyntaxError};
use crate::text::{Span, line_end};

/// Text shorter than this is not masked, because that would not make hcl-edit any faster.
const MIN_HIDDEN_TEXT: usize = 10;

/// The length of the longest escape sequence, such as `\U0001F642`.
const MAX_ESCAPE: usize = 10;

impl Masker<'_> {
    /// Scans one byte of text, or one escape, interpolation or directive.
    pub(super) fn template_step(&mut self) -> Parsed<()> {
        match self.rest() {
            [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] => self.at += 3,
            [b'$' | b'%', b'{', ..] => {
                self.at += 1;
                self.enclosed(Enclosure::Brackets, b'}')?;
            }
            _ => self.at += 1,
        }
        Ok(())
    }

    /// Scans literal text up to any byte in `ends`, and masks it as `${aaa}` if it is long enough.
    pub(super) fn hide_text(&mut self, ends: &[u8]) {
        let start = self.at;
        // After a `$` or `%`, the mask's `${` could be misread as part of an escape.
        if !self.text.is_char_boundary(start)
            || self.text.as_bytes()[..start].last().is_some_and(|it| matches!(it, b'$' | b'%'))
        {
            return;
        }
        self.at += self.rest().iter().take_while(|byte| !ends.contains(byte)).count();
        if self.at - start >= MIN_HIDDEN_TEXT {
            self.masks.push((Span::new(start, self.at), b'a'));
            self.put(start, b'$');
            self.put(start + 1, b'{');
            self.put(self.at - 1, b'}');
        }
    }

    pub(super) fn quoted(&mut self, hides: bool) -> Parsed<()> {
        let opening = self.at;
        let mut escape_end = 0;
        self.at += 1;
        loop {
            if hides && self.at >= escape_end {
                self.hide_text(b"$%\\\"\n");
            }
            if self.rest().starts_with(b"\\") {
                escape_end = self.at + MAX_ESCAPE;
            }
            match self.rest() {
                [] | [b'\n', ..] => {
                    return Err(SyntaxError::at(opening, UNCLOSED_LINE));
                }
                [b'"', ..] => break,
                [b'\\', b'"' | b'\\', ..] => self.at += 2,
                _ => self.template_step()?,
            }
        }
        self.at += 1;
        Ok(())
    }

    pub(super) fn heredoc(&mut self) -> Parsed<()> {
        let text = self.text;
        let start = self.at;
        let opening =
            Span::new(start + 2 + usize::from(text[start + 2..].starts_with('-')), line_end(text, start));
        let marker = opening.of(text);
        let mut has_look_alike = false;
        let body = opening.end() + 1;
        self.at = body;
        let closing = loop {
            if self.at >= text.len() || marker.starts_with(char::is_numeric) || marker.is_empty() {
                return Err(SyntaxError::at(
                    start,
                    "this heredoc is never closed; end it with its marker on a line of its own",
                ));
            }
            let line = text[self.at..line_end(text, self.at)].trim_start_matches([' ', '\t']);
            match line.strip_prefix(marker) {
                Some(rest) if rest.trim().is_empty() => break line_end(text, self.at) - line.len(),
                other => has_look_alike |= other.is_some(),
            }
            // Indentation is not masked, because `<<-` needs it to work out what to strip.
            self.at = line_end(text, self.at) - line.trim_start().len();
            while !matches!(self.rest(), [] | [b'\n', ..]) {
                self.hide_text(b"$%\n");
                if !matches!(self.rest(), [] | [b'\n', ..]) {
                    self.template_step()?;
                }
            }
            self.at += 1;
        };
        let is_empty = self.at == body;
        self.at = closing + marker.len();
        if is_empty {
            self.masks.push((Span::new(start, self.at), b' '));
            self.put(start, b'"');
            self.put(self.at - 1, b'"');
        } else if has_look_alike {
            let starts_a_line = |letter: &u8| {
                let other = char::from(*letter).to_string().repeat(marker.len());
                text[body..closing].lines().any(|line| line.trim_start().starts_with(&other))
            };
            let letter = (b'A'..=b'Z').chain(b'a'..=b'z').find(|it| !starts_a_line(it)).unwrap_or(b'_');
            self.masks.extend([(opening, letter), (Span::new(closing, self.at), letter)]);
        }
        Ok(())
    }
}
