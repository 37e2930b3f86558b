//! The name of a provider's configuration within a module.

use super::Alias;
use crate::syntax::{Item, Kind, Node};
use crate::text::spell;

/// `aws` or `aws.west`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ProviderName<'a> {
    pub(crate) provider: &'a str,
    pub(crate) alias: Option<Alias>,
}

impl<'a> ProviderName<'a> {
    pub(crate) fn default_of(provider: &'a str) -> Self {
        Self { provider, alias: None }
    }

    pub(crate) fn aliased(provider: &'a str, alias: &str) -> Self {
        Self { provider, alias: (!alias.is_empty()).then(|| Alias::new(alias)) }
    }

    /// The name of the configuration that a `provider` block defines.
    pub(crate) fn of_block(block: Item<'a>) -> Self {
        match block.get("alias").map(|alias| alias.value) {
            Some(value) if matches!(value.kind(), Kind::Template(..) | Kind::Number) => {
                Self::aliased(block.label(0), unevaluated(value))
            }
            // Someone has removed the `"${ }"` around an interpolated alias.
            Some(value) => Self::aliased(block.label(0), &format!("${{{}}}", value.text())),
            None => Self::default_of(block.label(0)),
        }
    }

    /// The name in a `provider` argument, or on either side of an entry in a `providers` map.
    pub(crate) fn of_reference(node: Node<'a>) -> Option<Self> {
        // OpenTofu picks an instance with an index.
        let node = if let Kind::Index { base, .. } = node.kind() { node.at(base) } else { node };
        let text = unevaluated(node);
        let (provider, alias) = text.split_once('.').unwrap_or((text, ""));
        spell::is_identifier(provider).then(|| Self::aliased(provider, alias))
    }

    /// Whether 1.x accepts the name.
    pub(crate) fn is_valid(&self) -> bool {
        self.alias.as_ref().is_none_or(Alias::is_valid)
    }

    /// Whether both names mean the same configuration. Set `is_mixed` if one side was migrated separately, so
    /// its alias may have been renamed.
    pub(crate) fn is_same(&self, other: &ProviderName<'_>, is_mixed: bool) -> bool {
        let plain = |name: &ProviderName<'_>| name.alias.as_ref().map(Alias::plain);
        self == other
            || is_mixed
                && self.provider == other.provider
                && self.is_valid() != other.is_valid()
                && plain(self) == plain(other)
    }

    pub(crate) fn is_interpolated(&self) -> bool {
        self.alias.as_ref().is_some_and(Alias::is_interpolated)
    }

    /// A reference to this configuration, in the syntax of the file that contains `near`.
    pub(crate) fn spelled(&self, near: Node<'_>) -> String {
        let name = self.to_string();
        if near.document().is_json {
            return serde_json::Value::from(name).to_string();
        }
        if self.is_valid() { name } else { spell::quoted(&name) }
    }
}

impl std::fmt::Display for ProviderName<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}", self.provider)?;
        self.alias.iter().try_for_each(|alias| write!(out, ".{}", alias.as_str()))
    }
}

/// The string as written. 0.11 does not evaluate interpolations in aliases or provider references.
fn unevaluated(node: Node<'_>) -> &str {
    node.literal().unwrap_or_else(|| node.text().trim_matches('"'))
}
