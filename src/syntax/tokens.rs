//! The tokens of HCL 1, the structure language of Terraform 0.11.

use super::{Heredoc, Parsed, SyntaxError};
use crate::text::{ByteSet, Span, line_end};

pub(super) const UNCLOSED_LINE: &str =
    "this string is not closed on its line; add a `\"`, or use a heredoc for several lines";

pub(super) const WHITE_SPACE: ByteSet = ByteSet::of(b" \t\n\r");

/// The ASCII bytes of a word, or of a name in HIL.
pub(super) const WORD: ByteSet = ByteSet::NAME.with(b'.', b'.');

const PLAIN_TEXT: ByteSet = ByteSet::all_but(b"\n\"${}\\");

#[derive(Clone, Debug)]
pub(super) enum Token {
    Word,
    Number,
    /// A string that has text, but no escape or interpolation.
    Plain,
    Quoted,
    Heredoc(Heredoc),
    /// One of `{ } [ ] , =`.
    Mark(u8),
    End,
}

/// The offset of the first token at or after `at`.
#[inline]
pub(super) fn skip_trivia(text: &str, mut at: usize) -> Parsed<usize> {
    loop {
        at = WHITE_SPACE.skip(text.as_bytes(), at);
        match &text.as_bytes()[at..] {
            [b'#', ..] | [b'/', b'/', ..] => at = line_end(text, at),
            [b'/', b'*', ..] => match text[at + 2..].find("*/") {
                Some(length) => at += length + 4,
                None => return Err(SyntaxError::at(at, "this comment is never closed; add `*/`")),
            },
            _ => return Ok(at),
        }
    }
}

/// The comments in `gap`, a span of `text` that holds only punctuation, names, white space and comments.
pub(crate) fn comments(text: &str, gap: Span) -> Vec<Span> {
    let mut found = Vec::new();
    let mut at = gap.start();
    while at < gap.end() {
        let end = match &text.as_bytes()[at..] {
            [b'#', ..] | [b'/', b'/', ..] => line_end(text, at),
            [b'/', b'*', ..] => text[at + 2..].find("*/").map_or(text.len(), |length| at + length + 4),
            _ => {
                at += 1;
                continue;
            }
        };
        found.push(Span::new(at, end));
        at = end;
    }
    found
}

/// The offset of the first line feed in `gap` that is not inside a `/* */` comment.
pub(crate) fn line_break(text: &str, gap: Span) -> Option<usize> {
    let comments = comments(text, gap);
    let mut line_feeds = gap.of(text).match_indices('\n').map(|(at, _)| gap.start() + at);
    line_feeds.find(|at| !comments.iter().any(|comment| comment.range().contains(at)))
}

/// The first token at or after `at`, if it is a comma.
pub(crate) fn comma_after(text: &str, at: usize) -> Option<Span> {
    let next = skip_trivia(text, at).ok()?;
    text[next..].starts_with(',').then(|| Span::new(next, next + 1))
}

/// The token that starts at `start`, and its span.
#[inline]
pub(super) fn token(text: &str, start: usize) -> Parsed<(Token, Span)> {
    let rest = &text[start..];
    let (token, length) = match rest.as_bytes() {
        [] => (Token::End, 0),
        [mark @ (b'{' | b'}' | b'[' | b']' | b',' | b'='), ..] => (Token::Mark(*mark), 1),
        [b'"', ..] => match PLAIN_TEXT.skip(rest.as_bytes(), 1) {
            end @ 2.. if rest[end..].starts_with('"') => (Token::Plain, end + 1),
            end => (Token::Quoted, quoted_length(rest, end).map_err(|why| SyntaxError::at(start, why))?),
        },
        [b'<', b'<', ..] => return heredoc(text, start),
        [b'0'..=b'9', ..] | [b'-' | b'.', b'0'..=b'9', ..] => (Token::Number, number_length(rest.as_bytes())),
        _ if rest.starts_with(is_letter) => {
            let is_word = |next: char| is_letter(next) || next.is_numeric() || matches!(next, '-' | '.');
            let ascii = WORD.skip(rest.as_bytes(), 0);
            (Token::Word, rest[ascii..].find(|next| !is_word(next)).map_or(rest.len(), |more| ascii + more))
        }
        _ => {
            let found = rest.chars().next().unwrap_or_default();
            return Err(SyntaxError::at(start, format!("unexpected character {found:?}")));
        }
    };
    Ok((token, Span::new(start, start + length)))
}

fn is_letter(character: char) -> bool {
    character.is_alphabetic() || character == '_'
}

/// The length of the string that starts `text`, and is plain up to `at`. It ends at the first quote outside
/// `${ }`. Like 0.11, this counts every brace in an interpolation, even one in a nested string.
fn quoted_length(text: &str, mut at: usize) -> Result<usize, &'static str> {
    let bytes = text.as_bytes();
    let mut braces = 0_usize;
    loop {
        at = PLAIN_TEXT.skip(bytes, at);
        match &bytes[at.min(bytes.len())..] {
            [] if braces > 0 => return Err("a `${` in this string is never closed; add a `}`"),
            [] => return Err("this string is never closed; add a `\"`"),
            [b'\n', ..] if braces == 0 => return Err(UNCLOSED_LINE),
            [b'"', ..] if braces == 0 => return Ok(at + 1),
            [b'$', b'{', ..] if braces == 0 => {
                braces = 1;
                at += 1;
            }
            [b'{', ..] if braces > 0 => braces += 1,
            [b'}', ..] if braces > 0 => braces -= 1,
            [b'\\', ..] => at += 1,
            _ => {}
        }
        at += 1;
    }
}

fn number_length(bytes: &[u8]) -> usize {
    let skip =
        |at: usize, test: fn(&u8) -> bool| at + bytes[at..].iter().take_while(|byte| test(byte)).count();
    let mut at = usize::from(bytes[0] == b'-');
    if let [b'0', b'x' | b'X', ..] = bytes[at..] {
        return skip(at + 2, u8::is_ascii_hexdigit);
    }
    at = skip(at, u8::is_ascii_digit);
    if bytes.get(at) == Some(&b'.') {
        at = skip(at + 1, u8::is_ascii_digit);
    }
    match bytes[at..] {
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => skip(at + 2, u8::is_ascii_digit),
        [b'e' | b'E', b'0'..=b'9', ..] => skip(at + 1, u8::is_ascii_digit),
        _ => at,
    }
}

/// Reads a heredoc. In 0.11 any line that ends with the marker closes it, but with `<<-` the marker must not
/// start the line.
fn heredoc(text: &str, start: usize) -> Parsed<(Token, Span)> {
    let indented = text[start + 2..].starts_with('-');
    let marker = Span::new(start + 2 + usize::from(indented), line_end(text, start));
    let name = marker.of(text);
    if name.is_empty() || !name.chars().all(|next| is_letter(next) || next.is_numeric()) {
        return Err(SyntaxError::at(
            start,
            "`<<` must be followed by one word, such as `EOT`, and a line break",
        ));
    }
    let mut line = marker.end() + 1;
    while line <= text.len() {
        let end = line_end(text, line);
        if text[line..end].ends_with(name) && end - line >= name.len() + usize::from(indented) {
            let closing_marker = Span::new(end - name.len(), end);
            let body = Span::new(marker.end() + 1, closing_marker.start());
            return Ok((
                Token::Heredoc(Heredoc { indented, marker, body, closing_marker }),
                Span::new(start, end),
            ));
        }
        line = end + 1;
    }
    Err(SyntaxError::at(start, format!("this heredoc is never closed; end it with a line `{name}`")))
}
