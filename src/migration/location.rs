//! Turns a span into a line, a column and an excerpt for reports.

use super::Excerpt;
use crate::text::{LineIndex, Span, is_raw_byte, line_end, line_start};

/// How many bytes of a long line an excerpt shows on each side of the span's start.
const REACH: usize = 100;

pub(crate) struct Location {
    pub(crate) line: u32,
    pub(crate) column: u32,
    pub(crate) excerpt: Option<Excerpt>,
}

impl Location {
    pub(crate) fn new(text: &str, lines: &LineIndex, span: Span) -> Self {
        let start = text.floor_char_boundary(span.start());
        let first = text.ceil_char_boundary(start.saturating_sub(REACH));
        let near = &text[first..text.floor_char_boundary(start + REACH)];
        let from = first + line_start(near, start - first);
        let to = first + line_end(near, start - first);
        let end = text.floor_char_boundary(span.end()).clamp(start, to);
        let shown = |from: usize, to: usize| text[from..to].replace(is_raw_byte, "\u{FFFD}");
        let before = shown(from, start);
        let marked = shown(start, end);
        let highlight = before.len()..before.len() + marked.len();
        let excerpt = Some(Excerpt { text: before + &marked + &shown(end, to), highlight });
        Self { line: lines.line(start), column: lines.column(start), excerpt }
    }
}
