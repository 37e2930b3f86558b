//! Writes one entry of `required_providers`, or updates an existing one.

use crate::analysis::providers::ProviderName;
use crate::rewrite::{Fix, pieces};
use crate::syntax::Item;
use crate::text::spell;

pub(super) struct Entry<'a> {
    pub(super) provider: &'a str,
    /// Whether the module needs this entry, so that it is written even in modern code.
    pub(super) is_needed: bool,
    pub(super) source: Option<&'static str>,
    /// The version constraint, or empty to allow any version.
    pub(super) version: String,
    /// The `configuration_aliases` that are not declared yet.
    pub(super) aliases: Vec<ProviderName<'a>>,
    /// The comments on the `version` arguments that move into this entry.
    pub(super) comments: Vec<&'a str>,
}

/// The item that holds an entry's constraint. Before 0.13, that was the entry itself.
pub(super) fn version_of(entry: Item<'_>) -> Option<Item<'_>> {
    if entry.value.is_object() { entry.get("version") } else { Some(entry) }
}

impl Entry<'_> {
    fn alias_list(&self) -> String {
        self.aliases.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
    }

    /// The lines of the arguments that `old` lacks.
    fn lines(&self, old: Option<Item<'_>>) -> String {
        let arguments = [
            ("source", self.source.map(spell::quoted)),
            ("version", (!self.version.is_empty()).then(|| spell::quoted(&self.version))),
            ("configuration_aliases", (!self.aliases.is_empty()).then(|| format!("[{}]", self.alias_list()))),
        ];
        let missing = arguments.into_iter().filter(|(name, _)| old.is_none_or(|old| old.get(name).is_none()));
        missing
            .filter_map(|(name, value)| Some(format!("{name} = {}", value?)))
            .collect::<Vec<_>>()
            .join("\n")
    }

    fn object(&self) -> String {
        match self.lines(None) {
            lines if lines.is_empty() => "{}".to_owned(),
            lines => format!("{{\n{lines}\n}}"),
        }
    }

    pub(super) fn text(&self) -> String {
        let comments: String = self.comments.iter().flat_map(|comment| [comment, "\n"]).collect();
        format!("{comments}{} = {}", self.provider, self.object())
    }

    pub(super) fn update(&self, old: Item<'_>) -> Fix {
        if !self.is_needed {
            return Fix::none();
        }
        if !old.value.is_object() {
            return Fix::text(old.value, old.value.span(), self.object());
        }
        let without_spaces = |text: &str| text.replace(' ', "");
        let mut fixes = Vec::new();
        if let Some(version) = old.get("version").map(|version| version.value)
            && version.literal().is_some_and(|text| without_spaces(text) != without_spaces(&self.version))
        {
            fixes.push(Fix::text(version, version.span(), spell::quoted(&self.version)));
        }
        if let Some(list) =
            old.get("configuration_aliases").map(|it| it.value).filter(|_| !self.aliases.is_empty())
        {
            fixes.push(match list.children().pop() {
                Some(last) => Fix::insert(last, last.span().end(), format!(", {}", self.alias_list())),
                None => Fix::insert(list, list.span().start() + 1, self.alias_list()),
            });
        }
        let lines = self.lines(Some(old));
        fixes.extend((!lines.is_empty()).then(|| Fix::append(old.value, pieces![lines])));
        fixes.into_iter().collect()
    }
}
