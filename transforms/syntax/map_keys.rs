use crate::analysis::{Context, Role, Slice};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::{Item, Kind, Language};
use crate::text::spell;

transform! {
    name: "map-keys",
    stage: Syntax,

    /// Quotes the map keys that 1.x would read as an expression.
    ///
    /// In 0.11, an unquoted key is always a string, even if it contains dots.
    ///
    /// ```diff
    ///  locals {
    ///    prices = {
    /// -    t2.micro = "low"
    /// +    "t2.micro" = "low"
    ///    }
    ///  }
    /// ```
    pub(crate) struct MapKeys;
}

impl Transform for MapKeys {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for item in slice.items().filter(|item| item.node.document().language == Language::Legacy) {
            let is_entry = matches!(cx.role(item), Role::Entry) && !names_provider(item);
            let labels = item
                .labels()
                .filter(|_| matches!(cx.role(item), Role::Entry | Role::Stored | Role::Argument(_)));
            for key in is_entry.then(|| item.key()).into_iter().chain(labels) {
                if matches!(key.kind(), Kind::Name) && spell::key(key.text()) != key.text() {
                    findings.safe(key, Fix::text(key, key.span(), spell::quoted(key.text())));
                }
            }
        }
    }
}

/// In a `providers` map, `aws.west` is a reference in both versions.
fn names_provider(entry: Item<'_>) -> bool {
    let in_providers = entry
        .parent()
        .is_some_and(|map| map.name() == "providers" && map.parent().is_some_and(|it| it.name() == "module"));
    in_providers && entry.name().split('.').all(spell::is_identifier)
}
