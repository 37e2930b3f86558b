//! Parses HIL: the language inside the strings of Terraform 0.11.

use std::borrow::Cow;

use super::decode::Decoded;
use super::tokens::{WHITE_SPACE, WORD};
use super::tree::{Ids, NodeId, Parts, Steps};
use super::{
    BinaryOperator, Kind, MAX_NESTING, Parsed, Part, Quoting, Step, StepKind, SyntaxError, Tree,
    UnaryOperator,
};
use crate::text::{Precedence, Span};

/// The most operators that hcl-edit accepts in one expression. It must be able to parse the migrated text.
const MAX_OPERATORS: usize = 128;

/// Splits a string into text and interpolations, and adds their expressions to `tree`.
pub(super) fn parts(
    source: &str,
    decoded: &Decoded,
    tree: &mut Tree,
    verbatim: bool,
    depth: usize,
) -> Parsed<Parts> {
    let text = &*decoded.text;
    if text.is_empty() {
        return Ok(Parts::new());
    }
    if verbatim {
        return Ok(smallvec::smallvec![tree.text(source, decoded.span(0, text.len()), text)]);
    }
    Parser { source, decoded, text, at: 0, tree, depth, operators: 0 }.parts(None)
}

/// Parses a whole template file.
pub(super) fn parse(text: &str) -> Parsed<Tree> {
    let mut tree = Tree::default();
    let whole = Span::new(0, text.len());
    let parts = parts(text, &Decoded::unchanged(text, whole), &mut tree, false, 0)?;
    tree.push(whole, Kind::Template(Quoting::Bare, &parts));
    Ok(tree)
}

struct Parser<'a> {
    source: &'a str,
    decoded: &'a Decoded<'a>,
    text: &'a str,
    at: usize,
    tree: &'a mut Tree,
    depth: usize,
    operators: usize,
}

impl<'a> Parser<'a> {
    fn error(&self, message: impl Into<String>) -> SyntaxError {
        SyntaxError::at(self.decoded.offset(self.at), message)
    }

    fn push(&mut self, start: usize, kind: Kind<'_>) -> NodeId {
        self.tree.push(self.decoded.span(start, self.at), kind)
    }

    /// The offset of the next character that is not white space.
    fn next_start(&self) -> usize {
        WHITE_SPACE.skip(self.text.as_bytes(), self.at)
    }

    #[inline]
    fn eat(&mut self, mark: &str) -> bool {
        let start = self.next_start();
        let found = self.text.as_bytes()[start..].starts_with(mark.as_bytes());
        if found {
            self.at = start + mark.len();
        }
        found
    }

    fn expect(&mut self, mark: &str) -> Parsed<()> {
        if self.eat(mark) { Ok(()) } else { Err(self.unexpected(&format!("`{mark}`"))) }
    }

    fn unexpected(&mut self, wanted: &str) -> SyntaxError {
        self.at = self.next_start();
        match self.text[self.at..].chars().next() {
            Some(found) => self.error(format!("expected {wanted} in this interpolation, found {found:?}")),
            None => self.error(format!("expected {wanted} in this interpolation, but the string ends")),
        }
    }

    /// Parses text and interpolations to the end. For a string nested in an interpolation, `quote` is the
    /// offset of its opening quote, and parsing stops at the closing quote.
    fn parts(&mut self, quote: Option<usize>) -> Parsed<Parts> {
        let mut parts = Parts::new();
        loop {
            let start = self.at;
            let value = self.literal(quote.is_some())?;
            if self.at > start {
                parts.push(self.tree.text(self.source, self.decoded.span(start, self.at), &value));
            }
            if !self.text[self.at..].starts_with("${") {
                return match quote {
                    Some(quote) if self.at == self.text.len() => Err(SyntaxError::at(
                        self.decoded.offset(quote),
                        "this string is never closed; add a `\"`",
                    )),
                    _ => Ok(parts),
                };
            }
            let start = self.at;
            self.at += 2;
            if quote.is_none() {
                self.operators = 0;
            }
            let expression = self.expression()?;
            self.expect("}")?;
            parts.push(Part::Interpolation {
                span: self.decoded.span(start, self.at),
                expression,
                strips: false,
            });
        }
    }

