//! Pins: the `version` arguments of provider blocks.

use super::takes_entries;
use crate::analysis::providers::{KnownProvider, Requirement, VersionRisk};
use crate::analysis::{Context, Declaration, Module};
use crate::rewrite::Fix;
use crate::syntax::{self, Item, Kind};
use crate::text::{Span, line_end};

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
    provider: &str,
    facts: Option<KnownProvider>,
    risk: &VersionRisk,
    requirement: &Requirement,
) -> String {
    match risk {
        VersionRisk::Raised { from, first, .. } if facts.is_some_and(|it| it.first_is_for_opentofu) => {
            format!(
                "OpenTofu's registry has only version {first} or later of `{provider}`, so {from} was changed \
             to \"{}\"; a newer provider can change the plan, so read its upgrade notes and check the plan",
                requirement.text()
            )
        }
        VersionRisk::Assumed(0) => format!(
            "tflift cannot tell which version of `{provider}` is in use, and limited it to \"{}\"; \
             if you use another version, correct `required_providers`",
            requirement.text()
        ),
        VersionRisk::Raised { from, first, .. } => format!(
            "1.x needs version {first} or later of `{provider}`, so {from} was changed to \"{}\"; a \
             newer provider can change the plan, so upgrade it under 0.11 first",
            requirement.text()
        ),
        VersionRisk::Assumed(major) => format!(
            "tflift cannot tell which version of `{provider}` is in use, and limited it to {major}.x; \
             if you use another version, correct `required_providers`"
        ),
        VersionRisk::Unbounded => format!(
            "tflift cannot tell which version of `{provider}` is in use, and the newest can change \
             the plan; set its `version` in `required_providers`"
        ),
        VersionRisk::MayNotLoad => format!(
            "tflift does not know the first version of `{provider}` that 1.x can load; raise this \
             constraint if `terraform init` reports an incompatible API version"
        ),
    }
}
