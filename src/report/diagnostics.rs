//! Findings and failures for a terminal, each with its place and its line of source.

use std::path::Path;

use annotate_snippets::{AnnotationKind, Level as Severity, Origin, Renderer, Snippet, Title};
use console::style;

use super::causes::{self, Cause};
use super::{escape, level_name, place};
use crate::migration::Excerpt;
use crate::{Failure, Finding, Level};

/// The columns of source that are shown for a further place of one cause.
const SHORT_EXCERPT: usize = 60;

/// Each cause once, with all its places. The gravest come last, where a terminal still shows them.
pub(crate) fn findings(findings: &[Finding]) -> impl Iterator<Item = String> {
    let mut causes = causes::of(findings);
    causes.sort_by_key(|cause| cause.first.level);
    causes.into_iter().map(cause)
}

fn cause(Cause { first, others }: Cause<'_>) -> String {
    let mut out = finding(first);
    out.pop();
    for other in others {
        let place = place(&other.path, other.line, other.column);
        let source = other.excerpt.as_ref().map_or("", |excerpt| excerpt.text.trim());
        let source = console::truncate_str(&escape::terminal(source), SHORT_EXCERPT, "...").into_owned();
        let label = style("also").for_stderr().blue().bright().bold();
        out +=
            format!("{label} {}  {}", escape::terminal(&place), style(source).for_stderr().dim()).trim_end();
        out.push('\n');
    }
    out + "\n"
}

pub(crate) fn finding(finding: &Finding) -> String {
    let severity = match finding.level {
        Level::Manual => Severity::ERROR,
        Level::Review => Severity::WARNING,
        Level::Advice | Level::Safe => Severity::INFO,
    };
    let title = severity
        .with_name(level_name(finding.level))
        .primary_title(escape::terminal(&finding.message))
        .id(escape::terminal(&finding.name));
    render(title, &finding.path, (finding.line, finding.column), finding.excerpt.as_ref())
}

pub(crate) fn failure(failure: &Failure) -> String {
    let message = without_error_number(&failure.message);
    let title = Severity::ERROR.primary_title(escape::terminal(&message));
    render(title, &failure.path, (failure.line, failure.column), failure.excerpt.as_ref())
}

/// An error that belongs to no line. The message may have several.
pub(crate) fn error(message: &str) -> String {
    let label = style("error").for_stderr().red().bright().bold();
    format!("{label}: {}\n", escape::terminal_lines(&without_error_number(message)))
}

/// Rust ends the system's words with `(os error 2)`, which tells a person nothing more.
fn without_error_number(message: &str) -> String {
    match message.split_once(" (os error ").and_then(|(before, rest)| Some((before, rest.split_once(')')?.1)))
    {
        Some((before, after)) => format!("{before}{after}"),
        None => message.to_owned(),
    }
}

fn render(title: Title<'_>, path: &Path, (line, column): (u32, u32), excerpt: Option<&Excerpt>) -> String {
    let renderer = if console::colors_enabled_stderr() { Renderer::styled() } else { Renderer::plain() };
    let place = escape::terminal(&place(path, line, column)).into_owned();
    let Some(excerpt) = excerpt.filter(|_| line > 0) else {
        return renderer.render(&[title.element(Origin::path(place))]) + "\n\n";
    };
    let [before, marked, after] = split(excerpt).map(escape::terminal);
    let highlight = before.len()..before.len() + marked.len();
    let snippet = Snippet::source([&*before, &marked, &after].concat())
        .path(&*place)
        .line_start(line as usize)
        .annotation(AnnotationKind::Primary.span(highlight));
    let text = renderer.render(&[title.element(snippet)]);
    // The renderer appends a column of its own, which is wrong for an excerpt that was cut short.
    let appended = format!("{place}:{line}:{}", before.chars().count() + 1);
    text.replacen(&appended, &place, 1) + "\n\n"
}

/// The text before, in and after the highlight.
fn split(excerpt: &Excerpt) -> [&str; 3] {
    let text = excerpt.text.trim_end_matches(['\r', '\n']);
    let start = text.floor_char_boundary(excerpt.highlight.start);
    let end = text.floor_char_boundary(excerpt.highlight.end).max(start);
    [&text[..start], &text[start..end], &text[end..]]
}
