//! Transforms that take a Terragrunt 0.18 tree to today's Terragrunt.

pub(super) mod flags;
pub(super) mod new_files;
pub(super) mod settings;
pub(super) mod source_top;
pub(super) mod sources;
pub(super) mod working_folder;

use crate::analysis::terragrunt::setting;
use crate::rewrite::{Fix, pieces};
use crate::syntax::Document;
use crate::text::{Span, line_end, line_start};

/// Adds `block` at the end of `document`.
fn append(document: &Document, block: &str) -> Fix {
    let gap = if document.text.trim().is_empty() { "" } else { "\n" };
    Fix::insert(document.root(), document.text.len(), format!("{gap}{block}\n"))
}

/// Adds `items` at the end of the `terraform` block of `document`, which is created if there is none.
fn add_to_terraform_block(document: &Document, items: &str) -> Fix {
    match setting(document, "terraform") {
        Some(block) if block.items().next().is_some() => Fix::append(block.value, pieces!["\n", items]),
        Some(block) => Fix::append(block.value, pieces![items]),
        None => append(document, &format!("terraform {{\n{items}\n}}")),
    }
}

/// The lines of `text` that hold a `TFLIFT-TODO` comment of `transform`, each with its line break.
fn todo_lines(text: &str, transform: &str) -> Vec<Span> {
    let mark = format!("# TFLIFT-TODO({transform})");
    let line = |at| Span::new(line_start(text, at), (line_end(text, at) + 1).min(text.len()));
    let lines = text.match_indices(&mark).map(|(at, _)| line(at));
    lines.filter(|line| line.of(text).trim_start().starts_with(&mark)).collect()
}
