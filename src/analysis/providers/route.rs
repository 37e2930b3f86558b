//! The chains of module calls along which a provider can be passed down to a module.

use super::{Obstacle, ProviderName};
use crate::analysis::{Context, Module, ModuleId};

/// Each route needs a copy of the provider block, and more copies than this would be unmaintainable.
const MAX_ROUTES: usize = 256;

/// A chain of calls from an uncalled module downwards. Each entry is a caller and the name of its call.
pub(crate) type Route<'a> = Vec<(ModuleId, &'a str)>;

impl<'a> Context<'a> {
    /// Every route to `module`. Fails if a call on the way cannot be edited to pass a provider.
    pub(crate) fn routes(&self, module: &Module<'a>) -> Result<Vec<Route<'a>>, Obstacle> {
        let mut complete = Vec::new();
        let mut partial = vec![(module, Route::new())];
        while let Some((top, below)) = partial.pop() {
            if top.callers.is_empty() {
                complete.push(below);
                continue;
            }
            if self.has_unseen_callers(top) {
                return Err(format!(
                    "{} may be a root module, or have callers that tflift cannot see",
                    self.quoted_path(top)
                ));
            }
            for &(caller, call) in top.callers.iter().rev() {
                if caller == module.id || below.iter().any(|(other, _)| *other == caller) {
                    return Err("its module calls itself".to_owned());
                }
                self.check_call(self.module(caller), call)?;
                partial.push((self.module(caller), [&[(caller, call)], &*below].concat()));
            }
            if complete.len() + partial.len() > MAX_ROUTES {
                return Err(format!("more than {MAX_ROUTES} chains of module calls lead to its module"));
            }
        }
        Ok(complete)
    }

    fn quoted_path(&self, module: &Module<'a>) -> String {
        format!("`{}`", self.disk.display(&module.folder.path).display())
    }

    fn check_call(&self, caller: &Module<'a>, name: &str) -> Result<(), Obstacle> {
        let Some(call) = caller.calls.get(name) else { return Ok(()) };
        let node = call.block.node;
        let document = call.block.node.document();
        let reason = if !caller.folder.writable || !document.writable {
            "is not being migrated"
        } else if document.is_json {
            "is in a JSON file"
        } else if document.is_override() || call.overrides.iter().any(|it| it.get("providers").is_some()) {
            "is set in an override file"
        } else if self.is_linked(node) && self.modules_of(node).any(|owner| !owner.callers.is_empty()) {
            "is in a file that several modules share"
        } else {
            return Ok(());
        };
        Err(format!("the module call `{name}` in {} {reason}", self.quoted_path(caller)))
    }

    /// Whether `module`, or a module that inherits from it, may use its default configuration of `provider`.
    pub(crate) fn uses_default(&self, module: &Module<'a>, provider: &'a str) -> bool {
        let name = ProviderName::default_of(provider);
        let mut pending = vec![module];
        let mut seen = rustc_hash::FxHashSet::default();
        while let Some(module) = pending.pop() {
            let wiring = module.wiring();
            if wiring.implied.contains_key(provider) || wiring.uses.contains_key(&name) {
                return true;
            }
            for (_, call) in module.calls.iter().filter(|(call, _)| wiring.pass(call, &name).is_none()) {
                let Some(callee) = module.callee(call).map(|id| self.module(id)) else { return true };
                if !callee.wiring().blocks.contains_key(&name) && seen.insert(callee.id) {
                    pending.push(callee);
                }
            }
        }
        false
    }
}
