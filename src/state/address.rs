//! The addresses of modules, resources and provider configurations, as a state writes them.

use std::fmt;

use crate::analysis::Address;
use crate::schema::Mode;
use crate::text::spell::is_identifier;

/// A resource or a data source within its module.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct ResourceName {
    pub(super) mode: Mode,
    pub(super) type_name: String,
    pub(super) name: String,
}

impl ResourceName {
    /// Parses `[data.]TYPE.NAME`. Also returns the rest of the text, such as `.0`.
    pub(super) fn parse(text: &str) -> Option<(Self, &str)> {
        let (mode, rest) =
            text.strip_prefix("data.").map_or((Mode::Managed, text), |rest| (Mode::Data, rest));
        let (type_name, rest) = rest.split_once('.')?;
        let (name, rest) = rest.split_at(rest.find('.').unwrap_or(rest.len()));
        let parsed = Self { mode, type_name: type_name.to_owned(), name: name.to_owned() };
        (!type_name.is_empty() && !name.is_empty()).then_some((parsed, rest))
    }

    pub(super) fn address(&self) -> Address<'_> {
        Address { mode: self.mode, type_name: &self.type_name, name: &self.name }
    }

    /// The resource's full address, if it is in the module at `path`.
    pub(super) fn within(&self, path: &[String]) -> String {
        format!("{}{self}", module_prefix(path))
    }
}

impl From<Address<'_>> for ResourceName {
    fn from(address: Address<'_>) -> Self {
        Self { mode: address.mode, type_name: address.type_name.to_owned(), name: address.name.to_owned() }
    }
}

impl fmt::Display for ResourceName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.address().fmt(out)
    }
}

/// A provider configuration, as `module.a.provider.aws.west`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct ProviderAddress {
    pub(super) module: Vec<String>,
    pub(super) name: String,
    /// The alias can be any text, because 0.11 never checked it.
    pub(super) alias: Option<String>,
}

impl ProviderAddress {
    /// Reads the `provider` of a resource in the module at `path`. Before 0.11 it was `aws.west` or
    /// empty, which 1.x takes to mean a configuration in the resource's own module.
    pub(super) fn parse(text: &str, path: &[String], resource: &ResourceName) -> Self {
        let mut module = Vec::new();
        let mut rest = text;
        while let Some((name, after)) = rest.strip_prefix("module.").and_then(|rest| rest.split_once('.')) {
            module.push(name.to_owned());
            rest = after;
        }
        let (module, local) = match rest.strip_prefix("provider.") {
            Some(local) => (module, local),
            None if text.is_empty() => (path.to_vec(), resource.address().provider()),
            None => (path.to_vec(), text),
        };
        let (name, alias) = local.split_once('.').map_or((local, None), |(name, alias)| (name, Some(alias)));
        Self { module, name: name.to_owned(), alias: alias.map(str::to_owned) }
    }

    /// The address as format 4 writes it, with the provider's `source`.
    pub(super) fn with_source(&self, source: &str) -> String {
        let alias = self.alias.as_ref().map(|alias| format!(".{alias}")).unwrap_or_default();
        format!("{}provider[\"{source}\"]{alias}", module_prefix(&self.module))
    }

    /// Whether 1.x can parse this address.
    pub(super) fn is_valid(&self) -> bool {
        self.module.iter().chain(&self.alias).chain([&self.name]).all(|name| is_identifier(name))
    }
}

impl fmt::Display for ProviderAddress {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}provider.{}", module_prefix(&self.module), self.name)?;
        self.alias.iter().try_for_each(|alias| write!(out, ".{alias}"))
    }
}

fn module_prefix(path: &[String]) -> String {
    path.iter().map(|name| format!("module.{name}.")).collect()
}

/// Formats a module path as `module.a.module.b`.
pub(super) fn module_address(path: &[String]) -> String {
    match module_prefix(path).strip_suffix('.') {
        Some(address) => address.to_owned(),
        None => "the root module".to_owned(),
    }
}

/// Splits a 1.x address into the modules that it starts with, each with any key, and the rest.
pub(super) fn split_modules(address: &str) -> (Vec<String>, &str) {
    let mut path = Vec::new();
    let mut rest = address;
    while let Some(after) = rest.strip_prefix("module.") {
        let mut quoted = false;
        let mut escaped = false;
        let ends_step = |character: char| {
            quoted ^= character == '"' && !escaped;
            escaped = character == '\\' && !escaped;
            character == '.' && !quoted
        };
        let (step, after) = after.split_once(ends_step).unwrap_or((after, ""));
        path.push(step.to_owned());
        rest = after;
    }
    (path, rest)
}

/// Splits `name[0]` or `name["key"]`.
pub(super) fn split_key(step: &str) -> (&str, Option<String>) {
    let Some((name, key)) = step.strip_suffix(']').and_then(|step| step.split_once('[')) else {
        return (step, None);
    };
    (name, Some(serde_json::from_str(key).unwrap_or_else(|_| key.trim().to_owned())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_provider_is_read_in_each_form_that_a_state_has_held() {
        let (resource, _) = ResourceName::parse("aws_vpc.main").unwrap();
        for (stored, meant) in [
            ("provider.aws", "provider.aws"),
            (
                "module.provider.provider.aws.a-${var.provider.b}",
                "module.provider.provider.aws.a-${var.provider.b}",
            ),
            ("aws.prod.west", "module.net.provider.aws.prod.west"),
            ("", "module.net.provider.aws"),
        ] {
            assert_eq!(ProviderAddress::parse(stored, &["net".into()], &resource).to_string(), meant);
        }
    }

    #[test]
    fn a_dot_in_a_key_does_not_end_a_step() {
        let (path, rest) = split_modules(r#"module.a["x.\"y"].module.b[0].aws_vpc.main"#);
        assert_eq!(rest, "aws_vpc.main");
        let steps: Vec<_> = path.iter().map(|step| split_key(step)).collect();
        assert_eq!(steps, [("a", Some("x.\"y".into())), ("b", Some("0".into()))]);
    }
}
