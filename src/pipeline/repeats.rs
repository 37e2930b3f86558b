//! Reduces the findings that have one cause.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::migration::Repetition;
use crate::system::paths;
use crate::{Finding, Level};

/// Sorts `findings` by place. Manual work stays at every line. Any other message stays once in each folder, or
/// once in all if it says so.
pub(super) fn fold(mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.sort_by(|left, right| {
        paths::compare(&left.path, &right.path)
            .then((left.line, left.column).cmp(&(right.line, right.column)))
    });
    let mut seen = FxHashSet::default();
    findings.retain(|finding| match finding.level {
        Level::Manual => seen.insert((finding.path.clone(), finding.line, finding.message.clone())),
        _ => seen.insert((
            finding.path.parent().map(Path::to_owned).unwrap_or_default(),
            0,
            finding.message.clone(),
        )),
    });

    let mut folded: Vec<Finding> = Vec::new();
    let mut repeats: Vec<Vec<Finding>> = Vec::new();
    let mut first_with_cause = FxHashMap::default();
    for finding in findings {
        let mut at = folded.len();
        if finding.level != Level::Manual && finding.parts.repetition != Repetition::EachFolder {
            let (problem, details) = finding.parts.cause();
            at = *first_with_cause.entry((problem.to_owned(), details.to_vec())).or_insert(at);
        }
        match repeats.get_mut(at) {
            Some(others) => others.push(finding),
            None => {
                folded.push(finding);
                repeats.push(Vec::new());
            }
        }
    }
    folded.iter_mut().zip(repeats).for_each(|(first, others)| absorb(first, others));
    folded
}

fn absorb(first: &mut Finding, others: Vec<Finding>) {
    if others.is_empty() {
        return;
    }
    first.parts.add_subjects(others.iter().flat_map(|other| &other.parts.subjects));
    first.message = first.parts.to_string();
    first.headline |= others.iter().any(|other| other.headline);
    first.also.extend(others.into_iter().map(|other| (other.path, other.line)));
    first.also.dedup();
    first.also.retain(|(path, line)| (path, *line) != (&first.path, first.line));
}
