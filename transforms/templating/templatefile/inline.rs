//! Turns an inline template into a plain string, replacing each variable with its expression from `vars`.

use super::Converted;
use super::rendering::{Rendering, as_string};
use super::text::{Text, ignores_type};
use crate::rewrite::pieces;
use crate::syntax::{Kind, Node, Part, Quoting};
use crate::text::{Piece, Span, spell};
use crate::transforms::templating::as_local::quoted_literal;

/// Followed by a number, this marks where the enclosing string interpolates a value into the template.
const PLACEHOLDER: &str = "tflift_hole_";
const COMPUTED_TEMPLATE: &str = "its template is computed, which needs `templatestring()` from Terraform 1.9";

pub(super) fn render<'a>(rendering: &mut Rendering<'_, 'a>, string: Node<'a>) -> Converted<Vec<Piece>> {
    let (source, placeholders) = with_placeholders(string)?;
    if !placeholders.iter().all(|placeholder| rendering.is_plain_text(*placeholder)) {
        return Err(COMPUTED_TEMPLATE);
    }
    let text = Text::parse(&source)?;
    rendering.bound_names.extend(text.bound_names().map(str::to_owned));
    let marker = match string.kind() {
        Kind::Template(Quoting::Heredoc(heredoc), _) if source.ends_with('\n') => {
            Some(string.source(heredoc.marker))
        }
        _ => None,
    };
    // `~` strips white space from one line in a template, but across lines in a quoted string.
    if marker.is_none() && source.contains('\n') && (source.contains("{~") || source.contains("~}")) {
        return Err("its template strips white space with `~`, which works differently in a quoted string");
    }
    let mut changes = substitutions(rendering, &text, &placeholders, marker.is_none())?;
    if marker.is_none() {
        let bodies = text.document().nodes_where(|kind| matches!(kind, Kind::Template(Quoting::Bare, _)));
        changes.extend(
            bodies.flat_map(Node::texts).map(|(span, value)| (span, pieces![spell::in_quotes(value)])),
        );
    }
    changes.sort_by_key(|(span, _)| *span);

    let opening = marker.map_or("\"".to_owned(), |marker| format!("<<{marker}\n"));
    let closing = marker.unwrap_or("\"");
    let mut all = pieces![opening];
    let mut done = 0;
    for (span, new) in changes {
        all.push(source[done..span.start()].into());
        all.extend(new);
        done = span.end();
    }
    all.extend(pieces![&source[done..], closing]);
    let gives_other_type = text.sole_expression().is_some_and(|it| it.as_reference().is_none());
    Ok(if gives_other_type { as_string(all) } else { all })
}

/// The template as the provider received it, and the expression behind each placeholder.
fn with_placeholders(string: Node<'_>) -> Converted<(String, Vec<Node<'_>>)> {
    let mut text = String::new();
    let mut placeholders = Vec::new();
    for part in string.parts() {
        match part {
            Part::Text(run) => text += string.meaning(run),
            Part::Interpolation { expression, strips: false, .. } => {
                text += &format!("${{{PLACEHOLDER}{}}}", placeholders.len());
                placeholders.push(string.at(*expression));
            }
            _ => return Err(COMPUTED_TEMPLATE),
        }
    }
    Ok((text, placeholders))
}

fn substitutions<'a>(
    rendering: &Rendering<'_, 'a>,
    text: &Text,
    placeholders: &[Node<'a>],
    in_quotes: bool,
) -> Converted<Vec<(Span, Vec<Piece>)>> {
    let mut changes = Vec::new();
    let mut filled = 0;
    for (reference, name) in text.vars() {
        let is_text =
            reference.parent().is_some_and(|it| matches!(it.kind(), Kind::Template(Quoting::Bare, _)));
        let value = match name
            .strip_prefix(PLACEHOLDER)
            .and_then(|number| placeholders.get(number.parse::<usize>().ok()?))
        {
            Some(_) if !is_text => return Err(COMPUTED_TEMPLATE),
            Some(placeholder) => {
                filled += 1;
                *placeholder
            }
            None => {
                let entries = rendering
                    .entries
                    .as_ref()
                    .ok_or("its template is inline, and its `vars` is not a literal map")?;
                *entries
                    .get(name)
                    .filter(|_| reference.text() == name)
                    .ok_or("its template uses a variable that `vars` does not set")?
            }
        };
        let is_word = |text: &&str| !text.is_empty() && !text.contains(['$', '%', '{', '\n']);
        let word = value.literal().or_else(|| quoted_literal(value).map(|_| value.text()));
        changes.push(match word.filter(is_word).zip(plain_interpolation(reference)).filter(|_| is_text) {
            Some((word, span)) => {
                (span, pieces![if in_quotes { spell::in_quotes(word) } else { word.to_owned() }])
            }
            None => (reference.span(), operand(rendering, reference, value)),
        });
    }
    // A placeholder that follows a `$` is parsed as an escape, and so was not filled.
    if filled == placeholders.len() { Ok(changes) } else { Err(COMPUTED_TEMPLATE) }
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
    quoted_literal(value).map_or_else(|| as_string(pieces![value]), |text| pieces![text])
}
