//! Reads a file whose language is not known yet, and says plainly why if it is in neither.

use super::{Document, Kind, Language, Mixing, Parsed, SyntaxError};
use crate::text::{Span, is_raw_byte, line_end, line_start};

/// Parses `document` as 0.11 if it can be, or else as 1.x, or else as a mixture of the two.
pub(crate) fn read_either(document: &mut Document) -> Parsed<()> {
    let as_legacy = document.parse(Language::Legacy);
    // Such a file may well be 0.11, and must not pass for 1.x.
    if let Some(limit) = as_legacy.as_ref().err().filter(|error| error.is_past_limit()) {
        return Err(limit.clone());
    }
    if let Err(legacy) = as_legacy
        && let Err(modern) = document.parse(Language::Modern)
        && let Err(mixed) = document.parse_mixed(Mixing::PrefersModern)
    {
        return Err(
            known_cause(&document.text).unwrap_or_else(|| likeliest(&document.text, legacy, modern, mixed))
        );
    }
    if document.text.is_ascii() {
        return Ok(());
    }
    let strings = document.nodes_where(|kind| matches!(kind, Kind::Template(..)));
    match strings
        .into_iter()
        .find(|string| string.texts().any(|(span, _)| string.source(span).contains(is_raw_byte)))
    {
        Some(string) => Err(SyntaxError {
            span: string.span(),
            message: "this string is not UTF-8; save the file as UTF-8".into(),
        }),
        None => Ok(()),
    }
}

impl Document {
    /// Reads the present text as a mixture of both languages. On an error the document stays as it is.
    pub(crate) fn parse_mixed(&mut self, mixing: Mixing) -> Parsed<()> {
        let before = self.mixing.replace(mixing);
        self.parse(Language::Legacy).inspect_err(|_| self.mixing = before)
    }

    /// Reads as 0.11 all of the present text that can be.
    pub(crate) fn prefer_legacy(&mut self) {
        self.parse_mixed(Mixing::PrefersLegacy).ok();
    }
}

/// The parser that got furthest is the one that the file was written for.
fn likeliest(text: &str, legacy: SyntaxError, modern: SyntaxError, mixed: SyntaxError) -> SyntaxError {
    let modern =
        if mixed.span.start() > modern.span.start().max(legacy.span.start()) { mixed } else { modern };
    let (first, second) = (legacy.span.start(), modern.span.start());
    let in_string = text.get(..first).is_some_and(|before| before[line_start(text, first)..].contains("${"));
    if in_string && text[first..].starts_with("\\\"") {
        let message = "only Terraform before 0.7 takes `\\\"` inside `${ }`; write plain quotes there".into();
        return SyntaxError { message, ..legacy };
    }
    if modern.message.contains("limit") || modern.message.contains("expected at most") {
        return SyntaxError { message: "this is nested or chained beyond tflift's limit".into(), ..modern };
    }
    let is_legacy = second <= first || in_string && second <= line_end(text, first);
    if is_cut_short(text, first.max(second)) {
        let error = if is_legacy { legacy } else { modern };
        let hint = if error.message.contains("cut short") { "" } else { "; the file may be cut short" };
        return SyntaxError { message: format!("{}{hint}", error.message), ..error };
    }
    if is_legacy {
        return legacy;
    }
    let message = format!(
        "{}; if Terraform accepts this, its syntax is newer than this tflift knows. The file is left untouched",
        modern.message
    );
    SyntaxError { message, ..modern }
}

/// Whether the parsers got as far as an unfinished last line, or the file ends inside a top-level block.
fn is_cut_short(text: &str, furthest: usize) -> bool {
    let (ends_line, text) = (text.ends_with('\n'), text.trim_end());
    let last_line = &text[line_start(text, text.len())..];
    let is_closed =
        last_line.starts_with(['#', '/']) || last_line.ends_with('}') && !last_line.starts_with([' ', '\t']);
    !is_closed
        && (!ends_line && furthest >= text.len() - last_line.len()
            || text.matches('{').count() > text.matches('}').count())
}

fn known_cause(text: &str) -> Option<SyntaxError> {
    let head: Vec<char> = text.chars().take(64).collect();
    if head.iter().filter(|character| **character == '\0').count() * 3 > head.len() {
        return Some(SyntaxError::at(0, "this file is UTF-16, or not text at all; save it as UTF-8"));
    }
    let at =
        text.match_indices("<<<<<<<").map(|(at, _)| at).find(|at| *at == 0 || text[..*at].ends_with('\n'))?;
    let message = "this is a merge conflict marker; resolve the conflict first".into();
    Some(SyntaxError { span: Span::new(at, line_end(text, at)), message })
}
