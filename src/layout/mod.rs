//! Lays out rewritten text as `terraform fmt` would, and leaves the rest as it is.
//!
//! The text is cut into tokens and lines. Three steps then decide the gap before each token, each
//! building on the one before: spacing within a line, indentation, and the alignment of columns.

mod align;
mod indent;
mod page;
mod spacing;
#[cfg(test)]
mod tests;
mod token;

use crate::text::Span;
use page::Page;

/// The replacements, sorted and disjoint, that tidy the `touched` parts of `text`.
///
/// `text` is HCL 2 with LF line ends. `touched` is sorted and disjoint, and an empty span in it marks a
/// deletion; one at the start of a line stands for removed lines. Only spaces and tabs between tokens
/// change, so comments, the literal text of strings and whole heredocs stay as they are.
pub(crate) fn tidy<'a>(text: &'a str, mut touched: &'a [Span]) -> Vec<(Span, String)> {
    if touched.is_empty() {
        return Vec::new();
    }
    let (mut replacements, mut votes) = (Vec::new(), indent::Votes::default());
    for tokens in token::pages(text) {
        let mut page = Page::new(text, tokens, &mut touched);
        spacing::respace(&mut page);
        indent::reindent(&mut page, &mut votes);
        align::realign(&mut page);
        replacements.extend(page.gaps.into_replacements());
    }
    replacements
}
