mod usage;

use usage::PathUsage;

use crate::analysis::{Address, Context, Referent, Slice};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::Item;

transform! {
    name: "module-paths",
    stage: Meaning,

    /// Keeps `path.module` and `path.root` absolute where their text matters.
    ///
    /// These paths were absolute in 0.11, and are relative in 1.x. A path that only locates a file for
    /// `file`, a provisioner or a data source is not changed. A path gets `abspath` if a resource or an
    /// output stores it, a function takes it apart, or a command that runs in another folder uses it.
    ///
    /// ```diff
    ///  resource "local_file" "motd" {
    /// -  filename = "${path.module}/out/motd"
    /// -  content  = "${file("${path.module}/motd.txt")}"
    /// +  filename = "${abspath(path.module)}/out/motd"
    /// +  content  = file("${path.module}/motd.txt")
    ///  }
    /// ```
    ///
    /// ## When it is manual
    ///
    /// In a called module, `path.module` was a folder under `.terraform/modules` that 1.x does not create.
    /// If the state holds that path, the argument will change. For a Lambda function's `filename`, that
    /// means one more upload of the same code. With `ignore_changes` on the argument, the plan stays empty
    /// and nothing is reported. Under Terragrunt, a stored `path.root` or `path.cwd` changes too.
    ///
    /// ## When to review
    ///
    /// - The path is stored by a module that looks like a child module, but tflift found no caller.
    /// - A called module passes its path to an `external` program, or to a module that could not be read.
    pub(crate) struct ModulePaths;
}

impl Transform for ModulePaths {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for reference in slice.references().filter(|reference| cx.is_legacy(reference.node)) {
            let Referent::Builtin("path", name @ ("module" | "root" | "cwd")) = reference.target else {
                continue;
            };
            let node = reference.node;
            let runs_in_cache = cx.modules_of(node).any(|module| cx.is_run_by_legacy_unit(module));
            if name == "cwd" && !runs_in_cache {
                continue;
            }
            let usage = PathUsage::of(cx, node);
            let mut modules = cx.modules_of(node).filter(|_| name == "module");
            let is_called = modules.clone().any(|module| !module.is_uncalled());
            // In a root the bare path equals `path.cwd`, so code that strips `path.cwd` from it is in a
            // child.
            let is_made_relative = usage.relative_conversions.iter().any(|(_, path)| path.peel() == node);
            let fix = if name == "cwd" {
                Fix::none()
            } else if usage.needs_absolute_path && !is_made_relative {
                Fix::call(node, "abspath")
            } else if is_called || is_made_relative {
                usage.relative_conversions.iter().map(|(call, path)| Fix::hoist(*call, *path)).collect()
            } else if usage.stored.is_none() && usage.relative_conversions.is_empty() {
                Fix::none()
            } else {
                Fix::call(node, "abspath")
            };
            match usage.stored.map(describe) {
                Some(place) if is_called => {
                    findings.safe(node, fix);
                    let message = format!(
                        "{place} stores this module's 0.11 path under .terraform/modules, and the path \
                         is different in 1.x; accept the change in the next plan, or add the argument \
                         to `ignore_changes`"
                    );
                    findings.manual(node, message);
                }
                Some(place) if runs_in_cache => {
                    findings.safe(node, fix);
                    let message = format!(
                        "{place} stores `path.{name}`, which changes because today's Terragrunt runs Terraform \
                         in a new folder under .terragrunt-cache; accept the change in the next plan, or add \
                         the argument to `ignore_changes`"
                    );
                    findings.manual(node, message);
                }
                Some(place) if modules.any(|module| !module.is_root()) => {
                    let message = format!(
                        "{place} stores `path.module`, which keeps its value only if this is a root \
                         module; if another module calls this one, expect a new path in the next plan"
                    );
                    findings.review(node, fix, message);
                }
                None if is_called && usage.reaches_unknown_code => {
                    let message = "the path of a called module is different in 1.x, and is passed here to a \
                        program or to a module that tflift could not read; check that it is only used \
                        to read files";
                    findings.review(node, fix, message);
                }
                _ => findings.safe(node, fix),
            }
        }
    }
}

fn describe(place: Item<'_>) -> String {
    match place.parent().and_then(Address::of) {
        Some(address) => format!("`{address}.{}`", place.name()),
        None => format!("the output `{}`", place.label(0)),
    }
}
