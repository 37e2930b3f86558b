//! Finds the module and the name that each entry of a state has in the configuration.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::address::{ResourceName, module_address, split_key};
use super::evaluate::Evaluator;
use super::file::{State, StoredModule};
use super::instance::{Code, Instance, Modules, declared};
use super::model::{Placed, Placement};
use super::regions::{self, step};
use super::{Cause, Obstacle};
use crate::analysis::{Address, Module};
use crate::schema::Mode;
use crate::terraform::names;
use crate::text::spell::is_identifier;

/// The regional module instance that was chosen, and all the candidates.
type Choice<'a> = (Rc<Instance<'a>>, Vec<Rc<Instance<'a>>>);

struct Placer<'p, 'a> {
    modules: &'p Modules<'a>,
    evaluator: &'p Evaluator<'p, 'a>,
    /// For each module path, the names of its children that have resources at any depth.
    occupied: FxHashMap<&'a [String], FxHashSet<&'a str>>,
    regional: FxHashMap<Vec<String>, Rc<[Rc<Instance<'a>>]>>,
    choices: BTreeMap<Vec<String>, Choice<'a>>,
    placement: Placement<'a>,
}

pub(super) fn place<'a>(
    state: &'a State<'a>,
    modules: &Modules<'a>,
    evaluator: &Evaluator<'_, 'a>,
) -> Placement<'a> {
    let mut occupied: FxHashMap<_, FxHashSet<_>> = FxHashMap::default();
    for path in state.modules.iter().filter(|module| !module.entries.is_empty()).map(|module| &module.path) {
        for (depth, name) in path.iter().enumerate() {
            occupied.entry(&path[..depth]).or_default().insert(name.as_str());
        }
    }
    let instances = FxHashMap::from_iter([(Vec::new(), modules.root())]);
    let placement = Placement { instances, entries: Vec::new(), obstacles: Vec::new() };
    let mut placer = Placer {
        modules,
        evaluator,
        occupied,
        regional: FxHashMap::default(),
        choices: BTreeMap::new(),
        placement,
    };
    state.modules.iter().for_each(|module| placer.place_entries(module));
    let Placer { choices, mut placement, .. } = placer;
    for (chosen, candidates) in choices.values() {
        placement.obstacles.extend(regions::contradiction(
            &modules.root(),
            chosen,
            candidates,
            &placement.entries,
        ));
    }
    placement
}

