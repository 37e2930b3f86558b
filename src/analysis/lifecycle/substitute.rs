//! Spells one expression in the place of another.

use crate::analysis::Context;
use crate::analysis::values::{NewType, Value};
use crate::syntax::{BinaryOperator, Kind, Node, Part, Quoting};
use crate::text::{Precedence, Span, spell};

/// A longer text is not worth writing out where it is used.
pub(super) const MAX_LENGTH: usize = 400;

/// An expression, and another with the same value.
pub(crate) struct Substitute<'a> {
    pub(crate) node: Node<'a>,
    pub(crate) text: String,
    pub(crate) binds: Precedence,
}

impl Substitute<'_> {
    /// The text to replace, and its replacement.
    pub(super) fn as_text(&self) -> (Span, String) {
        self.as_part_of_string().unwrap_or_else(|| match self.binds < self.node.needs() {
            true => (self.node.span(), format!("({})", self.text)),
            false => (self.node.span(), self.text.clone()),
        })
    }

    /// The `${ }` that the node fills, and the text to stand there, if the substitute is a string or a whole number.
    pub(crate) fn as_part_of_string(&self) -> Option<(Span, String)> {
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
pub(crate) fn constant(value: &Value<'_>) -> Option<(String, Precedence)> {
    let text = value.constant().filter(|text| text.len() <= MAX_LENGTH)?;
    Some(match value.is_surely(NewType::Number) || value.is_surely(NewType::Bool) {
        true => (text.to_owned(), Precedence::Unary),
        false => (spell::quoted(text), Precedence::Key),
    })
}

/// `path`, converted where the place of `node` would tell the stored type from its own.
pub(crate) fn with_type<'a>(cx: &Context<'a>, node: Node<'a>, path: &str) -> String {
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
