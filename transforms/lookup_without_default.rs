use crate::analysis::{Context, Slice};
use crate::rewrite::{Findings, Fix, Transform, manual, pieces};
use crate::text::Precedence;

manual! {
    name: "lookup-without-default",
    stage: Polish,
    switch: Skippable,

    /// Writes a `lookup` without a default, which is deprecated, as an index. It changes only 0.11 code.
    ///
    /// ```diff
    ///  locals {
    ///    sizes = { web = "small" }
    /// -  size  = "${lookup(local.sizes, "web")}"
    /// +  size  = local.sizes["web"]
    ///  }
    /// ```
    pub(super) struct LookupWithoutDefault;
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
                let index = pieces![map.operand(Precedence::Term), "[", key, "]"];
                findings.safe(call, Fix::expression(call, Precedence::Term, index));
            }
        }
    }
}
