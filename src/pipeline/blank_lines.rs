//! Closes up the blank lines that removing an item leaves behind.

use crate::text::{Edit, Span};

/// At each place where whole lines were removed: no blank line at the start or end of a body or a
/// file, and no run of them longer than the one that stood on either side.
pub(super) fn close_up(text: &str, touched: &[Span]) -> Vec<Edit> {
    let mut edits: Vec<Edit> = Vec::new();
    let removals = touched.iter().filter(|span| span.is_empty()).map(|span| span.start());
    for at in removals.filter(|at| *at == 0 || text[..*at].ends_with('\n')) {
        let (before, after) = (text[..at].trim_end_matches('\n'), text[at..].trim_start_matches('\n'));
        let (start, end) = (if before.is_empty() { 0 } else { before.len() + 1 }, text.len() - after.len());
        let at_edge = before.is_empty()
            || after.is_empty()
            || before.ends_with(['{', '['])
            || after.trim_start().starts_with(['}', ']']);
        let surplus = if at_edge {
            Span::new(start, end)
        } else {
            Span::new(start, start + (at - start).min(end - at))
        };
        if !surplus.is_empty() {
            edits.pop_if(|last| last.span.start() == surplus.start());
            edits.push(Edit::text(surplus, ""));
        }
    }
    edits
}
