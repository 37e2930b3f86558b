//! Parses a file whose language is not known yet, and picks the most helpful error if that fails.

use super::{Document, ErrorKind, Kind, Language, Mixing, Parsed, SyntaxError};
use crate::terraform::file_names;
use crate::text::{Span, is_raw_byte, line_end, line_start};

/// Parses `document` as 0.11 if possible, otherwise as 1.x, and otherwise as a mixture of the two.
pub(crate) fn read_either(document: &mut Document) -> Parsed<()> {
    // 0.11 never read a `.tofu` file.
    if file_names::is_for_opentofu(document.file_name()) && document.parse(Language::Modern).is_ok() {
        return Ok(());
    }
    let as_legacy = document.parse(Language::Legacy);
    // A file that exceeds a limit may still be 0.11 code, so it must not be read as 1.x instead.
    if let Some(limit) = as_legacy.as_ref().err().filter(|error| error.kind == ErrorKind::PastLimit) {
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
    for string in document.nodes_where(|kind| matches!(kind, Kind::Template(..))) {
        if string.texts().any(|(span, _)| string.source(span).contains(is_raw_byte)) {
            return Err(SyntaxError::new(string.span(), "this string is not UTF-8; save the file as UTF-8"));
        }
    }
    Ok(())
}

impl Document {
    /// Parses the current text as a mixture of both languages. An error leaves the document unchanged.
    pub(crate) fn parse_mixed(&mut self, mixing: Mixing) -> Parsed<()> {
        let before = self.mixing.replace(mixing);
        self.parse(Language::Legacy).inspect_err(|_| self.mixing = before)
    }

    /// Parses a mixed file again, reading as 0.11 whatever is valid in both languages.
    pub(crate) fn prefer_legacy(&mut self) {
        self.parse_mixed(Mixing::PrefersLegacy).ok();
    }
}

/// Picks the error of the parser that got furthest, since the file was probably written in its language.
fn likeliest(text: &str, legacy: SyntaxError, modern: SyntaxError, mixed: SyntaxError) -> SyntaxError {
    let modern =
        if mixed.span.start() > modern.span.start().max(legacy.span.start()) { mixed } else { modern };
    let legacy_at = legacy.span.start();
    let modern_at = modern.span.start();
    let in_string =
        text.get(..legacy_at).is_some_and(|before| before[line_start(text, legacy_at)..].contains("${"));
    if in_string && text[legacy_at..].starts_with("\\\"") {
        let message = "only Terraform before 0.7 accepts `\\\"` inside `${ }`; remove the backslash";
        return SyntaxError::new(legacy.span, message);
    }
    if modern.kind == ErrorKind::PastLimit {
        return SyntaxError::past_limit(modern_at, "this is nested too deeply or has too many operations");
    }
    let is_legacy = modern_at <= legacy_at || in_string && modern_at <= line_end(text, legacy_at);
    if is_cut_short(text, legacy_at.max(modern_at)) {
        return if is_legacy { legacy.cut_short() } else { modern.cut_short() };
    }
    if is_legacy {
        return legacy;
    }
    let hint = "if Terraform accepts this file, its syntax is newer than this version of tflift supports";
    SyntaxError::new(modern.span, format!("{}; {hint}", modern.message))
}

/// Whether the file looks truncated: the parsers reached an unfinished last line, or a block is still open.
fn is_cut_short(text: &str, furthest: usize) -> bool {
    let ends_line = text.ends_with('\n');
    let text = text.trim_end();
    let last_line = &text[line_start(text, text.len())..];
    let is_closed =
        last_line.starts_with(['#', '/']) || last_line.ends_with('}') && !last_line.starts_with([' ', '\t']);
    !is_closed
        && (!ends_line && furthest >= text.len() - last_line.len()
            || text.matches('{').count() > text.matches('}').count())
}

/// Recognises UTF-16 and merge conflicts, for which a parser's own error would be confusing.
fn known_cause(text: &str) -> Option<SyntaxError> {
    let head: Vec<char> = text.chars().take(64).collect();
    if head.iter().filter(|character| **character == '\0').count() * 3 > head.len() {
        return Some(SyntaxError::at(0, "this file is UTF-16 or binary; save it as UTF-8"));
    }
    let at =
        text.match_indices("<<<<<<<").map(|(at, _)| at).find(|at| *at == 0 || text[..*at].ends_with('\n'))?;
    let marker = Span::new(at, line_end(text, at));
    Some(SyntaxError::new(marker, "this is a merge conflict marker; resolve the conflict first"))
}
