//! An inline template as a plain string, with each var's expression in the place of its name.

use super::Converted;
use super::rendering::{Rendering, as_string};
use super::text::{Text, ignores_type};
use crate::rewrite::pieces;
use crate::syntax::{Kind, Node, Part, Quoting};
use crate::text::{Piece, Span, spell};

/// With a number after it, this stands in the template's text for an interpolation of the outer string.
const HOLE: &str = "tflift_hole_";
const TOO_COMPUTED: &str =
    "its text is computed, and only `templatestring()` of Terraform 1.9 can render that";

pub(super) fn render<'a>(rendering: &mut Rendering<'_, 'a>, string: Node<'a>) -> Converted<Vec<Piece>> {
    let (source, holes) = with_holes(string)?;
    if !holes.iter().all(|hole| rendering.is_plain_text(*hole)) {
        return Err(TOO_COMPUTED);
    }
    let text = Text::parse(&source)?;
    rendering.bound_names.extend(text.bound_names().map(str::to_owned));
    let marker = match string.kind() {
        Kind::Template(Quoting::Heredoc(heredoc), _) if source.ends_with('\n') => {
            Some(string.source(heredoc.marker))
        }
        _ => None,
    };
    // `~` strips one line of a template, but all white space in quotes.
    if marker.is_none() && source.contains('\n') && (source.contains("{~") || source.contains("~}")) {
        return Err("its text strips white space with `~`");
    }
    let mut changes = substitutions(rendering, &text, &holes, marker.is_none())?;
    if marker.is_none() {
        let bodies = text.document().nodes_where(|kind| matches!(kind, Kind::Template(Quoting::Bare, _)));
        changes.extend(
            bodies.flat_map(Node::texts).map(|(span, value)| (span, pieces![spell::in_quotes(value)])),
        );
    }
    changes.sort_by_key(|(span, _)| *span);

    let (opening, closing) =
        marker.map_or(("\"".to_owned(), "\""), |marker| (format!("<<{marker}\n"), marker));
    let (mut all, mut done) = (pieces![opening], 0);
    for (span, new) in changes {
        all.push(source[done..span.start()].into());
        all.extend(new);
        done = span.end();
    }
    all.extend(pieces![&source[done..], closing]);
    let gives_other_type = text.sole_expression().is_some_and(|it| it.as_reference().is_none());
    Ok(if gives_other_type { as_string(all) } else { all })
}

/// The text that the provider got, and the expressions that its holes stand for.
fn with_holes(string: Node<'_>) -> Converted<(String, Vec<Node<'_>>)> {
    let (mut text, mut holes) = (String::new(), Vec::new());
    for part in string.parts() {
        match part {
            Part::Text(run) => text += string.meaning(run),
            Part::Interpolation { expression, strips: false, .. } => {
                text += &format!("${{{HOLE}{}}}", holes.len());
                holes.push(string.at(*expression));
            }
            _ => return Err(TOO_COMPUTED),
        }
    }
    Ok((text, holes))
}

fn substitutions<'a>(
    rendering: &Rendering<'_, 'a>,
    text: &Text,
    holes: &[Node<'a>],
    in_quotes: bool,
) -> Converted<Vec<(Span, Vec<Piece>)>> {
    let (mut changes, mut filled) = (Vec::new(), 0);
    for (reference, name) in text.vars() {
        let is_text =
            reference.parent().is_some_and(|it| matches!(it.kind(), Kind::Template(Quoting::Bare, _)));
        let value = match name.strip_prefix(HOLE).and_then(|number| holes.get(number.parse::<usize>().ok()?))
        {
            Some(_) if !is_text => return Err(TOO_COMPUTED),
            Some(hole) => {
                filled += 1;
                *hole
            }
            None => {
                let entries = rendering
                    .entries
                    .as_ref()
                    .ok_or("its text is inline, and its vars are not spelled out")?;
                *entries
                    .get(name)
                    .filter(|_| reference.text() == name)
                    .ok_or("its text names a var that is not set")?
            }
        };
        let is_word = |text: &&str| !text.is_empty() && !text.contains(['$', '%', '{', '\n']);
        let word = value.literal().or_else(|| rendering.quoted_literal(value).map(|_| value.text()));
        changes.push(match word.filter(is_word).zip(plain_interpolation(reference)).filter(|_| is_text) {
            Some((word, span)) => {
                (span, pieces![if in_quotes { spell::in_quotes(word) } else { word.to_owned() }])
            }
            None => (reference.span(), operand(rendering, reference, value)),
        });
    }
    // A hole after a `$` was read as an escape.
    if filled == holes.len() { Ok(changes) } else { Err(TOO_COMPUTED) }
}

/// The span of the `${ }` that holds just `reference`, if it strips nothing.
fn plain_interpolation(reference: Node<'_>) -> Option<Span> {
    let parts = reference.parent()?.parts();
    let at = parts.partition_point(|part| match part {
        Part::Text(run) => run.span.end() <= reference.span().start(),
        Part::Interpolation { span, .. } => span.end() <= reference.span().start(),
        Part::Directive(directive) => reference.at(*directive).span().end() <= reference.span().start(),
    });
    if let Part::Interpolation { span, strips: false, .. } = parts.get(at)? { Some(*span) } else { None }
}

fn operand<'a>(rendering: &Rendering<'_, 'a>, reference: Node<'_>, value: Node<'a>) -> Vec<Piece> {
    if value.is_heredoc() {
        return pieces!["(", value, "\n)"];
    }
    if ignores_type(reference) || rendering.is_string(value) {
        return pieces![value.operand(reference.needs())];
    }
    rendering.quoted_literal(value).map_or_else(|| as_string(pieces![value]), |text| pieces![text])
}
