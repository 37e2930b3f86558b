//! Maps offsets in edited text back to the original text.

use super::Span;

/// A run of text that a pass of edits copied unchanged.
#[derive(Clone, Copy, Debug)]
pub(super) struct Copied {
    pub(super) to: usize,
    pub(super) from: Span,
}

/// What one pass of edits did to a text.
#[derive(Clone, Debug, Default)]
pub(crate) struct Revision {
    /// The copied runs, in the order of the new text.
    pub(super) copied: Vec<Copied>,
    /// The old and the new span of each outermost edit, in order.
    pub(super) replaced: Vec<(Span, Span)>,
}

impl Revision {
    /// The old offset of the byte at `offset`. The flag is false for a new byte, whose offset is approximate.
    fn back(&self, offset: usize) -> (usize, bool) {
        let run =
            self.copied.partition_point(|run| run.to <= offset).checked_sub(1).map(|at| self.copied[at]);
        match run {
            Some(run) if offset - run.to < run.from.len() => (run.from.start() + offset - run.to, true),
            Some(run) => (run.from.end(), false),
            None => (0, false),
        }
    }

    /// Maps an old `span` to the new text, extending it to cover any edit that it partly overlaps.
    fn forward(&self, span: Span) -> Span {
        let moved = |offset: usize, inside: fn(Span) -> usize| {
            let before = self.replaced.partition_point(|(old, _)| old.start() < offset);
            match before.checked_sub(1).map(|at| self.replaced[at]) {
                Some((old, new)) if offset < old.end() => inside(new),
                Some((old, new)) => new.end() + offset - old.end(),
                None => offset,
            }
        };
        Span::new(moved(span.start(), Span::start), moved(span.end(), Span::end))
    }
}

/// All the passes that have changed a text.
#[derive(Clone, Debug, Default)]
pub(crate) struct History {
    revisions: Vec<Revision>,
    touched: Vec<Span>,
}

impl History {
    pub(crate) fn record(&mut self, revision: Revision) {
        let earlier = self.touched.iter().map(|span| revision.forward(*span));
        let mut spans: Vec<Span> = earlier.chain(revision.replaced.iter().map(|(_, new)| *new)).collect();
        spans.sort();
        spans.dedup_by(|next, kept| {
            let overlaps = next.start() < kept.end() || next == kept;
            if overlaps && next.end() > kept.end() {
                *kept = kept.through(*next);
            }
            overlaps
        });
        self.touched = spans;
        self.revisions.push(revision);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.revisions.is_empty()
    }

    /// The sorted, disjoint spans of the current text that edits wrote or moved. A deletion is an empty span.
    pub(crate) fn touched(&self) -> &[Span] {
        &self.touched
    }

    /// The original offset of the byte at `offset`. For a new byte, the offset at which it was inserted.
    pub(crate) fn origin(&self, offset: usize) -> usize {
        self.revisions.iter().rev().fold(offset, |offset, revision| revision.back(offset).0)
    }

    /// Like [`History::origin`], but `None` for a byte that an edit wrote.
    pub(crate) fn exact_origin(&self, offset: usize) -> Option<usize> {
        self.revisions.iter().rev().try_fold(offset, |offset, revision| {
            let (offset, exact) = revision.back(offset);
            exact.then_some(offset)
        })
    }
}
