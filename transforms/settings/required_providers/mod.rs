mod entry;
mod pins;

use std::collections::{BTreeMap, BTreeSet};

use entry::Entry;

use super::terraform_block::{InsertionPoint, is_marked_migrated};
use crate::analysis::providers::{self, ProviderName, Requirement, VersionRisk};
use crate::analysis::{Context, Module};
use crate::rewrite::placement::is_own;
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::syntax::{Item, Node};
use crate::transforms::providers::proxy_providers;
use crate::{Providers, Target};

transform! {
    name: "required-providers",
    stage: Stamp,

    /// Lists a module's providers in `required_providers`, with their sources, versions and aliases.
    ///
    /// The `version` arguments of provider blocks move there, in modern code too. A migrated root module is
    /// limited to the major version that it ran on, because a newer one can change the plan. A child module
    /// gets no new upper bound. Aliases that callers pass become `configuration_aliases`. With
    /// `--providers latest`, each module requires today's major version of the providers that it moves.
    ///
    /// ```diff
    /// @@ main.tf @@
    ///  provider "aws" {
    /// -  region  = "eu-west-1"
    /// -  version = ">= 2.20"
    /// +  region = "eu-west-1"
    ///  }
    /// @@ versions.tf @@
    /// +terraform {
    /// +  required_version = ">= 1.0"
    /// +
    /// +  required_providers {
    /// +    aws = {
    /// +      source  = "hashicorp/aws"
    /// +      version = ">= 2.20, < 3.0"
    /// +    }
    /// +  }
    /// +}
    /// ```
    ///
    /// ## When to review
    ///
    /// - A constraint allows no version that 1.x can load, so it is raised to the first such version.
    ///   Upgrade the provider under 0.11 first, so that you see its changes in a separate plan.
    /// - tflift does not know a provider's major version. Fill it in.
    /// - tflift cannot tell whether a module is a root or a child. If it is a root, pin its providers.
    ///
    /// ## When it is manual
    ///
    /// tflift does not know a provider's source address, so `init` cannot install it. Set `source` in each module
    /// that lists the provider, and pass the same address to `terraform state replace-provider`.
    pub(crate) struct RequiredProviders;
}

impl Transform for RequiredProviders {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for module in cx.modules() {
            pins::raise_in_place(cx, module, findings);
        }
        for module in cx.modules().filter(|module| takes_entries(cx, module)) {
            // The `terraform` provider is built into 1.x, and takes no version.
            for block in module.providers.iter().filter(|block| block.label(0) == "terraform") {
                findings.safe(block.node, pins::remove(cx, *block, false, false));
            }
            let mut new = Vec::new();
            for (provider, at) in named_providers(cx, module) {
                let old = module.setting("required_providers").find_map(|block| block.get(provider));
                let (entry, moves) = plan(cx, module, provider, old, at, findings);
                match old {
                    Some(old) => findings.safe(old.node, moves.and(entry.update(old))),
                    None if is_marked_migrated(cx, module)
                        || entry.is_needed
                        || must_declare(cx, module, provider) =>
                    {
                        new.push((at, entry.text(), moves));
                    }
                    None => {}
                }
            }
            let Some(&(at, ..)) = new.first() else { continue };
            let text = new.iter().map(|(_, text, _)| &**text).collect::<Vec<_>>().join("\n");
            let add = match module.setting("required_providers").next() {
                Some(block) => Some(Fix::append(block.value, pieces![text])),
                None => InsertionPoint::of(cx, module)
                    .map(|it| it.add(&format!("required_providers {{\n{text}\n}}"))),
            };
            findings.safe(at, add.into_iter().chain(new.into_iter().map(|(.., moves)| moves)).collect());
        }
    }
}

/// Whether the module has, or can get, the one `required_providers` block that 1.x allows.
fn takes_entries<'a>(cx: &Context<'a>, module: &Module<'a>) -> bool {
    let mut blocks = module.setting("required_providers").peekable();
    module.folder.writable
        && match blocks.peek() {
            Some(_) => blocks.all(|block| block.value.is_object() && is_own(cx, block.node.document())),
            None if is_marked_migrated(cx, module) => true,
            // A `.tofu` file that was not read may have the block, and OpenTofu rejects a second one.
            None if module.folder.init_evidence.has_tofu_files && cx.options.target != Target::OpenTofu => {
                false
            }
            None => InsertionPoint::of(cx, module).is_some(),
        }
}

fn gets_upper_bounds<'a>(cx: &Context<'a>, module: &Module<'a>) -> bool {
    module.is_root() && is_marked_migrated(cx, module)
}

/// Each provider that may need an entry, with a place in the module to report it at.
fn named_providers<'a>(cx: &Context<'a>, module: &Module<'a>) -> BTreeMap<&'a str, Node<'a>> {
    let mut named = module.wiring().providers();
    let calls = module.callers.iter().flat_map(|(caller, call)| cx.module(*caller).wiring().passes(call));
    let mut others: Vec<&str> = calls.map(|pass| pass.inner.provider).collect();
    for below in if gets_upper_bounds(cx, module) { cx.modules_below(module) } else { Vec::new() } {
        others.extend(below.wiring().providers().into_keys());
        // If a called module could not be read, only the installed plugins show which providers it uses.
        if below.calls.values().any(|call| below.callee(call).is_none()) {
            others.extend(module.folder.init_evidence.providers.iter().map(|(name, _)| &**name));
        }
    }
    if module.is_root() && cx.options.providers == Providers::Latest {
        others.extend(cx.upgrades_below(module));
    }
    let first =
        module.calls.values().map(|call| call.block).chain(module.documents.iter().flat_map(|it| it.items()));
    if let Some(at) = first.map(Item::key).next() {
        for provider in others.into_iter().filter(|provider| *provider != "terraform") {
            named.entry(provider).or_insert(at);
        }
    }
    named
}

