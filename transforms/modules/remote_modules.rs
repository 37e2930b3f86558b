use crate::analysis::{Context, Declaration, Module};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::terraform::module_source::{ModuleSource, SourceKind};

transform! {
    name: "remote-modules",
    stage: Meaning,

    /// Reports each remote module that 0.11 code calls, because it needs a version that 1.x can load.
    ///
    /// tflift never changes `version` or `ref`, because another version may change the plan. Choose a
    /// version whose only change is the new syntax, or migrate the module's own repository and pin the
    /// result. Nothing is reported if the copy that `terraform init` left in `.terraform/modules` is modern
    /// code.
    ///
    /// ```diff
    ///  module "vpc" {
    ///    source  = "terraform-aws-modules/vpc/aws"
    ///    version = "1.66.0"
    /// -  name    = "${terraform.workspace}"
    /// +  name    = terraform.workspace
    ///  }
    /// ```
    pub(crate) struct RemoteModules;
}

impl Transform for RemoteModules {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        let modules = cx.modules().filter(|module| module.was_legacy());
        for (module, call) in modules.flat_map(|module| module.calls.values().map(move |call| (module, call)))
        {
            let Some((item, source)) = call.get("source").zip(call.literal("source")) else { continue };
            if !is_remote(cx, module, source) || is_modern(cx, module, call) {
                continue;
            }
            let name = ModuleSource(source).package();
            let message = match call.literal("version") {
                Some(version) => format!("the remote module `{name}` at `{version}` {NEEDS_RELEASE}"),
                None if ModuleSource(source).revision().is_some() => {
                    format!("the remote module `{name}` {NEEDS_RELEASE}")
                }
                None => format!(
                    "the remote module `{name}` is not pinned, so `terraform init` downloads its \
                     newest code; pin a version that 1.x can load and that does not change the plan"
                ),
            };
            findings.review(item.value, Fix::none(), message).headline();
        }
    }
}

const NEEDS_RELEASE: &str = "may still be 0.11 code; use a version of it that 1.x can load and that does not change \
     the plan";

/// 0.11 treated a source as local whenever a folder of that name existed.
fn is_remote(cx: &Context<'_>, module: &Module<'_>, source: &str) -> bool {
    let source = ModuleSource(source);
    let path = source.relative_archive_or_repository().map(str::to_owned).or_else(|| source.legacy_path());
    let is_local = |path: String| path.starts_with('.') || cx.disk.exists(&module.folder.path.join(path));
    source.kind() != SourceKind::Local && !path.is_some_and(is_local)
}

fn is_modern<'a>(cx: &Context<'a>, module: &Module<'a>, call: &Declaration<'a>) -> bool {
    module.callee(call).is_some_and(|callee| !cx.module(callee).was_legacy())
}
