use crate::analysis::Context;
use crate::rewrite::{Findings, Transform, transform};
use crate::transforms::templating::unused_provider;

transform! {
    name: "latest-template-provider",
    stage: Upgrade,
    switch: Latest,

    /// Removes the template provider from each module that no longer uses it.
    ///
    /// `--providers latest` switches [`templatefile`](#templatefile) on, and moves `template_cloudinit_config` to
    /// the cloudinit provider.
    ///
    /// ```diff
    /// -provider "template" {}
    /// -
    /// -data "template_cloudinit_config" "boot" {
    /// +data "cloudinit_config" "boot" {
    ///    part {
    ///      content = "#cloud-config"
    ///    }
    ///  }
    /// ```
    pub(crate) struct TemplateProvider;
}

impl Transform for TemplateProvider {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for module in cx.modules() {
            if unused_provider::uses_below(cx, module).is_some_and(|uses| uses.is_empty()) {
                unused_provider::remove(module, findings);
            }
        }
    }
}
