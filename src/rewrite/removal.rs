//! Removes several children of one body or list.

use super::Fix;
use crate::syntax::Node;
use crate::text::Span;

impl Fix {
    /// Removes `nodes`, which must be siblings in source order.
    pub(crate) fn remove_all(nodes: &[Node<'_>]) -> Self {
        // Neighbours in JSON or on one line share a comma, so each run of them is removed in one edit.
        let adjoin = |left: &Node<'_>, right: &Node<'_>| {
            let gap = left.source(left.span().until(right.span()));
            gap.trim() == "," && (left.document().is_json || !gap.contains('\n') && left.as_item().is_none())
        };
        nodes.chunk_by(adjoin).map(Self::remove_run).collect()
    }

    fn remove_run(run: &[Node<'_>]) -> Self {
        let (Some(&first), Some(&last)) = (run.first(), run.last()) else { return Self::none() };
        let text = &first.document().text;
        let span = first.span().through(last.span());
        let ends_list = text[span.end()..].trim_start_matches(' ').starts_with(']');
        match text[..span.start()].trim_end_matches(' ').strip_suffix(',') {
            Some(before) if ends_list => Self::text(first, Span::new(before.len(), span.end()), ""),
            _ if first == last => Self::remove(first),
            _ => Self::cut(last, span),
        }
    }
}
