use crate::analysis::Context;
use crate::analysis::legacy::convert;
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::{Item, Kind};

transform! {
    name: "lifecycle-flags",
    stage: Prepare,

    /// Writes `create_before_destroy` and `prevent_destroy` as `true` or `false`.
    ///
    /// 0.11 also accepts any number, an empty string, and spellings such as `"T"`. 1.x does not.
    ///
    /// ```diff
    ///  resource "random_pet" "name" {
    ///    lifecycle {
    /// -    create_before_destroy = "True"
    /// -    prevent_destroy       = 0
    /// +    create_before_destroy = true
    /// +    prevent_destroy       = false
    ///    }
    ///  }
    /// ```
    pub(crate) struct LifecycleFlags;
}

impl Transform for LifecycleFlags {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        let resources = cx.blocks("resource").filter(|block| cx.is_legacy(block.node));
        let settings = resources.flat_map(|block| block.all("lifecycle")).flat_map(Item::items);
        for flag in settings.filter(|it| matches!(it.name(), "create_before_destroy" | "prevent_destroy")) {
            let is_on = match (flag.value.kind(), flag.value.literal()) {
                (Kind::Number, _) => convert::to_float(flag.value.text()).map(|number| number != 0.0),
                (_, Some("")) => Some(false),
                (_, text) => text.and_then(convert::to_bool),
            };
            if let Some(is_on) = is_on {
                findings.safe(flag.value, Fix::replace(flag.value, is_on.to_string()));
            }
        }
    }
}
