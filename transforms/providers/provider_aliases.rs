use std::collections::{BTreeMap, BTreeSet};

use crate::analysis::providers::{Alias, Pass, ProviderName};
use crate::analysis::{Context, Module};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::Node;

transform! {
    name: "provider-aliases",
    stage: Structure,

    /// Gives each provider alias a fixed name that 1.x accepts.
    ///
    /// 0.11 matches an alias by its text and never evaluates it, so an interpolation is just part of the
    /// name. tflift removes the interpolation, and also the `$${...}` that `terraform 0.12upgrade` turns it
    /// into. If two aliases would get the same name, each is named after the value that it refers to:
    /// `db-writer`, `db-reader`. A dot becomes `_`, a leading digit gets `_` in front, and a name that is
    /// taken gets `_2`.
    ///
    /// ```diff
    ///  provider "aws" {
    /// -  alias  = "backup-${var.region}"
    /// -  region = "${var.region}"
    /// +  alias  = "backup"
    /// +  region = var.region
    ///  }
    ///
    ///  resource "aws_sqs_queue" "jobs" {
    /// -  provider = "aws.backup-${var.region}"
    /// +  provider = aws.backup
    ///  }
    /// ```
    ///
    /// ## When to review
    ///
    /// The state holds the old alias, and 1.x cannot read such a state. Run `tflift state` before any plan.
    pub(crate) struct ProviderAliases;
}

type Renames<'a> = BTreeMap<ProviderName<'a>, ProviderName<'a>>;

impl Transform for ProviderAliases {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        let renames: Vec<_> = cx.all_modules().iter().map(|module| renames(cx, module)).collect();
        for module in cx.modules() {
            for (old, new) in &renames[module.id.0] {
                rename(cx, module, old, new, findings);
            }
        }
        for caller in cx.all_modules() {
            for (name, call) in caller.calls.iter() {
                let callee = caller.callee(call).map(|id| cx.module(id));
                if !caller.folder.writable && !callee.is_some_and(|callee| callee.folder.writable) {
                    continue;
                }
                for pass in caller.wiring().passes(name).iter().filter(|pass| !pass.inner.is_valid()) {
                    rename_key(pass, callee.map(|callee| &renames[callee.id.0]), findings);
                }
            }
        }
    }
}

/// The new name of each invalid alias in `module`. Modules that share a file with such an alias must agree
/// on the name, so they are handled together.
fn renames<'a>(cx: &Context<'a>, module: &Module<'a>) -> Renames<'a> {
    let mut group = vec![module];
    let mut seen = BTreeSet::from([module.id]);
    let mut invalid: BTreeMap<&str, BTreeSet<Alias>> = BTreeMap::new();
    let mut next = 0;
    while let Some(wiring) = group.get(next).map(|member| member.wiring()) {
        let blocks = wiring.blocks.iter().map(|(name, declaration)| (name, declaration.block.node));
        let uses = wiring.uses.iter().flat_map(|(name, nodes)| nodes.iter().map(move |node| (name, *node)));
        for (name, node) in blocks.chain(uses).filter(|(name, _)| !name.is_valid()) {
            invalid.entry(name.provider).or_default().extend(name.alias.clone());
            group.extend(cx.modules_of(node).filter(|owner| seen.insert(owner.id)));
        }
        next += 1;
    }
    let mut renames = Renames::new();
    for (provider, aliases) in invalid {
        let others = group.iter().flat_map(|member| member.wiring().aliases(provider));
        let mut taken: BTreeSet<_> = others.map(|alias| alias.as_str().to_owned()).collect();
        taken.extend(group.iter().flat_map(|member| false_matches(cx, member, provider)));
        let preferred_names: Vec<_> =
            aliases.iter().map(|alias| vec![alias.plain(), alias.described()]).collect();
        for (alias, new) in aliases.into_iter().zip(Alias::distinct(&preferred_names, &mut taken)) {
            renames
                .insert(ProviderName { provider, alias: Some(alias) }, ProviderName::aliased(provider, &new));
        }
    }
    renames
}

/// The names to avoid if `module` uses an alias that is defined nowhere. Renaming it must not make it match
/// a provider in a calling module by accident.
fn false_matches<'a>(cx: &Context<'a>, module: &Module<'a>, provider: &str) -> Vec<String> {
    let wiring = module.wiring();
    let mut inherited = wiring
        .uses
        .keys()
        .filter(|name| {
            name.provider == provider
                && !name.is_valid()
                && !wiring.blocks.contains_key(name)
                && cx.passes_to(module, name).all(|pass| pass.is_none())
        })
        .peekable();
    if inherited.peek().is_none() {
        return Vec::new();
    }
    let above: Vec<_> = cx.with_ancestors(module).filter(|other| other.id != module.id).collect();
    let knows = |other: &Module<'a>, name: &ProviderName<'a>| {
        other.wiring().names().any(|known| known.is_same(name, other.is_mixed_with(module)))
    };
    if inherited.all(|name| above.iter().any(|other| knows(other, name))) {
        return Vec::new();
    }
    let aliases = above.iter().flat_map(|other| other.wiring().aliases(provider));
    aliases.flat_map(|alias| [alias.plain(), alias.described()]).collect()
}

fn refer(node: Node<'_>, name: &ProviderName<'_>) -> Fix {
    Fix::text(node, node.span(), name.spelled(node))
}

fn rename<'a>(
    cx: &Context<'a>,
    module: &Module<'a>,
    old: &ProviderName<'a>,
    new: &ProviderName<'a>,
    findings: &mut Findings,
) {
    let wiring = module.wiring();
    for node in wiring.uses.get(old).into_iter().flatten() {
        findings.safe(*node, refer(*node, new));
    }
    let quoted = format!("\"{}\"", new.alias.as_ref().map_or("", Alias::as_str));
    for alias in
        wiring.blocks.get(old).into_iter().flat_map(|it| it.blocks()).filter_map(|it| it.get("alias"))
    {
        let fix = Fix::text(alias.value, alias.value.span(), &*quoted);
        // The state records the block that configures a provider, never a proxy block.
        if cx.is_always_passed(module, old) {
            findings.safe(alias.value, fix);
        } else {
            findings.state_changes(alias.value, fix, module.id, "the old provider aliases");
        }
    }
}

/// Renames a key of a `providers` map, which must match the alias in the called module.
fn rename_key<'a>(pass: &Pass<'a>, renames: Option<&Renames<'a>>, findings: &mut Findings) {
    let plain = ProviderName::aliased(
        pass.inner.provider,
        &pass.inner.alias.as_ref().map(Alias::plain).unwrap_or_default(),
    );
    let key = pass.entry.key();
    let new = renames.and_then(|renames| renames.get(&pass.inner)).unwrap_or(&plain);
    if renames.is_some() {
        return findings.safe(key, refer(key, new));
    }
    let message = format!(
        "tflift cannot read the called module; check that its 1.x version names this provider \
            `{new}`"
    );
    findings.review(key, refer(key, new), message);
}
