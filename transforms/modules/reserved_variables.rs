use crate::analysis::Context;
use crate::rewrite::{Findings, Transform, rename, transform};
use crate::terraform::names;

transform! {
    name: "reserved-variables",
    stage: Prepare,

    /// Appends `_` to the variable names that 1.x reserves.
    ///
    /// They are `count`, `depends_on`, `for_each`, `lifecycle`, `locals`, `provider`, `providers`,
    /// `source`, `version`, `ignore_nested_deprecations` and `_`. In 0.11, `count` on a module call is an
    /// input like any other, but 1.x would repeat the module. References, calls and variable files are updated.
    ///
    /// ```diff
    /// @@ main.tf @@
    ///  module "workers" {
    ///    source = "./workers"
    /// -  count  = 2
    /// +  count_ = 2
    ///  }
    /// @@ workers/main.tf @@
    /// -variable "count" {}
    /// +variable "count_" {}
    /// ```
    ///
    /// ## When to review
    ///
    /// Update the `-var` and `TF_VAR_` names that the finding lists. Terraform silently ignores a `TF_VAR_`
    /// with the old name. If a called module is not being migrated, rename its variable in the same way.
    pub(crate) struct ReservedVariables;
}

impl Transform for ReservedVariables {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        rename::variables(cx, findings, names::unreserved);
    }
}
