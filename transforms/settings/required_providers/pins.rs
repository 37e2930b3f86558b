//! Pins: the `version` arguments of provider blocks.

use std::collections::BTreeSet;

use super::takes_entries;
use crate::Providers;
use crate::analysis::providers::{KnownProvider, Requirement, VersionRisk};
use crate::analysis::{Context, Declaration, Module};
use crate::migration::{Detail, Message};
use crate::rewrite::{Findings, Fix, unknown_provider};
use crate::schema::Era;
use crate::syntax::{self, Item, Kind};
use crate::text::{Span, line_end, spell};

/// The constraint in a pin, which may be a bare number.
pub(super) fn text(pin: Item<'_>) -> Option<&str> {
    pin.value.literal().or_else(|| matches!(pin.value.kind(), Kind::Number).then(|| pin.value.text()))
}

/// The blocks of `provider` whose pin can move to `required_providers` in every module that shares the
/// file.
pub(super) fn movable<'m, 'a>(
    cx: &Context<'a>,
    module: &'m Module<'a>,
    provider: &str,
) -> Vec<&'m Declaration<'a>> {
    let can_move = |pin: Item<'a>| {
        text(pin).is_some()
            && pin.node.document().writable
            && cx.modules_of(pin.node).all(|owner| takes_entries(cx, owner))
    };
    let blocks =
        module.wiring().blocks.iter().filter(|(name, _)| name.provider == provider).map(|(_, block)| block);
    let pinned = blocks.filter(|block| block.get("version").is_some());
    pinned.filter(|block| block.blocks().filter_map(|it| it.get("version")).all(can_move)).collect()
}

/// Raises the constraints on upgraded providers that stay where they are, as those in JSON or in a shared file do.
pub(super) fn raise_in_place<'a>(cx: &Context<'a>, module: &Module<'a>, findings: &mut Findings) {
    if cx.options.providers != Providers::Latest {
        return;
    }
    let lists = module.setting("required_providers").flat_map(Item::items).map(Item::name);
    let named: BTreeSet<&str> = lists.chain(module.providers.iter().map(|block| block.label(0))).collect();
    for provider in named {
        let Some(first) = cx.upgrade_to(module, provider) else { continue };
        let mut handled = Vec::new();
        if takes_entries(cx, module) && super::named_providers(cx, module).contains_key(provider) {
            let entry = module.setting("required_providers").find_map(|block| block.get(provider));
            handled.extend(entry.and_then(super::entry::version_of));
            let blocks = movable(cx, module, provider).into_iter().flat_map(Declaration::blocks);
            handled.extend(blocks.filter_map(|block| block.get("version")));
        }
        for pin in module.provider_versions(provider).filter(|pin| !handled.contains(pin)) {
            let is_root = cx.modules_of(pin.node).all(Module::is_root);
            let new = spell::quoted(&Requirement::latest(first, is_root).text());
            findings.safe(pin.node, Fix::text(pin.value, pin.value.span(), new));
        }
    }
}

/// The comments above a block's pin and beside it.
pub(super) fn comments(block: Item<'_>) -> Vec<(Span, &str)> {
    let Some(pin) = block.get("version").filter(|pin| !pin.node.document().is_json) else {
        return Vec::new();
    };
    let text = &*pin.node.document().text;
    let span = pin.node.span();
    let rest = Span::new(span.end(), line_end(text, span.end()).min(block.node.span().end()));
    let beside = syntax::comments(text, rest).into_iter().filter(|comment| rest.contains(*comment));
    let above = syntax::comments(text, Span::new(pin.span_with_comments().start(), span.start()));
    above.into_iter().chain(beside).map(|comment| (comment, comment.of(text))).collect()
}

/// Removes the pin from `block`. In a child module an empty block is still a configuration, so it stays.
/// It also stays if it `has_todo`, because the comment would go with it.
pub(super) fn remove<'a>(cx: &Context<'a>, block: Item<'a>, with_comments: bool, has_todo: bool) -> Fix {
    let Some(pin) = block.get("version") else { return Fix::none() };
    let comments = if with_comments { comments(block) } else { Vec::new() };
    let document = block.node.document();
    let becomes_empty = block.items().count() == 1 && block.node.comments().len() == comments.len();
    let can_remove_block =
        !has_todo && (document.is_override() || cx.modules_of(block.node).all(Module::is_root));
    match comments.first().zip(comments.last()) {
        _ if becomes_empty && can_remove_block && !document.is_json => {
            Fix::cut(block.node, block.node.span())
        }
        _ if becomes_empty => Fix::text(block.node, block.value.span(), "{}"),
        Some(((first, _), (last, _))) => {
            let span = pin.node.span();
            Fix::cut(pin.node, Span::new(first.start().min(span.start()), last.end().max(span.end())))
        }
        None => Fix::remove(pin.node),
    }
}

pub(super) fn explain(
    cx: &Context<'_>,
    provider: &str,
    facts: Option<KnownProvider>,
    risk: &VersionRisk,
    requirement: &Requirement,
) -> Message {
    let new = requirement.text();
    let with_help = |problem: &str, help: &str| Message::from(problem).with(Detail::Help, help);
    let name = format!("`{provider}`");
    match risk {
        VersionRisk::Raised { from, first, .. } if facts.is_some_and(|it| it.first_is_for_opentofu) => with_help(
            &format!("OpenTofu's registry has only version {first} or later of {name}, so it now requires \"{new}\""),
            "a newer provider can change the plan, so read its upgrade notes and check the plan",
        )
        .about(format!("it was {}", from.trim_end_matches(','))),
        VersionRisk::Raised { from, first, .. } => with_help(
            &format!("1.x needs version {first} or later of {name}, so it now requires \"{new}\""),
            "a newer provider can change the plan, so upgrade it under 0.11 first",
        )
        .about(format!("it was {}", from.trim_end_matches(','))),
        VersionRisk::Assumed(major) => with_help(
            "tflift cannot tell which versions of some providers are in use, and limited each to the usual one",
            "if you use another version, correct `required_providers`",
        )
        .about(if *major == 0 { format!("{name} to \"{new}\"") } else { format!("{name} to {major}.x") }),
        VersionRisk::Unbounded if cx.schemas.provider(provider, Era::Legacy).is_none() => {
            unknown_provider(provider, "the newest version, which can change the plan, is the one in use")
        }
        VersionRisk::Unbounded => with_help(
            "tflift cannot tell which versions of some providers are in use, and the newest can change the plan",
            "set their `version` in `required_providers`",
        )
        .about(name),
        VersionRisk::MayNotLoad => with_help(
            "tflift does not know the first version of some providers that 1.x can load",
            "raise the constraint if `terraform init` reports an incompatible API version",
        )
        .about(name),
    }
}
