//! Finds which lines of two texts differ.

use std::convert::Infallible;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap};
use similar::algorithms::{DiffHook, patience};

/// Lines of the old text, and those of the new text that replace them. One side may be empty.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Replacement {
    pub(super) old: Range<usize>,
    pub(super) new: Range<usize>,
}

/// The lines of `text`, with their ends. As in git, only `\n` ends a line.
pub(super) fn lines(text: &[u8]) -> Vec<&[u8]> {
    let mut lines = Vec::with_capacity(text.len() / 24);
    let mut start = 0;
    for end in memchr::memchr_iter(b'\n', text) {
        lines.push(&text[start..=end]);
        start = end + 1;
    }
    if start < text.len() {
        lines.push(&text[start..]);
    }
    lines
}

/// Longer texts are compared in pieces, whose tables fit the processor's cache.
const WINDOW: usize = 8192;

/// What turns `old` into `new`, in order.
pub(super) fn replacements(old: &[&[u8]], new: &[&[u8]]) -> Vec<Replacement> {
    let mut found = Vec::new();
    let mut from = (0, 0);
    while from != (old.len(), new.len()) {
        let rest = (&old[from.0..], &new[from.1..]);
        let (old_length, new_length) = cut(rest.0, rest.1).unwrap_or((rest.0.len(), rest.1.len()));
        found.extend(compare(&rest.0[..old_length], &rest.1[..new_length]).into_iter().map(|it| {
            Replacement {
                old: it.old.start + from.0..it.old.end + from.0,
                new: it.new.start + from.1..it.new.end + from.1,
            }
        }));
        from = (from.0 + old_length, from.1 + new_length);
    }
    slide_down(&mut found, old, new);
    found
}

/// Finds where to split both texts: after a line, about one window ahead, that is unchanged and unique
/// nearby.
fn cut(old: &[&[u8]], new: &[&[u8]]) -> Option<(usize, usize)> {
    let only = |lines: &[&[u8]], line: &[u8]| {
        let mut places = (0..lines.len().min(2 * WINDOW)).filter(|at| lines[*at] == line);
        places.next().filter(|_| places.next().is_none())
    };
    let mut candidates = old.get(WINDOW..2 * WINDOW)?.iter().take(WINDOW / 64);
    candidates.find_map(|line| Some((only(old, line)? + 1, only(new, line)? + 1)))
}

/// A rewritten line seldom occurs in the other text. Without such lines, the two sequences differ mainly in
/// new braces and blank lines. Myers' algorithm would take more than linear time on those in a large file, so
/// the patience algorithm first splits the file at unique lines.
fn compare(old: &[&[u8]], new: &[&[u8]]) -> Vec<Replacement> {
    let mut numbers = FxHashMap::with_capacity_and_hasher(old.len(), FxBuildHasher);
    let old_numbers: Vec<usize> =
        old.iter().enumerate().map(|(at, line)| *numbers.entry(*line).or_insert(at)).collect();
    let (new_places, new_shared): (Vec<usize>, Vec<usize>) =
        new.iter().enumerate().filter_map(|(at, line)| Some((at, *numbers.get(line)?))).unzip();
    let mut is_shared = vec![false; old.len()];
    for &number in &new_shared {
        is_shared[number] = true;
    }
    let (old_places, old_shared): (Vec<usize>, Vec<usize>) =
        old_numbers.into_iter().enumerate().filter(|&(_, number)| is_shared[number]).unzip();

    let mut gaps = Gaps { old_places, new_places, next: (0, 0), found: Vec::new() };
    let Ok(()) =
        patience::diff(&mut gaps, &old_shared, 0..old_shared.len(), &new_shared, 0..new_shared.len());
    gaps.keep(old.len(), new.len());
    gaps.found
}

/// Collects the differences between the unchanged lines.
struct Gaps {
    old_places: Vec<usize>,
    new_places: Vec<usize>,
    /// The line numbers that follow the last pair of unchanged lines.
    next: (usize, usize),
    found: Vec<Replacement>,
}

impl Gaps {
    fn keep(&mut self, old: usize, new: usize) {
        if (old, new) != self.next {
            self.found.push(Replacement { old: self.next.0..old, new: self.next.1..new });
        }
        self.next = (old + 1, new + 1);
    }
}

impl DiffHook for Gaps {
    type Error = Infallible;

    fn equal(&mut self, old: usize, new: usize, len: usize) -> Result<(), Infallible> {
        for step in 0..len {
            self.keep(self.old_places[old + step], self.new_places[new + step]);
        }
        Ok(())
    }
}

/// Moves each plain insertion or removal as far down as it fits, so that a new block does not seem
/// to start with the closing brace of the block before it.
fn slide_down(found: &mut [Replacement], old: &[&[u8]], new: &[&[u8]]) {
    let mut limit = old.len();
    for gap in found.iter_mut().rev() {
        let fits_lower = |gap: &Replacement| match (gap.old.is_empty(), gap.new.is_empty()) {
            (true, _) => new[gap.new.start] == new[gap.new.end],
            (_, true) => old[gap.old.start] == old[gap.old.end],
            _ => false,
        };
        while gap.old.end < limit && fits_lower(gap) {
            gap.old = gap.old.start + 1..gap.old.end + 1;
            gap.new = gap.new.start + 1..gap.new.end + 1;
        }
        limit = gap.old.start;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_block_starts_at_its_first_line() {
        let old = lines(b"old {\n}\n\nlast {\n}\n");
        let new = lines(b"new {\n}\n\nadded {\n}\n\nlast {\n}\n");
        let expected = [Replacement { old: 0..1, new: 0..1 }, Replacement { old: 3..3, new: 3..6 }];
        assert_eq!(replacements(&old, &new), expected);
    }

    #[test]
    fn a_long_text_is_compared_as_a_short_one_is() {
        let text =
            |value: &str| -> String { (0..WINDOW).map(|at| format!("block {at} {{\n{value}}}\n")).collect() };
        let before = text("  a = 1\n");
        let after = text("  a = 2\n  b = 3\n");
        let old = lines(before.as_bytes());
        let new = lines(after.as_bytes());
        assert!(cut(&old, &new).is_some());
        let each = |at| Replacement { old: 3 * at + 1..3 * at + 2, new: 4 * at + 1..4 * at + 3 };
        assert_eq!(replacements(&old, &new), (0..WINDOW).map(each).collect::<Vec<_>>());
    }

    #[test]
    fn replacements_turn_any_text_into_the_other() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let mut text =
                || -> Vec<u8> { (0..random.usize(..40)).map(|_| b"ab\n\n"[random.usize(..4)]).collect() };
            let before = text();
            let after = text();
            let old = lines(&before);
            let new = lines(&after);
            let mut patched = old.clone();
            for gap in replacements(&old, &new).into_iter().rev() {
                patched.splice(gap.old, new[gap.new].iter().copied());
            }
            assert_eq!(patched.concat(), after);
        }
    }
}
