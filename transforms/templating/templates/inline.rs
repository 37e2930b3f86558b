//! A template that is written as a string. Terraform unescapes it once, and the provider again.

use crate::rewrite::Fix;
use crate::syntax::{FileKind, Kind, Node, Part, Quoting};
use crate::text::{Span, spell};

/// Stands for an interpolation of the string. It is valid as text, and as a name inside `${ }`.
const PLACEHOLDER: &str = "tfliftHole";

/// The runs of text between the interpolations of a string.
pub(super) struct Inline<'a> {
    string: Node<'a>,
    runs: Vec<(Span, String)>,
}

impl<'a> Inline<'a> {
    pub(super) fn new(string: Node<'a>) -> Self {
        let inside = match string.kind() {
            Kind::Template(Quoting::Heredoc(heredoc), _) => heredoc.body,
            // Inside a JSON string, its quotes are escaped.
            _ if string.text().starts_with('\\') => {
                Span::new(string.span().start() + 2, string.span().end() - 2)
            }
            _ => Span::new(string.span().start() + 1, string.span().end() - 1),
        };
        let mut runs = Vec::new();
        let mut start = inside.start();
        let mut text = String::new();
        for part in string.parts() {
            match *part {
                Part::Text(run) => text += string.meaning(&run),
                // A literal `$` directly before an interpolation is written as `${"$"}`.
                Part::Interpolation { expression, .. }
                    if string.at(expression).text().trim_start_matches('\\').starts_with("\"$")
                        && !string.is_heredoc()
                        && let Some(literal) = string.at(expression).literal() =>
                {
                    text += literal;
                }
                Part::Interpolation { span, .. } => {
                    runs.push((Span::new(start, span.start()), std::mem::take(&mut text)));
                    start = span.end();
                }
                Part::Directive(_) => {}
            }
        }
        runs.push((Span::new(start, inside.end()), text));
        // Use a heredoc's source text, so that its indentation is kept. It does not affect the translation.
        for (span, text) in runs.iter_mut().filter(|_| string.is_heredoc()) {
            *text = string.source(*span).replace("$${", "${").replace("%%{", "%{");
        }
        Self { string, runs }
    }

    /// The template, as the provider gets it.
    pub(super) fn text(&self) -> String {
        self.runs.iter().map(|(_, text)| text.as_str()).collect::<Vec<_>>().join(PLACEHOLDER)
    }

    /// Changes the string's value to `new`. Returns `None` if `new` has lost or repeated an interpolation.
    pub(super) fn fix(&self, new: &str) -> Option<Fix> {
        let texts: Vec<_> = new.split(PLACEHOLDER).collect();
        let run = |(at, ((span, old), new)): (usize, (&(Span, String), &&str))| {
            let spelled = match self.string.kind() {
                _ if old == new => return Fix::none(),
                Kind::Template(Quoting::Quotes, _) => spell::in_quotes(new),
                Kind::Template(Quoting::Json, _) if self.is_verbatim() => (*new).to_owned(),
                _ => spell::in_template(new),
            };
            let is_last = at + 1 == texts.len();
            Fix::text(
                self.string,
                *span,
                if is_last { spelled } else { spell::before_interpolation(&spelled) },
            )
        };
        (texts.len() == self.runs.len()).then(|| self.runs.iter().zip(&texts).enumerate().map(run).collect())
    }

    /// Whether the string is a variable's default or is in a variable file. In JSON, those have no `${`
    /// escapes.
    fn is_verbatim(&self) -> bool {
        self.string.document().kind == FileKind::Variables
            || self.string.top_item().is_some_and(|top| top.name() == "variable")
    }
}
