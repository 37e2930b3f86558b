//! A page is a chunk of a file: its lines of tokens, how edits affected each line, and the new gaps.

use std::borrow::Cow;
use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

use super::token::{Kind, Token};
use crate::text::Span;

pub(super) struct Page<'a> {
    pub(super) lines: Vec<Line<'a>>,
    pub(super) gaps: Gaps<'a>,
}

/// The tokens of one line. A whole heredoc or block comment counts as one token.
pub(super) struct Line<'a> {
    /// The index of the first token, whose gap is the indentation.
    pub(super) first: usize,
    /// The index of the token that ends the line.
    pub(super) end: usize,
    /// The index of the first `=`, unless that starts the line.
    pub(super) equals: Option<usize>,
    /// The number of brackets opened minus the number closed.
    pub(super) nesting: isize,
    /// The edited ranges that overlap the line or touch one of its ends.
    pub(super) edits: &'a [Span],
    pub(super) origin: Origin,
    /// Whether an edit wrote or deleted anything on the line.
    pub(super) touched: bool,
    /// Whether something was deleted just before the first token, possibly whole lines.
    pub(super) follows_deletion: bool,
    /// Whether an edit wrote the line feed that ends the line.
    pub(super) broken: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    /// The line existed before the edits, and still has its indentation.
    Kept,
    /// New lines were inserted after this line's indentation. The span is where that indentation is now.
    Pushed(Span),
    /// The line existed before the edits, but an edit changed its indentation.
    Displaced,
    Added,
}

impl Line<'_> {
    pub(super) fn is_blank(&self) -> bool {
        self.first == self.end
    }

    pub(super) fn tokens(&self) -> Range<usize> {
        self.first..self.end
    }
}

impl<'a> Page<'a> {
    /// Splits `tokens` into lines, and advances `touched` past the ranges that end before the last line.
    pub(super) fn new(text: &'a str, tokens: Vec<Token>, touched: &mut &'a [Span]) -> Self {
        let mut lines = Vec::with_capacity(tokens.len() / 2);
        let mut first = 0;
        for row in tokens.split_inclusive(|token| token.kind == Kind::LineEnd) {
            let end = first + row.len() - 1;
            let head = tokens[first];
            let extent = head.gap().through(Span::at(tokens[end].span.start()));
            *touched = &touched[touched.iter().take_while(|edit| edit.end() < extent.start()).count()..];
            let edits = &touched[..touched.iter().take_while(|edit| edit.start() <= extent.end()).count()];
            let origin = edits.iter().find_map(|&edit| origin(text, head, extent, edit));
            lines.push(Line {
                first,
                end,
                equals: (first + 1..end).find(|&token| tokens[token].kind == Kind::Equals),
                nesting: row.iter().map(|token| token.kind.nesting()).sum(),
                edits,
                origin: origin.unwrap_or(Origin::Kept),
                touched: edits.iter().any(|&edit| edit.is_empty() || overlap(edit, extent)),
                follows_deletion: edits.iter().any(|&edit| edit.is_empty() && head.gap().contains(edit)),
                broken: edits.last().is_some_and(|edit| edit.end() > extent.end()),
            });
            first = end + 1;
        }
        let mut gaps = Gaps { text, decided: vec![0; tokens.len()], new: Vec::new(), tokens };
        for line in &mut lines {
            if let Origin::Pushed(indentation) = line.origin
                && !line.is_blank()
            {
                gaps.set(line.first, indentation.of(text));
                line.origin = Origin::Kept;
            }
        }
        Self { lines, gaps }
    }
}

/// What `edit` shows about the origin of the line at `extent`, whose first token is `head`.
fn origin(text: &str, head: Token, extent: Span, edit: Span) -> Option<Origin> {
    let start = extent.start();
    let head_start = head.span.start();
    if edit.start() < start && edit.end() <= head_start {
        // The edit ends with a line feed. The text before the edit shows whether it split an existing line.
        let before = text.get(..edit.start()).unwrap_or_default();
        let code_before = before.trim_end_matches([' ', '\t']);
        let indentation = Span::new(code_before.len(), before.len());
        return if !code_before.is_empty() && !code_before.ends_with('\n') {
            Some(Origin::Added)
        } else if !head.gap().is_empty() {
            None
        } else if !indentation.is_empty() && head.kind.nesting() >= 0 {
            Some(Origin::Pushed(indentation))
        } else {
            (!head.kind.is_comment()).then_some(Origin::Displaced)
        };
    }
    let fills_line = edit.start() == start && !edit.is_empty() && edit.end() >= extent.end();
    let inserts_lines = edit.start() == head_start && edit.of(text).ends_with('\n');
    if edit.start() < start || fills_line || inserts_lines {
        Some(Origin::Added)
    } else if edit.start() < head_start && edit.end() > start {
        Some(Origin::Displaced)
    } else {
        None
    }
}

pub(super) fn overlap(a: Span, b: Span) -> bool {
    a.start() < b.end() && b.start() < a.end()
}

/// The tokens, and the spaces and tabs that will precede each one.
pub(super) struct Gaps<'a> {
    text: &'a str,
    pub(super) tokens: Vec<Token>,
    /// For each token, the index of its gap in `new` plus one, or 0 if the gap is unchanged.
    decided: Vec<u32>,
    new: Vec<Cow<'a, str>>,
}

impl<'a> Gaps<'a> {
    pub(super) fn kind(&self, token: usize) -> Kind {
        self.tokens[token].kind
    }

    pub(super) fn spelling(&self, token: usize) -> &'a str {
        self.tokens[token].span.of(self.text)
    }

    pub(super) fn original(&self, token: usize) -> &'a str {
        self.tokens[token].gap().of(self.text)
    }

    pub(super) fn current(&self, token: usize) -> &str {
        self.decided[token].checked_sub(1).map_or_else(|| self.original(token), |at| &self.new[at as usize])
    }

    pub(super) fn is_changed(&self, token: usize) -> bool {
        self.decided[token] > 0
    }

    pub(super) fn set(&mut self, token: usize, gap: impl Into<Cow<'a, str>>) {
        let gap = gap.into();
        self.decided[token] = 0;
        // `!=` calls `memcmp`, which takes hundreds of cycles for the dangling pointer of an empty string.
        if gap.bytes().ne(self.original(token).bytes()) {
            self.new.push(gap);
            self.decided[token] = self.new.len() as u32;
        }
    }

    /// The width of `tokens` in columns, including the gap before each.
    pub(super) fn width(&self, tokens: Range<usize>) -> usize {
        tokens.map(|token| gap_width(self.current(token)) + text_width(self.spelling(token))).sum()
    }

    /// The column of `token` before any gap changed, counted from the first token of `line`.
    pub(super) fn original_column(&self, line: &Line<'_>, token: usize) -> usize {
        let gaps: usize = (line.first + 1..=token).map(|token| gap_width(self.original(token))).sum();
        gaps + (line.first..token).map(|token| text_width(self.spelling(token))).sum::<usize>()
    }

    pub(super) fn into_replacements(self) -> Vec<(Span, String)> {
        let changed = (0..self.tokens.len()).filter(|token| self.is_changed(*token));
        changed.map(|token| (self.tokens[token].gap(), self.current(token).to_owned())).collect()
    }
}

/// The width of a gap in columns, counting a tab as four.
pub(super) fn gap_width(gap: &str) -> usize {
    gap.bytes().map(|byte| if byte == b'\t' { 4 } else { 1 }).sum()
}

/// `terraform fmt` counts a letter with its accents as one column, however wide it is drawn.
fn text_width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.chars().filter(|&c| !is_combining_mark(c)).count() }
}
