//! A fast parser for the common forms of HCL 2, several times as fast as hcl-edit.
//!
//! It hands any unusual value to hcl-edit, and the whole file if its structure is unusual or invalid.
//! `src/invariants` checks that both parsers give the same tree.

mod expression;
mod strings;

use smallvec::{SmallVec, smallvec};

use crate::syntax::mask::Enclosure;
use crate::syntax::tree::{Ids, NodeId};
use crate::syntax::{Kind, Tree};
use crate::text::{Span, line_end};

/// Well below hcl-edit's limit, so that only hcl-edit decides what is nested too deeply.
const MAX_DEPTH: usize = 16;

pub(super) fn parse(text: &str) -> Option<Tree> {
    let mut reader = Shortcut { text, at: 0, tree: Tree::for_text(text.len()), depth: 0, operators: 0 };
    let items = reader.items().filter(|_| reader.at == text.len())?;
    reader.tree.push(Span::new(0, text.len()), Kind::Object(&items));
    Some(reader.tree)
}

/// The parser. Its methods return `None` for input that hcl-edit must parse instead.
struct Shortcut<'a> {
    text: &'a str,
    at: usize,
    tree: Tree,
    depth: usize,
    operators: usize,
}

/// Whether an expression must stay on one line, or may span several as it can inside brackets.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Lines {
    One,
    Any,
}

impl<'a> Shortcut<'a> {
    fn rest(&self) -> &'a [u8] {
        self.text.as_bytes().get(self.at..).unwrap_or_default()
    }

    fn eat(&mut self, mark: u8) -> bool {
        let found = self.rest().first() == Some(&mark);
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, mark: u8) -> Option<()> {
        self.eat(mark).then_some(())
    }

    fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> Span {
        let start = self.at;
        self.at += self.rest().iter().take_while(|byte| wanted(**byte)).count();
        Span::new(start, self.at)
    }

    /// Skips white space and comments.
    #[inline]
    fn skip_blanks(&mut self, lines: Lines) {
        self.take_while(|byte| byte == b' ');
        if let [b'\t' | b'\n' | b'#' | b'/', ..] = self.rest() {
            self.skip_other_blanks(lines);
        }
    }

    fn skip_other_blanks(&mut self, lines: Lines) {
        loop {
            self.at += match self.rest() {
                [b' ' | b'\t', ..] => 1,
                [b'\n', ..] if lines == Lines::Any => 1,
                [b'#', ..] | [b'/', b'/', ..] => line_end(self.text, self.at) - self.at,
                [b'/', b'*', rest @ ..] if let Some(length) = memchr::memmem::find(rest, b"*/") => length + 4,
                _ => return,
            };
        }
    }

    fn name(&mut self) -> Option<Span> {
        self.rest().first().filter(|first| first.is_ascii_alphabetic() || **first == b'_')?;
        Some(self.take_while(is_in_name))
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let found = if self.depth <= MAX_DEPTH { read(self) } else { None };
        self.depth -= 1;
        found
    }

    /// Parses a body up to a `}` or the end of the text. Declines one that sets an argument twice.
    fn items(&mut self) -> Option<Ids> {
        let mut items = Ids::new();
        let mut arguments = SmallVec::<[_; 16]>::new();
        loop {
            self.skip_blanks(Lines::Any);
            if let [] | [b'}', ..] = self.rest() {
                arguments.sort_unstable();
                return arguments.windows(2).all(|pair| pair[0] != pair[1]).then_some(items);
            }
            let key = self.name()?;
            self.skip_blanks(Lines::One);
            if self.rest().starts_with(b"=") {
                arguments.push((key.len(), key.of(self.text)));
                items.push(self.argument(key)?);
            } else {
                items.push(self.block(key)?);
            }
            self.skip_blanks(Lines::One);
            if !self.rest().is_empty() {
                self.expect(b'\n')?;
            }
        }
    }

    fn argument(&mut self, name: Span) -> Option<NodeId> {
        let key = self.tree.push(name, Kind::Name);
        let equals = Span::new(self.at, self.at + 1);
        self.expect(b'=')?;
        self.skip_blanks(Lines::One);
        let start = self.at;
        let nodes = self.tree.len();
        self.operators = 0;
        let read = if self.rest().starts_with(b"<<") { self.heredoc() } else { self.expression(Lines::One) };
        let value = match read.filter(|_| matches!(self.rest(), [] | [b'\n' | b'}', ..])) {
            Some(value) => value,
            None => {
                self.tree.truncate(nodes);
                super::value(self.text, start, Enclosure::Argument, &mut self.tree).ok()?
            }
        };
        let span = name.through(self.tree.span(value));
        self.at = span.end();
        Some(self.tree.push(span, Kind::Item { keys: &[key], equals: Some(equals), value }))
    }

    fn block(&mut self, kind: Span) -> Option<NodeId> {
        let mut keys: Ids = smallvec![self.tree.push(kind, Kind::Name)];
        while !self.eat(b'{') {
            keys.push(self.label()?);
            self.skip_blanks(Lines::One);
        }
        let opening = self.at - 1;
        self.skip_blanks(Lines::One);
        let items = match self.rest() {
            [b'\n', ..] => self.nested(Self::items)?,
            [b'}', ..] => Ids::new(),
            _ => {
                let key = self.name()?;
                self.skip_blanks(Lines::One);
                let only = self.argument(key)?;
                self.skip_blanks(Lines::One);
                smallvec![only]
            }
        };
        self.expect(b'}')?;
        let value = self.tree.push(Span::new(opening, self.at), Kind::Object(&items));
        Some(
            self.tree.push(Span::new(kind.start(), self.at), Kind::Item { keys: &keys, equals: None, value }),
        )
    }
}

fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')
}
