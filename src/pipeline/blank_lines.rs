//! Removes the extra blank lines that are left where an argument or block was deleted.

use crate::text::{Edit, Span};

/// Where whole lines were deleted, removes blank lines at the start or end of a body or file. Elsewhere,
/// keeps only the longer of the two runs of blank lines that now meet.
pub(super) fn close_up(text: &str, touched: &[Span]) -> Vec<Edit> {
    let mut edits: Vec<Edit> = Vec::new();
    let removals = touched.iter().filter(|span| span.is_empty()).map(|span| span.start());
    let mut removals = removals.filter(|at| *at == 0 || text[..*at].ends_with('\n')).peekable();
    while let Some(mut at) = removals.next() {
        let before = text[..at].trim_end_matches('\n');
        let after = text[at..].trim_start_matches('\n');
        let start = if before.is_empty() { 0 } else { before.len() + 1 };
        let end = text.len() - after.len();
        let at_edge = before.is_empty()
            || after.is_empty()
            || before.ends_with(['{', '['])
            || after.trim_start().starts_with(['}', ']']);
        // Several removals can share one run of blank lines.
        let mut longest = at - start;
        while let Some(next) = removals.next_if(|next| *next <= end) {
            longest = longest.max(next - at);
            at = next;
        }
        let surplus = Span::new(start, if at_edge { end } else { end - longest.max(end - at) });
        edits.extend((!surplus.is_empty()).then(|| Edit::text(surplus, "")));
    }
    edits
}
