//! Replaces an expression with another that has the same value.

use rustc_hash::FxHashMap;

use crate::analysis::Context;
use crate::analysis::values::{NewType, Value};
use crate::syntax::{BinaryOperator, Kind, Node, Part, Quoting};
use crate::text::{Precedence, Span, spell};

/// The longest value that is inlined. A longer one would make the code hard to read.
pub(super) const MAX_LENGTH: usize = 400;

/// An expression, and another with the same value.
pub(super) struct Substitute<'a> {
    pub(super) node: Node<'a>,
    pub(super) text: String,
    pub(super) binds: Precedence,
    /// Set if the node is a string, and only this part of it is replaced.
    pub(super) substring: Option<Span>,
}

impl<'a> Substitute<'a> {
    pub(super) fn new(node: Node<'a>, text: String, binds: Precedence) -> Self {
        Self { node, text, binds, substring: None }
    }

    /// The text to replace, and its replacement.
    pub(super) fn as_text(&self) -> (Span, String) {
        if let Some(part) = self.as_part_of_string() {
            return part;
        }
        let text =
            if self.binds < self.node.needs() { format!("({})", self.text) } else { self.text.clone() };
        (self.node.span(), text)
    }

    /// If the node is interpolated and the substitute is a string or a whole number, returns the span of
    /// the `${ }` and the plain text that replaces it.
    pub(super) fn as_part_of_string(&self) -> Option<(Span, String)> {
        if let Some(substring) = self.substring {
            return Some((substring, format!("${{{}}}", self.text)));
        }
        let string = self.node.parent().filter(|string| string.lone_interpolation().is_none())?;
        let span = string.parts().iter().find_map(|part| match *part {
            Part::Interpolation { span, expression, strips: false } if expression == self.node.id() => {
                Some(span)
            }
            _ => None,
        })?;
        let text = match self.text.strip_prefix('"') {
            Some(rest) if self.binds == Precedence::Key => rest.strip_suffix('"')?,
            _ => {
                self.text.parse::<u32>().is_ok_and(|it| it.to_string() == self.text).then_some(&*self.text)?
            }
        };
        // The text must not form an escape with its neighbours, or change a heredoc's indentation.
        let before = &string.document().text[..span.start()];
        let is_inert =
            !before.ends_with(['$', '%']) && !text.ends_with(['$', '%']) && !text.starts_with(['{', ' ']);
        let is_spelled_alike =
            matches!(string.kind(), Kind::Template(Quoting::Quotes, _)) || !text.contains('\\');
        (is_inert && is_spelled_alike).then(|| (span, text.to_owned()))
    }
}

/// The literal for a value that nothing can change.
pub(super) fn constant(value: &Value<'_>) -> Option<(String, Precedence)> {
    let text = value.constant().filter(|text| text.len() <= MAX_LENGTH)?;
    if value.is_surely(NewType::Number) || value.is_surely(NewType::Bool) {
        Some((text.to_owned(), Precedence::Unary))
    } else {
        Some((spell::quoted(text), Precedence::Key))
    }
}

/// Converts `path`, a stored string, back to the type of `node` if the type matters: in a comparison or in
/// `jsonencode`.
pub(super) fn with_type<'a>(cx: &Context<'a>, node: Node<'a>, path: &str) -> String {
    let is_compared = node.with_wrappers().parent().is_some_and(|parent| {
        matches!(parent.as_binary(), Some((BinaryOperator::Equal | BinaryOperator::NotEqual, ..)))
            || parent.ancestors().any(|outer| outer.function() == Some("jsonencode"))
    });
    let value = cx.value(node);
    if is_compared && value.is_surely(NewType::Bool) {
        format!("tobool({path})")
    } else if is_compared && value.is_surely(NewType::Number) {
        format!("tonumber({path})")
    } else {
        path.to_owned()
    }
}

/// The parts of the string `node` that equal a stored string in `paths`, longest first and without
/// overlaps.
pub(super) fn stored_substrings<'p>(
    node: Node<'_>,
    paths: &'p FxHashMap<String, String>,
) -> Vec<(Span, &'p str)> {
    let is_in_text = |at: usize| {
        node.parts().iter().any(|part| match part {
            Part::Text(run) => run.span.start() <= at && at <= run.span.end(),
            Part::Interpolation { span, .. } => span.start() == at || span.end() == at,
            Part::Directive(_) => false,
        })
    };
    let stored = paths.iter().filter(|_| !node.parts().is_empty());
    let strings =
        stored.filter_map(|(text, path)| Some((text.strip_prefix('"')?.strip_suffix('"')?, &**path)));
    let mut strings: Vec<_> =
        strings.filter(|(text, _)| text.contains("${") && !text.contains(['\\', '"'])).collect();
    strings.sort_by_key(|(text, _)| (std::cmp::Reverse(text.len()), *text));
    let mut found: Vec<(Span, &str)> = Vec::new();
    for (text, path) in strings {
        for (at, _) in node.text().match_indices(text) {
            let span = Span::new(node.span().start() + at, node.span().start() + at + text.len());
            let is_free =
                found.iter().all(|(other, _)| other.end() <= span.start() || span.end() <= other.start());
            if is_free
                && is_in_text(span.start())
                && is_in_text(span.end())
                && !node.text()[..at].ends_with(['\\', '$', '%'])
            {
                found.push((span, path));
            }
        }
    }
    found
}
