//! Removes several children of one body or list.

use super::Fix;
use crate::syntax::Node;

impl Fix {
    /// Removes `nodes`, which are siblings in their order.
    pub(crate) fn remove_all(nodes: &[Node<'_>]) -> Self {
        // In JSON, neighbours share a comma, so each run of them goes as one.
        let adjoin = |left: &Node<'_>, right: &Node<'_>| {
            left.document().is_json && left.source(left.span().until(right.span())).trim() == ","
        };
        let remove = |run: &[Node<'_>]| match run {
            [first, .., last] => Self::cut(*last, first.span().through(last.span())),
            _ => run.iter().copied().map(Self::remove).collect(),
        };
        nodes.chunk_by(adjoin).map(remove).collect()
    }
}
