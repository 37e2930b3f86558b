//! Marks record what a value was derived from, and carry over to the values computed from it.

use std::ops::Deref;
use std::rc::Rc;

use super::Characters;
use crate::syntax::{Item, Node};

/// A value records at most this many [`Mark::Input`]s.
const MAX_INPUTS: usize = 6;

/// Something that a value derives from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark<'a> {
    Sensitive,
    /// The block of a variable that can be set from outside the code that tflift reads.
    Input(Item<'a>),
    /// A reference to `path.module` or `path.root`.
    Path(Node<'a>),
    /// Text that has these characters.
    Text(Characters),
    /// An encoding of bytes that are not text.
    Binary,
}

impl Mark<'_> {
    /// The marks that follow from the characters of `text`.
    pub(super) fn of_text(text: &str) -> impl Iterator<Item = Self> {
        Characters::all_in(text).map(Self::Text)
    }

    /// Whether the mark is one of [`Self::of_text`], and so is lost in a hash or a length.
    pub(super) fn is_about_characters(&self) -> bool {
        matches!(self, Self::Text(_))
    }
}

/// A set of marks. Values are copied far more often than marked, so copies share the set.
#[derive(Clone, Debug, Default)]
pub(crate) struct Marks<'a>(Option<Rc<Vec<Mark<'a>>>>);

impl<'a> Deref for Marks<'a> {
    type Target = [Mark<'a>];

    fn deref(&self) -> &Self::Target {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }
}

impl<'a> Marks<'a> {
    pub(super) fn add(&mut self, mark: Mark<'a>) {
        let is_input = |mark: &Mark<'a>| matches!(mark, Mark::Input(_));
        let is_full = is_input(&mark) && self.iter().filter(|it| is_input(it)).count() >= MAX_INPUTS;
        if !is_full && !self.contains(&mark) {
            Rc::make_mut(self.0.get_or_insert_with(|| Vec::with_capacity(1).into())).push(mark);
        }
    }

    pub(super) fn add_all(&mut self, others: &Self) {
        match self.0 {
            None => self.clone_from(others),
            Some(_) => others.iter().for_each(|mark| self.add(*mark)),
        }
    }

    pub(super) fn remove(&mut self, unwanted: impl Fn(&Mark<'a>) -> bool) {
        if let Some(marks) = self.0.as_mut().filter(|marks| marks.iter().any(&unwanted)) {
            Rc::make_mut(marks).retain(|mark| !unwanted(mark));
        }
    }
}
