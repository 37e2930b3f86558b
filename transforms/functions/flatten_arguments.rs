use crate::analysis::{Context, Slice};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::Kind;

transform! {
    name: "flatten-arguments",
    stage: Repair,

    /// Wraps several arguments of `flatten` in one list, because the function takes only one argument.
    ///
    /// ```diff modern
    ///  locals {
    /// -  zones = flatten(var.primary, var.spare)
    /// +  zones = flatten([var.primary, var.spare])
    ///  }
    /// ```
    pub(crate) struct FlattenArguments;
}

impl Transform for FlattenArguments {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for (call, arguments) in slice.calls(&["flatten"]) {
            let Kind::Call { name, expands: false, .. } = call.kind() else { continue };
            let Some(opening) = call.text().find('(').map(|at| name.start() + at + 1) else { continue };
            if arguments.len() > 1 && !cx.is_legacy(call) && !call.error_is_caught() {
                findings.safe(
                    call,
                    Fix::insert(call, opening, "[").and(Fix::insert(call, call.span().end() - 1, "]")),
                );
            }
        }
    }
}
