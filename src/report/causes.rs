//! Groups the findings that have one cause, so that the user reads it once.

use std::path::Path;

use rustc_hash::FxHashMap;

use crate::Finding;
use crate::migration::{Message, Repetition};

/// Findings whose messages differ at most in what they apply to.
pub(super) struct Cause<'a> {
    pub(super) first: &'a Finding,
    pub(super) others: Vec<&'a Finding>,
}

impl<'a> Cause<'a> {
    /// The message, with the subjects of all the findings.
    pub(super) fn message(&self) -> Message {
        let mut message = self.first.parts.clone();
        message.add_subjects(self.others.iter().flat_map(|other| &other.parts.subjects));
        message
    }

    /// Each place but the first, with its source line if that is known.
    pub(super) fn other_places(&self) -> Vec<(&'a Path, u32, Option<&'a Finding>)> {
        let places = |finding: &'a Finding| {
            (0..)
                .zip(finding.places())
                .map(move |(at, (path, line))| (path, line, (at == 0).then_some(finding)))
        };
        [self.first].into_iter().chain(self.others.iter().copied()).flat_map(places).skip(1).collect()
    }
}

/// The causes, in the order of their first findings.
pub(super) fn of<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Vec<Cause<'a>> {
    let mut causes: Vec<Cause<'a>> = Vec::new();
    let mut places = FxHashMap::default();
    for finding in findings {
        // Several transforms can share a cause that is reported once.
        let name = (finding.parts.repetition == Repetition::EachFolder).then_some(&finding.name);
        let at = *places.entry((name, finding.level, finding.parts.cause())).or_insert(causes.len());
        match causes.get_mut(at) {
            Some(cause) => cause.others.push(finding),
            None => causes.push(Cause { first: finding, others: Vec::new() }),
        }
    }
    causes
}
