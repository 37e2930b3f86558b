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

    /// Whether any of `nodes` depends on `resource`, directly or through other objects. That includes the
    /// objects of a calling module, which reads an output and passes a value back in through a variable.
    pub(crate) fn waits_for(&self, nodes: &[Node<'a>], resource: Item<'a>) -> bool {
        let is_read = !self.resource_readers(resource).is_empty();
        let mut homes = self.modules_of(resource.node);
        homes.any(|home| (is_read || !home.callers.is_empty()) && self.reaches(home, nodes, resource))
    }

    fn reaches(&self, home: &Module<'a>, nodes: &[Node<'a>], resource: Item<'a>) -> bool {
        // Each node comes with the calls that lead from its module down to `home`, the outermost last. They
        // tell the instance of `home` that is being searched from its other instances.
        let mut pending: Vec<(Node<'a>, Vec<Call<'a>>)> =
            nodes.iter().map(|node| (*node, Vec::new())).collect();
        let mut seen = FxHashSet::default();
        while let Some((node, calls)) = pending.pop() {
            let module = calls.last().map_or(home, |(caller, _)| self.module(*caller));
            for reference in node.descendants().filter_map(Reference::of) {
                let output = reference.rest.first().map(|step| reference.name(step));
                if !seen.insert((calls.first().copied(), calls.last().copied(), reference.target, output)) {
                    continue;
                }
                if calls.is_empty() && Address::of(resource).map(Referent::Resource) == Some(reference.target)
                {
                    return true;
                }
                match (reference.target, calls.split_last()) {
                    (Referent::Call(name), Some(((_, call), inner_calls))) if name == *call => {
                        let inner = inner_calls.last().map_or(home, |(caller, _)| self.module(*caller));
                        // Without an output, the reference stands for everything in the module.
                        let Some(output) = output.and_then(|name| inner.outputs.get(name)) else {
                            return true;
                        };
                        pending.extend(output.blocks().map(|block| (block.value, inner_calls.to_vec())));
                    }
                    (Referent::Variable(name), _) => {
                        for &(caller, call) in &module.callers {
                            let argument =
                                self.module(caller).calls.get(call).and_then(|call| call.get(name));
                            let outer_calls = || [&calls[..], &[(caller, call)]].concat();
                            pending.extend(argument.map(|argument| (argument.value, outer_calls())));
                        }
                    }
                    (target, _) => {
                        pending.extend(definitions(module, target).into_iter().map(|it| (it, calls.clone())));
                    }
                }
            }
        }
        false
    }
}

/// A calling module, and the name of its `module` block.
type Call<'a> = (ModuleId, &'a str);

/// The code that defines a local, a resource or a module call.
fn definitions<'a>(module: &Module<'a>, target: Referent<'a>) -> Vec<Node<'a>> {
    let declaration = match target {
        Referent::Local(name) => {
            return module.locals.get(name).map(|local| local.value).into_iter().collect();
        }
        Referent::Resource(address) => module.resources.get(&address),
        Referent::Call(name) => module.calls.get(name),
        _ => None,
    };
    declaration.into_iter().flat_map(|it| it.blocks()).map(|block| block.value).collect()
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
