use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::provider_maps::MapChange;
use crate::analysis::providers::{Pass, ProviderName};
use crate::analysis::{Context, Module, ModuleId};
use crate::rewrite::{Findings, Fix, Transform, transform};

transform! {
    name: "inherited-aliases",
    stage: Structure,

    /// Passes an aliased provider down to each module that 0.11 let inherit it by name.
    ///
    /// 1.x inherits only default providers, so each call on the way gets an entry in its `providers` map.
    ///
    /// ```diff
    /// @@ main.tf @@
    ///  provider "aws" {
    ///    alias  = "global"
    ///    region = "us-east-1"
    ///  }
    ///
    ///  module "cdn" {
    ///    source = "./cdn"
    /// +
    /// +  providers = {
    /// +    aws.global = aws.global
    /// +  }
    ///  }
    /// @@ cdn/main.tf @@
    ///  data "aws_region" "edge" {
    /// -  provider = "aws.global"
    /// +  provider = aws.global
    ///  }
    /// ```
    ///
    /// ## When to review
    ///
    /// 0.11 ignores a `providers` entry for an alias unless the module has an empty provider block with
    /// that alias. 1.x applies the entry, so tflift changes it to the provider that 0.11 really used. Check
    /// whether that is what you intended.
    ///
    /// ## When it is manual
    ///
    /// A call passes a default provider to a module that configures its own. 0.11 picks one of the two at
    /// random on each run, and 1.x rejects the call. Or a module uses an alias that neither it nor a module above
    /// it defines, which every Terraform version rejects.
    pub(crate) struct InheritedAliases;
}

impl Transform for InheritedAliases {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        let mut search = Search { cx, findings, needs: BTreeMap::new() };
        for module in cx.all_modules() {
            let needs = search.needs(module);
            let has_state =
                module.folder.init_evidence.initialized || module.setting("backend").next().is_some();
            if has_state && module.is_root() && module.folder.writable && module.was_legacy() {
                search.report_undefined_in_root(module, &needs);
            }
            if let Some(name) = needs.first()
                && module.folder.writable
                && module.was_legacy()
                && module.callers.is_empty()
                && !module.is_root()
            {
                let first_use = module.wiring().uses.get(name).and_then(|nodes| nodes.first().copied());
                let at = first_use.or_else(|| module.calls.values().next().map(|call| call.block.key()));
                let message = "modules do not inherit aliased providers in 1.x; every caller of this module must \
                    now pass the providers in its `configuration_aliases` with a `providers` map";
                if let Some(at) = at {
                    search.findings.review(at, Fix::none(), message);
                }
            }
        }
    }
}

type Names<'a> = Rc<BTreeSet<ProviderName<'a>>>;

struct Search<'c, 'a> {
    cx: &'c Context<'a>,
    findings: &'c mut Findings,
    needs: BTreeMap<ModuleId, Names<'a>>,
}

