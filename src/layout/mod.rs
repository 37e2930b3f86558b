//! Formats rewritten text as `terraform fmt` would, and leaves all other text unchanged.
//!
//! The text is split into tokens and lines. Three steps then set the gap (the spaces and tabs) before each
//! token: spacing within a line, then indentation, then the alignment of columns.

mod align;
mod indent;
mod page;
mod spacing;
#[cfg(test)]
mod tests;
mod token;

use crate::text::Span;
use page::Page;

/// Returns the sorted, disjoint replacements that format the `touched` (edited) parts of `text`.
///
/// `text` is HCL 2 with LF line endings. `touched` is sorted and disjoint. An empty span in it marks a
/// deletion, which at the start of a line means removed lines. Only spaces and tabs between tokens change, so
/// comments, the literal text of strings and whole heredocs stay as they are.
pub(crate) fn tidy<'a>(text: &'a str, mut touched: &'a [Span]) -> Vec<(Span, String)> {
    if touched.is_empty() {
        return Vec::new();
    }
    let mut replacements = Vec::new();
    let mut step_counts = indent::StepCounts::default();
    for tokens in token::pages(text) {
        let mut page = Page::new(text, tokens, &mut touched);
        spacing::respace(&mut page);
        indent::reindent(&mut page, &mut step_counts);
        align::realign(&mut page);
        replacements.extend(page.gaps.into_replacements());
    }
    replacements
}
