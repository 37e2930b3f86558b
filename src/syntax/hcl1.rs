//! Parses HCL 1: the items, lists and literals of a Terraform 0.11 file.

use super::decode::Decoded;
use super::mask::Enclosure;
use super::tokens::{Token, skip_trivia, token};
use super::tree::{Ids, NodeId};
use super::verbatim::is_verbatim;
use super::{FileKind, Kind, MAX_NESTING, Mixing, Parsed, Quoting, SyntaxError, Tree, hil};
use crate::text::Span;

pub(super) fn parse(text: &str, kind: FileKind, mixing: Option<Mixing>) -> Parsed<Tree> {
    let mut parser = Parser { text, mixing, tree: Tree::for_text(text.len()), ..Parser::default() };
    // Terragrunt has a `terraform` block too, but interpolates in it.
    if kind == FileKind::Terragrunt {
        parser.keys.push("terragrunt");
    }
    let items = parser.items(None, !matches!(kind, FileKind::Configuration | FileKind::Terragrunt))?;
    parser.tree.push(Span::new(0, text.len()), Kind::Object(&items));
    Ok(parser.tree)
}

#[derive(Default)]
pub(super) struct Parser<'a> {
    pub(super) text: &'a str,
    pub(super) at: usize,
    pub(super) tree: Tree,
    /// The first key of each item that encloses the current position, outermost first.
    pub(super) keys: Vec<&'a str>,
    pub(super) depth: usize,
    /// Set for a half-migrated file, whose values may be HCL 2.
    pub(super) mixing: Option<Mixing>,
    /// In a mixed file, the number of values that enclose the current position.
    pub(super) open_values: usize,
}

impl<'a> Parser<'a> {
    fn next(&mut self) -> Parsed<(Token, Span)> {
        let (token, span) = token(self.text, skip_trivia(self.text, self.at)?)?;
        self.at = span.end();
        Ok((token, span))
    }

    fn unexpected(&self, span: Span, wanted: &str) -> SyntaxError {
        if span.is_empty() {
            return SyntaxError::new(span, format!("expected {wanted}, but the file ends here")).cut_short();
        }
        let found: String = span.of(self.text).lines().next().unwrap_or_default().chars().take(30).collect();
        SyntaxError::new(span, format!("expected {wanted}, found `{found}`"))
    }

    /// Parses items up to the brace that closes `opening`, or up to the end of the file.
    fn items(&mut self, opening: Option<Span>, verbatim: bool) -> Parsed<Ids> {
        let mut items = Ids::new();
        let mut comma_allowed = false;
        loop {
            match (self.next()?, opening) {
                ((Token::End, _), None) | ((Token::Mark(b'}'), _), Some(_)) => return Ok(items),
                ((Token::End, _), Some(span)) => {
                    return Err(SyntaxError::new(span, "this `{` is never closed").cut_short());
                }
                ((Token::Mark(b','), _), _) if comma_allowed => comma_allowed = false,
                (first, _) => {
                    items.push(self.item(first, verbatim)?);
                    comma_allowed = true;
                }
            }
        }
    }

    fn item(&mut self, mut next: (Token, Span), verbatim: bool) -> Parsed<NodeId> {
        let start = next.1;
        let mut keys = Ids::new();
        let equals = loop {
            match next {
                (Token::Word, span) => keys.push(self.tree.push(span, Kind::Name)),
                (Token::Plain, span) => keys.push(self.tree.push_plain_string(span)),
                (Token::Quoted, span) => keys.push(self.key(span, verbatim || self.keys.is_empty())?),
                (Token::Mark(b'='), span) if keys.len() == 1 => break Some(span),
                (Token::Mark(b'{'), _) if !keys.is_empty() => break None,
                (_, span) if keys.is_empty() => {
                    return Err(self.unexpected(span, "an argument or block name"));
                }
                (_, span) if keys.len() == 1 => return Err(self.unexpected(span, "`=` or `{`")),
                (_, span) => return Err(self.unexpected(span, "`{`")),
            }
            next = self.next()?;
        };
        let name: &'a str = start.of(self.text);
        let name = if name.starts_with('"') { name.trim_matches('"') } else { name };
        let verbatim = verbatim || is_verbatim(&self.keys, name);
        self.keys.push(name);
        let value = match equals {
            Some(_) => self.next_value(verbatim, Enclosure::Argument)?,
            None => self.value(next, verbatim)?,
        };
        self.keys.pop();
        let span = start.through(self.tree.span(value));
        if self.mixing.is_some() {
            self.mark_if_modern(span, name, equals.is_none());
        }
        Ok(self.tree.push(span, Kind::Item { keys: &keys, equals, value }))
    }

