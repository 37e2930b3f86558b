use crate::analysis::{Context, Slice};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::schema::TypeFacts;
use crate::syntax::{FileKind, Heredoc, Kind, Language, Node, Part, Quoting};
use crate::text::{Precedence, Span, line_start, spell};

transform! {
    name: "heredocs",
    stage: Meaning,

    /// Keeps the value of heredocs, whose indentation and last line 1.x reads differently.
    ///
    /// In 0.11, `<<-` strips the indentation of the closing marker from each line. It strips nothing if any
    /// line, even an empty one, has less indentation. 1.x strips the smallest indentation of all lines. Where
    /// the results differ, the heredoc becomes a `<<` heredoc with its 0.11 value.
    ///
    /// ```diff
    ///  locals {
    /// -  script = <<-EOF
    /// -    echo ready
    /// -  EOF
    /// +  script = <<EOF
    /// +  echo ready
    /// +EOF
    ///  }
    /// ```
    ///
    /// In 0.11, anything before the closing marker on the same line is part of the value. If that is spaces,
    /// the rewrite appends them. If it is other text, `chomp` removes the newline that 1.x would add. Neither
    /// is needed for a policy that the provider compares as JSON.
    ///
    /// A heredoc in a file with CRLF line endings is written with LF, because 0.11 read it that way.
    pub(crate) struct Heredocs;
}

impl Transform for Heredocs {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for string in slice.strings().filter(|string| string.document().language == Language::Legacy) {
            let Kind::Template(Quoting::Heredoc(heredoc), _) = string.kind() else { continue };
            let fix = match string.literal().filter(|_| becomes_quoted(string)) {
                Some(text) => Fix::replace(string, spell::quoted(text)),
                None if ignores_space(cx, string, heredoc) => {
                    rename_markers(string, heredoc).and(closing_marker_on_own_line(string, heredoc))
                }
                None => rename_markers(string, heredoc)
                    .and(indentation(string, heredoc))
                    .and(ending(string, heredoc)),
            };
            findings.safe(string, fix);
        }
    }
}

/// The text of the heredoc's last line, which has no line feed.
fn last_line<'a>(string: Node<'a>) -> &'a str {
    match string.parts().last() {
        Some(Part::Text(_)) => {
            string.texts().last().and_then(|(_, text)| text.rsplit('\n').next()).unwrap_or_default()
        }
        Some(_) => "}",
        None => "",
    }
}

/// Whether the heredoc must become a quoted string: its value has no final newline, and it is in a place that
/// allows no call to `chomp`, such as a default or a variable file.
pub(super) fn becomes_quoted(string: Node<'_>) -> bool {
    let is_constant = || {
        let top = string.top_item().map(|top| top.name());
        string.document().kind == FileKind::Variables || matches!(top, Some("variable" | "terraform"))
    };
    let is_description = || {
        string.enclosing_item().is_some_and(|item| {
            item.name() == "description" && item.parent().is_some_and(|it| it.name() == "variable")
        })
    };
    string.is_heredoc() && !last_line(string).is_empty() && is_constant() && !is_description()
}

/// Whether whitespace cannot affect the plan: in a description, or in a policy that is compared as JSON.
fn ignores_space<'a>(cx: &Context<'a>, string: Node<'a>, heredoc: &Heredoc) -> bool {
    let Some((item, top)) = string.parent().and_then(Node::as_item).zip(string.top_item()) else {
        return false;
    };
    if item.name() == "description" && matches!(top.name(), "variable" | "output") {
        return item.parent() == Some(top);
    }

    // The provider rejected a policy with leading whitespace. If the 0.11 value starts with `{`, the 1.x
    // value does too.
    let starts_plainly =
        !heredoc.indented || string.texts().next().is_some_and(|(_, text)| text.starts_with('{'));
    let is_policy =
        top.name() == "resource" && TypeFacts::of(top.label(0)).json_argument == Some(item.name());
    is_policy && starts_plainly && !is_referenced(cx, string, item.name())
}

/// Whether the module refers to this argument elsewhere, where its exact text could matter.
fn is_referenced<'a>(cx: &Context<'a>, string: Node<'a>, argument: &str) -> bool {
    let Some(address) = string.top_item().and_then(crate::analysis::Address::of) else { return true };
    let mut readers = cx
        .modules_of(string)
        .flat_map(|module| module.references_to(crate::analysis::Referent::Resource(address)));
    readers.any(|reader| reader.text().ends_with(argument))
}

