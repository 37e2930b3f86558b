use crate::analysis::{Context, Slice};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::schema::TypeFacts;
use crate::syntax::{FileKind, Heredoc, Kind, Language, Node, Part, Quoting};
use crate::text::{Precedence, Span, line_start, spell};

transform! {
    name: "heredocs",
    stage: Meaning,

    /// Keeps the text of heredocs, whose indentation and end 1.x reads differently.
    ///
    /// 0.11's `<<-` strips the indent of the closing marker, or nothing if one line lacks it, even an
    /// empty line; 1.x strips the smallest indent. Such a heredoc becomes `<<` with the text that it had.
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
    /// In 0.11, all that precedes the closing marker on its line is text. Spaces there are appended, and
    /// `chomp` takes off the line feed that 1.x would add after other text. Where a provider reads the
    /// string as JSON, which ignores both, the heredoc stays plain.
    ///
    /// A heredoc in a file with CRLF endings is written with LF, which is what 0.11 made of it.
    pub(crate) struct Heredocs;
}

impl Transform for Heredocs {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for string in slice.strings().filter(|string| string.document().language == Language::Legacy) {
            let Kind::Template(Quoting::Heredoc(heredoc), _) = string.kind() else { continue };
            let fix = match string.literal().filter(|_| becomes_quoted(string)) {
                Some(text) => Fix::replace(string, spell::quoted(text)),
                None if ignores_space(cx, string, heredoc) => {
                    markers(string, heredoc).and(own_line(string, heredoc))
                }
                None => {
                    markers(string, heredoc).and(indentation(string, heredoc)).and(ending(string, heredoc))
                }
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

/// Defaults and variable files allow no call or interpolation, so a text with no final line feed needs quotes.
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

/// Descriptions are in no plan, and the AWS provider compares policies as JSON.
fn ignores_space<'a>(cx: &Context<'a>, string: Node<'a>, heredoc: &Heredoc) -> bool {
    let Some((item, top)) = string.parent().and_then(Node::as_item).zip(string.top_item()) else {
        return false;
    };
    if item.name() == "description" && matches!(top.name(), "variable" | "output") {
        return item.parent() == Some(top);
    }

    // 0.11's text with a leading space was rejected there, so the first line says that both agree on it.
    let starts_plainly =
        !heredoc.indented || string.texts().next().is_some_and(|(_, text)| text.starts_with('{'));
    let is_policy =
        top.name() == "resource" && TypeFacts::of(top.label(0)).json_argument == Some(item.name());
    is_policy && starts_plainly && !is_read(cx, string, item.name())
}

/// Whether the module reads this argument back, where its exact text could matter.
fn is_read<'a>(cx: &Context<'a>, string: Node<'a>, argument: &str) -> bool {
    let Some(address) = string.top_item().and_then(crate::analysis::Address::of) else { return true };
    let mut readers = cx
        .modules_of(string)
        .flat_map(|module| module.references_to(crate::analysis::Referent::Resource(address)));
    readers.any(|reader| reader.text().ends_with(argument))
}

/// Renames a marker that is no identifier, or that 1.x would find at the start of a line of text.
fn markers(string: Node<'_>, heredoc: &Heredoc) -> Fix {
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

fn own_line(string: Node<'_>, heredoc: &Heredoc) -> Fix {
    let prefix = closing_prefix(string, heredoc);
    if string.source(prefix).trim().is_empty() {
        Fix::none()
    } else {
        Fix::insert(string, prefix.end(), "\n")
    }
}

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
    // 1.x looks only at lines of text, and leaves a blank line as it is.
    let code = |part: &Part| if let Part::Interpolation { span, .. } = part { Some(*span) } else { None };
    let code: Vec<Span> = string.parts().iter().filter_map(code).collect();
    let in_text = |at: usize| {
        code.get(code.partition_point(|span| span.end() <= at)).is_none_or(|span| at <= span.start())
    };
    let filled = lines.iter().filter(|(at, line)| !line.trim().is_empty() && in_text(*at));
    let new = filled.map(|(_, line)| line.len() - line.trim_start().len()).min().unwrap_or(0);
    let strip = |(at, _): &(usize, &str)| Fix::text(string, Span::new(*at, at + old), "");
    if old == new && indent.trim().is_empty() {
        return lines.iter().filter(|(_, line)| old > 0 && line.trim().is_empty()).map(strip).collect();
    }
    let dash = Fix::text(string, Span::new(heredoc.marker.start() - 1, heredoc.marker.start()), "");
    let kept = last_line(string).len().min(prefix.len());
    let closing = Fix::text(string, Span::new(prefix.start() + kept, prefix.end()), "");
    lines.iter().filter(|_| old > 0).map(strip).chain([dash, closing]).collect()
}

fn ending(string: Node<'_>, heredoc: &Heredoc) -> Fix {
    let (last, prefix) = (last_line(string), closing_prefix(string, heredoc));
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
