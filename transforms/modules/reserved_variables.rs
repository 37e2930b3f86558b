use crate::analysis::Context;
use crate::rewrite::{Findings, Transform, rename, transform};
use crate::terraform::names;

transform! {
    name: "reserved-variables",
    stage: Prepare,

    /// Puts `_` behind the variable names that 1.x reserves.
    ///
    /// They are `count`, `depends_on`, `for_each`, `lifecycle`, `locals`, `provider`, `providers`,
    /// `source`, `version`, `ignore_nested_deprecations` and `_`. In 0.11, `count` on a module call is an
    /// input like any other; 1.x would repeat the module. References, calls and variable files follow.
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
    /// The finding lists the `-var` and `TF_VAR_` names that change. Terraform disregards a `TF_VAR_`
    /// with the old name without a word. A called module that is not being migrated must rename its
    /// variable in the same way.
    pub(crate) struct ReservedVariables;
}

impl Transform for ReservedVariables {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        rename::variables(cx, findings, names::unreserved);
    }
}