/// Renames a marker that is not a valid identifier, or that also starts a line of the heredoc's text.
fn rename_markers(string: Node<'_>, heredoc: &Heredoc) -> Fix {
    let body = string.source(heredoc.body);
    let is_free = |marker: &str| {
        spell::is_identifier(marker)
            && !body.lines().any(|line| {
                line.trim_start()
                    .strip_prefix(marker)
                    .is_some_and(|rest| !rest.starts_with(|next: char| next.is_alphanumeric() || next == '_'))
            })
    };
    if is_free(string.source(heredoc.marker)) {
        return Fix::none();
    }
    let marker = (1..)
        .map(|attempt| if attempt == 1 { "EOT".to_owned() } else { format!("EOT{attempt}") })
        .find(|it| is_free(it));
    [heredoc.marker, heredoc.closing_marker]
        .into_iter()
        .map(|span| Fix::text(string, span, marker.clone().unwrap_or_default()))
        .collect()
}

/// What precedes the closing marker on its line.
fn closing_prefix(string: Node<'_>, heredoc: &Heredoc) -> Span {
    Span::new(line_start(&string.document().text, heredoc.body.end()), heredoc.body.end())
}

fn closing_marker_on_own_line(string: Node<'_>, heredoc: &Heredoc) -> Fix {
    let prefix = closing_prefix(string, heredoc);
    if string.source(prefix).trim().is_empty() {
        Fix::none()
    } else {
        Fix::insert(string, prefix.end(), "\n")
    }
}

/// Makes a `<<-` heredoc strip the same indentation as in 0.11, if necessary by turning it into `<<`.
fn indentation(string: Node<'_>, heredoc: &Heredoc) -> Fix {
    if !heredoc.indented {
        return Fix::none();
    }
    let prefix = closing_prefix(string, heredoc);
    let mut start = heredoc.body.start();
    let lines: Vec<(usize, &str)> = (string.source(Span::new(start, prefix.start())).lines())
        .map(|line| {
            start += line.len() + 1;
            (start - line.len() - 1, line)
        })
        .collect();
    let indent = string.source(prefix);
    let old = if lines.iter().all(|(_, line)| line.starts_with(indent)) { indent.len() } else { 0 };
    // 1.x ignores blank lines and lines inside `${ }` when it measures and strips the indentation.
    let code = |part: &Part| if let Part::Interpolation { span, .. } = part { Some(*span) } else { None };
    let code: Vec<Span> = string.parts().iter().filter_map(code).collect();
    let in_text = |at: usize| {
        code.get(code.partition_point(|span| span.end() <= at)).is_none_or(|span| at <= span.start())
    };
    let text_lines = lines.iter().filter(|(at, line)| !line.trim().is_empty() && in_text(*at));
    let new = text_lines.map(|(_, line)| line.len() - line.trim_start().len()).min().unwrap_or(0);
    let strip = |(at, _): &(usize, &str)| Fix::text(string, Span::new(*at, at + old), "");
    if old == new && indent.trim().is_empty() {
        return lines.iter().filter(|(_, line)| old > 0 && line.trim().is_empty()).map(strip).collect();
    }
    let dash = Fix::text(string, Span::new(heredoc.marker.start() - 1, heredoc.marker.start()), "");
    let kept = last_line(string).len().min(prefix.len());
    let closing = Fix::text(string, Span::new(prefix.start() + kept, prefix.end()), "");
    lines.iter().filter(|_| old > 0).map(strip).chain([dash, closing]).collect()
}

/// Keeps a value that does not end in a newline.
fn ending(string: Node<'_>, heredoc: &Heredoc) -> Fix {
    let last = last_line(string);
    let prefix = closing_prefix(string, heredoc);
    if last.is_empty() {
        return Fix::none();
    }
    if last.trim().is_empty() && string.source(prefix).trim().is_empty() {
        let appended = Fix::expression(
            string,
            Precedence::Key,
            pieces!["\"${", string, format!("\n}}{}\"", spell::in_quotes(last))],
        );
        return Fix::text(string, prefix, "").and(appended);
    }
    Fix::insert(string, prefix.end(), "\n").and(Fix::call(string, "chomp"))
}
