//! Checks the `with`, `without`, `never_empty` and `only_before` of a rule.

use super::Upgraded;
use super::bodies::{Body, is_dynamic};
use crate::analysis::values::Case;
use crate::analysis::{Age, Context};
use crate::schema::upgrades::{Conditions, Rule};
use crate::syntax::{Item, Kind, Node};

impl<'a> Upgraded<'_, 'a> {
    /// Whether `rule` applies to `body`, from which the paths of its conditions start.
    pub(super) fn meets(&self, rule: &Rule, body: Body<'a>) -> bool {
        let Conditions { with, without, never_empty, only_before } = &rule.conditions;
        let cx = self.cx;
        let has = |path: &[&str], wanted: Option<&str>| {
            let is_wanted = |item: &Item<'a>| wanted.is_none_or(|text| has_value(cx, item.value, text));
            let groups = items_at(body, path);
            !groups.is_empty() && groups.iter().all(|items| items.iter().any(is_wanted))
        };
        let is_set = |item: &Item<'a>| !is_nothing(item.value);
        with.iter().all(|(path, wanted)| has(path, *wanted))
            && !without.iter().flat_map(|path| items_at(body, path)).flatten().any(|item| is_set(&item))
            && !never_empty
                .iter()
                .flat_map(|path| items_at(body, path))
                .flatten()
                .any(|it| is_unset_somewhere(cx, it.value))
            && only_before
                .is_none_or(|first| cx.age(self.module, self.subject.provider(), first) == Age::Older)
            && self.may_need(rule)
    }
}

/// The items at `path`, in one group for each block that could hold them. `NAME[1]` means a second block.
fn items_at<'a>(body: Body<'a>, path: &[&str]) -> Vec<Vec<Item<'a>>> {
    let Some((last, outer)) = path.split_last() else { return Vec::new() };
    let items_in = |body: Body<'a>| match last.strip_suffix("[1]") {
        Some(name) => {
            let blocks = body.named(name).into_iter().enumerate();
            blocks.filter(|(at, block)| *at > 0 || is_dynamic(*block)).map(|(_, block)| block).collect()
        }
        None => body.named(last),
    };
    body.chains(outer).into_iter().filter_map(|mut chain| chain.pop()).map(items_in).collect()
}

fn has_value<'a>(cx: &Context<'a>, node: Node<'a>, text: &str) -> bool {
    match as_bool(node) {
        Some(value) if matches!(text, "true" | "false") => value.to_string() == text,
        _ => cx.value(node).constant() == Some(text),
    }
}

/// Whether `node` is written as `null` or `[]`.
fn is_nothing(node: Node<'_>) -> bool {
    matches!(node.peel().kind(), Kind::Null | Kind::List([]))
}

/// Whether some visible value of `node` is null or the empty string.
fn is_unset_somewhere<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    may_be_empty(cx, node) || may_be_null(cx, node)
}

pub(super) fn may_be_empty<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    cx.value(node).texts().any(str::is_empty)
}

pub(super) fn may_be_null<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    cx.value(node).cases().iter().any(|case| matches!(case, Case::Null))
}

/// The bool that a provider reads from a literal.
pub(super) fn as_bool(node: Node<'_>) -> Option<bool> {
    let node = node.peel();
    match node.literal().unwrap_or(node.text()) {
        "true" | "1" => Some(true),
        "false" | "0" => Some(false),
        _ => None,
    }
}
