//! Remembers the value of each node.
//!
//! A module is evaluated once for all of its calls, so one call's output that feeds another makes a
//! cycle. Its nodes are evaluated again, each time with the values of the round before.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use super::{Value, VariableType};
use crate::analysis::Context;
use crate::syntax::Node;

/// Deeper chains of references are unknown. The pipeline's threads have the stack for this many.
const MAX_DEPTH: usize = 20_000;

/// A value crosses one more of a cycle's back edges in each further round.
const ROUNDS: usize = 3;

#[derive(Default)]
pub(in crate::analysis) struct Memo<'a> {
    /// For each document and node, one more than its place in `slots`. Neighbours in the text are
    /// neighbours here, which a hash table of a large module would scatter.
    places: RefCell<Vec<Vec<u32>>>,
    slots: RefCell<Vec<Slot<'a>>>,
    /// The places of the evaluated nodes whose cycle is not closed yet.
    on_cycle: RefCell<Vec<usize>>,
    /// How many evaluations have begun.
    begun: Cell<u32>,
    /// The earliest open evaluation that the present one has read.
    reached: Cell<Option<u32>>,
    depth: Cell<usize>,
    pub(super) variable_types: RefCell<FxHashMap<Node<'a>, Option<VariableType>>>,
    /// The texts of each var of a template.
    pub(super) template_vars: FxHashMap<String, Value<'a>>,
}

struct Slot<'a> {
    value: Option<Value<'a>>,
    state: State,
}

#[derive(Clone, Copy)]
enum State {
    Due,
    /// Its evaluation, which has this number, is under way or waits for its cycle to close.
    Open(u32),
    Final,
}

impl<'a> Memo<'a> {
    /// Whether the present evaluation has read only final values.
    pub(super) fn is_settled(&self) -> bool {
        self.reached.get().is_none()
    }

    fn place(&self, key: Node<'a>, documents: usize) -> usize {
        let mut places = self.places.borrow_mut();
        places.resize(documents, Vec::new());
        let in_document = &mut places[key.document().id.0];
        in_document.resize(key.document().tree.len(), 0);
        if in_document[key.index()] == 0 {
            let mut slots = self.slots.borrow_mut();
            slots.push(Slot { value: None, state: State::Due });
            in_document[key.index()] = slots.len() as u32;
        }
        in_document[key.index()] as usize - 1
    }

    /// `None` if the node must be evaluated.
    fn known(&self, place: usize) -> Option<Value<'a>> {
        let slot = &self.slots.borrow()[place];
        match slot.state {
            State::Due if self.depth.get() < MAX_DEPTH => return None,
            State::Open(number) => self.reach(Some(number)),
            State::Due | State::Final => {}
        }
        Some(slot.value.clone().unwrap_or_else(Value::unknown))
    }

    fn reach(&self, number: Option<u32>) {
        self.reached.set(self.reached.get().into_iter().chain(number).min());
    }

    /// Gives `state` to the nodes of the cycle that starts at `first` of `on_cycle`.
    fn close(&self, first: usize, state: State) {
        let mut slots = self.slots.borrow_mut();
        self.on_cycle.borrow_mut().drain(first..).for_each(|place| slots[place].state = state);
    }

    fn evaluate(&self, place: usize, compute: impl Fn() -> Value<'a>) -> Value<'a> {
        let (number, first, outer) = (self.begun.get(), self.on_cycle.borrow().len(), self.reached.take());
        self.begun.set(number.wrapping_add(1));
        self.slots.borrow_mut()[place].state = State::Open(number);
        self.depth.update(|depth| depth + 1);
        let mut rounds = 0;
        let value = loop {
            let value = compute();
            self.slots.borrow_mut()[place].value = Some(value.clone());
            if self.reached.get() != Some(number) || rounds == ROUNDS {
                break value;
            }
            rounds += 1;
            self.close(first, State::Due);
        };
        self.depth.update(|depth| depth - 1);
        let earlier = self.reached.replace(outer).filter(|reached| *reached < number);
        self.on_cycle.borrow_mut().push(place);
        match earlier {
            Some(_) => self.reach(earlier),
            None => self.close(first, State::Final),
        }
        value
    }
}

impl<'a> Context<'a> {
    /// The value that `compute` gives for `key`. Off a cycle, it runs once.
    pub(super) fn remembered(&self, key: Node<'a>, compute: impl Fn() -> Value<'a>) -> Value<'a> {
        let place = self.memo.place(key, self.estate.documents.len());
        self.memo.known(place).unwrap_or_else(|| self.memo.evaluate(place, compute))
    }
}
