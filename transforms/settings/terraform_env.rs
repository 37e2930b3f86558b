use crate::analysis::{Context, Referent, Slice};
use crate::rewrite::{Findings, Fix, Transform, transform};

transform! {
    name: "terraform-env",
    stage: Repair,

    /// Replaces `terraform.env` with `terraform.workspace`.
    ///
    /// ```diff modern
    ///  locals {
    /// -  bucket = "logs-${terraform.env}"
    /// +  bucket = "logs-${terraform.workspace}"
    ///  }
    /// ```
    pub(crate) struct TerraformEnv;
}

impl Transform for TerraformEnv {
    fn visit<'a>(&self, _: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for reference in slice.references().filter(|it| it.target == Referent::Builtin("terraform", "env")) {
            findings.safe(reference.node, Fix::text(reference.node, reference.head[1].span, "workspace"));
        }
    }
}
