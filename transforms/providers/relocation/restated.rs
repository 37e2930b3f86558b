//! An expression as text, with as much of its structure as is needed to simplify the code around it.

use crate::analysis::Reference;
use crate::syntax::{Step, StepKind};
use crate::text::{Precedence, Span, spell};

#[derive(Clone, Debug)]
pub(crate) struct Restated {
    pub(super) text: String,
    pub(super) binds: Precedence,
    pub(super) shape: Shape,
    /// Whether this differs from the original expression.
    pub(crate) is_changed: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Shape {
    Template(Vec<Chunk>),
    List(Vec<Restated>),
    Map(Vec<(String, Restated)>),
    Other,
}

#[derive(Clone, Debug)]
pub(super) enum Chunk {
    Text(String),
    Code(String),
}

impl Restated {
    pub(crate) fn code(text: impl Into<String>, binds: Precedence) -> Self {
        Self { text: text.into(), binds, shape: Shape::Other, is_changed: true }
    }

    /// A reference or a call.
    pub(crate) fn term(text: impl Into<String>) -> Self {
        Self::code(text, Precedence::Term)
    }

    pub(crate) fn string(value: &str) -> Self {
        Self::template(vec![Chunk::Text(value.to_owned())])
    }

    /// `"${code}suffix"`
    pub(crate) fn suffixed(code: &str, suffix: &str) -> Self {
        Self::template(vec![Chunk::Code(code.to_owned()), Chunk::Text(suffix.to_owned())])
    }

    pub(super) fn template(chunks: Vec<Chunk>) -> Self {
        let mut text = String::from('"');
        let mut run = String::new();
        for chunk in &chunks {
            match chunk {
                Chunk::Text(value) => run += value,
                Chunk::Code(code) => {
                    text += &spell::before_interpolation(&spell::in_quotes(&std::mem::take(&mut run)));
                    text += &format!("${{{code}}}");
                }
            }
        }
        text += &(spell::in_quotes(&run) + "\"");
        Self { text, binds: Precedence::Key, shape: Shape::Template(chunks), is_changed: true }
    }

    /// The text, in parentheses if its precedence is lower than `needs`.
    pub(crate) fn operand(&self, needs: Precedence) -> String {
        if self.binds < needs { format!("({})", self.text) } else { self.text.clone() }
    }

    /// The parts that this expression contributes when it is interpolated into a string.
    pub(super) fn chunks(&self) -> Vec<Chunk> {
        let is_plain = matches!(&*self.text, "true" | "false")
            || self.text.parse::<u64>().is_ok_and(|number| number.to_string() == self.text);
        match &self.shape {
            Shape::Template(chunks) => chunks.clone(),
            _ if is_plain => vec![Chunk::Text(self.text.clone())],
            _ => vec![Chunk::Code(self.text.clone())],
        }
    }

    /// The value as a string, if it is constant.
    pub(crate) fn constant(&self) -> Option<String> {
        self.chunks()
            .into_iter()
            .map(|it| if let Chunk::Text(text) = it { Some(text) } else { None })
            .collect()
    }

    pub(super) fn is_string(&self) -> bool {
        matches!(self.shape, Shape::Template(_))
    }

    /// Whether it is written as a string, or as a list or a map of nothing else.
    pub(crate) fn holds_only_strings(&self) -> bool {
        match &self.shape {
            Shape::Template(_) => true,
            Shape::List(elements) => elements.iter().all(Self::holds_only_strings),
            Shape::Map(entries) => entries.iter().all(|(_, value)| value.holds_only_strings()),
            Shape::Other => false,
        }
    }

    pub(super) fn member(&self, key: &str) -> Option<Self> {
        match &self.shape {
            Shape::List(elements) => elements.get(key.parse::<usize>().ok()?).cloned(),
            Shape::Map(entries) => {
                entries.iter().rfind(|(name, _)| name == key).map(|(_, value)| value.clone())
            }
            _ => None,
        }
    }

    /// Appends `steps`, the remaining attributes and indexes of `reference`, to this expression.
    pub(crate) fn followed_by(self, reference: &Reference<'_>, steps: &[Step]) -> Self {
        let Some((first, rest)) = steps.split_first() else { return self };
        if let Some(member) = self.member(reference.name(first)) {
            return member.followed_by(reference, rest);
        }
        let dot = if first.kind == StepKind::FullSplat { "" } else { "." };
        let tail = reference.node.source(Span::new(first.span.start(), reference.node.span().end()));
        Self::term(format!("{}{dot}{tail}", self.operand(Precedence::Term)))
    }
}
