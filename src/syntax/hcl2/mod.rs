//! Reads HCL 2 through hcl-edit, keeping only its spans and the values of its strings.

mod body;
mod expression;
mod shortcut;
mod template;

use hcl_edit::parser;

use super::decode::Decoded;
use super::mask::Place;
use super::tokens::skip_trivia;
use super::tree::{NodeId, Parts};
use super::{Kind, Parsed, Quoting, SyntaxError, Tree, mask};
use crate::text::Span;

pub(super) fn parse(text: &str) -> Parsed<Tree> {
    shortcut::parse(text).map_or_else(|| parse_in_full(text), Ok)
}

/// Reads one top-level block at a time, since hcl-edit's tree is large.
fn parse_in_full(text: &str) -> Parsed<Tree> {
    let ((masked, mut pieces), whole) = (mask::body(text)?, Span::new(0, text.len()));
    if !are_all_of(&masked, &pieces) {
        pieces = vec![whole];
    }
    let (mut tree, mut items) = (Tree::default(), Vec::with_capacity(pieces.len()));
    for piece in pieces {
        let body = parse_masked(piece.of(text), piece.of(&masked), parser::parse_body)
            .map_err(|error| SyntaxError::at(piece.start() + error.span.start(), error.message))?;
        let mut reader = Reader { source: text, decoded: &Decoded::unchanged(text, piece), tree: &mut tree };
        items.extend(body.iter().map(|structure| reader.structure(structure)));
    }
    tree.push(whole, Kind::Object(&items));
    Ok(tree)
}

/// The trees that the shortcut and hcl-edit give, if the shortcut takes `text`.
#[cfg(any(test, fuzzing))]
pub(crate) fn both_readings(text: &str) -> Option<(Tree, Parsed<Tree>)> {
    Some((shortcut::parse(text)?, parse_in_full(text)))
}

/// Whether `masked` holds nothing but these blocks, each on lines of its own.
fn are_all_of(masked: &str, blocks: &[Span]) -> bool {
    let mut done = 0;
    let is_apart = |block: &Span| {
        // Two blocks on one line share their start.
        let Some(gap) = masked.get(done..block.start()) else { return false };
        let is_apart = gap.trim_ascii().is_empty() && (done == 0 || gap.contains('\n'));
        done = block.end();
        is_apart
    };
    blocks.iter().all(is_apart) && masked[done..].trim_ascii().is_empty()
}

/// The parts of a template that stands on its own, as in a JSON string.
pub(super) fn parts(source: &str, decoded: &Decoded, tree: &mut Tree) -> Parsed<Parts> {
    let template = mask::template(&decoded.text)
        .and_then(|masked| parse_masked(&decoded.text, &masked, parser::parse_template))
        .map_err(|error| SyntaxError::at(decoded.offset(error.span.start()), error.message))?;
    Ok(Reader { source, decoded, tree }.parts(template.iter()))
}

/// A whole template file.
pub(super) fn parse_template(text: &str) -> Parsed<Tree> {
    let (mut tree, whole) = (Tree::default(), Span::new(0, text.len()));
    let parts = parts(text, &Decoded::unchanged(text, whole), &mut tree)?;
    tree.push(whole, Kind::Template(Quoting::Bare, &parts));
    Ok(tree)
}

/// Adds the value that starts at `start` of a mixed file to its tree.
pub(super) fn value(source: &str, start: usize, place: Place, tree: &mut Tree) -> Parsed<NodeId> {
    let in_file = |error: SyntaxError| SyntaxError::at(start + error.span.start(), error.message);
    let masked = mask::value(&source[start..], place).map_err(in_file)?;
    let masked = masked.trim_end();
    let decoded = Decoded::unchanged(source, Span::new(start, start + masked.len()));
    let expression = parse_masked(&decoded.text, masked, parser::parse_expr).map_err(in_file)?;
    Ok(Reader { source, decoded: &decoded, tree }.expression(&expression))
}

pub(super) fn is_expression(text: &str) -> bool {
    let mut tree = Tree::default();
    value(text, 0, Place::Argument, &mut tree).is_ok_and(|value| tree.span(value).end() == text.len())
}

/// An error in the copy may speak of brackets that the author never wrote, so the real text words it if it can.
fn parse_masked<T>(text: &str, masked: &str, parse: fn(&str) -> Result<T, parser::Error>) -> Parsed<T> {
    parse(masked).map_err(|error| {
        let at = error.location().offset();
        let real = parse(text).err().filter(|real| real.location().offset() == at);
        SyntaxError::at(at, real.unwrap_or(error).message())
    })
}

struct Reader<'a> {
    source: &'a str,
    decoded: &'a Decoded<'a>,
    tree: &'a mut Tree,
}

impl Reader<'_> {
    fn span(&self, of: &impl hcl_edit::Span) -> Span {
        of.span().map_or_else(Span::default, |range| self.decoded.span(range.start, range.end))
    }

    /// The one-byte mark that follows `span`, such as `=` or `{`.
    fn mark_after(&self, span: Span) -> Span {
        let at = skip_trivia(self.source, span.end()).unwrap_or(span.end());
        Span::new(at, at + 1)
    }
}