    fn literal(&mut self, in_quotes: bool) -> Parsed<Cow<'a, str>> {
        let mut value = Cow::Borrowed("");
        loop {
            let rest = &self.text[self.at..];
            let special = if rest.is_empty() || rest.starts_with('$') {
                Some(0)
            } else if in_quotes {
                memchr::memchr3(b'$', b'"', b'\\', rest.as_bytes())
            } else {
                memchr::memchr(b'$', rest.as_bytes())
            };
            let plain = special.unwrap_or(rest.len());
            value += &rest[..plain];
            self.at += plain;
            let (character, length) = match rest.as_bytes()[plain..] {
                [] | [b'"', ..] | [b'$', b'{', ..] => return Ok(value),
                [b'$', b'$', ..] => ('$', 2),
                [b'$', ..] => ('$', 1),
                [_, b'n', ..] => ('\n', 2),
                [_, same @ (b'\\' | b'"'), ..] => (char::from(same), 2),
                _ => {
                    return Err(self.error(
                        "inside `${ }`, the only valid escape sequences are `\\\\`, `\\\"` and `\\n`",
                    ));
                }
            };
            value.to_mut().push(character);
            self.at += length;
        }
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= MAX_NESTING {
            return Err(SyntaxError::too_deep(self.decoded.offset(self.at)));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    fn expression(&mut self) -> Parsed<NodeId> {
        self.nested(|parser| {
            let start = parser.next_start();
            let condition = parser.binary(Precedence::Conditional)?;
            if !parser.eat("?") {
                return Ok(condition);
            }
            let yes = parser.expression()?;
            parser.expect(":")?;
            let no = parser.expression()?;
            Ok(parser.push(start, Kind::Conditional(condition, yes, no)))
        })
    }

    /// Parses a chain of binary operators that bind more tightly than `floor`.
    fn binary(&mut self, floor: Precedence) -> Parsed<NodeId> {
        let start = self.next_start();
        let mut left = self.term()?;
        while let Some(operator) = BinaryOperator::at_start_of(&self.text[self.next_start()..])
            && operator.precedence() > floor
        {
            self.eat(operator.symbol());
            self.operators += 1;
            if self.operators > MAX_OPERATORS {
                return Err(SyntaxError::past_limit(
                    self.decoded.offset(self.at),
                    &format!("this expression has more than {MAX_OPERATORS} operators"),
                ));
            }
            let right = self.binary(operator.precedence())?;
            left = self.push(start, Kind::Binary(operator, left, right));
        }
        Ok(left)
    }

    fn term(&mut self) -> Parsed<NodeId> {
        let start = self.next_start();
        if self.text.as_bytes().get(start).is_some_and(u8::is_ascii_alphabetic) {
            return self.name(start);
        }
        let kind = if self.eat("(") {
            let inner = self.expression()?;
            self.expect(")")?;
            Kind::Parentheses(inner)
        } else if self.eat("\"") {
            let parts = self.parts(Some(start))?;
            self.at += 1;
            return Ok(self.push(start, Kind::Template(Quoting::Quotes, &parts)));
        } else if self.eat("-") {
            Kind::Unary(UnaryOperator::Negate, self.nested(Self::term)?)
        } else if self.eat("!") {
            Kind::Unary(UnaryOperator::Not, self.nested(Self::term)?)
        } else if self.text[start..].starts_with(|next: char| next.is_ascii_digit()) {
            self.at = start + number_length(&self.text.as_bytes()[start..]);
            Kind::Number
        } else if self.text[start..].starts_with(char::is_alphabetic) {
            return self.name(start);
        } else {
            return Err(self.unexpected("an expression"));
        };
        Ok(self.push(start, kind))
    }

    /// Parses what starts with a name: a bool, a function call, or a reference with at most one index.
    fn name(&mut self, start: usize) -> Parsed<NodeId> {
        let name = &self.text[start..start + name_length(&self.text[start..])];
        self.at = start + name.len();
        if let Ok(value) = name.parse() {
            return Ok(self.push(start, Kind::Bool(value)));
        }
        if self.eat("(") {
            let mut arguments = Ids::new();
            while !self.eat(")") {
                arguments.push(self.expression()?);
                if !self.eat(",") {
                    self.expect(")")?;
                    break;
                }
            }
            let name = self.decoded.span(start, start + name.len());
            return Ok(self.push(start, Kind::Call { name, arguments: &arguments, expands: false }));
        }
        let mut steps = Steps::new();
        let mut step_start = start;
        for step in name.as_bytes().split(|byte| *byte == b'.') {
            let kind = match step {
                b"*" => StepKind::Splat,
                _ if !step.is_empty() && step.iter().all(u8::is_ascii_digit) => StepKind::Digits,
                _ => StepKind::Name,
            };
            steps.push(Step { span: self.decoded.span(step_start, step_start + step.len()), kind });
            step_start += step.len() + 1;
        }
        let base = self.push(start, Kind::Traversal { base: None, steps: &steps });
        if !self.eat("[") {
            return Ok(base);
        }
        let key = self.expression()?;
        self.expect("]")?;
        Ok(self.push(start, Kind::Index { base, key }))
    }
}

fn number_length(bytes: &[u8]) -> usize {
    let digits = |from: usize| from + bytes[from..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let whole = digits(0);
    if let [b'.', b'0'..=b'9', ..] = bytes[whole..] { digits(whole + 1) } else { whole }
}

/// The length of the name that starts `text`. In HIL, a name includes dashes, dots and `.*`.
fn name_length(text: &str) -> usize {
    let belongs = |at: usize, next: char| match next {
        '*' => text[..at].ends_with('.'),
        _ => next.is_alphanumeric() || matches!(next, '_' | '-' | '.'),
    };
    let plain = WORD.skip(text.as_bytes(), 0);
    let mut rest = text[plain..].char_indices().map(|(at, next)| (plain + at, next));
    rest.find(|(at, next)| !belongs(*at, *next)).map_or(text.len(), |(at, _)| at)
}
