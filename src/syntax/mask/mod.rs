//! hcl-edit rejects some valid Terraform 1.x, and is slow on some more. So it is given a masked copy of the
//! text: simpler, but of the same length, so that every span still fits the original.
//!
//! | The original has | The copy has |
//! | --- | --- |
//! | A line break anywhere in brackets, `{ for }` or `${ }`; any byte in a comment | spaces |
//! | An object with a repeated key, or with so many that hcl-edit's search for one is slow | a list of keys and values |
//! | A heredoc with a line that only starts with its marker | another marker |
//! | An empty heredoc | a quoted string |
//! | Plain text in a string, which hcl-edit reads slowly | a name inside `${ }` |

mod strings;

use super::tokens::skip_trivia;
use super::{Parsed, SyntaxError};
use crate::text::{Span, line_end};

/// Bounds the recursion. hcl-edit's own limit on nesting is lower.
const MAX_DEPTH: usize = 256;

/// hcl-edit accepts any number of indexes in a row, but each one makes our tree a level deeper.
const MAX_INDEXES: usize = 1024;

/// Where code appears, which decides what a line break and a comma mean.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Enclosure {
    Body,
    Object,
    /// Inside brackets, where a line break is white space.
    Brackets,
    /// An argument's value, which ends at a comma or at the end of its line.
    Argument,
    /// A list element, which ends at a comma.
    Element,
}

/// How much of a `key = value` entry has been read.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Entry {
    Nothing,
    Key,
    Equals,
    Value,
}

/// The masked copy of a whole file, and the span of each of its top-level blocks.
pub(super) fn body(text: &str) -> Parsed<(String, Vec<Span>)> {
    let mut masker = Masker::new(text);
    masker.code(Enclosure::Body)?;
    let blocks = std::mem::take(&mut masker.blocks);
    Ok((masker.finish(), blocks))
}

pub(super) fn template(text: &str) -> Parsed<String> {
    let mut masker = Masker::new(text);
    while masker.at < text.len() {
        masker.hide_text(b"$%");
        masker.template_step()?;
    }
    Ok(masker.finish())
}

/// The masked copy of the one value that `text` starts with.
pub(super) fn value(text: &str, enclosure: Enclosure) -> Parsed<String> {
    let mut masker = Masker::new(text);
    masker.code(enclosure)?;
    Ok(masker.finish_at_cursor())
}

struct Masker<'a> {
    text: &'a str,
    at: usize,
    depth: usize,
    /// The spans to overwrite, each with its fill byte. They start and end on character boundaries.
    masks: Vec<(Span, u8)>,
    blocks: Vec<Span>,
}

