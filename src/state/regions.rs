//! Chooses, among the calls that `--regions` made of one, the call that a state belongs to.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::address::{either, module_address};
use super::evaluate::Evaluator;
use super::file::Entry;
use super::instance::{Instance, Modules};
use crate::analysis::names;
use crate::analysis::providers::Alias;

/// The children of `parent` that `--regions` made: a `moved` block leads to each from a name that a
/// version 3 state can hold, and the enabled regions gate its call.
pub(super) fn regional_children<'a>(
    modules: &Modules<'a>,
    parent: &Rc<Instance<'a>>,
) -> Vec<Rc<Instance<'a>>> {
    let is_regional = |child: &Rc<Instance<'a>>| {
        let gate = child.caller.as_ref().filter(|caller| caller.key.is_some());
        let gate = gate.and_then(|caller| caller.call.get("count").or(caller.call.get("for_each")));
        gate.is_some_and(|gate| gate.value.text().contains("enabled_regions"))
    };
    let steps = modules.moves(parent).iter().filter_map(|moved| moved.from.strip_prefix("module."));
    let steps = steps.filter(|step| !step.contains(['.', '[']));
    steps.filter_map(|step| modules.enter(parent, step)).filter(is_regional).collect()
}

/// The name that a state has for a child.
pub(super) fn step<'i>(child: &'i Instance<'_>) -> &'i str {
    child.path.last().map_or("", String::as_str)
}

/// Those of `children` that were made of the call `name`.
pub(super) fn made_of<'a>(children: &[Rc<Instance<'a>>], name: &str) -> Vec<Rc<Instance<'a>>> {
    let is_base = |base: &str| base == name || names::may_become(name, base);
    let is_made_of = |child: &&Rc<Instance<'a>>| {
        let (step, suffix) = (step(child), Alias::identifier(&format!("_{}", region(child))));
        // A name that was taken has a number behind its region.
        step.rfind(&suffix).is_some_and(|at| is_base(&step[..at]))
    };
    children.iter().filter(is_made_of).cloned().collect()
}

/// The region of a regional child: its key, or the string that its `count` looks for.
fn region(child: &Instance<'_>) -> String {
    let Some(caller) = &child.caller else { return String::new() };
    let sought =
        caller.call.get("count").and_then(|it| it.value.descendants().find_map(|node| node.literal()));
    sought.map(str::to_owned).or(caller.key.clone()).unwrap_or_default()
}

/// The one candidate that the variables enable, or why there is none.
pub(super) fn choose<'a>(
    evaluator: &Evaluator<'_, 'a>,
    candidates: &[Rc<Instance<'a>>],
) -> Result<Rc<Instance<'a>>, String> {
    let all =
        |children: &[Rc<Instance<'a>>]| either(children.iter().map(|child| module_address(&child.path)));
    let mut enabled = Vec::new();
    for candidate in candidates {
        match evaluator.exists(candidate) {
            Ok(exists) => enabled.extend(exists.then(|| candidate.clone())),
            Err(unknown) => return Err(format!("could belong in {}, and {unknown}", all(candidates))),
        }
    }
    match enabled.as_slice() {
        [only] => Ok(only.clone()),
        [] => Err(format!(
            "could belong in {}, but the variables enable none of them. Pass this state's region with --var or --var-file",
            all(candidates)
        )),
        several => Err(format!("could belong in {}: the variables enable each of them", all(several))),
    }
}

/// The other candidates that the ARNs of `entries` point to, if none points to `chosen`. A forgotten
/// `--var-file` leaves a default in force, and the plan would then create everything anew.
pub(super) fn contradictions<'e, 'a>(
    chosen: &Instance<'a>,
    candidates: &[Rc<Instance<'a>>],
    entries: impl Iterator<Item = &'e Entry<'e>>,
) -> Vec<String> {
    let arns = entries.flat_map(|entry| &entry.objects).filter_map(|object| object.attribute("arn"));
    let seen: BTreeSet<String> = arns.filter_map(|arn| Some(arn.split(':').nth(3)?.to_owned())).collect();
    let others =
        candidates.iter().filter(|other| seen.contains(&region(other)) && !seen.contains(&region(chosen)));
    others.map(|other| module_address(&other.path)).collect()
}
