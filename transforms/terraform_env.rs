use crate::analysis::{Context, Target};
use crate::rewrite::{Findings, Fix, Transform, manual};

manual! {
    name: "terraform-env",
    stage: Repair,

    /// Gives `terraform.env` its present name, `terraform.workspace`.
    ///
    /// ```diff modern
    ///  locals {
    /// -  bucket = "logs-${terraform.env}"
    /// +  bucket = "logs-${terraform.workspace}"
    ///  }
    /// ```
    pub(super) struct TerraformEnv;
}

impl Transform for TerraformEnv {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for reference in cx.references().filter(|it| it.target == Target::Builtin("terraform", "env")) {
            findings.safe(reference.node, Fix::text(reference.node, reference.head[1].span, "workspace"));
        }
    }
}
