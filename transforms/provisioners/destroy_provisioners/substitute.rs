//! Spells one expression in the place of another.

use rustc_hash::FxHashMap;

use crate::analysis::Context;
use crate::analysis::values::{NewType, Value};
use crate::syntax::{BinaryOperator, Kind, Node, Part, Quoting};
use crate::text::{Precedence, Span, spell};

/// A longer text is not worth writing out where it is used.
pub(super) const MAX_LENGTH: usize = 400;

/// An expression, and another with the same value.
pub(super) struct Substitute<'a> {
    pub(super) node: Node<'a>,
    pub(super) text: String,
    pub(super) binds: Precedence,
    /// The node is a string, and only this stretch of it has that value.
    pub(super) stretch: Option<Span>,
}

impl<'a> Substitute<'a> {
    pub(super) fn new(node: Node<'a>, text: String, binds: Precedence) -> Self {
        Self { node, text, binds, stretch: None }
    }

    /// The text to replace, and its replacement.
    pub(super) fn as_text(&self) -> (Span, String) {
        self.as_part_of_string().unwrap_or_else(|| match self.binds < self.node.needs() {
            true => (self.node.span(), format!("({})", self.text)),
            false => (self.node.span(), self.text.clone()),
        })
    }

    /// The `${ }` that the node fills, and the text to stand there, if the substitute is a string or a whole number.
    pub(super) fn as_part_of_string(&self) -> Option<(Span, String)> {
        if let Some(stretch) = self.stretch {
            return Some((stretch, format!("${{{}}}", self.text)));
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
        // The text must not join its neighbours to an escape, nor change a heredoc's indentation.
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
    Some(match value.is_surely(NewType::Number) || value.is_surely(NewType::Bool) {
        true => (text.to_owned(), Precedence::Unary),
        false => (spell::quoted(text), Precedence::Key),
    })
}

/// `path`, converted where the place of `node` would tell the stored type from its own.
pub(super) fn with_type<'a>(cx: &Context<'a>, node: Node<'a>, path: &str) -> String {
    let is_compared = node.with_wrappers().parent().is_some_and(|parent| {
        matches!(parent.as_binary(), Some((BinaryOperator::Equal | BinaryOperator::NotEqual, ..)))
            || parent.ancestors().any(|outer| outer.function() == Some("jsonencode"))
    });
    let value = cx.value(node);
    match is_compared {
        true if value.is_surely(NewType::Bool) => format!("tobool({path})"),
        true if value.is_surely(NewType::Number) => format!("tonumber({path})"),
        _ => path.to_owned(),
    }
}

/// Where the string `node` spells out a string in `paths`, longest first and without overlaps.
pub(super) fn stretches<'p>(node: Node<'_>, paths: &'p FxHashMap<String, String>) -> Vec<(Span, &'p str)> {
    let is_in_text = |at: usize| {
        node.parts().iter().any(|part| match part {
            Part::Text(run) => run.span.start() <= at && at <= run.span.end(),
            Part::Interpolation { span, .. } => span.start() == at || span.end() == at,
            Part::Directive(_) => false,
        })
    };
    let held = paths.iter().filter(|_| !node.parts().is_empty());
    let strings = held.filter_map(|(text, path)| Some((text.strip_prefix('"')?.strip_suffix('"')?, &**path)));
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
