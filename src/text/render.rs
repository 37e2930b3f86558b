//! Applies a set of nested edits to a text.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::history::{Copied, Revision};
use super::{Edit, Embedding, Piece, Precedence, Span, json};

/// Stops the endless recursion of two edits that copy each other's text.
const MAX_DEPTH: usize = 2000;
/// How many edits `first_at` checks before it searches all the rest.
const NEAR: usize = 8;

/// The text with `edits` applied, and where each part of it came from.
pub(crate) fn render(source: &str, edits: &[&Edit]) -> (String, Revision) {
    let revision = Revision {
        copied: Vec::with_capacity(2 * edits.len() + 1),
        replaced: Vec::with_capacity(edits.len()),
    };
    let edits = outermost_first(edits).into_iter().map(|index| edits[index]).collect();
    let out = String::with_capacity(source.len() + source.len() / 16);
    let mut renderer = Renderer { source, edits, out, revision, depth: 0 };
    renderer.range(Span::new(0, source.len()), 0, true);
    (renderer.out, renderer.revision)
}

/// Removes duplicate edits. Several uses of one value may each ask for the same change to its definition.
pub(crate) fn distinct(mut edits: Vec<&Edit>) -> Vec<&Edit> {
    // Sorting is safe: it is stable, and order only matters among edits to the same span.
    edits.sort_by_cached_key(|edit| edit.span);
    let mut kept = Vec::with_capacity(edits.len());
    for same_span in edits.chunk_by(|left, right| left.span == right.span) {
        let mut seen = FxHashSet::default();
        kept.extend(same_span.iter().filter(|edit| same_span.len() == 1 || seen.insert(**edit)));
    }
    kept
}

/// The index of an edit that overlaps an earlier edit, where neither contains the other.
pub(crate) fn crossing_edit(edits: &[&Edit]) -> Option<usize> {
    let mut open: Vec<usize> = Vec::new();
    for index in outermost_first(edits) {
        let span = edits[index].span;
        while open.pop_if(|outer| edits[*outer].span.end() <= span.start()).is_some() {}
        match open.last() {
            Some(&outer) if edits[outer].span.end() < span.end() => return Some(outer.max(index)),
            _ => open.push(index),
        }
    }
    None
}

/// The order in which to apply `edits`: by position, outer before inner. Insertions keep their order, and
/// come before a replacement that starts at the same offset.
fn outermost_first(edits: &[&Edit]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..edits.len()).collect();
    order.sort_by_cached_key(|&index| {
        let span = edits[index].span;
        let rank = if span.is_empty() { index as u32 } else { u32::MAX - index as u32 };
        // An edit that wraps the old text must be outside a replacement, which would otherwise discard it.
        let wraps = edits[index].pieces.iter().any(|piece| piece.source() == Some(span));
        (span.start() as u32, !span.is_empty(), Reverse(span.end() as u32), !wraps, rank)
    });
    order
}

struct Renderer<'a> {
    source: &'a str,
    edits: Vec<&'a Edit>,
    out: String,
    revision: Revision,
    depth: usize,
}

