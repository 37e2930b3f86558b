//! A fast parser for the common forms of HCL 2, several times as fast as hcl-edit.
//!
//! It hands any unusual value to hcl-edit, and the whole file if its structure is unusual or invalid.
//! `src/invariants` checks that both parsers give the same tree.

mod expression;
mod strings;

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use smallvec::{SmallVec, smallvec};

use crate::syntax::mask::Enclosure;
use crate::syntax::tree::{Ids, NodeId};
use crate::syntax::{Kind, Tree};
use crate::text::{ByteSet, Span, line_end};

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

impl Lines {
    fn blanks(self) -> &'static ByteSet {
        if self == Self::One { &const { ByteSet::of(b" \t") } } else { &const { ByteSet::of(b" \t\n") } }
    }
}

impl<'a> Shortcut<'a> {
    fn rest(&self) -> &'a [u8] {
        self.text.as_bytes().get(self.at..).unwrap_or_default()
    }

    fn eat(&mut self, mark: u8) -> bool {
        let found = self.text.as_bytes().get(self.at) == Some(&mark);
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, mark: u8) -> Option<()> {
        self.eat(mark).then_some(())
    }

    #[inline]
    fn take(&mut self, wanted: &ByteSet) -> Span {
        let start = self.at;
        self.at = wanted.skip(self.text.as_bytes(), start);
        Span::new(start, self.at)
    }

    /// Skips white space and comments.
    #[inline(always)]
    fn skip_blanks(&mut self, lines: Lines) {
        self.take(lines.blanks());
        if let Some(b'#' | b'/') = self.text.as_bytes().get(self.at) {
            self.skip_comments(lines);
        }
    }

    fn skip_comments(&mut self, lines: Lines) {
        loop {
            self.take(lines.blanks());
            self.at += match self.rest() {
                [b'#', ..] | [b'/', b'/', ..] => line_end(self.text, self.at) - self.at,
                [b'/', b'*', rest @ ..] if let Some(length) = memchr::memmem::find(rest, b"*/") => length + 4,
                _ => return,
            };
        }
    }

    fn name(&mut self) -> Option<Span> {
        self.rest().first().filter(|first| first.is_ascii_alphabetic() || **first == b'_')?;
        Some(self.take(&ByteSet::NAME))
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let found = if self.depth <= MAX_DEPTH { read(self) } else { None };
        self.depth -= 1;
        found
    }

    /// Parses a body up to a `}` or the end of the text. Declines one that may set an argument twice.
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
                arguments.push(FxBuildHasher.hash_one(key.of(self.text)));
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
