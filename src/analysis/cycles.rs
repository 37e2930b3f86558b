//! Finds dependency cycles, both existing ones and those that a rewrite would create.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Address, Context, Module, ModuleId, Reference, Referent};
use crate::syntax::{Item, Node};

/// A message names at most this many members of a cycle.
const MAX_SHOWN: usize = 6;

impl<'a> Context<'a> {
    /// The cycles among locals and among module calls, each as a node to report and a message.
    pub(crate) fn cycles(&self) -> Vec<(Node<'a>, String)> {
        let callees = |id: ModuleId| {
            let module = self.module(id);
            module.calls.values().filter_map(|call| module.callee(call)).collect()
        };
        let mut found: Vec<_> = self.modules().filter_map(cycle_among_locals).collect();
        if let Some(cycle) = first_cycle(self.all_modules().iter().map(|module| module.id), callees) {
            let folders =
                cycle.iter().map(|id| self.disk.display(&self.module(*id).folder.path).display().to_string());
            let message =
                format!("this module calls itself: {}; remove one of these calls", chain(folders.collect()));
            for (id, next) in cycle.iter().zip(cycle.iter().cycle().skip(1)) {
                let module = self.module(*id);
                let call = module.calls.values().find(|call| module.callee(call) == Some(*next));
                found.extend(call.and_then(|call| Some((call.get("source")?.value, message.clone()))));
            }
        }
        found
    }

    /// Whether any of `nodes` depends on `resource`, directly or through other objects in its module.
    pub(crate) fn waits_for(&self, nodes: &[Node<'a>], resource: Item<'a>) -> bool {
        let mut pending = nodes.to_vec();
        let mut seen = FxHashSet::default();
        let is_read = !self.resource_readers(resource).is_empty();
        while let Some(node) = pending.pop().filter(|_| is_read) {
            let targets = node.descendants().filter_map(Reference::of).map(|reference| reference.target);
            for target in targets.filter(|target| seen.insert(*target)) {
                if Address::of(resource).map(Referent::Resource) == Some(target) {
                    return true;
                }
                for module in self.modules_of(node) {
                    let declaration = match target {
                        Referent::Resource(address) => module.resources.get(&address),
                        Referent::Call(name) => module.calls.get(name),
                        Referent::Local(name) => {
                            pending.extend(module.locals.get(name).map(|local| local.value));
                            None
                        }
                        _ => None,
                    };
                    pending.extend(declaration.into_iter().flat_map(|it| it.blocks()).map(|it| it.value));
                }
            }
        }
        false
    }
}

fn cycle_among_locals<'a>(module: &Module<'a>) -> Option<(Node<'a>, String)> {
    let read_by = |name: &'a str| {
        let nodes = module.locals.get(name).into_iter().flat_map(|local| local.value.descendants());
        let local = |reference: Reference<'a>| {
            if let Referent::Local(name) = reference.target { Some(name) } else { None }
        };
        nodes.filter_map(Reference::of).filter_map(local).collect()
    };
    // `idle-settings` removes these.
    let skipped = module.skipped_locals();
    let cycle = first_cycle(module.locals.keys().copied().filter(|name| !skipped.contains(name)), read_by)?;
    let names = cycle.iter().map(|name| format!("local.{name}")).collect();
    Some((
        module.locals.get(cycle.first()?)?.key(),
        format!("this local refers to itself: {}; remove one of these references", chain(names)),
    ))
}

fn chain(mut names: Vec<String>) -> String {
    let first = names.first().cloned();
    if names.len() > MAX_SHOWN {
        names.splice(MAX_SHOWN - 1.., ["...".to_owned()]);
    }
    names.extend(first);
    names.join(" -> ")
}

/// A depth-first search. It does not recurse, because a long chain could overflow the stack.
fn first_cycle<T: Copy + Eq + Hash>(
    starts: impl Iterator<Item = T>,
    next: impl Fn(T) -> Vec<T>,
) -> Option<Vec<T>> {
    let mut is_on_path: FxHashMap<T, bool> = FxHashMap::default();
    let mut path: Vec<(T, Vec<T>)> = Vec::new();
    for start in starts {
        let mut visit = Some(start);
        loop {
            match visit.map(|node| (node, is_on_path.get(&node))) {
                Some((node, Some(true))) => {
                    return Some(path.iter().map(|step| step.0).skip_while(|it| *it != node).collect());
                }
                Some((node, None)) => {
                    is_on_path.insert(node, true);
                    path.push((node, next(node)));
                }
                Some((_, Some(false))) => {}
                None => is_on_path.extend(path.pop().map(|(done, _)| (done, false))),
            }
            let Some((_, pending)) = path.last_mut() else { break };
            visit = pending.pop();
        }
    }
    None
}
