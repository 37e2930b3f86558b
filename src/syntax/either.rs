//! Reads a file whose language is not known yet, and says plainly why if it is in neither.

use super::{Document, Kind, Language, Parsed, SyntaxError};
use crate::text::{Span, is_raw_byte, line_end};

/// Parses `document` as 0.11 if it can be, and as 1.x otherwise.
pub(crate) fn read_either(document: &mut Document) -> Parsed<()> {
    if let Err(legacy) = document.parse(Language::Legacy)
        && let Err(modern) = document.parse(Language::Modern)
    {
        // The parser that got further is the one that the file was written for.
        let error = if modern.span.start() > legacy.span.start() && !legacy.message.contains("limit") {
            modern
        } else {
            legacy
        };
        return Err(known_cause(&document.text).unwrap_or(error));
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
