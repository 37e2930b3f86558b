use std::borrow::Cow;

use crate::analysis::{Context, Role, Slice};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::{FileKind, Kind, Language, Node, Part, Quoting};
use crate::text::{ByteSet, Span, is_raw_byte, spell};

transform! {
    name: "string-escapes",
    stage: Meaning,

    /// Rewrites the escape sequences that 1.x reads differently, so that each string keeps its value.
    ///
    /// In 0.11, `$$` always means one dollar sign and `%{` is plain text. Defaults, descriptions and variable
    /// files have no `$` escapes at all. In 1.x, the escapes are `$${` and `%%{`, and they apply everywhere.
    /// 1.x has no octal or hexadecimal escapes, and fewer for control characters.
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
    /// Escapes such as `\xff` can produce bytes that are not valid UTF-8, which a 1.x string cannot contain.
    /// Pass such data in Base64 or as a file.
    pub(crate) struct StringEscapes;
}

/// The bytes that mean the same in both languages, wherever they stand.
const PLAIN: ByteSet = ByteSet::all_but(b"$%\\\n\r");
const PLAIN_IN_HEREDOC: ByteSet = ByteSet::all_but(b"$%\r");

impl Transform for StringEscapes {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for string in slice.strings().filter(|string| string.document().language == Language::Legacy) {
            let plain = if string.is_heredoc() { &PLAIN_IN_HEREDOC } else { &PLAIN };
            let is_special = |text: &str| plain.skip(text.as_bytes(), 0) < text.len();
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
        let span = run.span;
        let value = string.meaning(run);
        let before_interpolation = index + 1 < parts.len();
        let source = string.source(span);
        if value.contains(is_raw_byte) && string.document().kind != FileKind::Template {
            findings.manual(
                string,
                "these escape sequences produce bytes that are not valid UTF-8, which a 1.x string cannot \
                 contain. Pass the data in Base64 or as a file",
            );
        }
        let finish = |spelled: String| {
            if before_interpolation { spell::before_interpolation(&spelled) } else { spelled }
        };
        fix = fix.and(match quoting {
            Quoting::Heredoc(_) | Quoting::Bare => by_line(string, span, value, finish),
            Quoting::Json => {
                let spelled = finish(spell::in_template(value));
                if spelled == without_json_escapes(string, source) {
                    Fix::none()
                } else {
                    Fix::text(string, span, spelled)
                }
            }
            Quoting::Quotes
                if means_the_same(&without_json_escapes(string, source), value, before_interpolation) =>
            {
                Fix::none()
            }
            Quoting::Quotes => {
                Fix::text(string, span, finish(spell::in_quotes(&value.replace(is_raw_byte, "\u{FFFD}"))))
            }
        });
    }
    findings.safe(string, fix);
}

/// Decodes the JSON escapes in `source`, if the string is in a JSON file.
fn without_json_escapes<'a>(string: Node<'_>, source: &'a str) -> Cow<'a, str> {
    if !string.document().is_json {
        return source.into();
    }
    serde_json::from_str::<String>(&format!("\"{source}\"")).unwrap_or_default().into()
}

/// Whether this string in a JSON file is literal text, and not a template, in both 0.11 and 1.x.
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

/// Edits each changed line from its first special character on, so as not to conflict with `heredocs`, which
/// edits the indentation.
fn by_line(string: Node<'_>, span: Span, value: &str, finish: impl Fn(String) -> String) -> Fix {
    // 1.x rejects a carriage return in a heredoc, where it cannot be part of a line ending.
    let mut runs: Vec<_> =
        value.split(|it| it == '\r' && string.is_heredoc()).map(spell::in_template).collect();
    let last = finish(runs.pop().unwrap_or_default());
    let spelled: String =
        runs.iter().map(|run| spell::before_interpolation(run) + r#"${"\r"}"#).chain([last]).collect();
    let is_trailing_space = |it: char| it.is_whitespace() && (it != '\r' || !string.is_heredoc());
    let mut start = span.start();
    let lines = string.source(span).split('\n').zip(spelled.split('\n'));
    lines
        .map(|(old, new)| {
            let line = Span::new(start, start + old.len());
            start = line.end() + 1;
            match (old.find(['$', '%', '\r']), new.find(['$', '%', '\r'])) {
                (Some(from), Some(to))
                    if old[from..].trim_end_matches(is_trailing_space)
                        != new[to..].trim_end_matches(is_trailing_space) =>
                {
                    let end = line.start() + old.trim_end_matches(is_trailing_space).len();
                    Fix::text(
                        string,
                        Span::new(line.start() + from, end),
                        new[to..].trim_end_matches(is_trailing_space),
                    )
                }
                _ => Fix::none(),
            }
        })
        .collect()
}
