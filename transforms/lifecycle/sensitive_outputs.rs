use crate::analysis::Context;
use crate::rewrite::{Findings, Fix, Transform, transform};

transform! {
    name: "sensitive-outputs",
    stage: Structure,

    /// Adds `sensitive = true` to a root output whose value comes from a secret.
    ///
    /// 1.x refuses to plan otherwise. A secret is an attribute that the provider's schema marks as
    /// sensitive, or a module's sensitive output. tflift follows it through locals, functions, modules and
    /// resources. Plans then hide the value, and `terraform output -raw NAME` prints it.
    ///
    /// ```diff
    ///  resource "tls_private_key" "deploy" {
    ///    algorithm = "ECDSA"
    ///  }
    ///
    ///  output "key" {
    /// -  value = "${tls_private_key.deploy.private_key_pem}"
    /// +  value     = tls_private_key.deploy.private_key_pem
    /// +  sensitive = true
    ///  }
    /// ```
    pub(crate) struct SensitiveOutputs;
}

impl Transform for SensitiveOutputs {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        // In 0.11 code the mark is harmless even if the module turns out to be called from elsewhere.
        for module in cx.modules().filter(|it| it.is_root() || it.is_uncalled() && it.was_legacy()) {
            for output in module.outputs.values() {
                let Some(value) = output.get("value") else { continue };
                let present = output.get("sensitive").map(|item| item.value);
                if present.is_some_and(|it| it.text().trim_matches('"') != "false")
                    || !cx.is_sensitive(value.value)
                {
                    continue;
                }
                let fix = match (present, value.parent()) {
                    (Some(present), _) => Fix::replace(present, "true"),
                    (None, Some(block)) => Fix::add_argument(block, Some(value), "sensitive", "true"),
                    (None, None) => continue,
                };
                findings.safe(value.key(), fix);
            }
        }
    }
}
