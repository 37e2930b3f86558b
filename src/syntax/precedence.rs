//! Operator precedence, which decides where parentheses are needed. It is the same in both languages.

use super::{BinaryOperator, Kind, Node, Part, Quoting};
use crate::text::{Precedence, Span};

impl BinaryOperator {
    /// `<=` and `>=` come before `<` and `>`, so that the longest symbol matches first.
    const ALL: [Self; 13] = [
        Self::Or,
        Self::And,
        Self::Equal,
        Self::NotEqual,
        Self::LessOrEqual,
        Self::Less,
        Self::GreaterOrEqual,
        Self::Greater,
        Self::Add,
        Self::Subtract,
        Self::Multiply,
        Self::Divide,
        Self::Modulo,
    ];

    pub(super) fn at_start_of(text: &str) -> Option<Self> {
        if !matches!(
            text.as_bytes(),
            [b'|' | b'&' | b'=' | b'!' | b'<' | b'>' | b'+' | b'-' | b'*' | b'/' | b'%', ..]
        ) {
            return None;
        }
        Self::ALL.into_iter().find(|operator| text.starts_with(operator.symbol()))
    }

    pub(crate) fn symbol(self) -> &'static str {
        match self {
            Self::Or => "||",
            Self::And => "&&",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Modulo => "%",
        }
    }

    pub(crate) fn precedence(self) -> Precedence {
        match self {
            Self::Or => Precedence::Or,
            Self::And => Precedence::And,
            Self::Equal | Self::NotEqual => Precedence::Equality,
            Self::Less | Self::LessOrEqual | Self::Greater | Self::GreaterOrEqual => Precedence::Comparison,
            Self::Add | Self::Subtract => Precedence::Sum,
            Self::Multiply | Self::Divide | Self::Modulo => Precedence::Product,
        }
    }

    /// The lowest precedence that the right operand can have without parentheses. Operators group to the
    /// left.
    fn right_precedence(self) -> Precedence {
        match self.precedence() {
            Precedence::Or => Precedence::And,
            Precedence::And => Precedence::Equality,
            Precedence::Equality => Precedence::Comparison,
            Precedence::Comparison => Precedence::Sum,
            Precedence::Sum => Precedence::Product,
            _ => Precedence::Unary,
        }
    }
}

impl Node<'_> {
    /// How tightly this expression binds.
    pub(crate) fn binds(self) -> Precedence {
        match self.kind() {
            _ if self.breaks_line() => Precedence::Multiline,
            Kind::Conditional(..) => Precedence::Conditional,
            Kind::Binary(operator, ..) => operator.precedence(),
            Kind::Unary(..) => Precedence::Unary,
            Kind::Number if self.text().starts_with('-') => Precedence::Unary,
            Kind::Template(..) | Kind::Parentheses(_) => Precedence::Key,
            _ => Precedence::Term,
        }
    }

    /// The lowest precedence that an expression can have to replace this one without parentheses.
    pub(crate) fn needs(self) -> Precedence {
        let Some(parent) = self.parent() else { return Precedence::Multiline };
        match parent.kind() {
            Kind::Item { value, .. } if value == self.id() => Precedence::Conditional,
            Kind::Item { .. } => Precedence::Key,
            Kind::Binary(operator, left, _) if left == self.id() => operator.precedence(),
            Kind::Binary(operator, ..) => operator.right_precedence(),
            Kind::Unary(..) => Precedence::Unary,
            Kind::Conditional(condition, ..) if condition == self.id() => Precedence::Or,
            Kind::Conditional(..) | Kind::Control { .. } => Precedence::Conditional,
            Kind::Traversal { .. } => Precedence::Term,
            Kind::Index { base, .. } if base == self.id() => Precedence::Term,
            _ => Precedence::Multiline,
        }
    }

    /// Whether the expression has a line break outside all brackets, which would end an argument.
    fn breaks_line(self) -> bool {
        let line_feed = if self.document().is_json { "\\n" } else { "\n" };
        let breaks = |span: Span| self.source(span).contains(line_feed);
        let span = self.span();
        let node = |id| self.at(id);
        match self.kind() {
            _ if !breaks(span) => false,
            Kind::Binary(_, left, right) => {
                breaks(node(left).span().until(node(right).span()))
                    || node(left).breaks_line()
                    || node(right).breaks_line()
            }
            Kind::Conditional(condition, yes, no) => {
                let gaps =
                    [node(condition).span().until(node(yes).span()), node(yes).span().until(node(no).span())];
                gaps.into_iter().any(breaks)
                    || [condition, yes, no].into_iter().any(|id| node(id).breaks_line())
            }
            Kind::Unary(_, operand) => {
                breaks(Span::new(span.start(), node(operand).span().start())) || node(operand).breaks_line()
            }
            Kind::Index { base, .. } | Kind::Traversal { base: Some(base), .. } => {
                let rest = self.source(Span::new(node(base).span().end(), span.end()));
                rest.split('[').next().is_some_and(|gap| gap.contains(line_feed)) || node(base).breaks_line()
            }
            Kind::Traversal { .. } => true,
            Kind::Call { name, .. } => {
                let rest = self.source(Span::new(name.end(), span.end()));
                rest.split('(').next().is_some_and(|gap| gap.contains(line_feed))
            }
            _ => false,
        }
    }

    /// The inner expression of a string that is a single interpolation, such as `"${var.a}"`.
    #[inline]
    pub(crate) fn lone_interpolation(self) -> Option<Self> {
        match self.kind() {
            Kind::Template(Quoting::Quotes | Quoting::Json, parts) => match *parts {
                [Part::Interpolation { expression, .. }] => Some(self.at(expression)),
                _ => None,
            },
            _ => None,
        }
    }
}
