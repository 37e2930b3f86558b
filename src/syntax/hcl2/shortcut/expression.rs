//! Parses common expressions. `for`, signs and exponents go to hcl-edit.

use super::{Lines, Shortcut};
use crate::syntax::tree::{Ids, NodeId, Steps};
use crate::syntax::{BinaryOperator, Kind, Step, StepKind, UnaryOperator};
use crate::text::{ByteSet, Precedence, Span};

/// These limits are well below hcl-edit's, so the shortcut accepts nothing that hcl-edit would reject.
const MAX_OPERATORS: usize = 32;
const MAX_DIGITS: usize = 15;

impl Shortcut<'_> {
    /// Parses an expression, and skips the white space and comments after it.
    pub(super) fn expression(&mut self, lines: Lines) -> Option<NodeId> {
        self.nested(|reader| {
            let condition = reader.binary(Precedence::Conditional, lines)?;
            if !reader.eat(b'?') {
                return Some(condition);
            }
            let yes = reader.expression(lines).filter(|_| reader.eat(b':'))?;
            let no = reader.expression(lines)?;
            Some(reader.push_spanning(condition, no, Kind::Conditional(condition, yes, no)))
        })
    }

    fn push_spanning(&mut self, first: NodeId, last: NodeId, kind: Kind<'_>) -> NodeId {
        self.tree.push(self.tree.span(first).through(self.tree.span(last)), kind)
    }

    fn count_operator(&mut self) -> Option<()> {
        self.operators += 1;
        (self.operators <= MAX_OPERATORS).then_some(())
    }

    /// Parses a chain of binary operators that bind more tightly than `floor`.
    fn binary(&mut self, floor: Precedence, lines: Lines) -> Option<NodeId> {
        self.skip_blanks(lines);
        let mut left = self.operand()?;
        self.skip_blanks(lines);
        while let Some(operator) = BinaryOperator::at_start_of(self.text.get(self.at..)?)
            && operator.precedence() > floor
        {
            self.count_operator()?;
            self.at += operator.symbol().len();
            let right = self.binary(operator.precedence(), lines)?;
            left = self.push_spanning(left, right, Kind::Binary(operator, left, right));
        }
        Some(left)
    }

    fn operand(&mut self) -> Option<NodeId> {
        let start = self.at;
        let term = match self.rest().first()? {
            b'"' => return self.string(),
            b'0'..=b'9' => return self.number(),
            b'{' => return self.object(),
            b'[' => {
                let elements = self.list(b']')?;
                return Some(self.tree.push(Span::new(start, self.at), Kind::List(&elements)));
            }
            b'!' => {
                self.at += 1;
                let operand = self.nested(Self::operand)?;
                return Some(
                    self.tree.push(Span::new(start, self.at), Kind::Unary(UnaryOperator::Not, operand)),
                );
            }
            b'(' => {
                self.at += 1;
                let inner = self.expression(Lines::Any).filter(|_| self.eat(b')'))?;
                self.tree.push(Span::new(start, self.at), Kind::Parentheses(inner))
            }
            _ => match self.name()? {
                name if self.rest().starts_with(b"(") => {
                    let arguments = &self.list(b')')?;
                    self.tree.push(Span::new(start, self.at), Kind::Call { name, arguments, expands: false })
                }
                name => match name.of(self.text) {
                    "true" | "false" => return Some(self.tree.push(name, Kind::Bool(name.len() == 4))),
                    "null" => return Some(self.tree.push(name, Kind::Null)),
                    "for" => return None,
                    _ => {
                        return self.traversal(
                            start,
                            None,
                            smallvec::smallvec![Step { span: name, kind: StepKind::Name }],
                        );
                    }
                },
            },
        };
        self.traversal(start, Some(term), Steps::new())
    }

    fn digits(&mut self) -> Option<Span> {
        let digits = self.take(&const { ByteSet::of(b"0123456789") });
        let goes_on = self.rest().first().is_some_and(|next| ByteSet::NAME.contains(*next));
        ((1..=MAX_DIGITS).contains(&digits.len()) && !goes_on).then_some(digits)
    }

    fn number(&mut self) -> Option<NodeId> {
        let whole = self.digits()?;
        let last = if self.eat(b'.') { self.digits()? } else { whole };
        Some(self.tree.push(whole.through(last), Kind::Number))
    }

    /// Parses a traversal. Consecutive `.name` steps share one node, and each `[key]` gets its own.
    fn traversal(&mut self, start: usize, mut base: Option<NodeId>, mut steps: Steps) -> Option<NodeId> {
        loop {
            let at = self.at;
            let (span, kind) = match self.rest() {
                [b'[', b'*', b']', ..] => (Span::new(at, at + 3), StepKind::FullSplat),
                [b'.', b'*', ..] => (Span::new(at + 1, at + 2), StepKind::Splat),
                [b'.', b'0', b'0'..=b'9', ..] => return None,
                [b'.', next, ..] => {
                    self.at += 1;
                    if next.is_ascii_digit() {
                        (self.digits()?, StepKind::Digits)
                    } else {
                        (self.name()?, StepKind::Name)
                    }
                }
                _ => {
                    let whole = match base {
                        Some(base) if steps.is_empty() => base,
                        _ => self.tree.push(Span::new(start, at), Kind::Traversal { base, steps: &steps }),
                    };
                    if !self.eat(b'[') {
                        return Some(whole);
                    }
                    self.count_operator()?;
                    let key = self.expression(Lines::Any).filter(|_| self.eat(b']'))?;
                    base = Some(self.tree.push(Span::new(start, self.at), Kind::Index { base: whole, key }));
                    steps.clear();
                    continue;
                }
            };
            steps.push(Step { span, kind });
            self.at = span.end();
        }
    }

    /// Parses comma-separated expressions, from the opening bracket through `closing`.
    fn list(&mut self, closing: u8) -> Option<Ids> {
        let mut elements = Ids::new();
        self.at += 1;
        loop {
            self.skip_blanks(Lines::Any);
            if self.eat(closing) {
                return Some(elements);
            }
            elements.push(self.expression(Lines::Any)?);
            if !self.eat(b',') {
                return self.eat(closing).then_some(elements);
            }
        }
    }

    fn object(&mut self) -> Option<NodeId> {
        let start = self.at;
        let mut items = Ids::new();
        self.at += 1;
        loop {
            self.skip_blanks(Lines::Any);
            if self.eat(b'}') {
                return Some(self.tree.push(Span::new(start, self.at), Kind::Object(&items)));
            }
            let key = match self.name() {
                Some(name) if matches!(name.of(self.text), "for" | "true" | "false" | "null") => return None,
                Some(name) => self.tree.push(name, Kind::Name),
                None => self.string()?,
            };
            self.skip_blanks(Lines::One);
            let equals = Some(Span::new(self.at, self.at + 1));
            self.expect(b'=')?;
            let value = self.expression(Lines::One)?;
            items.push(self.push_spanning(key, value, Kind::Item { keys: &[key], equals, value }));
            if !self.eat(b',') && !matches!(self.rest(), [b'\n' | b'}', ..]) {
                return None;
            }
        }
    }
}