impl<'a> Search<'_, 'a> {
    /// The aliases that `module` must get from its callers. Its own calls are repaired on the way.
    fn needs(&mut self, module: &Module<'a>) -> Names<'a> {
        if let Some(known) = self.needs.get(&module.id) {
            return known.clone();
        }
        // This entry stops the recursion if a module calls itself.
        self.needs.insert(module.id, Names::default());
        let wiring = module.wiring();
        let mut needs: BTreeSet<_> = wiring.uses.keys().cloned().chain(module.declared_aliases()).collect();
        for (name, call) in module.calls.iter() {
            if let Some(callee) = module.callee(call) {
                needs.extend(self.repair_call(module, name, self.cx.module(callee)));
            }
        }
        needs.retain(|name| name.alias.is_some() && !wiring.blocks.contains_key(name));
        let needs = Rc::new(needs);
        self.needs.insert(module.id, needs.clone());
        needs
    }

    /// Fixes the call's `providers` map. Returns the providers of `caller` that it newly refers to.
    fn repair_call(&mut self, caller: &Module<'a>, call: &str, callee: &Module<'a>) -> Vec<ProviderName<'a>> {
        let needs = self.needs(callee);
        let passes = caller.wiring().passes(call);
        let is_migrated = caller.folder.writable || callee.folder.writable;
        let Some(at) = caller.calls.get(call).map(|call| call.block.key()).filter(|_| is_migrated) else {
            return Vec::new();
        };
        let is_mixed = caller.is_mixed_with(callee);
        let mut change = MapChange::default();
        let mut read = Vec::new();
        for pass in passes {
            let block = callee.wiring().blocks.get(&pass.inner);
            let is_configured = block.is_some_and(|block| !block.is_proxy());
            if pass.inner.alias.is_none() {
                self.report_conflict(pass, is_configured && caller.folder.writable);
            } else if is_configured {
                change.removed.push(pass.entry);
            } else if block.is_none() && caller.was_legacy() && callee.was_legacy() {
                if !needs.contains(&pass.inner) {
                    change.removed.extend(callee.folder.writable.then_some(pass.entry));
                } else if pass.outer != pass.inner && self.above(caller, callee, &pass.inner).is_some() {
                    self.redirect(pass);
                    read.push(pass.inner.clone());
                }
            }
        }
        let is_passed =
            |name: &&ProviderName<'a>| passes.iter().any(|pass| pass.inner.is_same(name, is_mixed));
        for name in needs.iter().filter(|name| !is_passed(name)) {
            if let Some(outer) = self.above(caller, callee, name) {
                read.push(outer.clone());
                change.added.push((name.clone(), outer));
            } else if self.sees_all_callers(caller) && caller.was_legacy() && callee.was_legacy() {
                let message = format!(
                    "the called module uses the provider `{name}`, which no module above it defines; add a \
                     `provider` block with that alias, and pass it in this call's `providers` map"
                );
                self.findings.manual(at, message);
            }
        }
        self.findings.safe(at, change.fix(self.cx, caller, call));
        read
    }

    fn sees_all_callers(&self, module: &Module<'a>) -> bool {
        let is_seen = |above: &Module<'a>| {
            above.folder.unread_callers.is_empty() && (!above.callers.is_empty() || above.is_root())
        };
        module.folder.writable && self.cx.with_ancestors(module).all(is_seen)
    }

    fn report_undefined_in_root(&mut self, root: &Module<'a>, names: &Names<'a>) {
        for name in names.iter() {
            if let Some(first_use) = root.wiring().uses.get(name).and_then(|nodes| nodes.first()) {
                let message =
                    format!("the provider `{name}` is not defined; add a `provider` block with that alias");
                self.findings.manual(*first_use, message);
            }
        }
    }

    fn report_conflict(&mut self, pass: &Pass<'a>, is_conflict: bool) {
        if is_conflict {
            let message = format!(
                "the called module has its own `{}` provider block, so 0.11 chose between that and \
                 this entry at random, and 1.x rejects the call; keep the provider that manages the \
                 existing resources, and remove the other",
                pass.inner
            );
            self.findings.manual(pass.entry.node, message);
        }
    }

    fn redirect(&mut self, pass: &Pass<'a>) {
        let Pass { inner, outer, .. } = pass;
        let value = pass.entry.value;
        let message = format!(
            "0.11 ignored this entry and gave the module `{inner}`, not `{outer}`; the entry now \
             passes `{inner}` so that the resources keep their provider; check that this is what you \
             want"
        );
        self.findings.review(value, Fix::text(value, value.span(), inner.spelled(value)), message);
    }

    /// The name that `caller` has for the configuration that `callee` inherits as `name`.
    fn above(
        &self,
        caller: &Module<'a>,
        callee: &Module<'a>,
        name: &ProviderName<'a>,
    ) -> Option<ProviderName<'a>> {
        let mut may_have_unknown_caller = false;
        for module in self.cx.with_ancestors(caller) {
            let blocks = &module.wiring().blocks;
            let is_exact = blocks.contains_key(name) || module.declared_aliases().contains(name);
            let renamed = || blocks.keys().find(|other| other.is_same(name, module.is_mixed_with(callee)));
            if let Some(found) = is_exact.then_some(name).or_else(renamed) {
                return Some(if caller.is_mixed_with(callee) {
                    own_name(caller, module, found)
                } else {
                    name.clone()
                });
            }
            may_have_unknown_caller |= module.callers.is_empty() && module.was_legacy() && !module.is_root();
        }
        may_have_unknown_caller.then(|| name.clone())
    }
}

/// The name in `caller` of the provider that is called `name` in `owner`, which is `caller` or an ancestor.
fn own_name<'a>(caller: &Module<'a>, owner: &Module<'a>, name: &ProviderName<'a>) -> ProviderName<'a> {
    let uses = &caller.wiring().uses;
    let is_renamed = caller.is_mixed_with(owner) && !uses.contains_key(name);
    uses.keys().find(|own| own.is_same(name, is_renamed)).unwrap_or(name).clone()
}
