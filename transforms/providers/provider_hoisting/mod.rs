mod candidates;
mod child_names;
mod copies;
mod substitution;

use std::collections::BTreeMap;

use candidates::Candidate;

use super::provider_maps::MapChange;
use crate::analysis::providers::ProviderName;
use crate::analysis::{Context, Module, ModuleId};
use crate::rewrite::placement::{is_own, start_of};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::syntax::Item;

transform! {
    name: "provider-hoisting",
    stage: Structure,

    /// Moves a provider with an interpolated alias from a child module to the root, with a block for each
    /// call.
    ///
    /// References in the block are replaced with the call's arguments, or else the child's defaults and
    /// locals. Each call on the way gets a `providers` map. The child uses the provider as its default,
    /// unless it already uses another default. The block moves to every root that calls the module, or to
    /// none.
    ///
    /// ```diff
    /// @@ main.tf @@
    /// +provider "aws" {
    /// +  alias  = "site-eu-west-1"
    /// +  region = "eu-west-1"
    /// +}
    /// +
    ///  module "ireland" {
    ///    source = "./site"
    ///    region = "eu-west-1"
    /// +
    /// +  providers = {
    /// +    aws = aws.site-eu-west-1
    /// +  }
    ///  }
    /// @@ site/main.tf @@
    ///  variable "region" {}
    ///
    /// -provider "aws" {
    /// -  alias  = "site-${var.region}"
    /// -  region = "${var.region}"
    /// -}
    /// -
    ///  resource "aws_sqs_queue" "jobs" {
    /// -  provider = "aws.site-${var.region}"
    /// -  name     = "jobs"
    /// +  name = "jobs"
    ///  }
    /// ```
    ///
    /// The block stays, and `provider-aliases` gives it a fixed name, if it reads a resource of its module,
    /// or if the module has no caller, or one that is not being migrated.
    ///
    /// ## When to review
    ///
    /// A caller in another repository must now pass the provider too, or the module gets that caller's
    /// default. The state needs `tflift state` before any plan.
    pub(crate) struct ProviderHoisting;
}

impl Transform for ProviderHoisting {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        let candidates = candidates::find(cx, findings);
        let receivers = child_names::name(cx, &candidates);
        let copies = copies::name(cx, &candidates);
        let mut maps: BTreeMap<(ModuleId, &str), MapChange<'_>> = BTreeMap::new();
        for (number, candidate) in candidates.iter().enumerate() {
            let Some(child_name) = receivers.get(&(candidate.module, number, &[])) else { continue };
            remove_from_child(cx.module(candidate.module), candidate, child_name, findings);
        }
        for copy in &copies {
            for route in &copy.routes {
                let mut outer = &copy.name;
                for (depth, call) in route.iter().enumerate() {
                    let callee =
                        route.get(depth + 1).map_or(candidates[copy.candidate].module, |next| next.0);
                    let Some(inner) = receivers.get(&(callee, copy.candidate, &route[depth + 1..])) else {
                        break;
                    };
                    let added = &mut maps.entry(*call).or_default().added;
                    let entry = (inner.clone(), outer.clone());
                    if !added.contains(&entry) {
                        added.push(entry);
                    }
                    outer = inner;
                }
            }
        }
        for ((caller, name), change) in maps {
            let caller = cx.module(caller);
            findings.safe(caller.calls[name].block.key(), change.fix(cx, caller, name));
        }
        let mut first_calls = BTreeMap::new();
        for call in copies.iter().map(|copy| copy.call) {
            first_calls.entry(call.node.document().id).or_insert(call);
        }
        for copy in &copies {
            let fix = add_to_root(cx, first_calls[&copy.call.node.document().id], &copy.text);
            let module = candidates[copy.candidate].module;
            // If the alias is not final yet, the transform that splits or renames it reports the state
            // change.
            if copy.name.is_valid() {
                findings.state_changes(copy.call.key(), fix, module, "the old provider aliases");
            } else {
                findings.safe(copy.call.key(), fix);
            }
        }
    }
}

/// Removes the provider block from its module, and points its users at `child_name`.
fn remove_from_child<'a>(
    module: &Module<'a>,
    candidate: &Candidate<'a>,
    child_name: &ProviderName<'a>,
    findings: &mut Findings,
) {
    let block = candidate.block;
    let mut fix = Fix::cut(block.node, block.span_with_comments());
    for node in module
        .wiring()
        .uses
        .get(&candidate.name)
        .into_iter()
        .flatten()
        .filter(|_| *child_name != candidate.name)
    {
        // `provider` can be dropped only if the resource type implies it, which is never so for
        // `google-beta`.
        let is_implied = |item: &Item<'a>| {
            item.parent()
                .and_then(crate::analysis::Address::of)
                .is_some_and(|it| it.provider() == child_name.provider)
                && !node.document().is_override()
        };
        fix = fix.and(
            match node.enclosing_item().filter(|item| child_name.alias.is_none() && is_implied(item)) {
                Some(argument) => Fix::remove(argument.node),
                None => Fix::text(*node, node.span(), child_name.spelled(*node)),
            },
        );
    }
    let message = "this provider moved to the root, and the module now gets it from its callers; any caller \
        in another repository must also pass it in a `providers` map";
    findings.review(block.key(), fix, message);
}

/// Adds a block to the root that holds `call`: after its other providers, or else before the call.
fn add_to_root<'a>(cx: &Context<'a>, call: Item<'a>, text: &str) -> Fix {
    let roots = cx.modules_of(call.node).filter(|_| !cx.is_linked(call.node));
    let others = roots.flat_map(|root| &root.providers).filter(|block| is_own(cx, block.node.document()));
    match others.max_by_key(|block| block.node.document().id == call.node.document().id) {
        Some(last) => Fix::add_after(*last, pieces!["\n", text]),
        None => Fix::insert(call.node, start_of(call), format!("{text}\n\n")),
    }
}
