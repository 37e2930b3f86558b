//! Clean-ups that replace the workarounds of 0.11 with what people write in 1.x. Each keeps the value exactly.

pub(super) mod bools;
pub(super) mod coalesce;
pub(super) mod counts;
pub(super) mod element;
pub(super) mod first_or_default;
pub(super) mod flatten;
pub(super) mod format;
mod instances;
pub(super) mod joined_splat;

use crate::analysis::{Context, Slice};
use crate::rewrite::Described;
use crate::syntax::{FileKind, Kind, Node, Nodes};

/// Whether `idiom` may rewrite `node`. Modern code gets an idiom only if `--enable` names it.
fn applies<'a>(idiom: &impl Described, cx: &Context<'a>, node: Node<'a>) -> bool {
    let document = node.document();
    let is_requested = || cx.options.enable.iter().any(|name| idiom.doc().is_named(name));
    document.kind == FileKind::Configuration
        && !document.is_json
        && (was_legacy(cx, node) || is_requested())
        && node.comments().is_empty()
}

fn was_legacy<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    cx.modules_of(node).all(|module| module.was_legacy())
}

/// The calls to `function` that `idiom` may rewrite, each with its arguments.
fn calls<'a>(
    idiom: &impl Described,
    cx: &Context<'a>,
    slice: &Slice<'a>,
    function: &str,
) -> Vec<(Node<'a>, Nodes<'a>)> {
    let is_plain = |call: Node<'a>| !matches!(call.kind(), Kind::Call { expands: true, .. });
    slice.calls(&[function]).filter(|(call, _)| is_plain(*call) && applies(idiom, cx, *call)).collect()
}

/// Whether two expressions in one module are written alike, apart from spaces and the form of their splats.
fn is_same(left: Node<'_>, right: Node<'_>) -> bool {
    let (left, right) = (left.peel(), right.peel());
    let plain = |node: Node<'_>| node.text().replace(".*", "[*]").replace([' ', '\n'], "");
    left.text() == right.text() || !left.text().contains('"') && plain(left) == plain(right)
}

/// The value of a whole number that is written out.
fn whole_number(node: Node<'_>) -> Option<usize> {
    let node = node.peel();
    node.literal().unwrap_or(node.text()).parse().ok()
}
