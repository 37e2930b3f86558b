//! Parses a block in the index's notation, such as `{name:rS,rule:obU{ports:oLN}}`. See docs/schemas.md.

use std::sync::Arc;

use super::{Block, Field, Type};

/// Looks up a shared object type by its hash.
type Shapes<'a> = &'a dyn Fn(&str) -> Option<Arc<Block>>;

/// Returns `None` if the text is malformed, or refers to a shape that does not exist.
pub(super) fn parse(text: &str, shapes: Shapes<'_>) -> Option<Arc<Block>> {
    let mut parser = Parser { rest: text, shapes };
    parser.object().filter(|_| parser.rest.is_empty())
}

struct Parser<'a> {
    rest: &'a str,
    shapes: Shapes<'a>,
}

impl<'a> Parser<'a> {
    fn object(&mut self) -> Option<Arc<Block>> {
        if self.eat('#') {
            let hash = self.take_while(|letter| letter.is_ascii_hexdigit());
            return (self.shapes)(hash);
        }
        self.eat('{').then_some(())?;
        let mut fields = Vec::new();
        while !self.eat('}') {
            if !fields.is_empty() && !self.eat(',') {
                return None;
            }
            fields.push(self.field()?);
        }
        Some(Arc::new(Block::new(fields)))
    }

    fn field(&mut self) -> Option<Field> {
        let (name, rest) = self.rest.split_once(':')?;
        self.rest = rest;
        let flags = self.take_while(|letter| matches!(letter, 'r' | 'o' | 'c' | 's' | 'b' | '1'));
        Some(Field {
            name: name.into(),
            ty: self.ty()?,
            is_block: flags.contains('b'),
            at_most_one: flags.contains('1'),
            required: flags.contains('r'),
            settable: flags.contains(['r', 'o']),
            computed: flags.contains('c'),
            sensitive: flags.contains('s'),
        })
    }

    fn ty(&mut self) -> Option<Type> {
        if self.rest.starts_with(['{', '#']) {
            return self.object().map(Type::Object);
        }
        let (letter, rest) = self.rest.split_at_checked(1)?;
        self.rest = rest;
        Some(match letter {
            "S" => Type::String,
            "N" => Type::Number,
            "B" => Type::Bool,
            "A" => Type::Any,
            "L" => Type::List(Box::new(self.ty()?)),
            "U" => Type::Set(Box::new(self.ty()?)),
            "M" => Type::Map(Box::new(self.ty()?)),
            _ => return None,
        })
    }

    fn eat(&mut self, letter: char) -> bool {
        self.rest.strip_prefix(letter).map(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let end = self.rest.find(|letter| !wanted(letter)).unwrap_or(self.rest.len());
        let (taken, rest) = self.rest.split_at(end);
        self.rest = rest;
        taken
    }
}
