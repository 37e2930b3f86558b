use crate::analysis::{Context, Declaration, Module};
use crate::rewrite::{Findings, Fix, Transform, transform};

transform! {
    name: "remote-modules",
    stage: Meaning,

    /// Names each remote module that a 0.11 module calls, since it needs a release that 1.x can load.
    ///
    /// tflift changes no `version` and no `ref`: another release may change the plan. Pick one whose only
    /// change is the new syntax, or migrate the module's own repository and pin the result. Nothing is
    /// reported if the copy that `init` left in `.terraform/modules` is modern code.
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
            let name = package(source);
            let message = match call.literal("version") {
                Some(version) => format!("the remote module `{name}` at `{version}` {NEEDS_RELEASE}"),
                None if name.contains("ref=") || name.contains("rev=") => {
                    format!("the remote module `{name}` {NEEDS_RELEASE}")
                }
                None => format!(
                    "the remote module `{name}` is not pinned, so `init` fetches its newest code; pin a release \
                     that 1.x can load and that keeps the plan"
                ),
            };
            findings.review(item.value, Fix::none(), message).headline();
        }
    }
}

const NEEDS_RELEASE: &str =
    "may still be 0.11 code; it needs a release that 1.x can load and that keeps the plan";

/// 0.11 took a source for a folder wherever there was one.
fn is_remote(cx: &Context<'_>, module: &Module<'_>, source: &str) -> bool {
    !source.starts_with(['.', '/']) && !cx.disk.exists(&module.folder.path.join(source))
}

fn is_modern<'a>(cx: &Context<'a>, module: &Module<'a>, call: &Declaration<'a>) -> bool {
    module.callee(call).is_some_and(|callee| !cx.module(callee).was_legacy())
}

/// What is released: the source without its folder. The message goes into logs and pull requests, so it
/// also leaves out passwords and keys.
fn package(source: &str) -> String {
    let (address, query) = source.split_once('?').unwrap_or((source, ""));
    let (scheme, rest) = address.split_at(address.find("://").map_or(0, |at| at + "://".len()));
    let user = rest.split('/').next().and_then(|host| host.rfind('@')).filter(|_| !scheme.is_empty());
    let without_folder = |text: &str| text.split("//").next().unwrap_or_default().to_owned();
    let address = format!("{scheme}{}", without_folder(&rest[user.map_or(0, |at| at + 1)..]));
    match query.split('&').find(|pair| pair.starts_with("ref=") || pair.starts_with("rev=")) {
        Some(pin) => format!("{address}?{}", without_folder(pin)),
        None => address,
    }
}
