//! Changes the `providers` map of a call.

use crate::analysis::providers::ProviderName;
use crate::analysis::{Context, Module};
use crate::rewrite::{Fix, pieces};
use crate::syntax::Item;
use crate::text::Piece;

#[derive(Default)]
pub(super) struct MapChange<'a> {
    pub(super) removed: Vec<Item<'a>>,
    /// New entries: the provider's name in the called module, and its name in the caller.
    pub(super) added: Vec<(ProviderName<'a>, ProviderName<'a>)>,
}

impl<'a> MapChange<'a> {
    pub(super) fn fix(mut self, cx: &Context<'a>, caller: &Module<'a>, name: &str) -> Fix {
        let Some(call) = caller.calls.get(name) else { return Fix::none() };
        if self.added.is_empty() && self.removed.is_empty() {
            return Fix::none();
        }
        self.add_defaults(cx, caller, name);
        self.added.sort();
        let map = call.get("providers").filter(|map| map.value.is_object());
        let near = map.unwrap_or(call.block).node;
        let is_json = near.document().is_json;
        let entry = |(inner, outer): &(ProviderName<'_>, ProviderName<'_>)| {
            Piece::from(format!(
                "{}{} {}",
                inner.spelled(near),
                if is_json { ":" } else { " =" },
                outer.spelled(near)
            ))
        };
        let added: Vec<Piece> = self.added.iter().map(entry).collect();
        let braced = |entries: Vec<Piece>| {
            if is_json {
                [pieces!["{"], joined(entries, ", "), pieces!["}"]].concat()
            } else {
                [pieces!["{\n"], joined(entries, "\n"), pieces!["\n}"]].concat()
            }
        };
        let Some(map) = map else {
            let key = if is_json { "\"providers\": " } else { "\nproviders = " };
            return Fix::append(call.block.value, [pieces![key], braced(added)].concat());
        };
        let kept = map.items().filter(|entry| !self.removed.contains(entry));
        if added.is_empty() && kept.clone().next().is_none() {
            return Fix::remove(map.node);
        }
        if is_json || !map.value.text().contains('\n') && map.value.comments().is_empty() {
            let entries = kept.map(|entry| entry.node.span().into()).chain(added).collect();
            return Fix::splice(map.value, map.value.span(), braced(entries));
        }
        let add = if self.added.iter().all(|(inner, _)| inner.alias.is_none()) {
            Fix::prepend
        } else {
            Fix::append
        };
        let append = (!added.is_empty()).then(|| add(map.value, joined(added, "\n")));
        self.removed.iter().map(|entry| Fix::remove(entry.node)).chain(append).collect()
    }

    /// Lists the default provider beside a new alias. It is inherited anyway, but a map without it would
    /// mislead a reader.
    fn add_defaults(&mut self, cx: &Context<'a>, caller: &Module<'a>, name: &str) {
        let Some(call) = caller.calls.get(name) else { return };
        let Some(callee) = caller.callee(call).map(|id| cx.module(id)) else { return };
        for at in 0..self.added.len() {
            let default = ProviderName::default_of(self.added[at].0.provider);
            let has_it =
                |owner: &Module<'a>| owner.wiring().blocks.get(&default).is_some_and(|it| !it.is_proxy());
            if cx.modules_of(call.block.node).all(has_it)
                && self.added.iter().all(|(inner, _)| *inner != default)
                && caller.wiring().pass(name, &default).is_none()
                && !callee.wiring().blocks.contains_key(&default)
                && cx.uses_default(callee, default.provider)
            {
                self.added.push((default.clone(), default));
            }
        }
    }
}

fn joined(pieces: Vec<Piece>, separator: &str) -> Vec<Piece> {
    pieces.into_iter().flat_map(|piece| [separator.into(), piece]).skip(1).collect()
}