    /// Parses a quoted key. If it is not valid HIL, it is read as plain text.
    fn key(&mut self, span: Span, verbatim: bool) -> Parsed<NodeId> {
        let length = self.tree.len();
        self.quoted(span, verbatim).or_else(|_| {
            self.tree.truncate(length);
            self.quoted(span, true)
        })
    }

    fn quoted(&mut self, span: Span, verbatim: bool) -> Parsed<NodeId> {
        let decoded = Decoded::quoted(self.text, Span::new(span.start() + 1, span.end() - 1))?;
        let parts = hil::parts(self.text, &decoded, &mut self.tree, verbatim, self.depth)?;
        Ok(self.tree.push(span, Kind::Template(Quoting::Quotes, &parts)))
    }

    fn next_value(&mut self, verbatim: bool, enclosure: Enclosure) -> Parsed<NodeId> {
        if self.mixing.is_some() {
            self.mixed_value(verbatim, enclosure)
        } else {
            self.legacy_value(verbatim)
        }
    }

    pub(super) fn legacy_value(&mut self, verbatim: bool) -> Parsed<NodeId> {
        let next = self.next()?;
        self.value(next, verbatim)
    }

    fn value(&mut self, (token, span): (Token, Span), verbatim: bool) -> Parsed<NodeId> {
        if self.depth >= MAX_NESTING {
            return Err(SyntaxError::too_deep(span.start()));
        }
        self.depth += 1;
        let node = match token {
            Token::Number => self.tree.push(span, Kind::Number),
            Token::Word if matches!(span.of(self.text), "true" | "false") => {
                self.tree.push(span, Kind::Bool(span.len() == 4))
            }
            Token::Plain => self.tree.push_plain_string(span),
            Token::Quoted => {
                self.depth -= 1;
                return self.quoted(span, verbatim);
            }
            Token::Heredoc(heredoc) => {
                let decoded = Decoded::heredoc(self.text, &heredoc);
                let parts = hil::parts(self.text, &decoded, &mut self.tree, verbatim, self.depth)?;
                self.tree.push(span, Kind::Template(Quoting::Heredoc(&heredoc), &parts))
            }
            Token::Mark(b'{') => {
                let items = self.items(Some(span), verbatim)?;
                self.tree.push(Span::new(span.start(), self.at), Kind::Object(&items))
            }
            Token::Mark(b'[') => {
                let elements = self.elements(verbatim)?;
                self.tree.push(Span::new(span.start(), self.at), Kind::List(&elements))
            }
            _ => return Err(self.unexpected(span, "a value")),
        };
        self.depth -= 1;
        Ok(node)
    }

    /// Parses a list's elements. 0.11 allows extra commas, and needs no comma after a nested list.
    fn elements(&mut self, verbatim: bool) -> Parsed<Ids> {
        let mut elements = Ids::new();
        let mut needs_comma = false;
        loop {
            self.at = skip_trivia(self.text, self.at)?;
            match self.text.as_bytes().get(self.at) {
                Some(b']') => return self.next().map(|_| elements),
                Some(b',') => {
                    needs_comma = false;
                    self.at += 1;
                }
                _ if needs_comma => {
                    let (_, span) = self.next()?;
                    return Err(self.unexpected(span, "`,` or `]`"));
                }
                first => {
                    needs_comma = first != Some(&b'[');
                    elements.push(self.next_value(verbatim, Enclosure::Element)?);
                }
            }
        }
    }
}
