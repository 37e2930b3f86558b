mod fate;

use fate::Fate;

use crate::analysis::{Address, Context, Referent, Slice};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::Item;

transform! {
    name: "module-paths",
    stage: Meaning,

    /// Keeps `path.module` and `path.root` absolute where their text matters.
    ///
    /// They were absolute in 0.11, and are relative in 1.x. A path that only leads to a file, for `file`, a
    /// provisioner or a data source, stays as it is. One that a resource or an output stores, or that a
    /// function takes apart, gets `abspath`; so does one in a command that runs in another folder.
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
    /// A called module's `path.module` was a folder under `.terraform/modules` that 1.x never makes. If the
    /// state holds that path, the argument will change. For a lambda's `filename` that is one more upload
    /// of the same code. `ignore_changes` on the argument keeps the plan empty, and then nothing is reported.
    ///
    /// ## When to review
    ///
    /// The same, in a module that looks made to be called but has no caller in sight; and a called module's
    /// path that goes to an `external` program, or to a module that could not be read.
    pub(crate) struct ModulePaths;
}

impl Transform for ModulePaths {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for reference in slice.references().filter(|reference| cx.is_legacy(reference.node)) {
            let (node, Referent::Builtin("path", name @ ("module" | "root"))) =
                (reference.node, reference.target)
            else {
                continue;
            };
            let fate = Fate::of(cx, node);
            let mut modules = cx.modules_of(node).filter(|_| name == "module");
            let is_called = modules.clone().any(|module| !module.is_uncalled());
            // The bare path cannot have been cut in a root, where it is the working folder.
            let is_cut = fate.cuts.iter().any(|(_, path)| path.peel() == node);
            let fix = match fate.needs_absolute && !is_cut {
                false if is_called || is_cut => {
                    fate.cuts.iter().map(|(cut, path)| Fix::hoist(*cut, *path)).collect()
                }
                false if fate.stored.is_none() && fate.cuts.is_empty() => Fix::none(),
                _ => Fix::call(node, "abspath"),
            };
            match fate.stored.map(describe) {
                Some(place) if is_called => {
                    findings.safe(node, fix);
                    let message = format!(
                        "{place} holds this module's 0.11 path, under .terraform/modules, which 1.x does not have; \
                         accept the change that the plan shows, or ignore changes to it"
                    );
                    findings.manual(node, message);
                }
                Some(place) if modules.any(|module| !module.is_root()) => {
                    let message = format!(
                        "{place} holds `path.module`, which keeps its value only if Terraform runs in this folder; \
                         where the module is called, the plan will show a new path"
                    );
                    findings.review(node, fix, message);
                }
                None if is_called && fate.escapes => {
                    let message = "a called module's path is another in 1.x, and this one goes to a program or to a \
                                   module that could not be read; this assumes that they only read files there";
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