impl<'a> Masker<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, at: 0, depth: 0, masks: Vec::new(), blocks: Vec::new() }
    }

    fn finish(mut self) -> String {
        self.at = self.text.len();
        self.finish_at_cursor()
    }

    fn finish_at_cursor(self) -> String {
        let mut copy = self.text.as_bytes()[..self.at].to_vec();
        self.masks.iter().for_each(|(span, byte)| copy[span.range()].fill(*byte));
        String::from_utf8(copy).unwrap_or_default()
    }

    fn rest(&self) -> &'a [u8] {
        self.text.as_bytes().get(self.at..).unwrap_or_default()
    }

    fn put(&mut self, at: usize, byte: u8) {
        self.masks.push((Span::new(at, at + 1), byte));
    }

    fn blank_until(&mut self, end: usize) {
        self.masks.push((Span::new(self.at, end), b' '));
        self.at = end;
    }

    /// Scans code up to the token that ends `enclosure`.
    fn code(&mut self, enclosure: Enclosure) -> Parsed<()> {
        let in_object = enclosure == Enclosure::Object;
        let mut entry = Entry::Nothing;
        let mut item_start = self.at;
        let mut open_conditions = 0;
        let mut indexes = 0;
        loop {
            let at = self.at;
            let unexpected = |wanted: &str| Err(SyntaxError::at(at, format!("expected {wanted}")));
            match self.rest() {
                rest @ [b' ' | b'\t', ..] => {
                    self.at += rest.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
                }
                [b'#', ..] | [b'/', b'/', ..] => self.blank_until(line_end(self.text, at)),
                [b'/', b'*', ..] => match self.text[at + 2..].find("*/") {
                    Some(length) => self.blank_until(at + length + 4),
                    None => return Err(SyntaxError::at(at, "this comment is never closed; add `*/`")),
                },
                [b'\n' | b',' | b'}', ..] if in_object && entry == Entry::Key => return unexpected("`=`"),
                [b'\n' | b',' | b'}', ..] if in_object && entry == Entry::Equals => {
                    return unexpected("a value");
                }
                [b',', ..] if in_object && entry == Entry::Nothing => return unexpected("a key"),
                [] | [b')' | b']' | b'}', ..] => return Ok(()),
                [b'\n' | b',', ..] if enclosure == Enclosure::Argument => return Ok(()),
                [b',', ..] if enclosure == Enclosure::Element => return Ok(()),
                [mark @ (b'\n' | b','), ..] => {
                    match enclosure {
                        Enclosure::Object if entry == Entry::Value => self.put(at, b','),
                        Enclosure::Brackets | Enclosure::Element if *mark == b'\n' => self.put(at, b' '),
                        _ => {}
                    }
                    if *mark == b',' || matches!(enclosure, Enclosure::Body | Enclosure::Object) {
                        indexes = 0;
                    }
                    entry = Entry::Nothing;
                    self.at += 1;
                }
                [b'=' | b'<' | b'>' | b'!', b'=', ..] | [b'=', b'>', ..] | [b':', b':', ..] => self.at += 2,
                [b'?', ..] => {
                    open_conditions += 1;
                    self.at += 1;
                }
                [b':', ..] if open_conditions > 0 => {
                    open_conditions -= 1;
                    self.at += 1;
                }
                [b'=' | b':', ..] if in_object && entry != Entry::Key => {
                    return unexpected("a comma or a line break between entries");
                }
                [b'=' | b':', ..] => {
                    if in_object {
                        self.put(at, b',');
                    }
                    entry = Entry::Equals;
                    self.at += 1;
                }
                [b'[', ..] if indexes == MAX_INDEXES => return Err(SyntaxError::too_deep(at)),
                next => {
                    indexes += usize::from(next.starts_with(b"["));
                    let in_key = matches!(entry, Entry::Nothing | Entry::Key);
                    let in_header = enclosure == Enclosure::Body && in_key;
                    if entry == Entry::Nothing {
                        item_start = at;
                    }
                    entry = if in_key { Entry::Key } else { Entry::Value };
                    match self.rest() {
                        [b'"', ..] if in_header => self.quoted(false)?,
                        _ => self.term(in_header)?,
                    }
                    if in_header && self.depth == 0 && self.text.as_bytes()[at] == b'{' {
                        self.blocks.push(Span::new(item_start, self.at));
                    }
                }
            }
        }
    }

    fn term(&mut self, brace_opens_block: bool) -> Parsed<()> {
        let start = self.at;
        match self.rest() {
            [b'"', ..] => return self.quoted(true),
            [b'<', b'<', ..] => return self.heredoc(),
            [b'(', ..] => return self.enclosed(Enclosure::Brackets, b')'),
            [b'[', ..] => return self.enclosed(Enclosure::Brackets, b']'),
            [b'{', ..] if brace_opens_block => return self.enclosed(Enclosure::Body, b'}'),
            [b'{', ..] if self.opens_for()? => return self.enclosed(Enclosure::Brackets, b'}'),
            [b'{', ..] => {
                self.enclosed(Enclosure::Object, b'}')?;
                self.put(start, b'[');
                self.put(self.at - 1, b']');
            }
            rest => {
                let is_plain =
                    |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | 0x80..);
                self.at += rest.iter().take_while(is_plain).count().max(1);
            }
        }
        Ok(())
    }

    fn opens_for(&self) -> Parsed<bool> {
        let first = &self.text[skip_trivia(self.text, self.at + 1)?..];
        Ok(first.strip_prefix("for").is_some_and(|rest| rest.starts_with([' ', '\t', '\n', '#', '/'])))
    }

    fn enclosed(&mut self, enclosure: Enclosure, closing: u8) -> Parsed<()> {
        let opening = self.at;
        if self.depth == MAX_DEPTH {
            return Err(SyntaxError::too_deep(opening));
        }
        self.at += 1;
        self.depth += 1;
        self.code(enclosure)?;
        if self.rest().first() != Some(&closing) {
            return Err(SyntaxError::at(self.at, format!("expected `{}`", char::from(closing))));
        }
        self.at += 1;
        self.depth -= 1;
        Ok(())
    }
}
