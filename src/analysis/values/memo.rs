//! Caches the value of each node.
//!
//! A module is evaluated once for all of its calls, so passing one call's output to another call forms a
//! cycle. The nodes of a cycle are evaluated in several rounds, each using the values of the round before.
//!
//! Evaluation recurses along references, and a chain of them can be longer than any stack. So an evaluation
//! that gets too deep is abandoned. The expression that it had reached is evaluated first, and then the
//! abandoned one starts again and finds that value in the cache.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use super::{Shape, Value, VariableType};
use crate::analysis::Context;
use crate::syntax::Node;

/// How many evaluations can be running, one inside the other.
const MAX_DEPTH: usize = 500;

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
    /// The expression that was reached at [`MAX_DEPTH`]. While it is set, running evaluations are abandoned.
    too_deep: Cell<Option<Node<'a>>>,
    /// What the variable files give to a variable, by the address of its assignments, which roots can share.
    pub(super) assigned: RefCell<FxHashMap<usize, Value<'a>>>,
    pub(super) shapes: RefCell<FxHashMap<Node<'a>, Shape>>,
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
    /// The evaluation was abandoned, and starts again once a deeper expression has its value.
    Postponed,
    Final,
}

impl<'a> Memo<'a> {
    /// Whether the current evaluation has read only final values.
    pub(super) fn is_settled(&self) -> bool {
        self.earliest_open.get().is_none() && self.too_deep.get().is_none()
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
            State::Pending if self.too_deep.get().is_none() => return None,
            State::Open(number) => self.record_open_read(Some(number)),
            State::Pending | State::Postponed | State::Final => {}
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
            if self.too_deep.get().is_some() {
                break value;
            }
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
            _ if self.too_deep.get().is_some() => self.close(first, State::Pending),
            Some(_) => self.record_open_read(earlier),
            None => self.close(first, State::Final),
        }
        value
    }
}

impl<'a> Context<'a> {
    /// The cached result of `compute` for `key`. `compute` runs once, unless `key` is part of a cycle.
    pub(super) fn remembered(&self, key: Node<'a>, compute: impl Fn() -> Value<'a>) -> Value<'a> {
        let slot_index = self.slot_index(key);
        loop {
            let value =
                self.memo.known(slot_index).unwrap_or_else(|| self.memo.evaluate(slot_index, &compute));
            // Only the outermost evaluation has the whole stack to start again with.
            match self.memo.too_deep.get() {
                Some(deeper) if self.memo.depth.get() == 0 => self.evaluate_deepest_first(deeper),
                _ => return value,
            }
        }
    }

    /// The cached value of the expression `node`. Every chain of references passes through here.
    pub(super) fn remembered_expression(&self, node: Node<'a>) -> Value<'a> {
        if self.memo.depth.get() < MAX_DEPTH {
            return self.remembered(node, || self.evaluate(node));
        }
        self.memo.known(self.slot_index(node)).unwrap_or_else(|| {
            self.memo.too_deep.set(Some(node));
            Value::unknown()
        })
    }

    /// Puts the value of `node` into the cache, however long the chain of references below it is.
    fn evaluate_deepest_first(&self, node: Node<'a>) {
        self.memo.too_deep.set(None);
        let mut waiting = vec![node];
        while let Some(node) = waiting.pop() {
            let slot_index = self.slot_index(node);
            self.memo.evaluate(slot_index, || self.evaluate(node));
            if let Some(deeper) = self.memo.too_deep.take() {
                // If `deeper` leads back to `node`, it reads it as unknown, which ends the cycle.
                self.memo.slots.borrow_mut()[slot_index].state = State::Postponed;
                waiting.extend([node, deeper]);
            }
        }
    }

    fn slot_index(&self, key: Node<'a>) -> usize {
        self.memo.slot_index(key, self.estate.documents.len())
    }
}
