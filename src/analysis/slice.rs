//! Splits the code to migrate into slices that fit the processor's cache.
//!
//! Dozens of transforms visit the same nodes. They all run on one slice before the next, so each node is
//! fetched from memory once, and a line costs no more in a huge module than in a small one.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use super::legacy::Use;
use super::{Context, Estate, Reference};
use crate::syntax::{Class, FileKind, Item, Node, Nodes, Stretch};

/// The number of syntax nodes in a slice, which is about 1,000 lines.
const NODES: usize = 4096;

/// Whole top-level blocks from one or more documents. Its iterators yield inner nodes before outer ones.
#[derive(Default)]
pub(crate) struct Slice<'a> {
    stretches: Vec<Stretch<'a>>,
    references: RefCell<Option<Rc<Vec<Reference<'a>>>>>,
    pub(super) uses: OnceCell<Box<[Use<'a>]>>,
}

impl<'a> Slice<'a> {
    pub(super) fn all_of(estate: &'a Estate) -> Vec<Self> {
        let mut slices = Vec::<Self>::new();
        let mut nodes = NODES;
        let documents = estate.documents.iter().filter(|it| it.writable && it.kind != FileKind::Terragrunt);
        for stretch in documents.flat_map(|it| it.stretches(NODES)) {
            if nodes >= NODES {
                slices.push(Self::default());
                nodes = 0;
            }
            nodes += stretch.len();
            slices.last_mut().into_iter().for_each(|slice| slice.stretches.push(stretch.clone()));
        }
        slices
    }

    pub(crate) fn stretches(&self) -> impl Iterator<Item = &Stretch<'a>> {
        self.stretches.iter()
    }

    fn all(&self, class: Class) -> impl Iterator<Item = Node<'a>> {
        self.stretches().flat_map(move |stretch| stretch.all(class))
    }

    /// Every argument, block and map entry.
    pub(crate) fn items(&self) -> impl Iterator<Item = Item<'a>> {
        self.stretches().flat_map(Stretch::items)
    }

    /// The top-level blocks of one kind, such as `resource`.
    pub(crate) fn blocks(&self, kind: &'static str) -> impl Iterator<Item = Item<'a>> {
        let configuration = self.stretches().filter(|it| it.document.kind == FileKind::Configuration);
        configuration.flat_map(move |stretch| stretch.blocks(kind))
    }

    /// Quoted strings and heredocs, including keys and labels.
    pub(crate) fn strings(&self) -> impl Iterator<Item = Node<'a>> {
        self.all(Class::String)
    }

    pub(crate) fn references(&self) -> impl Iterator<Item = Reference<'a>> {
        let find = || {
            let mut all = Vec::with_capacity(self.stretches().map(|it| it.all(Class::Reference).len()).sum());
            self.all(Class::Reference).for_each(|node| all.extend(Reference::of(node)));
            Rc::new(all)
        };
        let all = Rc::clone(self.references.borrow_mut().get_or_insert_with(find));
        (0..all.len()).map(move |at| all[at])
    }

    /// Frees the cached references once all transforms have run on this slice.
    pub(crate) fn leave(&self) {
        self.references.take();
    }

    /// The calls to any of `functions`, each with its arguments.
    pub(crate) fn calls(&self, functions: &[&str]) -> impl Iterator<Item = (Node<'a>, Nodes<'a>)> {
        let likely = self.stretches().filter(|it| functions.iter().any(|name| it.document.may_name(name)));
        let calls = likely.flat_map(|stretch| stretch.all(Class::Call));
        calls
            .filter(|call| call.function().is_some_and(|name| functions.contains(&name)))
            .map(|call| (call, call.children()))
    }

    /// Like [`Slice::calls`], but only in code that still has its 0.11 meaning.
    pub(crate) fn legacy_calls(
        &self,
        cx: &Context<'a>,
        functions: &[&str],
    ) -> impl Iterator<Item = (Node<'a>, Nodes<'a>)> {
        self.calls(functions).filter(|(call, _)| cx.is_legacy(*call))
    }

    /// Lists in brackets.
    pub(crate) fn lists(&self) -> impl Iterator<Item = Node<'a>> {
        self.all(Class::List)
    }

    /// Numbers and bools.
    pub(crate) fn literals(&self) -> impl Iterator<Item = Node<'a>> {
        self.all(Class::Literal)
    }

    /// Operators, conditionals, indexes, steps after another expression, and `for` expressions.
    pub(crate) fn operations(&self) -> impl Iterator<Item = Node<'a>> {
        self.all(Class::Operation)
    }
}
