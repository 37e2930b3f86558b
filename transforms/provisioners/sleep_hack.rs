use crate::analysis::Context;
use crate::analysis::sleep::Sleeper;
use crate::rewrite::{Findings, Transform, transform};

transform! {
    name: "sleep-hack",
    stage: Stamp,
    switch: Skippable,

    /// Suggests a `time_sleep` in place of a `null_resource` that only sleeps.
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
    /// <https://github.com/hashicorp/terraform-provider-time/blob/HEAD/CHANGELOG.md>. The change replaces a
    /// resource, so tflift makes it only with `--enable time-sleep`.
    ///
    /// If the wait only enforces an order, use `depends_on` on a module instead (Terraform 0.13 and later).
    /// That does not wait for a service to become ready. It also delays every data source in the module
    /// whenever a dependency has a change, which can replace resources:
    /// <https://github.com/hashicorp/terraform/issues/26383>.
    pub(crate) struct SleepHack;
}

impl Transform for SleepHack {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for sleeper in cx.modules().flat_map(Sleeper::all) {
            let waits: Vec<_> = sleeper.waits.iter().map(|wait| wait.argument()).collect();
            let message = format!(
                "`{}` only sleeps, which needs a shell that has `sleep`. With hashicorp/time >= 0.5.0, \
                 `resource \"time_sleep\" \"{}\" {{ {} }}` waits on any system \
                 (https://github.com/hashicorp/terraform-provider-time/blob/HEAD/CHANGELOG.md). Pass \
                 `--enable time-sleep` to make this change, which replaces the resource. If the wait \
                 only enforces an order, `depends_on` on a module does that since Terraform 0.13, but \
                 it also delays reading that module's data sources",
                sleeper.address,
                sleeper.address.name,
                waits.join(", "),
            );
            findings.advice(sleeper.type_label, message);
        }
    }
}
