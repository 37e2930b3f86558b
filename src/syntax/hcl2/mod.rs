//! Parses HCL 2 with hcl-edit, and keeps only the spans and the string values from its result.

mod body;
mod expression;
mod shortcut;
mod template;

use hcl_edit::parser;

use super::decode::Decoded;
use super::mask::Enclosure;
use super::tokens::skip_trivia;
use super::tree::{NodeId, Parts};
use super::{ErrorKind, Kind, Parsed, Quoting, SyntaxError, Tree, mask};
use crate::text::Span;

pub(super) fn parse(text: &str) -> Parsed<Tree> {
    shortcut::parse(text).map_or_else(|| parse_in_full(text), Ok)
}

/// Parses a file without the shortcut. It goes one top-level block at a time, as hcl-edit's tree is large.
fn parse_in_full(text: &str) -> Parsed<Tree> {
    let (masked, mut pieces) = mask::body(text)?;
    let whole = Span::new(0, text.len());
    if !holds_only_blocks(&masked, &pieces) {
        pieces = vec![whole];
    }
    let mut tree = Tree::default();
    let mut items = Vec::with_capacity(pieces.len());
    for piece in pieces {
        let body = parse_masked(piece.of(text), piece.of(&masked), parser::parse_body)
            .map_err(|error| error.relocated(|at| piece.start() + at))?;
        let mut reader = Reader { source: text, decoded: &Decoded::unchanged(text, piece), tree: &mut tree };
        items.extend(body.iter().map(|structure| reader.structure(structure)));
    }
    tree.push(whole, Kind::Object(&items));
    Ok(tree)
}

/// The trees from the shortcut and from hcl-edit, for comparison. `None` if the shortcut declines `text`, or
/// if hcl-edit finds it nested too deeply: the shortcut's blocks do not count towards that limit.
#[cfg(any(test, fuzzing))]
pub(crate) fn both_readings(text: &str) -> Option<(Tree, Parsed<Tree>)> {
    let (quick, full) = (shortcut::parse(text)?, parse_in_full(text));
    let is_past_limit = full.as_ref().is_err_and(|error| error.kind == ErrorKind::PastLimit);
    (!is_past_limit).then_some((quick, full))
}

/// Whether `masked` holds nothing but `blocks`, and no two of them share a line.
fn holds_only_blocks(masked: &str, blocks: &[Span]) -> bool {
    let mut done = 0;
    let is_apart = |block: &Span| {
        // The range is invalid for two blocks on one line, because they get the same start.
        let Some(gap) = masked.get(done..block.start()) else { return false };
        let is_apart = gap.trim_ascii().is_empty() && (done == 0 || gap.contains('\n'));
        done = block.end();
        is_apart
    };
    blocks.iter().all(is_apart) && masked[done..].trim_ascii().is_empty()
}

/// Parses the parts of a template that has no HCL quotes around it, such as a JSON string.
pub(super) fn parts(source: &str, decoded: &Decoded, tree: &mut Tree) -> Parsed<Parts> {
    let template = mask::template(&decoded.text)
        .and_then(|masked| parse_masked(&decoded.text, &masked, parser::parse_template))
        .map_err(|error| error.relocated(|at| decoded.offset(at)))?;
    Ok(Reader { source, decoded, tree }.parts(template.iter()))
}

/// Parses a whole template file.
pub(super) fn parse_template(text: &str) -> Parsed<Tree> {
    let mut tree = Tree::default();
    let whole = Span::new(0, text.len());
    let parts = parts(text, &Decoded::unchanged(text, whole), &mut tree)?;
    tree.push(whole, Kind::Template(Quoting::Bare, &parts));
    Ok(tree)
}

/// Parses the one value that starts at offset `start`, and adds it to `tree`.
pub(super) fn value(source: &str, start: usize, enclosure: Enclosure, tree: &mut Tree) -> Parsed<NodeId> {
    let in_file = |error: SyntaxError| error.relocated(|at| start + at);
    let masked = mask::value(&source[start..], enclosure).map_err(in_file)?;
    let masked = masked.trim_end();
    let decoded = Decoded::unchanged(source, Span::new(start, start + masked.len()));
    let expression = parse_masked(&decoded.text, masked, parser::parse_expr).map_err(in_file)?;
    Ok(Reader { source, decoded: &decoded, tree }.expression(&expression))
}

pub(super) fn is_expression(text: &str) -> bool {
    let mut tree = Tree::default();
    value(text, 0, Enclosure::Argument, &mut tree).is_ok_and(|value| tree.span(value).end() == text.len())
}

/// Runs `parse` on the masked copy. Its error may name brackets that the author never wrote, so the error
/// from the real text is used if it is at the same offset.
fn parse_masked<T>(text: &str, masked: &str, parse: fn(&str) -> Result<T, parser::Error>) -> Parsed<T> {
    parse(masked).map_err(|error| {
        let at = error.location().offset();
        let real = parse(text).err().filter(|real| real.location().offset() == at);
        let error = real.unwrap_or(error);
        // hcl-edit's errors have no kind: only the message shows that one of its limits was reached.
        let is_limit = error.message().contains("expected at most");
        let kind = if is_limit { ErrorKind::PastLimit } else { ErrorKind::Invalid };
        SyntaxError { kind, ..SyntaxError::at(at, error.message()) }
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

    /// The span of the one-byte token after `span`, such as `=` or `{`.
    fn mark_after(&self, span: Span) -> Span {
        let at = skip_trivia(self.source, span.end()).unwrap_or(span.end());
        Span::new(at, at + 1)
    }
}
