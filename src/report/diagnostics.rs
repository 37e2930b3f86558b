//! Prints findings and failures for a terminal, each with its location and its source line.

use std::path::Path;

use annotate_snippets::renderer::DEFAULT_TERM_WIDTH;
use annotate_snippets::{AnnotationKind, Group, Level as Severity, Origin, Renderer, Snippet};
use console::{Color, Term, style};

use super::causes::{self, Cause};
use super::{level_name, place, plural, without_error_number, wrap};
use crate::migration::{Detail, Excerpt, Message, Repetition};
use crate::system::escape;
use crate::{Failure, Finding, Level};

/// How many columns of source to show on an `also` line.
const SHORT_EXCERPT: usize = 60;

/// A cause lists at most this many further places, and this many subjects.
const LISTED_PLACES: usize = 4;
const LISTED_SUBJECTS: usize = 12;

/// Prints each cause once. The most severe come last, so they stay on screen.
pub(crate) fn findings(findings: &[Finding]) -> impl Iterator<Item = String> {
    let mut causes = causes::of(findings.iter().filter(|it| it.parts.repetition != Repetition::InSummary));
    causes.sort_by_key(|cause| cause.first.level);
    causes.into_iter().map(|it| cause(&it))
}

fn cause(cause: &Cause<'_>) -> String {
    let mut out = with_message(cause.first, &cause.message());
    let label = style("also").for_stderr().blue().bright().bold();
    let places = cause.other_places();
    // Manual work gets no comment in a script, so only this list shows where it is.
    let listed = if cause.first.level == Level::Manual { LISTED_SUBJECTS } else { LISTED_PLACES };
    for (path, line, finding) in places.iter().take(listed) {
        let place = match finding {
            Some(finding) => place(path, *line, finding.column),
            None => format!("{}:{line}", escape::slashed(path)),
        };
        let source = finding.and_then(|it| it.excerpt.as_ref()).map_or("", |excerpt| excerpt.text.trim());
        let source = console::truncate_str(&escape::terminal(source), SHORT_EXCERPT, "...").into_owned();
        out +=
            format!("{label} {}  {}", escape::terminal(&place), style(source).for_stderr().dim()).trim_end();
        out.push('\n');
    }
    if places.len() > listed {
        let more = plural(places.len() - listed, "more place");
        out += &format!("{label} {more}, which `--format json` lists\n");
    }
    out + "\n"
}

fn with_message(finding: &Finding, message: &Message) -> String {
    let (severity, colour) = match finding.level {
        Level::Manual => (Severity::ERROR, Color::Red),
        Level::Review => (Severity::WARNING, Color::Yellow),
        Level::Advice | Level::Safe => (Severity::INFO, Color::Blue),
    };
    let label = format!("{}[{}]", level_name(finding.level), finding.name);
    let margin = if finding.excerpt.is_some() { finding.line.to_string().len() } else { 1 };
    title(&label, colour, &message.problem)
        + &source(severity, &finding.path, (finding.line, finding.column), finding.excerpt.as_ref())
        + &details(message, margin)
}

/// The subjects and the `help:` and `note:` lines, aligned with the `margin` of the source line above them.
fn details(message: &Message, margin: usize) -> String {
    let mut out = String::new();
    let bullet = format!("{:margin$} - ", "");
    for subject in message.subjects.iter().take(LISTED_SUBJECTS) {
        out += &wrap::hanging(&bullet, &escape::terminal(subject));
    }
    if message.subjects.len() > LISTED_SUBJECTS {
        out += &format!(
            "{bullet}and {} more, which `--format json` lists\n",
            message.subjects.len() - LISTED_SUBJECTS
        );
    }
    for (kind, label, prefix) in
        [(Detail::Help, "help", ""), (Detail::Note, "note", ""), (Detail::Link, "note", "see ")]
    {
        let bullet = format!("{:margin$} = {}: ", "", style(label).for_stderr().bold());
        for text in message.details(kind) {
            out += &wrap::hanging(&bullet, &format!("{prefix}{}", escape::terminal(text)));
        }
    }
    out
}

pub(crate) fn failure(failure: &Failure) -> String {
    title("error", Color::Red, &without_error_number(&failure.message))
        + &source(Severity::ERROR, &failure.path, (failure.line, failure.column), failure.excerpt.as_ref())
        + "\n"
}

fn title(label: &str, colour: Color, message: &str) -> String {
    let label = style(escape::terminal(label)).for_stderr().fg(colour).bright().bold();
    wrap::hanging("", &format!("{label}: {}", escape::terminal(message)))
}

/// Prints an error that has no source location. The message may have several lines.
pub(crate) fn error(message: &str) -> String {
    let label = style("error").for_stderr().red().bright().bold();
    format!("{label}: {}\n", escape::terminal_lines(&without_error_number(message)))
}

/// Prints the location and its source line, with the cause underlined.
fn source(
    severity: Severity<'_>,
    path: &Path,
    (line, column): (u32, u32),
    excerpt: Option<&Excerpt>,
) -> String {
    let renderer = if console::colors_enabled_stderr() { Renderer::styled() } else { Renderer::plain() };
    let renderer = renderer.term_width(wrap::columns(&Term::stderr()).unwrap_or(DEFAULT_TERM_WIDTH));
    let group = Group::with_level(severity);
    let place = escape::terminal(&place(path, line, column)).into_owned();
    let Some(excerpt) = excerpt.filter(|_| line > 0) else {
        return renderer.render(&[group.element(Origin::path(place))]) + "\n";
    };
    let [before, marked, after] = split(excerpt).map(escape::terminal);
    let highlight = before.len()..before.len() + marked.len();
    let snippet = Snippet::source([&*before, &marked, &after].concat())
        .path(&*place)
        .line_start(line as usize)
        .annotation(AnnotationKind::Primary.span(highlight));
    let text = renderer.render(&[group.element(snippet)]);
    // The renderer appends a column of its own, which is wrong for an excerpt that was cut short.
    let appended = format!("{place}:{line}:{}", before.chars().count() + 1);
    text.replacen(&appended, &place, 1) + "\n"
}

/// The text before, in and after the highlight.
fn split(excerpt: &Excerpt) -> [&str; 3] {
    let text = excerpt.text.trim_end_matches(['\r', '\n']);
    let start = text.floor_char_boundary(excerpt.highlight.start);
    let end = text.floor_char_boundary(excerpt.highlight.end).max(start);
    [&text[..start], &text[start..end], &text[end..]]
}
