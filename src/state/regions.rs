//! `--regions` splits a module call into one call for each region. This chooses the call that a state belongs
//! to.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::address::module_address;
use super::evaluate::Evaluator;
use super::instance::{Instance, Modules};
use super::model::Placed;
use super::{Cause, Obstacle, wiring};
use crate::analysis::providers::Alias;
use crate::terraform::names;

/// The children of `parent` that `--regions` made. Each is the target of a `moved` block, and its `count` or
/// `for_each` reads the enabled regions.
pub(super) fn regional_children<'a>(
    modules: &Modules<'a>,
    parent: &Rc<Instance<'a>>,
) -> Vec<Rc<Instance<'a>>> {
    let is_regional = |child: &Rc<Instance<'a>>| {
        let gate = child.caller.as_ref().filter(|caller| caller.key.is_some());
        let gate = gate.and_then(|caller| caller.call.get("count").or(caller.call.get("for_each")));
        gate.is_some_and(|gate| gate.value.text().contains(names::ENABLED_REGIONS))
    };
    let steps = modules.moves(parent).iter().filter_map(|moved| moved.from.strip_prefix("module."));
    let steps = steps.filter(|step| !step.contains(['.', '[']));
    steps.filter_map(|step| modules.enter(parent, step)).filter(is_regional).collect()
}

/// The name of a child module in the state.
pub(super) fn step<'i>(child: &'i Instance<'_>) -> &'i str {
    child.path.last().map_or("", String::as_str)
}

/// The `children` that `--regions` made from the module call `name`.
pub(super) fn made_of<'a>(children: &[Rc<Instance<'a>>], name: &str) -> Vec<Rc<Instance<'a>>> {
    let is_base = |base: &str| base == name || names::may_become(name, base);
    let is_made_of = |child: &&Rc<Instance<'a>>| {
        let step = step(child);
        let suffix = Alias::identifier(&format!("_{}", region(child)));
        // If the name was already taken, a number follows the region.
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

/// The one candidate that the variables enable, or the reason why there is not exactly one.
pub(super) fn choose<'a>(
    evaluator: &Evaluator<'_, 'a>,
    candidates: &[Rc<Instance<'a>>],
) -> Result<Rc<Instance<'a>>, Cause> {
    let all =
        |children: &[Rc<Instance<'a>>]| children.iter().map(|child| module_address(&child.path)).collect();
    let mut enabled = Vec::new();
    for candidate in candidates {
        match evaluator.exists(candidate) {
            Ok(exists) => enabled.extend(exists.then(|| candidate.clone())),
            Err(unknown) => {
                return Err(Cause::UnknownRegion {
                    candidates: all(candidates),
                    reason: unknown.to_string(),
                });
            }
        }
    }
    match enabled.as_slice() {
        [only] => Ok(only.clone()),
        [] => Err(Cause::NoRegionEnabled { candidates: all(candidates) }),
        several => Err(Cause::SeveralRegionsEnabled { candidates: all(several) }),
    }
}

/// An obstacle if the ARNs in the state name another candidate's region and not the chosen one. This catches
/// a forgotten `--var-file`, after which the plan would create everything again.
pub(super) fn contradiction<'a>(
    root: &Instance<'a>,
    chosen: &Instance<'a>,
    candidates: &[Rc<Instance<'a>>],
    entries: &[Placed<'a>],
) -> Option<Obstacle> {
    let own = region(chosen);
    let is_regional = |placed: &&Placed<'a>| {
        let block = wiring::configured(placed).and_then(|address| wiring::block_of(root, &address));
        block.is_some_and(|block| block.get("for_each").is_some() || block.literal("region") == Some(&own))
    };
    let inside =
        entries.iter().filter(|placed| placed.instance.path.starts_with(&chosen.path)).filter(is_regional);
    let arns = inside.flat_map(|placed| &placed.entry.objects).filter_map(|object| object.attribute("arn"));
    let seen: BTreeSet<String> = arns.filter_map(|arn| Some(arn.split(':').nth(3)?.to_owned())).collect();
    let others: Vec<_> = candidates.iter().filter(|other| seen.contains(&region(other))).collect();
    (!others.is_empty() && !seen.contains(&own)).then(|| Obstacle::WrongRegion {
        enabled: module_address(&chosen.path),
        in_arns: others.iter().map(|other| module_address(&other.path)).collect(),
    })
}