impl<'a> Placer<'_, 'a> {
    fn place_entries(&mut self, module: &'a StoredModule<'a>) {
        let home = self.instance(&module.path);
        let stored: FxHashSet<&ResourceName> = module.entries.iter().map(|entry| &entry.resource).collect();
        let mut known = FxHashMap::default();
        for entry in &module.entries {
            let (instance, resource) = (known.entry(&entry.resource))
                .or_insert_with(|| {
                    self.resource(&home, &module.path, &entry.resource, &stored).unwrap_or_else(|cause| {
                        self.placement
                            .obstacles
                            .push(Obstacle::At { address: entry.resource.within(&module.path), cause });
                        (home.clone(), entry.resource.clone())
                    })
                })
                .clone();
            let block = self.modules.block(&instance, &resource);
            self.placement.entries.push(Placed { entry, old_path: &module.path, instance, resource, block });
        }
    }

    fn instance(&mut self, path: &'a [String]) -> Rc<Instance<'a>> {
        let mut instance = self.modules.root();
        for (depth, name) in path.iter().enumerate() {
            if let Some(known) = self.placement.instances.get(&path[..=depth]) {
                instance = known.clone();
                continue;
            }
            let above = &path[..depth];
            let found = self.child(&instance, above, name).unwrap_or_else(|cause| {
                if self.holds(above, name) {
                    self.placement
                        .obstacles
                        .push(Obstacle::At { address: module_address(&path[..=depth]), cause });
                }
                None
            });
            instance =
                found.unwrap_or_else(|| instance.unknown_child(&self.free_name(&instance, above, name)));
            self.placement.instances.insert(path[..=depth].to_vec(), instance.clone());
        }
        instance
    }

    /// Whether the state has resources in the child `name` of the module at `path`.
    fn holds(&self, path: &[String], name: &str) -> bool {
        self.occupied.get(path).is_some_and(|children| children.contains(name))
    }

    /// The child of `parent` that the state calls `name`; `None` if the configuration has none.
    fn child(
        &mut self,
        parent: &Rc<Instance<'a>>,
        path: &[String],
        name: &str,
    ) -> Result<Option<Rc<Instance<'a>>>, Cause> {
        let regional = self.regional_children(parent);
        let split = regions::made_of(&regional, name);
        if !split.is_empty() {
            return if self.holds(path, name) { self.choose(split).map(Some) } else { Ok(None) };
        }
        if let Some(child) = self.named_child(parent, path, name)? {
            return Ok(Some(child));
        }
        let takes_it = |child: &Rc<Instance<'a>>| !matches!(self.named_child(child, path, name), Ok(None));
        let homes: Vec<_> = self.vacant(&regional, path).into_iter().filter(takes_it).collect();
        if homes.is_empty() || !self.holds(path, name) {
            return Ok(None);
        }
        let home = self.choose(homes)?;
        self.named_child(&home, path, name)
    }

    fn named_child(
        &self,
        parent: &Rc<Instance<'a>>,
        path: &[String],
        name: &str,
    ) -> Result<Option<Rc<Instance<'a>>>, Cause> {
        if is_identifier(split_key(name).0) {
            return Ok(self.modules.enter(parent, name));
        }
        let calls = code_of(parent)?.into_iter().flat_map(|module| module.calls.keys().copied());
        let new =
            renamed(name, calls.filter(|call| !self.holds(path, call)), |call| format!("module.{call}"))?;
        Ok(new.and_then(|new| self.modules.enter(parent, new)))
    }

    /// A valid name for a module that the configuration no longer calls, so that 1.x can still read its
    /// address.
    fn free_name(&self, parent: &Instance<'a>, path: &[String], name: &str) -> String {
        let Some(valid) = names::valid(split_key(name).0) else { return name.to_owned() };
        let is_called = |name: &str| parent.module().is_some_and(|module| module.calls.contains_key(name));
        names::free(&valid, |name| self.holds(path, name) || is_called(name))
    }

    fn resource(
        &mut self,
        home: &Rc<Instance<'a>>,
        path: &[String],
        resource: &ResourceName,
        stored: &FxHashSet<&ResourceName>,
    ) -> Result<(Rc<Instance<'a>>, ResourceName), Cause> {
        if let Some(name) = self.named_resource(home, resource, stored)? {
            return Ok((home.clone(), name));
        }
        let regional = self.regional_children(home);
        let takes_it = |child: &Rc<Instance<'a>>| {
            child.module().is_some() && !matches!(self.named_resource(child, resource, stored), Ok(None))
        };
        let homes: Vec<_> = self.vacant(&regional, path).into_iter().filter(takes_it).collect();
        let home = if homes.is_empty() { home.clone() } else { self.choose(homes)? };
        let name = self.named_resource(&home, resource, stored)?;
        Ok((home, name.unwrap_or_else(|| resource.clone())))
    }

    fn named_resource(
        &self,
        home: &Rc<Instance<'a>>,
        old: &ResourceName,
        stored: &FxHashSet<&ResourceName>,
    ) -> Result<Option<ResourceName>, Cause> {
        if is_identifier(&old.name) {
            return Ok(self.modules.block(home, old).map(|_| old.clone()));
        }
        // Terraform reads a data source again, so its old name does not matter.
        let code = if old.mode == Mode::Data { home.module() } else { code_of(home)? };
        if code.is_some_and(|module| declared(module, old).is_some()) {
            return Err(Cause::InvalidName);
        }
        let with_name = |name: &str| ResourceName { name: name.to_owned(), ..old.clone() };
        let wanted = names::valid(&old.name).unwrap_or_default();
        let first = Address { name: wanted.trim_end_matches('_'), ..old.address() };
        let following = code
            .into_iter()
            .flat_map(|module| module.resources.skipping(|it| *it < first).map(|(it, _)| *it));
        let is_alike = |it: &Address<'_>| {
            (it.mode, it.type_name) == (first.mode, first.type_name) && it.name.starts_with(first.name)
        };
        let alike = following.take_while(is_alike).map(|it| it.name);
        let absent = alike.filter(|name| !stored.contains(&with_name(name)));
        Ok(renamed(&old.name, absent, |name| with_name(name).to_string())?.map(with_name))
    }

    fn regional_children(&mut self, parent: &Rc<Instance<'a>>) -> Rc<[Rc<Instance<'a>>]> {
        let find = || regions::regional_children(self.modules, parent).into();
        self.regional.entry(parent.path.clone()).or_insert_with(find).clone()
    }

    /// The regional children that have no module in the state at `path`. A resource that the caller no longer
    /// declares may have moved into one of them.
    fn vacant(&self, regional: &[Rc<Instance<'a>>], path: &[String]) -> Vec<Rc<Instance<'a>>> {
        let stored = self.occupied.get(path).into_iter().flatten().filter(|_| !regional.is_empty());
        let mut taken: Vec<_> = stored.flat_map(|name| regions::made_of(regional, name)).collect();
        taken.extend(regional.iter().filter(|child| self.holds(path, step(child))).cloned());
        let code = |child: &Instance<'a>| child.module().map(|module| module.id);
        regional
            .iter()
            .filter(|child| taken.iter().all(|other| code(other) != code(child)))
            .cloned()
            .collect()
    }

    fn choose(&mut self, candidates: Vec<Rc<Instance<'a>>>) -> Result<Rc<Instance<'a>>, Cause> {
        let chosen = regions::choose(self.evaluator, &candidates)?;
        self.choices.insert(chosen.path.clone(), (chosen.clone(), candidates));
        Ok(chosen)
    }
}

/// The module in which to look up a new name, or `None` if the configuration no longer has it.
fn code_of<'a>(instance: &Instance<'a>) -> Result<Option<&'a Module<'a>>, Cause> {
    match instance.code {
        Code::Unread => Err(Cause::NameInUnreadModule { module: module_address(&instance.path) }),
        _ => Ok(instance.module()),
    }
}

/// The candidate that `old` may have been renamed to. It is an error if several fit.
pub(super) fn renamed<'n>(
    old: &str,
    candidates: impl Iterator<Item = &'n str>,
    spell: impl Fn(&str) -> String,
) -> Result<Option<&'n str>, Cause> {
    match candidates.filter(|new| names::may_become(old, new)).collect::<Vec<_>>().as_slice() {
        [] => Ok(None),
        [only] => Ok(Some(only)),
        several => Err(Cause::AmbiguousName { candidates: several.iter().map(|name| spell(name)).collect() }),
    }
}
