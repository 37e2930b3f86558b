//! Finds the attributes whose planned value differs from the value in the state.

use std::collections::{BTreeSet, HashMap};

use serde_json::Value;

use super::plan::{Change, marks};

/// One value before and after, with what the plan says about it.
#[derive(Clone, Copy)]
pub(super) struct Pair<'a> {
    pub(super) before: &'a Value,
    pub(super) after: &'a Value,
    unknown: &'a Value,
    masks: [&'a Value; 2],
}

/// The steps from a resource to an attribute, each a name or a number, and its values.
pub(super) type Difference<'a> = (Vec<Value>, Pair<'a>);

pub(super) fn of(change: &Change) -> Vec<Difference<'_>> {
    let Change { before, after, after_unknown: unknown, before_sensitive, after_sensitive, .. } = change;
    let mut found = Vec::new();
    Pair { before, after, unknown, masks: [before_sensitive, after_sensitive] }.walk(&[], &mut found);
    found
}

impl<'a> Pair<'a> {
    pub(super) fn is_unknown(self) -> bool {
        marks(self.unknown)
    }

    /// Whether the value is sensitive before or after. 0.11 stored no marks, so one side is enough.
    pub(super) fn is_sensitive(self) -> bool {
        self.masks.into_iter().any(marks)
    }

    fn walk(self, path: &[Value], found: &mut Vec<Difference<'a>>) {
        if self.before == self.after && !self.is_unknown() {
            return;
        }
        let count = found.len();
        if *self.unknown != true && self.masks.iter().all(|mask| **mask != true) {
            for (step, part) in self.parts() {
                part.walk(&[path, &[step]].concat(), found);
            }
        }
        if found.len() == count {
            found.push((path.to_vec(), self));
        }
    }

    fn parts(self) -> Vec<(Value, Self)> {
        let both = |is: fn(&Value) -> bool| [self.before, self.after].iter().all(|it| it.is_null() || is(it));
        if both(Value::is_object) {
            let objects = [self.before, self.after, self.unknown].into_iter().filter_map(Value::as_object);
            let names: BTreeSet<&String> = objects.flat_map(|object| object.keys()).collect();
            names.into_iter().map(|name| (name.as_str().into(), self.part(name, name))).collect()
        } else if both(Value::is_array) {
            let part = |(old, new): (Option<usize>, Option<usize>)| {
                (new.or(old).into(), self.part(old.unwrap_or(usize::MAX), new.unwrap_or(usize::MAX)))
            };
            self.pair_elements().into_iter().map(part).collect()
        } else {
            Vec::new()
        }
    }

    fn part<Step: serde_json::value::Index + Copy>(self, old: Step, new: Step) -> Self {
        Self {
            before: &self.before[old],
            after: &self.after[new],
            unknown: &self.unknown[new],
            masks: [&self.masks[0][old], &self.masks[1][new]],
        }
    }

    /// Pairs old and new elements by index. A plan shows a set as a list, in which one new member shifts the
    /// rest. So elements on both sides are left out, unless only their order differs.
    fn pair_elements(self) -> Vec<(Option<usize>, Option<usize>)> {
        let [before, after] = [self.before, self.after].map(|it| it.as_array().map_or(&[][..], |it| it));
        let mut unmatched: HashMap<&Value, Vec<usize>> = HashMap::new();
        before.iter().enumerate().rev().for_each(|(at, old)| unmatched.entry(old).or_default().push(at));
        let mut new: Vec<usize> = (0..after.len()).collect();
        new.retain(|at| {
            marks(&self.unknown[*at]) || unmatched.get_mut(&after[*at]).and_then(Vec::pop).is_none()
        });
        let mut old: Vec<usize> = unmatched.into_values().flatten().collect();
        old.sort_unstable();
        if old.is_empty() && new.is_empty() {
            return (0..after.len()).map(|at| (Some(at), Some(at))).collect();
        }
        (0..old.len().max(new.len())).map(|at| (old.get(at).copied(), new.get(at).copied())).collect()
    }
}

/// Formats an attribute path in Terraform syntax, such as `tags["Name"]`.
pub(super) fn spell(path: &[Value]) -> String {
    let is_name = |text: &str| {
        text.starts_with(char::is_alphabetic)
            && text.chars().all(|it| it.is_alphanumeric() || "_-".contains(it))
    };
    let step = |step: &Value| match step.as_str() {
        Some(name) if is_name(name) => format!(".{name}"),
        _ => format!("[{step}]"),
    };
    path.iter().map(step).collect::<String>().trim_start_matches('.').to_owned()
}