/// Whether the module must declare `provider` because a `providers` map passes it: a map in this module, or
/// one that this run wrote in a caller.
fn must_declare<'a>(cx: &Context<'a>, module: &Module<'a>, provider: &'a str) -> bool {
    let name = ProviderName::default_of(provider);
    let is_new =
        |node: Node<'_>| node.document().original.as_ref().is_none_or(|it| !it.contains(node.text()));
    let is_root_pass =
        module.callers.is_empty() && module.wiring().all_passes().any(|pass| pass.outer == name);
    match module.wiring().blocks.get(&name) {
        Some(block) => proxy_providers::is_replaced(cx, module, &name, block),
        None => is_root_pass || cx.passes_to(module, &name).flatten().any(|pass| is_new(pass.entry.value)),
    }
}

/// Returns the entry for `provider`, and the fix that removes `version` from its provider blocks.
fn plan<'a>(
    cx: &Context<'a>,
    module: &Module<'a>,
    provider: &'a str,
    old: Option<Item<'a>>,
    at: Node<'a>,
    findings: &mut Findings,
) -> (Entry<'a>, Fix) {
    let old_source = old.and_then(|old| old.get("source")?.value.literal());
    let facts = providers::facts(provider, cx.options.target)
        .filter(|it| old_source.is_none_or(|old| it.source.eq_ignore_ascii_case(old)));
    let pinned = pins::movable(cx, module, provider);
    let pins: Vec<Item<'a>> = old
        .and_then(entry::version_of)
        .into_iter()
        .chain(pinned.iter().filter_map(|it| it.get("version")))
        .collect();
    let mut requirement = Requirement::joining(pins.iter().copied().filter_map(pins::text), facts);
    let latest = cx.upgrade_to(module, provider);
    if let Some(first) = latest {
        requirement = Requirement::latest(first, module.is_root() || module.may_be_root());
    } else if gets_upper_bounds(cx, module) {
        requirement.hold(cx, module, provider);
    }
    let is_migrated = is_marked_migrated(cx, module);
    let has_no_source = is_migrated && facts.is_none() && old_source.is_none();
    let first_use = at;
    let at = pins.first().map_or(at, |pin| pin.node);
    if let Some(risk) =
        requirement.risk.as_ref().filter(|it| is_migrated || matches!(it, VersionRisk::Raised { .. }))
    {
        let note = findings.review(at, Fix::none(), pins::explain(cx, provider, facts, risk, &requirement));
        note.headline = matches!(risk, VersionRisk::Raised { crosses_major: true, .. });
    }
    if is_migrated && facts.is_some() && requirement.constraint().limit.is_none() && module.may_be_root() {
        let message = "tflift cannot tell whether this is a root module, so its providers get no upper \
            bound; if you run Terraform here, pin each provider to the major version in use, because \
            a newer one can change the plan";
        findings.review(at, Fix::none(), message);
    }
    if has_no_source {
        let message = format!(
            "tflift does not know where to install the provider `{provider}` from, so `init` will look for \
             `hashicorp/{provider}` and fail; set its `source` and `version` in `required_providers`"
        );
        findings.manual(first_use, message);
    }
    let lacks_source = old_source.is_none() && facts.is_some_and(|facts| facts.needs_source);
    if let Some(facts) = facts.filter(|_| lacks_source && !is_migrated) {
        let message = format!(
            "1.x can install `{provider}` only from the source `{}`; if the state records another \
             source, run `terraform state replace-provider`",
            facts.source
        );
        findings.review(at, Fix::none(), message);
    }
    // Modern code that already works with the implied `hashicorp/` source must keep that source.
    let source = facts.filter(|it| is_migrated || it.needs_source || it.source.starts_with("hashicorp/"));
    let aliases = new_aliases(cx, module, provider);
    let is_raised = matches!(requirement.risk, Some(VersionRisk::Raised { .. }));
    let blocks = || pinned.iter().flat_map(|it| it.blocks());
    let entry = Entry {
        provider,
        is_needed: is_migrated
            || is_raised
            || latest.is_some()
            || lacks_source
            || !pinned.is_empty()
            || !aliases.is_empty(),
        source: source.map(|facts| facts.source),
        version: requirement.text(),
        aliases,
        comments: blocks().filter(|_| old.is_none()).flat_map(pins::comments).map(|(_, text)| text).collect(),
    };
    (entry, blocks().map(|block| pins::remove(cx, block, old.is_none(), has_no_source)).collect())
}

/// The aliases that the module gets from its callers, and does not declare yet.
fn new_aliases<'a>(cx: &Context<'a>, module: &Module<'a>, provider: &str) -> Vec<ProviderName<'a>> {
    let wiring = module.wiring();
    let calls = module.callers.iter().flat_map(|(caller, call)| cx.module(*caller).wiring().passes(call));
    let names = wiring.uses.keys().chain(calls.map(|pass| &pass.inner));
    let names: BTreeSet<_> =
        names.filter(|it| it.provider == provider && it.alias.is_some() && it.is_valid()).collect();
    let declared = module.declared_aliases();
    let is_received = |name: &&ProviderName<'a>| match wiring.blocks.get(*name) {
        Some(block) => proxy_providers::is_replaced(cx, module, name, block),
        None if wiring.uses.contains_key(*name) && is_marked_migrated(cx, module) => !module.is_root(),
        None => cx.is_always_passed(module, name),
    };
    names.into_iter().filter(|name| !declared.contains(*name)).filter(is_received).cloned().collect()
}
