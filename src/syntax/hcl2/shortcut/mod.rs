//! Reads the everyday forms of HCL 2 straight into a tree, several times as fast as hcl-edit.
//!
//! It decides nothing that is in doubt. Any other value goes to hcl-edit, and so does the whole file if
//! its layout is unusual or wrong. The invariants check that both ways give the same tree.

mod expression;

use smallvec::{SmallVec, smallvec};

use crate::syntax::mask::Place;
use crate::syntax::tree::{Ids, NodeId};
use crate::syntax::{Kind, Part, Quoting, Tree};
use crate::text::{Span, line_end};

/// Well within hcl-edit's limit, so that it alone says what is too deep.
const MAX_DEPTH: usize = 16;

pub(super) fn parse(text: &str) -> Option<Tree> {
    let mut reader = Shortcut { text, at: 0, tree: Tree::for_text(text.len()), depth: 0, operators: 0 };
    let items = reader.items().filter(|_| reader.at == text.len())?;
    reader.tree.push(Span::new(0, text.len()), Kind::Object(&items));
    Some(reader.tree)
}

/// Each method gives `None` for what it leaves to hcl-edit.
struct Shortcut<'a> {
    text: &'a str,
    at: usize,
    tree: Tree,
    depth: usize,
    operators: usize,
}

/// Whether a line break is white space.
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

    fn pass(&mut self, wanted: impl Fn(u8) -> bool) -> Span {
        let start = self.at;
        self.at += self.rest().iter().take_while(|byte| wanted(**byte)).count();
        Span::new(start, self.at)
    }

    /// Passes white space and comments.
    #[inline]
    fn blanks(&mut self, lines: Lines) {
        self.pass(|byte| byte == b' ');
        if let [b'\t' | b'\n' | b'#' | b'/', ..] = self.rest() {
            self.other_blanks(lines);
        }
    }

    fn other_blanks(&mut self, lines: Lines) {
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
        Some(self.pass(is_in_name))
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let found = if self.depth <= MAX_DEPTH { read(self) } else { None };
        self.depth -= 1;
        found
    }

    /// The items of a body, each on lines of its own, up to a `}` or the end of the text.
    fn items(&mut self) -> Option<Ids> {
        let (mut items, mut arguments) = (Ids::new(), SmallVec::<[_; 16]>::new());
        loop {
            self.blanks(Lines::Any);
            if let [] | [b'}', ..] = self.rest() {
                arguments.sort_unstable();
                return arguments.windows(2).all(|pair| pair[0] != pair[1]).then_some(items);
            }
            let key = self.name()?;
            self.blanks(Lines::One);
            if self.rest().starts_with(b"=") {
                arguments.push((key.len(), key.of(self.text)));
                items.push(self.argument(key)?);
            } else {
                items.push(self.block(key)?);
            }
            self.blanks(Lines::One);
            (self.rest().is_empty() || self.eat(b'\n')).then_some(())?;
        }
    }

    fn argument(&mut self, name: Span) -> Option<NodeId> {
        let (key, equals) = (self.tree.push(name, Kind::Name), Span::new(self.at, self.at + 1));
        self.eat(b'=').then_some(())?;
        self.blanks(Lines::One);
        let (start, nodes) = (self.at, self.tree.len());
        self.operators = 0;
        let read = self.expression(Lines::One);
        let value = match read.filter(|_| matches!(self.rest(), [] | [b'\n' | b'}', ..])) {
            Some(value) => value,
            None => {
                self.tree.truncate(nodes);
                super::value(self.text, start, Place::Argument, &mut self.tree).ok()?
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
            self.blanks(Lines::One);
        }
        let opening = self.at - 1;
        self.blanks(Lines::One);
        let items = match self.rest() {
            [b'\n', ..] => self.nested(Self::items)?,
            [b'}', ..] => Ids::new(),
            _ => {
                let key = self.name()?;
                self.blanks(Lines::One);
                let only = self.argument(key)?;
                self.blanks(Lines::One);
                smallvec![only]
            }
        };
        self.eat(b'}').then_some(())?;
        let value = self.tree.push(Span::new(opening, self.at), Kind::Object(&items));
        Some(
            self.tree.push(Span::new(kind.start(), self.at), Kind::Item { keys: &keys, equals: None, value }),
        )
    }

    fn label(&mut self) -> Option<NodeId> {
        let start = self.at;
        if !self.eat(b'"') {
            return self.name().map(|name| self.tree.push(name, Kind::Name));
        }
        let text = self.pass(is_plain_text);
        self.eat(b'"').then_some(())?;
        let part = (!text.is_empty()).then(|| Part::verbatim(text));
        Some(self.tree.push(Span::new(start, self.at), Kind::Template(Quoting::Quotes, part.as_slice())))
    }
}

fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')
}

/// Whether the byte stands for itself in a quoted string, whatever follows.
fn is_plain_text(byte: u8) -> bool {
    !matches!(byte, b'"' | b'\\' | b'$' | b'%' | b'\n' | b'\r')
}
