//! The chains of calls along which a provider can be handed down to a module.

use super::{Obstacle, ProviderName};
use crate::analysis::{Context, Module, ModuleId};

/// More copies of one provider block than this help nobody.
const MAX_ROUTES: usize = 256;

/// The calls from a module that nothing calls down to another, each as its module and its name.
pub(crate) type Route<'a> = Vec<(ModuleId, &'a str)>;

impl<'a> Context<'a> {
    /// Every route to `module`, provided that each call on the way can be given a provider.
    pub(crate) fn routes(&self, module: &Module<'a>) -> Result<Vec<Route<'a>>, Obstacle> {
        let (mut whole, mut partial) = (Vec::new(), vec![(module, Route::new())]);
        while let Some((top, below)) = partial.pop() {
            if top.callers.is_empty() {
                whole.push(below);
                continue;
            }
            if self.has_unseen_callers(top) {
                return Err(format!(
                    "{} may run on its own, or have callers that tflift cannot see",
                    self.place_of(top)
                ));
            }
            for &(caller, call) in top.callers.iter().rev() {
                if caller == module.id || below.iter().any(|(other, _)| *other == caller) {
                    return Err("its module calls itself".to_owned());
                }
                self.check_call(self.module(caller), call)?;
                partial.push((self.module(caller), [&[(caller, call)], &*below].concat()));
            }
            if whole.len() + partial.len() > MAX_ROUTES {
                return Err(format!("more than {MAX_ROUTES} chains of calls lead to it"));
            }
        }
        Ok(whole)
    }

    fn place_of(&self, module: &Module<'a>) -> String {
        format!("`{}`", self.disk.display(&module.folder.path).display())
    }

    fn check_call(&self, caller: &Module<'a>, name: &str) -> Result<(), Obstacle> {
        let Some(call) = caller.calls.get(name) else { return Ok(()) };
        let (node, document) = (call.block.node, call.block.node.document());
        let fault = if !caller.folder.writable || !document.writable {
            "is not being migrated"
        } else if document.is_json {
            "is in JSON"
        } else if document.is_override() || call.overrides.iter().any(|it| it.get("providers").is_some()) {
            "is set in an override file"
        } else if self.is_linked(node) && self.modules_of(node).any(|owner| !owner.callers.is_empty()) {
            "is in a file that several modules share"
        } else {
            return Ok(());
        };
        Err(format!("the call `{name}` in {} {fault}", self.place_of(caller)))
    }

    /// Whether anything in or below `module` may use what it knows as the default configuration of `provider`.
    pub(crate) fn uses_default(&self, module: &Module<'a>, provider: &'a str) -> bool {
        let name = ProviderName::default_of(provider);
        let (mut pending, mut seen) = (vec![module], rustc_hash::FxHashSet::default());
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
