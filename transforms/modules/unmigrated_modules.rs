use std::path::PathBuf;

use crate::analysis::dialect::legacy_code;
use crate::analysis::{Context, Declaration, Module};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::system::paths::normalize;

transform! {
    name: "unmigrated-modules",
    stage: Meaning,

    /// Reports each called local module that may be 0.11 code but is not being migrated.
    ///
    /// Such a module is outside the given paths, is excluded, or shares a file with a module that is. 1.x
    /// would reject it, or silently compute different values.
    ///
    /// ## When to review
    ///
    /// Pass both modules to one run, or run tflift in a folder above both. Separate runs are less reliable,
    /// because a caller may have to change together with its module.
    pub(crate) struct UnmigratedModules;
}

impl Transform for UnmigratedModules {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for module in cx.modules() {
            for call in module.calls.values() {
                let Some((item, source)) = call.get("source").zip(call.literal("source")) else { continue };
                if is_left_behind(cx, module, call, source) {
                    let message = format!(
                        "{} may still be 0.11 code, but is not migrated by this run; migrate it \
                         together with its callers before the next plan",
                        cx.disk.display(&normalize(&module.folder.path.join(source))).display()
                    );
                    findings.review(item.value, Fix::none(), message).headline();
                }
            }
        }
    }
}

fn is_left_behind<'a>(cx: &Context<'a>, caller: &Module<'a>, call: &Declaration<'a>, source: &str) -> bool {
    let Some(callee) = caller.callee(call).map(|id| cx.module(id)) else {
        // An unreadable module under the given paths is already reported as an error.
        let folder = normalize(&caller.folder.path.join(source));
        let is_code = |file: &PathBuf| {
            file.parent() == Some(&folder)
                && [".tf", ".tf.json"].iter().any(|it| file.to_string_lossy().ends_with(it))
        };
        return caller.was_legacy()
            && !cx.disk.is_writable(&folder.join("main.tf"))
            && cx.disk.files_below(&folder).iter().any(is_code);
    };
    let is_left = !callee.folder.writable && !callee.folder.installed && callee.was_legacy();
    is_left && (caller.was_legacy() || legacy_code(cx, callee).is_some())
}
