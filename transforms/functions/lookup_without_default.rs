use crate::analysis::{Context, Reference, Referent, Slice};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::syntax::{Kind, Node};
use crate::text::{Precedence, spell};

transform! {
    name: "lookup-without-default",
    stage: Polish,
    switch: Skippable,

    /// Rewrites `lookup` without a default, which is deprecated, as an index. Only 0.11 code is changed.
    ///
    /// ```diff
    ///  locals {
    ///    sizes = { web = "small" }
    /// -  size  = "${lookup(local.sizes, "web")}"
    /// +  size  = local.sizes["web"]
    ///  }
    /// ```
    pub(crate) struct LookupWithoutDefault;
}

impl Transform for LookupWithoutDefault {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for (call, arguments) in slice.calls(&["lookup"]) {
            let &[map, key] = arguments.as_slice() else { continue };
            let was_legacy = cx.modules_of(call).all(|it| it.was_legacy());
            // After a splat, an index would apply to each element.
            if was_legacy
                && !call.text().contains('\n')
                && !map.text().contains('*')
                && call.comments().is_empty()
            {
                let base = map.operand(Precedence::Term);
                let member = match key.literal().filter(|_| may_be_block(map)) {
                    Some(name) => pieces![base, spell::attribute(name)],
                    None => pieces![base, "[", key, "]"],
                };
                findings.safe(call, Fix::expression(call, Precedence::Term, member));
            }
        }
    }
}

/// Whether `map` is an element of a resource attribute, and so may be a nested block. 1.x allows no quoted
/// key after a nested block.
fn may_be_block(map: Node<'_>) -> bool {
    let map = map.peel();
    let bases = std::iter::successors(Some(map), |node| match node.kind() {
        Kind::Index { base, .. } | Kind::Traversal { base: Some(base), .. } => Some(node.at(base)),
        _ => None,
    });
    let head = bases.last();
    matches!(map.kind(), Kind::Index { .. })
        && head
            .and_then(Reference::of)
            .is_some_and(|it| matches!(it.target, Referent::Resource(_) | Referent::This))
}
