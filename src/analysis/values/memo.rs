//! Caches the value of each node.
//!
//! A module is evaluated once for all of its calls, so passing one call's output to another call forms a
//! cycle. The nodes of a cycle are evaluated in several rounds, each using the values of the round before.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use super::{Value, VariableType};
use crate::analysis::Context;
use crate::syntax::Node;

/// Deeper chains of references evaluate to unknown. The pipeline's threads have enough stack for this depth.
const MAX_DEPTH: usize = 20_000;

/// How often a cycle is evaluated again. Each round carries values once more around the cycle.
const ROUNDS: usize = 3;

#[derive(Default)]
pub(in crate::analysis) struct Memo<'a> {
    /// For each document and node, its index in `slots` plus one, or 0 if it has none. Unlike a hash table,
    /// this keeps neighbouring nodes close in memory.
    slot_numbers: RefCell<Vec<Vec<u32>>>,
    slots: RefCell<Vec<Slot<'a>>>,
    /// The slots of evaluated nodes that belong to a cycle which is still being evaluated.
    on_cycle: RefCell<Vec<usize>>,
    /// How many evaluations have begun.
    started: Cell<u32>,
    /// The number of the earliest unfinished evaluation that the current one has read.
    earliest_open: Cell<Option<u32>>,
    depth: Cell<usize>,
    pub(super) variable_types: RefCell<FxHashMap<Node<'a>, Option<VariableType>>>,
    /// The value of each entry in a template's `vars`.
    pub(super) template_vars: FxHashMap<String, Value<'a>>,
}

struct Slot<'a> {
    value: Option<Value<'a>>,
    state: State,
}

#[derive(Clone, Copy)]
enum State {
    Pending,
    /// The evaluation with this number is running, or is waiting for the rest of its cycle.
    Open(u32),
    Final,
}

impl<'a> Memo<'a> {
    /// Whether the current evaluation has read only final values.
    pub(super) fn is_settled(&self) -> bool {
        self.earliest_open.get().is_none()
    }

    fn slot_index(&self, key: Node<'a>, documents: usize) -> usize {
        let mut slot_numbers = self.slot_numbers.borrow_mut();
        slot_numbers.resize(documents, Vec::new());
        let in_document = &mut slot_numbers[key.document().id.0];
        in_document.resize(key.document().tree.len(), 0);
        if in_document[key.index()] == 0 {
            let mut slots = self.slots.borrow_mut();
            slots.push(Slot { value: None, state: State::Pending });
            in_document[key.index()] = slots.len() as u32;
        }
        in_document[key.index()] as usize - 1
    }

    /// The cached value, or `None` if the node must be evaluated.
    fn known(&self, slot_index: usize) -> Option<Value<'a>> {
        let slot = &self.slots.borrow()[slot_index];
        match slot.state {
            State::Pending if self.depth.get() < MAX_DEPTH => return None,
            State::Open(number) => self.record_open_read(Some(number)),
            State::Pending | State::Final => {}
        }
        Some(slot.value.clone().unwrap_or_else(Value::unknown))
    }

    fn record_open_read(&self, number: Option<u32>) {
        self.earliest_open.set(self.earliest_open.get().into_iter().chain(number).min());
    }

    /// Removes the slots from `on_cycle[first..]`, and sets their state.
    fn close(&self, first: usize, state: State) {
        let mut slots = self.slots.borrow_mut();
        self.on_cycle.borrow_mut().drain(first..).for_each(|slot_index| slots[slot_index].state = state);
    }

    fn evaluate(&self, slot_index: usize, compute: impl Fn() -> Value<'a>) -> Value<'a> {
        let number = self.started.get();
        let first = self.on_cycle.borrow().len();
        let outer = self.earliest_open.take();
        self.started.set(number.wrapping_add(1));
        self.slots.borrow_mut()[slot_index].state = State::Open(number);
        self.depth.update(|depth| depth + 1);
        let mut rounds = 0;
        let value = loop {
            let value = compute();
            self.slots.borrow_mut()[slot_index].value = Some(value.clone());
            if self.earliest_open.get() != Some(number) || rounds == ROUNDS {
                break value;
            }
            rounds += 1;
            self.close(first, State::Pending);
        };
        self.depth.update(|depth| depth - 1);
        let earlier = self.earliest_open.replace(outer).filter(|earliest_open| *earliest_open < number);
        self.on_cycle.borrow_mut().push(slot_index);
        match earlier {
            Some(_) => self.record_open_read(earlier),
            None => self.close(first, State::Final),
        }
        value
    }
}

impl<'a> Context<'a> {
    /// The cached result of `compute` for `key`. `compute` runs once, unless `key` is part of a cycle.
    pub(super) fn remembered(&self, key: Node<'a>, compute: impl Fn() -> Value<'a>) -> Value<'a> {
        let slot_index = self.memo.slot_index(key, self.estate.documents.len());
        self.memo.known(slot_index).unwrap_or_else(|| self.memo.evaluate(slot_index, compute))
    }
}
