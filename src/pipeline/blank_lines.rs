//! Closes up the blank lines that removing an item leaves behind.

use crate::text::{Edit, Span};

/// At each place where whole lines were removed: no blank line at the start or end of a body or a
/// file, and no run of them longer than the one that stood on either side.
pub(super) fn close_up(text: &str, touched: &[Span]) -> Vec<Edit> {
    let mut edits: Vec<Edit> = Vec::new();
    let removals = touched.iter().filter(|span| span.is_empty()).map(|span| span.start());
    let mut removals = removals.filter(|at| *at == 0 || text[..*at].ends_with('\n')).peekable();
    while let Some(mut at) = removals.next() {
        let (before, after) = (text[..at].trim_end_matches('\n'), text[at..].trim_start_matches('\n'));
        let (start, end) = (if before.is_empty() { 0 } else { before.len() + 1 }, text.len() - after.len());
        let at_edge = before.is_empty()
            || after.is_empty()
            || before.ends_with(['{', '['])
            || after.trim_start().starts_with(['}', ']']);
        // Several removals can share one run of blank lines.
        let mut longest = at - start;
        while let Some(next) = removals.next_if(|next| *next <= end) {
            (longest, at) = (longest.max(next - at), next);
        }
        let surplus = Span::new(start, if at_edge { end } else { end - longest.max(end - at) });
        edits.extend((!surplus.is_empty()).then(|| Edit::text(surplus, "")));
    }
    edits
}