impl Renderer<'_> {
    /// Writes `span`, applying the edits inside it from index `first` on. `with_end` includes an insertion at
    /// the very end of the span.
    fn range(&mut self, span: Span, first: usize, with_end: bool) {
        let mut done = span.start();
        for index in self.first_at(span, first)..self.edits.len() {
            let edit = self.edits[index];
            if edit.span.start() > span.end() || (edit.span.start() == span.end() && !with_end) {
                break;
            }
            if edit.span.start() < done || edit.span.end() > span.end() {
                continue;
            }
            self.copy(Span::new(done, edit.span.start()));
            let start = self.out.len();
            self.edit(index, edit.shape.map(|shape| shape.needs));
            if self.depth == 0 {
                self.revision.replaced.push((edit.span, Span::new(start, self.out.len())));
            }
            done = edit.span.end();
        }
        self.copy(Span::new(done, span.end()));
    }

    fn first_at(&self, span: Span, first: usize) -> usize {
        // The edit is usually among the next few, and searching all edits of a large file each time is slow.
        let is_before = |edit: &&Edit| edit.span.start() < span.start();
        let rest = self.edits.get(first..).unwrap_or_default();
        let near = rest.get(..NEAR).filter(|near| !near.last().is_some_and(is_before));
        first + near.unwrap_or(rest).partition_point(is_before)
    }

    fn copy(&mut self, span: Span) {
        if !span.is_empty() {
            self.revision.copied.push(Copied { to: self.out.len(), from: span });
            self.out.push_str(span.of(self.source));
        }
    }

    fn edit(&mut self, index: usize, needs: Option<Precedence>) {
        if self.depth >= MAX_DEPTH {
            return;
        }
        let edit = self.edits[index];
        let enclosed = needs.zip(self.binding(index)).is_some_and(|(needs, binds)| binds < needs);
        let start = (self.out.len(), self.revision.copied.len());
        self.depth += 1;
        self.out.extend(enclosed.then_some('('));
        let mut starts: SmallVec<[usize; 8]> =
            edit.pieces.iter().filter_map(Piece::source).map(Span::start).collect();
        starts.sort_unstable();
        for piece in &edit.pieces {
            self.piece(index, piece, &starts);
        }
        self.out.extend(enclosed.then_some(')'));
        self.depth -= 1;
        if edit.embedding == Embedding::AsJsonValue {
            self.respell(start, json::value_of_expression);
        }
    }

    /// Writes one piece of edit `index`. `starts` has the sorted start offsets of the edit's source pieces.
    fn piece(&mut self, index: usize, piece: &Piece, starts: &[usize]) {
        let edit = self.edits[index];
        let start = (self.out.len(), self.revision.copied.len());
        match *piece {
            Piece::Text(ref text) if edit.embedding == Embedding::InJsonString => {
                self.out.push_str(&json::escape(text));
            }
            Piece::Text(ref text) => self.out.push_str(text),
            Piece::Source(span) => {
                let is_continued = starts.binary_search(&span.end()).is_ok();
                let with_end = span.end() != edit.span.end() && !is_continued;
                self.range(span, self.first_inside(index, span), with_end);
            }
            Piece::Operand { span, binds, needs } => match self.replacement(index, span) {
                Some(inner) => self.edit(inner, Some(needs)),
                None => {
                    self.out.extend((binds < needs).then_some('('));
                    self.range(span, self.first_inside(index, span), false);
                    self.out.extend((binds < needs).then_some(')'));
                }
            },
        }
        if edit.embedding == Embedding::AsJsonValue && piece.source().is_some() {
            self.respell(start, json::expression_of_value);
        }
    }

    /// Converts the output since `start` with `spell`. `start` has the earlier lengths of `out` and `copied`.
    fn respell(&mut self, start: (usize, usize), spell: fn(&str) -> String) {
        let written = self.out.split_off(start.0);
        self.revision.copied.truncate(start.1);
        self.out.push_str(&spell(&written));
    }

    /// The first edit that can apply to a piece of edit `index`. Any edit can apply to text moved from
    /// elsewhere.
    fn first_inside(&self, index: usize, piece: Span) -> usize {
        if self.edits[index].span.contains(piece) {
            return self.first_at(piece, index + 1);
        }
        // An insertion at the start of moved text stays behind at the old position.
        let first = self.first_at(piece, 0);
        first + self.edits[first..].iter().take_while(|edit| edit.span == Span::at(piece.start())).count()
    }

    /// The edit that replaces the whole expression at `span`, inside edit `index`.
    fn replacement(&self, index: usize, span: Span) -> Option<usize> {
        let first = self.first_inside(index, span);
        let same_start = self.edits[first..].iter().take_while(|edit| edit.span.start() == span.start());
        let found = first + same_start.into_iter().position(|edit| edit.span == span)?;
        self.edits[found].shape.map(|_| found)
    }

    /// The precedence of the expression that edit `index` writes, after the edits inside it are applied.
    fn binding(&self, mut index: usize) -> Option<Precedence> {
        for _ in 0..MAX_DEPTH {
            let edit = self.edits[index];
            match (edit.shape?.binds, edit.pieces.first()) {
                (None, Some(&Piece::Operand { span, binds, .. })) => match self.replacement(index, span) {
                    Some(inner) => index = inner,
                    None => return Some(binds),
                },
                (binds, _) => return binds,
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::super::Shape;
    use super::*;

    fn apply(source: &str, edits: &[Edit]) -> String {
        render(source, &edits.iter().collect::<Vec<_>>()).0
    }

    fn wrap(span: Span, before: &str, after: &str) -> Edit {
        Edit::new(span, vec![before.into(), span.into(), after.into()])
    }

    #[test]
    fn the_later_of_two_wraps_is_the_outer() {
        let whole = Span::new(0, 5);
        let left = Span::new(0, 1);
        let edits = [wrap(whole, "floor(", ")"), Edit::text(left, "x"), wrap(whole, "tostring(", ")")];
        assert_eq!(apply("a / b", &edits), "tostring(floor(x / b))");
    }

    #[test]
    fn a_wrap_goes_round_a_later_replacement() {
        let whole = Span::new(0, 1);
        assert_eq!(apply("a", &[wrap(whole, "f(", ")"), Edit::text(whole, "b")]), "f(b)");
    }

    #[test]
    fn insertions_at_the_ends_of_a_replacement_stay_outside_it() {
        let edits =
            [wrap(Span::new(0, 1), "(", ")"), Edit::text(Span::at(0), "<"), Edit::text(Span::at(1), ">")];
        assert_eq!(apply("a", &edits), "<(a)>");
    }

    #[test]
    fn moved_text_keeps_its_own_edits() {
        let moved = Edit::new(Span::at(1), vec![Span::new(3, 5).into()]);
        let edits = [moved, Edit::text(Span::new(2, 6), ""), Edit::text(Span::new(3, 4), "B")];
        assert_eq!(apply("a [bc]", &edits), "aBc ");
    }

    #[test]
    fn an_unwrapped_operand_is_enclosed_only_once_it_binds_loosely() {
        let inner = Span::new(3, 4);
        let operand = |needs| Piece::Operand { span: inner, binds: Precedence::Term, needs };
        let shaped = |span, pieces, binds, needs| Edit {
            shape: Some(Shape { binds, needs }),
            ..Edit::new(span, pieces)
        };
        let unwrap = shaped(Span::new(0, 6), vec![operand(Precedence::Multiline)], None, Precedence::Product);
        let digit = vec![operand(Precedence::Or), " ? 1 : 0".into()];
        let digit = shaped(inner, digit, Some(Precedence::Conditional), Precedence::Multiline);
        assert_eq!(apply("\"${a}\" * 2", std::slice::from_ref(&unwrap)), "a * 2");
        assert_eq!(apply("\"${a}\" * 2", &[unwrap, digit]), "(a ? 1 : 0) * 2");
    }

    #[test]
    fn only_a_partial_overlap_is_a_conflict() {
        let edits = [
            Edit::text(Span::new(0, 4), ""),
            Edit::text(Span::new(1, 2), ""),
            Edit::text(Span::new(3, 6), ""),
        ];
        assert_eq!(crossing_edit(&[&edits[0], &edits[1]]), None);
        assert_eq!(crossing_edit(&[&edits[0], &edits[1], &edits[2]]), Some(2));
    }
}
