//! Works around bugs in the scanner of template provider 2.x, which comes from an early Terraform 0.12.
//!
//! The scanner consumes each `$` or `%` together with the next character, unless that is `{`. So an odd
//! number of them swallows the start of a `${` or turns an escape into an interpolation, and any number
//! swallows a closing quote. It also drops a byte order mark, and treats everything after a lone carriage
//! return as text.

use crate::analysis::templates::parse_template;
use crate::syntax::{Kind, Language, Node, Quoting};
use crate::text::{Edit, Span};

/// The edits after which the provider reads `text` as Terraform 1.x does.
pub(in crate::transforms) fn workarounds(text: &str) -> Vec<Edit> {
    let mut edits = Vec::from_iter(text.starts_with('\u{feff}').then(|| Edit::text(Span::at(0), "${\"\"}")));
    // Most templates have none of these forms, and need not be parsed.
    let is_plain = |at: usize| match text.as_bytes()[at..] {
        [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] => !text[..at].ends_with(['$', '%']),
        [b'\r', ..] | [_, b'"' | b'\\', ..] | [_, b'$' | b'%', b'{', ..] => false,
        _ => true,
    };
    if memchr::memchr3_iter(b'$', b'%', b'\r', text.as_bytes()).all(is_plain) {
        return edits;
    }
    if let Some(document) = parse_template(text, Language::Modern) {
        for string in document.nodes() {
            string.texts().for_each(|(span, _)| edits.extend(in_text(string, span)));
        }
    }
    edits
}

fn in_text(string: Node<'_>, span: Span) -> Vec<Edit> {
    let is_quoted = matches!(string.kind(), Kind::Template(Quoting::Quotes, _));
    let text = string.source(span).as_bytes();
    let ends_template = span.end() == string.document().text.len();
    let escape = |at: usize| {
        let code = format!("\\u{:04x}", text[at]);
        let at = span.start() + at;
        Edit::text(Span::new(at, at + 1), if is_quoted { code } else { format!("${{\"{code}\"}}") })
    };
    let mut edits = Vec::new();
    let mut at = 0;
    while at < text.len() {
        let run = text[at..].iter().take_while(|byte| matches!(byte, b'$' | b'%')).count();
        let escaped = match text.get(at + run) {
            None | Some(b'\\') if is_quoted => run,
            None if ends_template => 0,
            None | Some(b'{') => run % 2,
            Some(b'\r') if run == 0 => usize::from(text.get(at + 1) != Some(&b'\n')),
            Some(_) => 0,
        };
        edits.extend((at..at + escaped).map(escape));
        at += run.max(1);
    }
    edits
}
