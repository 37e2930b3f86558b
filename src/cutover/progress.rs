//! Tells the user how far each step has come.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::outcome::Name;

/// Takes one line of progress. Several threads call it.
pub(crate) type Progress<'a> = &'a (dyn Fn(&str) + Sync);

/// Counts the states that have been through one step.
pub(super) struct Counter<'a> {
    progress: Progress<'a>,
    verb: &'static str,
    total: usize,
    finished: AtomicUsize,
}

impl<'a> Counter<'a> {
    pub(super) fn new(progress: Progress<'a>, verb: &'static str, total: usize) -> Self {
        Self { progress, verb, total, finished: AtomicUsize::new(0) }
    }

    pub(super) fn count(&self, state: &Name) {
        let finished = self.finished.fetch_add(1, Ordering::Relaxed) + 1;
        (self.progress)(&format!("{} {finished} of {}: {state}", self.verb, self.total));
    }
}
