//! Aligns `=` signs and trailing comments in columns.
//!
//! A group is a run of consecutive lines that all have the column. Only groups that an edit disturbed are
//! realigned. The text before the edits is not available, so the old groups are inferred from the edited
//! ranges and from the padding that the lines still have.

use std::borrow::Cow;
use std::ops::Range;

use super::page::{Gaps, Line, Origin, Page, overlap};
use super::token::Kind;

const SPACES: &str = "                                                ";

#[derive(Clone, Copy)]
pub(super) enum Column {
    Equals,
    Comment,
}

impl Column {
    /// The index of the token of `line` that belongs in this column.
    pub(super) fn token(self, gaps: &Gaps<'_>, line: &Line<'_>) -> Option<usize> {
        match self {
            Self::Equals => line.equals.filter(|&equals| nesting_after(gaps, line, equals) == 0),
            Self::Comment => {
                line.tokens().skip(1).next_back().filter(|&last| gaps.kind(last) == Kind::LineComment)
            }
        }
    }
}

/// The brackets that `line` opens after `token`, minus those that it closes there.
fn nesting_after(gaps: &Gaps<'_>, line: &Line<'_>, token: usize) -> isize {
    line.nesting - (line.first..token).map(|token| gaps.kind(token).nesting()).sum::<isize>()
}

/// What one line contributes to a column.
#[derive(Clone, Copy)]
struct Cell {
    /// The token to align, if the line has one.
    token: Option<usize>,
    /// The token that was in the column before the edits.
    former: Option<usize>,
    disturbed: bool,
}

pub(super) fn realign(page: &mut Page<'_>) {
    let mut cells: Vec<Cell> = page.lines.iter().map(|line| equals_cell(&page.gaps, line)).collect();
    mark_regrouped(page, &mut cells);
    mark_collapsed(page, &mut cells);
    pad(page, &cells);

    if page.lines.iter().all(|line| Column::Comment.token(&page.gaps, line).is_none()) {
        return;
    }
    let mut cells: Vec<Cell> = page.lines.iter().map(|line| comment_cell(&page.gaps, line)).collect();
    mark_regrouped(page, &mut cells);
    for (above, line) in cells.iter_mut().zip(page.lines.iter().skip(1)) {
        // If the next line had a trailing comment, it moved down with the value and left this group.
        above.disturbed |= spread_value(&page.gaps, line).is_some();
    }
    pad(page, &cells);
}

/// The `=` of an existing line whose value an edit has spread over several lines.
fn spread_value(gaps: &Gaps<'_>, line: &Line<'_>) -> Option<usize> {
    if !line.broken || line.origin == Origin::Added {
        return None;
    }
    line.equals.filter(|&equals| nesting_after(gaps, line, equals) > 0)
}

fn equals_cell(gaps: &Gaps<'_>, line: &Line<'_>) -> Cell {
    let token = Column::Equals.token(gaps, line);
    let spread = spread_value(gaps, line);
    let key_touched = token.is_some_and(|equals| {
        let key = gaps.tokens[line.first].span.through(gaps.tokens[equals].span);
        line.edits.iter().any(|&edit| overlap(edit, key))
    });
    let disturbed = key_touched || line.origin == Origin::Added || spread.is_some();
    Cell { token, former: token.or(spread), disturbed }
}

fn comment_cell(gaps: &Gaps<'_>, line: &Line<'_>) -> Cell {
    let token = Column::Comment.token(gaps, line);
    let disturbed =
        line.touched || line.origin == Origin::Added || line.tokens().any(|token| gaps.is_changed(token));
    Cell { token, former: token, disturbed }
}

