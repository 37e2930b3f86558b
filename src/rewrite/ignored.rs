//! Adds entries to a resource's `ignore_changes`.

use super::{Fix, pieces};
use crate::syntax::Item;

impl Fix {
    /// Adds `entries`, spelled for the file that holds `resource`, unless changes to them are ignored already.
    /// `reason` becomes a comment above a new `lifecycle` block.
    pub(crate) fn ignore_changes(resource: Item<'_>, entries: &[String], reason: &str) -> Self {
        let is_json = resource.node.document().is_json;
        let list = if is_json || entries.len() <= 2 {
            format!("[{}]", entries.join(", "))
        } else {
            format!("[\n{},\n]", entries.join(",\n"))
        };
        let Some(lifecycle) = resource.get("lifecycle") else {
            let text = if is_json {
                format!("\"lifecycle\": {{\"ignore_changes\": {list}}}")
            } else {
                format!("\n# {reason}\nlifecycle {{\nignore_changes = {list}\n}}")
            };
            return Self::append(resource.value, pieces![text]);
        };
        let Some(present) = lifecycle.get("ignore_changes").map(|item| item.value) else {
            return Self::add_argument(lifecycle, lifecycle.items().next_back(), "ignore_changes", &list);
        };
        // What is not a list is the keyword `all`.
        let Some(old) = present.as_list() else { return Self::none() };
        let Some(first) = old.first() else { return Self::text(present, present.span(), list) };
        let is_ignored = |entry: &str| {
            let argument = entry.trim_matches('"').split('[').next().unwrap_or_default();
            old.iter().any(|it| [argument, "*"].contains(&it.text().trim_matches('"')))
        };
        let separator = if present.text().contains('\n') { ",\n" } else { ", " };
        let new: String =
            entries.iter().filter(|it| !is_ignored(it)).flat_map(|it| [it, separator]).collect();
        if new.is_empty() { Self::none() } else { Self::insert(present, first.span().start(), new) }
    }
}
