use crate::analysis::Context;
use crate::analysis::sleep::Sleeper;
use crate::rewrite::{Findings, Transform, transform};

transform! {
    name: "sleep-hack",
    stage: Stamp,
    switch: Skippable,

    /// Shows the `time_sleep` that can replace a `null_resource` which only sleeps.
    ///
    /// ```hcl
    /// resource "null_resource" "settle" {
    ///   provisioner "local-exec" {
    ///     command = "sleep 30"
    ///   }
    /// }
    /// ```
    ///
    /// This still works in 1.x, where the shell has `sleep`. `time_sleep`, in hashicorp/time since 0.5.0,
    /// waits on any system; a wait above 20 minutes needs 0.7.2:
    /// <https://github.com/hashicorp/terraform-provider-time/blob/HEAD/CHANGELOG.md>. The swap replaces a
    /// resource, so only `--enable time-sleep` makes it.
    ///
    /// Where the wait only orders work, `depends_on` on a module does that since Terraform 0.13. It does
    /// not wait for a service to settle, and it puts off every data source in the module whenever a
    /// dependency has a change, which can replace resources: <https://github.com/hashicorp/terraform/issues/26383>.
    pub(crate) struct SleepHack;
}

impl Transform for SleepHack {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for sleeper in cx.modules().flat_map(Sleeper::all) {
            let waits: Vec<_> = sleeper.waits.iter().map(|wait| wait.argument()).collect();
            let message = format!(
                "`{}` only sleeps, which needs a shell that has `sleep`. With hashicorp/time >= 0.5.0, \
                 `resource \"time_sleep\" \"{}\" {{ {} }}` waits on any system \
                 (https://github.com/hashicorp/terraform-provider-time/blob/HEAD/CHANGELOG.md); `--enable time-sleep` \
                 makes the swap, which replaces the resource. If it only orders work, `depends_on` on a module \
                 does that since Terraform 0.13, but also puts off that module's data sources",
                sleeper.address,
                sleeper.address.name,
                waits.join(", "),
            );
            findings.advice(sleeper.type_label, message);
        }
    }
}