/// Marks as disturbed the groups that lost a line, or that new lines split in two.
fn mark_regrouped(page: &Page<'_>, cells: &mut [Cell]) {
    let mut old_above: Option<usize> = None;
    for (number, line) in page.lines.iter().enumerate() {
        if line.follows_deletion {
            cells[number].disturbed = true;
            cells[number.saturating_sub(1)].disturbed = true;
        }
        // An item that was replaced by a multi-line item is no longer part of the group above it.
        let is_new =
            |equals: usize| line.edits.iter().any(|&edit| overlap(edit, page.gaps.tokens[equals].span));
        if cells[number].token.is_none() && cells[number].former.is_some_and(is_new) {
            cells[number.saturating_sub(1)].disturbed = true;
        }
        if line.origin == Origin::Added {
            continue;
        }
        let Some(above) = old_above.replace(number) else { continue };
        let (Some(upper), Some(lower)) = (cells[above].former, cells[number].former) else { continue };
        let apart = above + 1 < number || cells[above].token.is_none() || cells[number].token.is_none();
        if apart
            && page.gaps.original_column(&page.lines[above], upper) == page.gaps.original_column(line, lower)
        {
            cells[above].disturbed = true;
            cells[number].disturbed = true;
        }
    }
}

/// Marks as disturbed the groups that merged when a multi-line value shrank to one line.
///
/// Such a group is aligned above and below that value, but not as a whole. Code that was never formatted can
/// look the same, so nothing is marked if the page has any other misaligned group.
fn mark_collapsed(page: &Page<'_>, cells: &mut [Cell]) {
    let mut collapsed = Vec::new();
    for group in groups(cells).filter(|group| group.len() > 1) {
        if cells[group.clone()].iter().any(|cell| cell.disturbed) {
            continue;
        }
        let rows: Vec<Row> = group.clone().filter_map(|line| Row::of(page, line, cells[line])).collect();
        if is_aligned(&rows) {
            continue;
        }
        let level = rows.chunk_by(|a, b| a.column == b.column).next().map_or(0, <[Row]>::len);
        let explains = |at: usize| {
            rows.get(at).is_some_and(|row| row.tight && row.touched)
                && is_aligned(&rows[..at])
                && is_aligned(&rows[at + 1..])
        };
        if !explains(level) && !explains(level.saturating_sub(1)) {
            return;
        }
        if rows.iter().any(|row| !row.tight) {
            collapsed.push(group.start);
        }
    }
    for line in collapsed {
        cells[line].disturbed = true;
    }
}

/// The position of a line's `=` before layout changed any spacing.
struct Row {
    column: usize,
    /// Whether exactly one space precedes the `=`.
    tight: bool,
    touched: bool,
}

impl Row {
    fn of(page: &Page<'_>, line: usize, cell: Cell) -> Option<Self> {
        let line = &page.lines[line];
        let token = cell.token?;
        let column = page.gaps.original_column(line, token);
        Some(Self { column, tight: page.gaps.original(token) == " ", touched: line.touched })
    }
}

fn is_aligned(rows: &[Row]) -> bool {
    rows.is_empty()
        || (rows.iter().all(|row| row.column == rows[0].column) && rows.iter().any(|row| row.tight))
}

/// Splits the lines into groups. A line without the column forms a group of its own.
fn groups(cells: &[Cell]) -> impl Iterator<Item = Range<usize>> {
    cells.chunk_by(|a, b| a.token.is_some() && b.token.is_some()).scan(0, |next, group| {
        let start = *next;
        *next += group.len();
        Some(start..*next)
    })
}

/// Aligns each disturbed group, with the column one space after the longest text before it.
fn pad(page: &mut Page<'_>, cells: &[Cell]) {
    let Page { lines, gaps } = page;
    for group in groups(cells).filter(|group| cells[group.clone()].iter().any(|cell| cell.disturbed)) {
        let width =
            |line: usize| cells[line].former.map(|token| (token, gaps.width(lines[line].first..token)));
        let widths: Vec<(usize, usize)> = group.filter_map(width).collect();
        let widest = widths.iter().map(|&(_, width)| width).max().unwrap_or_default();
        for (token, width) in widths {
            let length = widest - width + 1;
            gaps.set(token, SPACES.get(..length).map_or_else(|| " ".repeat(length).into(), Cow::Borrowed));
        }
    }
}
