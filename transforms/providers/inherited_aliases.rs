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
    /// 0.11 disregards an entry for an alias unless the module has an empty provider block for it. 1.x obeys
    /// it, so it is made to say what 0.11 did, which may not be what its author meant.
    ///
    /// ## When it is manual
    ///
    /// A call passes a default provider to a module that configures its own. 0.11 picks one of the two at
    /// random on each run, and 1.x rejects the call.
    pub(crate) struct InheritedAliases;
}

impl Transform for InheritedAliases {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        let mut search = Search { cx, findings, needs: BTreeMap::new() };
        for module in cx.all_modules() {
            let needs = search.needs(module);
            if let Some(name) = needs.first()
                && module.folder.writable
                && module.was_legacy()
                && module.callers.is_empty()
                && !module.is_root()
            {
                let first_use = module.wiring().uses.get(name).and_then(|nodes| nodes.first().copied());
                let at = first_use.or_else(|| module.calls.values().next().map(|call| call.block.key()));
                let message = "1.x inherits no aliased provider, so each caller of this module must now pass its \
                               `configuration_aliases` in a `providers` map";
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
        // A module that calls itself ends here.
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

    /// Gives the names that the call now reads in `caller`.
    fn repair_call(&mut self, caller: &Module<'a>, call: &str, callee: &Module<'a>) -> Vec<ProviderName<'a>> {
        let (needs, passes) = (self.needs(callee), caller.wiring().passes(call));
        let is_migrated = caller.folder.writable || callee.folder.writable;
        let Some(at) = caller.calls.get(call).map(|call| call.block.key()).filter(|_| is_migrated) else {
            return Vec::new();
        };
        let is_mixed = caller.is_mixed_with(callee);
        let (mut change, mut read) = (MapChange::default(), Vec::new());
        for pass in passes {
            let block = callee.wiring().blocks.get(&pass.inner);
            let is_configured = block.is_some_and(|block| !block.is_proxy());
            if pass.inner.alias.is_none() {
                self.report_rivals(pass, is_configured && caller.folder.writable);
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
            }
        }
        self.findings.safe(at, change.fix(self.cx, caller, call));
        read
    }

    fn report_rivals(&mut self, pass: &Pass<'a>, are_rivals: bool) {
        if are_rivals {
            let message = format!(
                "the module configures `{}` itself, so 0.11 picked this provider or that one at random, and 1.x \
                 rejects the call; keep the one under which its resources exist",
                pass.inner
            );
            self.findings.manual(pass.entry.node, message);
        }
    }

    fn redirect(&mut self, pass: &Pass<'a>) {
        let (value, Pass { inner, outer, .. }) = (pass.entry.value, pass);
        let message = format!(
            "0.11 disregarded this entry and gave the module `{inner}`, not `{outer}`; it now says so, which keeps \
             the resources where they are"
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
        let mut is_open = false;
        for module in self.cx.lineage(caller) {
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
            is_open |= module.callers.is_empty() && module.was_legacy() && !module.is_root();
        }
        is_open.then(|| name.clone())
    }
}

/// What `caller` calls the configuration that `owner`, at or above it, has as `name`.
fn own_name<'a>(caller: &Module<'a>, owner: &Module<'a>, name: &ProviderName<'a>) -> ProviderName<'a> {
    let uses = &caller.wiring().uses;
    let is_renamed = caller.is_mixed_with(owner) && !uses.contains_key(name);
    uses.keys().find(|own| own.is_same(name, is_renamed)).unwrap_or(name).clone()
}
