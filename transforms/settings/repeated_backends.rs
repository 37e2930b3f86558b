use super::terraform_block::{base_settings, remove_setting};
use crate::analysis::{Context, Module};
use crate::rewrite::{Findings, Transform, transform};
use crate::syntax::Item;

transform! {
    name: "repeated-backends",
    stage: Prepare,

    /// Removes each `backend` block that a later file of the module replaces.
    ///
    /// 0.11 uses the backend in the last file, in order of name. 1.x rejects a second backend, even in a
    /// child module, unless it is in an override file.
    ///
    /// ```diff
    /// @@ backend.tf @@
    /// -terraform {
    /// -  backend "local" {}
    /// -}
    /// -
    ///  resource "random_pet" "name" {}
    /// @@ main.tf @@
    ///  terraform {
    ///    backend "s3" {}
    ///  }
    /// ```
    ///
    /// ## When it is manual
    ///
    /// The replaced backend is in a file that another module links to, and that module uses it. Or the module
    /// is not 0.11 code, so nothing shows which backend holds the state.
    pub(crate) struct RepeatedBackends;
}

impl Transform for RepeatedBackends {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for module in cx.modules() {
            let backends = base_settings(module, "backend");
            let Some((last, replaced)) = backends.split_last() else { continue };
            for &backend in replaced {
                if !module.was_legacy() {
                    let message = "1.x allows only one `backend` block in a module. Keep the one that holds the \
                        state, and remove the others";
                    findings.manual(backend.key(), message);
                } else if cx.modules_of(backend.node).all(|owner| is_replaced(owner, backend)) {
                    findings.safe(backend.key(), remove_setting(backend));
                } else {
                    let message = "1.x allows only one `backend` block in a module, and the other one is in a \
                        file that several modules share. Move this block to a file named `backend_override.tf`";
                    findings.manual(last.key(), message);
                }
            }
        }
    }
}

fn is_replaced<'a>(module: &Module<'a>, backend: Item<'a>) -> bool {
    base_settings(module, "backend").last() != Some(&backend)
}
