//! The `version` arguments of provider blocks.

use super::takes_entries;
use crate::analysis::providers::{Doubt, Requirement};
use crate::analysis::{Context, Declaration, Module};
use crate::rewrite::Fix;
use crate::syntax::{self, Item, Kind};
use crate::text::{Span, line_end};

/// The constraint in a pin, which may be a bare number.
pub(super) fn text(pin: Item<'_>) -> Option<&str> {
    pin.value.literal().or_else(|| matches!(pin.value.kind(), Kind::Number).then(|| pin.value.text()))
}

/// The blocks of `provider` whose pin each module that has them can take into `required_providers`.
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
    let (text, span) = (&*pin.node.document().text, pin.node.span());
    let rest = Span::new(span.end(), line_end(text, span.end()).min(block.node.span().end()));
    let beside = syntax::comments(text, rest).into_iter().filter(|comment| rest.contains(*comment));
    let above = syntax::comments(text, Span::new(pin.span_with_comments().start(), span.start()));
    above.into_iter().chain(beside).map(|comment| (comment, comment.of(text))).collect()
}

/// Takes the pin out of `block`. In a child, even an empty block is a configuration of its own, and stays.
pub(super) fn remove<'a>(cx: &Context<'a>, block: Item<'a>, with_comments: bool) -> Fix {
    let Some(pin) = block.get("version") else { return Fix::none() };
    let comments = if with_comments { comments(block) } else { Vec::new() };
    let document = block.node.document();
    let is_spent = block.items().count() == 1 && block.node.comments().len() == comments.len();
    let is_idle = document.is_override() || cx.modules_of(block.node).all(Module::is_root);
    match comments.first().zip(comments.last()) {
        _ if is_spent && is_idle && !document.is_json => Fix::cut(block.node, block.node.span()),
        _ if is_spent => Fix::text(block.node, block.value.span(), "{}"),
        Some(((first, _), (last, _))) => {
            let span = pin.node.span();
            Fix::cut(pin.node, Span::new(first.start().min(span.start()), last.end().max(span.end())))
        }
        None => Fix::remove(pin.node),
    }
}

pub(super) fn explain(provider: &str, doubt: &Doubt, requirement: &Requirement) -> String {
    match doubt {
        Doubt::Raised { from, first, .. } => format!(
            "1.x loads `{provider}` from {first} on, so {from} gives way to \"{}\"; a newer release can change the \
             plan, so upgrade to it under 0.11 first",
            requirement.text()
        ),
        Doubt::Assumed(major) => format!(
            "nothing shows which release of `{provider}` this ran on, so it is held to {major}.x; correct that in \
             `required_providers` if it ran on another"
        ),
        Doubt::Unbounded => format!(
            "nothing shows which release of `{provider}` this ran on, and the newest can change the plan; pin it in \
             `required_providers`"
        ),
        Doubt::MayNotLoad => format!(
            "tflift does not know the first release of `{provider}` that 1.x can load; raise this pin if `init` \
             reports an incompatible API version"
        ),
    }
}
