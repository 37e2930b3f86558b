//! Which modules get version constraints, and where in a module those go.

use crate::analysis::{Context, Module};
use crate::rewrite::placement::{free_file, is_own, start_of};
use crate::rewrite::{FileChange, Fix, pieces};
use crate::syntax::{Document, Item};
use crate::terraform::version::{Constraint, Version};
use crate::text::Span;

/// Whether `module` gets the version constraints that mark it as migrated. A module that was only guessed
/// to be 0.11 gets them only if it has to change anyway.
pub(super) fn is_marked_migrated(cx: &Context<'_>, module: &Module<'_>) -> bool {
    let has_changed =
        || module.folder.all_files().any(|file| !cx.estate.documents[file.0].history.is_empty());
    let has_pin = || module.providers.iter().any(|block| block.get("version").is_some());
    let excludes_1_x = || module.setting("required_version").any(|item| !allows(item, Version(1, 0, 0)));
    module.was_legacy()
        && !module.documents.is_empty()
        && (!module.folder.guessed || has_changed() || has_pin() || excludes_1_x())
}

/// Whether the constraint in `item` allows `first` or a later release.
pub(super) fn allows(item: Item<'_>, first: Version) -> bool {
    item.value.literal().and_then(Constraint::parse).is_none_or(|constraint| constraint.allows_from(first))
}

/// The settings with this name outside override files, in the order in which Terraform loads them.
pub(super) fn base_settings<'a>(module: &Module<'a>, name: &str) -> Vec<Item<'a>> {
    module.setting(name).filter(|setting| !setting.node.document().is_override()).collect()
}

/// Removes a nested block from a `terraform` block, and the `terraform` block too if nothing else is in it.
pub(super) fn remove_setting(setting: Item<'_>) -> Fix {
    if setting.node.document().is_json {
        return Fix::cut(setting.node, json_property(setting));
    }
    let emptied = setting.parent().filter(|block| block.items().count() == 1);
    Fix::remove(emptied.unwrap_or(setting).node)
}

/// The whole property that declares a block in JSON, where labels and arrays add brackets around the body.
fn json_property(block: Item<'_>) -> Span {
    let text = &block.node.document().text;
    let opened = block.key().span().until(block.value.span()).of(text).matches(['{', '[']).count();
    let body_end = block.value.span().end();
    let last_closed = text[body_end..].match_indices(['}', ']']).take(opened).last();
    Span::new(block.key().span().start(), last_closed.map_or(body_end, |(at, _)| body_end + at + 1))
}

/// Where a new setting goes.
pub(super) enum InsertionPoint<'a> {
    Block(Item<'a>),
    Before(Item<'a>),
    EndOf(&'a Document),
    NewFile(std::path::PathBuf),
}

impl<'a> InsertionPoint<'a> {
    /// Returns `None` for modern code with no suitable file, because modern code never gets a new file.
    pub(super) fn of(cx: &Context<'a>, module: &Module<'a>) -> Option<Self> {
        let is_for_versions =
            |document: &Document| matches!(document.file_name(), "versions.tf" | "versions.tofu");
        let blocks = || module.settings.iter().copied().filter(|block| is_own(cx, block.node.document()));
        let documents = || module.documents.iter().copied().filter(|document| is_own(cx, document));
        let block = blocks().find(|block| block.get("required_version").is_some());
        let block = block.or_else(|| blocks().find(|block| is_for_versions(block.node.document())));
        let usual =
            block.map(Self::Block).or_else(|| documents().find(|it| is_for_versions(it)).map(Self::EndOf));
        if usual.is_some() {
            return usual;
        }
        if is_marked_migrated(cx, module) {
            return Some(Self::NewFile(free_file(cx, module, "versions")));
        }
        let items = || documents().flat_map(Document::items);
        let first = || items().find(|block| block.name() == "provider").or_else(|| items().next());
        blocks().next().map(Self::Block).or_else(|| first().map(Self::Before))
    }

    /// Adds `setting` to a `terraform` block here.
    pub(super) fn add(&self, setting: &str) -> Fix {
        let whole = format!("terraform {{\n{setting}\n}}\n");
        match self {
            Self::Block(block) => match block.get("required_version") {
                Some(version) => Fix::add_after(version, pieces!["\n", setting]),
                None if block.items().next().is_none() => Fix::prepend(block.value, pieces![setting]),
                None => Fix::prepend(block.value, pieces![setting, "\n"]),
            },
            Self::Before(item) => Fix::insert(item.node, start_of(*item), format!("{whole}\n")),
            Self::EndOf(document) => {
                let breaks = document.text.len() - document.text.trim_end_matches('\n').len();
                let gap = if document.text.is_empty() { 0 } else { 2_usize.saturating_sub(breaks) };
                Fix::insert(document.root(), document.text.len(), "\n".repeat(gap) + &whole)
            }
            Self::NewFile(path) => Fix::file(FileChange::Create { path: path.clone(), text: whole }),
        }
    }
}
