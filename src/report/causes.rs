//! Groups findings with the same message, so that the user reads it once.

use rustc_hash::FxHashMap;

use crate::Finding;

/// Findings of one name, level and message.
pub(super) struct Cause<'a> {
    pub(super) first: &'a Finding,
    pub(super) others: Vec<&'a Finding>,
}

/// The causes, in the order of their first findings.
pub(super) fn of<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Vec<Cause<'a>> {
    let mut causes: Vec<Cause<'a>> = Vec::new();
    let mut places = FxHashMap::default();
    for finding in findings {
        let key = (&finding.name, finding.level, &finding.message);
        let at = *places.entry(key).or_insert(causes.len());
        match causes.get_mut(at) {
            Some(cause) => cause.others.push(finding),
            None => causes.push(Cause { first: finding, others: Vec::new() }),
        }
    }
    causes
}
