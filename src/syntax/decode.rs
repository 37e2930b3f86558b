//! Decodes a string's escapes or removes a heredoc's indentation, as 0.11 does before it looks for
//! interpolations. Each decoded byte remembers its offset in the source.

use std::borrow::Cow;

use super::{Heredoc, Parsed, SyntaxError};
use crate::text::{Span, line_start, text_of_bytes};

pub(super) struct Decoded<'a> {
    pub(super) text: Cow<'a, str>,
    start: usize,
    /// The source offset of each byte of `text` and of its end; empty if nothing was decoded.
    offsets: Vec<usize>,
}

/// The text at `span` in a quoted 0.11 string, with its escape sequences decoded.
pub(crate) fn unescaped(source: &str, span: Span) -> Option<String> {
    Some(Decoded::quoted(source, span).ok()?.text.into_owned())
}

impl<'a> Decoded<'a> {
    pub(super) fn unchanged(source: &'a str, span: Span) -> Self {
        Self { text: span.of(source).into(), start: span.start(), offsets: Vec::new() }
    }

    pub(super) fn offset(&self, at: usize) -> usize {
        self.offsets.get(at).or(self.offsets.last()).copied().unwrap_or(self.start + at)
    }

    pub(super) fn span(&self, start: usize, end: usize) -> Span {
        Span::new(self.offset(start), self.offset(end))
    }

    /// Decodes the text between the quotes of an HCL 1 string. Escapes inside `${ }` are left for HIL.
    pub(super) fn quoted(source: &'a str, inside: Span) -> Parsed<Self> {
        Self::unescape(source, inside, true)
    }

    /// Decodes the text between the quotes of a JSON string.
    pub(super) fn json(source: &'a str, inside: Span) -> Parsed<Self> {
        Self::unescape(source, inside, false)
    }

    fn unescape(source: &'a str, inside: Span, is_hcl: bool) -> Parsed<Self> {
        let raw = inside.of(source).as_bytes();
        if memchr::memchr(b'\\', raw).is_none() {
            return Ok(Self::unchanged(source, inside));
        }
        let mut decoded = Builder::default();
        let mut at = 0;
        let mut braces = 0_usize;
        while let Some(&byte) = raw.get(at) {
            match byte {
                b'{' if is_hcl && (braces > 0 || raw[..at].ends_with(b"$")) => braces += 1,
                b'}' if braces > 0 => braces -= 1,
                _ => {}
            }
            let length = if byte == b'\\' && braces == 0 {
                let offset = inside.start() + at;
                let (bytes, length) = escape(&source[offset + 1..inside.end()]).ok_or_else(|| {
                    SyntaxError::at(
                        offset,
                        "this is not a valid escape sequence; write `\\\\` for a backslash",
                    )
                })?;
                decoded.push_escaped(&bytes, offset);
                length + 1
            } else {
                let length = source[inside.start() + at..].chars().next().map_or(1, char::len_utf8);
                decoded.push(&source[inside.start() + at..][..length], inside.start() + at);
                length
            };
            at += length;
        }
        Ok(decoded.finish(inside.end()))
    }

    /// Decodes a heredoc's body. With `<<-`, 0.11 strips the closing marker's indentation from every line,
    /// but only if every line has it.
    pub(super) fn heredoc(source: &'a str, heredoc: &Heredoc) -> Self {
        let body = heredoc.body;
        if !heredoc.indented {
            return Self::unchanged(source, body);
        }
        let last_line = line_start(source, body.end());
        let lines = &source[body.start()..last_line];
        let indent = &source[last_line..body.end()];
        if !lines.lines().all(|line| line.starts_with(indent)) {
            let mut kept = body.of(source).chars();
            kept.next_back();
            let length = kept.as_str().trim_end_matches([' ', '\t']).len();
            return Self::unchanged(source, Span::new(body.start(), body.start() + length));
        }
        let mut decoded = Builder::default();
        let mut at = body.start();
        for line in lines.split_inclusive('\n') {
            decoded.push(&line[indent.len()..], at + indent.len());
            at += line.len();
        }
        decoded.finish(last_line)
    }
}

#[derive(Default)]
struct Builder {
    text: String,
    offsets: Vec<usize>,
    /// Escaped bytes that are not in `text` yet, because several of them may form one character.
    pending: Vec<u8>,
    pending_offset: usize,
}

impl Builder {
    fn push(&mut self, text: &str, offset: usize) {
        self.flush();
        self.text.push_str(text);
        self.offsets.extend(offset..offset + text.len());
    }

    fn push_escaped(&mut self, bytes: &[u8], offset: usize) {
        if bytes.is_ascii() {
            self.flush();
        }
        if self.pending.is_empty() {
            self.pending_offset = offset;
        }
        self.pending.extend(bytes);
        if bytes.is_ascii() {
            self.flush();
        }
    }

    fn flush(&mut self) {
        if !self.pending.is_empty() {
            self.text.push_str(&text_of_bytes(&std::mem::take(&mut self.pending)));
            self.offsets.resize(self.text.len(), self.pending_offset);
        }
    }

    fn finish<'a>(mut self, end: usize) -> Decoded<'a> {
        self.flush();
        self.offsets.push(end);
        Decoded { text: self.text.into(), start: 0, offsets: self.offsets }
    }
}

/// Decodes one escape sequence. `rest` starts after the backslash. Returns the bytes and the length read.
fn escape(rest: &str) -> Option<(Vec<u8>, usize)> {
    let number = |from: usize, to: usize, radix| {
        let digits = rest.get(from..to).filter(|digits| !digits.starts_with('+'))?;
        u32::from_str_radix(digits, radix).ok()
    };
    let character = |code: u32, length| Some((char::from_u32(code)?.to_string().into_bytes(), length));
    let byte = match rest.bytes().next()? {
        b'a' => 7,
        b'b' => 8,
        b'f' => 12,
        b'n' => b'\n',
        b'r' => b'\r',
        b't' => b'\t',
        b'v' => 11,
        same @ (b'\\' | b'"' | b'/') => same,
        b'x' => return Some((vec![u8::try_from(number(1, 3, 16)?).ok()?], 3)),
        b'0'..=b'7' => return Some((vec![u8::try_from(number(0, 3, 8)?).ok()?], 3)),
        b'U' => return character(number(1, 9, 16)?, 9),
        b'u' => {
            return match number(1, 5, 16)? {
                high @ 0xD800..0xDC00 if rest.get(5..7) == Some("\\u") => {
                    character(0x10000 + ((high - 0xD800) << 10) + number(7, 11, 16)?.checked_sub(0xDC00)?, 11)
                }
                code => character(code, 5),
            };
        }
        _ => return None,
    };
    Some((vec![byte], 1))
}
