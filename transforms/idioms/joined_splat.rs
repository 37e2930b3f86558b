use super::instances::{Splat, enclosing_count, is_bounded};
use super::{calls, is_same};
use crate::analysis::values::NewType;
use crate::analysis::{Context, Slice};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::text::Precedence;

transform! {
    name: "idiom-joined-splat",
    stage: Polish,
    switch: Skippable,

    /// Writes `join("", ...)` over an optional resource as an index.
    ///
    /// The `count` must be 0 or 1, and the attribute a string. In a block with the same `count`, no default is needed.
    ///
    /// ```diff
    ///  resource "random_pet" "name" {
    /// -  count = "${terraform.workspace == "live" ? 1 : 0}"
    /// +  count = terraform.workspace == "live" ? 1 : 0
    ///  }
    ///
    ///  output "name" {
    /// -  value = "${join("", random_pet.name.*.id)}"
    /// +  value = try(random_pet.name[0].id, "")
    ///  }
    /// ```
    pub(crate) struct JoinedSplat;
}

impl Transform for JoinedSplat {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for (call, arguments) in calls(self, cx, slice, "join") {
            let &[separator, list] = &arguments[..] else { continue };
            let Some(splat) = Splat::of(cx, list).filter(|_| separator.literal() == Some("")) else {
                continue;
            };
            let is_optional = splat.count.is_none_or(|count| is_bounded(cx, count, &|_| false));
            if !is_optional || !cx.value(list).element().is_surely(NewType::String) {
                continue;
            }
            let exists_here = |count| enclosing_count(cx, call).is_some_and(|own| is_same(own, count));
            let text = if splat.count.is_none_or(exists_here) {
                splat.at("0")
            } else {
                [pieces!["try("], splat.at("0"), pieces![", \"\")"]].concat()
            };
            findings.safe(call, Fix::expression(call, Precedence::Term, text));
        }
    }
}
