use std::borrow::Cow;

use crate::analysis::{Context, Role, Slice};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::{FileKind, Kind, Language, Node, Part, Quoting};
use crate::text::{Span, is_raw_byte, spell};

transform! {
    name: "string-escapes",
    stage: Meaning,

    /// Respells the escapes that 1.x reads differently, so that each string keeps its text.
    ///
    /// In 0.11, every `$$` is one dollar and `%{` is text, while a default, a description and a variable
    /// file have no `$` escapes at all. In 1.x, only `$${` and `%%{` are escapes, and they are so everywhere.
    /// Octal, hexadecimal and control escapes are gone.
    ///
    /// ```diff
    ///  locals {
    /// -  script = "echo $$HOME %{x} \033[0m"
    /// +  script = "echo $HOME %%{x} \u001b[0m"
    ///  }
    /// ```
    ///
    /// ## When it is manual
    ///
    /// Escapes such as `\xff` that make bytes which are not UTF-8. A 1.x string cannot hold them.
    pub(crate) struct StringEscapes;
}

impl Transform for StringEscapes {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for string in slice.strings().filter(|string| string.document().language == Language::Legacy) {
            let is_special = |text: &str| {
                text.bytes()
                    .fold(false, |found, byte| found | matches!(byte, b'$' | b'%' | b'\\' | b'\n' | b'\r'))
            };
            if string.texts().any(|(span, _)| is_special(string.source(span))) {
                respell(cx, string, findings);
            }
        }
    }
}

fn respell<'a>(cx: &Context<'a>, string: Node<'a>, findings: &mut Findings) {
    let Kind::Template(quoting, parts) = string.kind() else { return };
    if matches!(quoting, Quoting::Json) && is_literal_in_json(cx, string)
        || super::heredocs::becomes_quoted(string)
    {
        return;
    }
    let mut fix = Fix::none();
    for (index, part) in parts.iter().enumerate() {
        let Part::Text(run) = part else { continue };
        let (span, value, before_interpolation) = (run.span, string.meaning(run), index + 1 < parts.len());
        let source = string.source(span);
        if value.contains(is_raw_byte) && string.document().kind != FileKind::Template {
            findings.manual(
                string,
                "these escapes make bytes that are not UTF-8, which a 1.x string cannot hold",
            );
        }
        let finish = |spelled: String| {
            if before_interpolation { spell::before_interpolation(&spelled) } else { spelled }
        };
        fix = fix.and(match quoting {
            Quoting::Heredoc(_) | Quoting::Bare => by_line(string, span, value, finish),
            Quoting::Json => {
                let spelled = finish(spell::in_template(value));
                if spelled == as_read(string, source) {
                    Fix::none()
                } else {
                    Fix::text(string, span, spelled)
                }
            }
            Quoting::Quotes if means_the_same(&as_read(string, source), value, before_interpolation) => {
                Fix::none()
            }
            Quoting::Quotes => {
                Fix::text(string, span, finish(spell::in_quotes(&value.replace(is_raw_byte, "\u{FFFD}"))))
            }
        });
    }
    findings.safe(string, fix);
}

/// `source` without the escapes that a JSON file puts on top.
fn as_read<'a>(string: Node<'_>, source: &'a str) -> Cow<'a, str> {
    match string.document().is_json {
        true => serde_json::from_str::<String>(&format!("\"{source}\"")).unwrap_or_default().into(),
        false => source.into(),
    }
}

/// 1.x takes these strings of a JSON file as they stand, as 0.11 did.
fn is_literal_in_json<'a>(cx: &Context<'a>, string: Node<'a>) -> bool {
    let mut items = string.ancestors().filter_map(Node::as_item);
    string.document().kind == FileKind::Variables
        || items.any(|item| match cx.role(item) {
            Role::Meta => item.name() != "count",
            Role::Section(_) => {
                matches!(item.name(), "variable" | "terraform") || string.parent() == Some(item.node)
            }
            _ => false,
        })
}

/// Whether 1.x reads `source` as `value`, so that the author's spelling can stay.
fn means_the_same(source: &str, value: &str, before_interpolation: bool) -> bool {
    if before_interpolation && value.ends_with('$') || source.contains(['\n', '\r']) {
        return false;
    }
    if !source.contains(['\\', '"']) {
        return spell::in_template(value) == source;
    }
    let parsed = hcl_edit::parser::parse_expr(&format!("\"{source}\""));
    parsed.is_ok_and(|expression| expression.as_str() == Some(value))
}

/// Edits only the ends of the lines that differ, which leaves a heredoc's indentation to `heredocs`.
fn by_line(string: Node<'_>, span: Span, value: &str, finish: impl Fn(String) -> String) -> Fix {
    // 1.x rejects a carriage return in a heredoc, where it cannot be part of a line ending.
    let mut runs: Vec<_> =
        value.split(|it| it == '\r' && string.is_heredoc()).map(spell::in_template).collect();
    let last = finish(runs.pop().unwrap_or_default());
    let spelled: String =
        runs.iter().map(|run| spell::before_interpolation(run) + r#"${"\r"}"#).chain([last]).collect();
    let is_idle = |it: char| it.is_whitespace() && (it != '\r' || !string.is_heredoc());
    let mut start = span.start();
    let lines = string.source(span).split('\n').zip(spelled.split('\n'));
    lines
        .map(|(old, new)| {
            let line = Span::new(start, start + old.len());
            start = line.end() + 1;
            match (old.find(['$', '%', '\r']), new.find(['$', '%', '\r'])) {
                (Some(from), Some(to))
                    if old[from..].trim_end_matches(is_idle) != new[to..].trim_end_matches(is_idle) =>
                {
                    let end = line.start() + old.trim_end_matches(is_idle).len();
                    Fix::text(
                        string,
                        Span::new(line.start() + from, end),
                        new[to..].trim_end_matches(is_idle),
                    )
                }
                _ => Fix::none(),
            }
        })
        .collect()
}
