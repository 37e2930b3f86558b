//! Gathers the edits that a state needs.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::address::{ProviderAddress, module_address};
use super::evaluate::{Evaluator, Inputs};
use super::file::{Edit, Format, ModuleEdit, State, StoredModule};
use super::instance::{Code, Modules};
use super::model::{Placed, Placement};
use super::{
    Cause, Obstacle, ProcessInputs, Repair, StateChange, notes, placement, providers, sources, triggers,
    wiring,
};
use crate::analysis::{Context, Module};
use crate::schema::Mode;
use crate::text::spell::is_identifier;

pub(super) fn repair<'a>(state: &'a State<'a>, cx: &'a Context<'a>, inputs: &ProcessInputs) -> Repair {
    let modules = Modules::new(cx);
    let inputs = Inputs::new(cx, inputs);
    let placement = placement::place(state, &modules, &Evaluator::for_present_region(&modules, &inputs));
    // Stop here: every later step depends on the placement, and would report the same problems again.
    if !placement.obstacles.is_empty() {
        return Repair { obstacles: placement.obstacles, ..Repair::default() };
    }
    let mut plan = Plan { format: state.format, ..Plan::default() };
    let mut edits = plan.edit_modules(state, &placement);

    let evaluator = Evaluator::new(&modules, &inputs, state, &placement);
    let mut entries = placement.entries.iter().zip(providers::assign(&placement));
    for (module, edit) in state.modules.iter().zip(&mut edits) {
        let home = placement.instances.get(&module.path).map_or(0, |home| home.path.len());
        for (placed, provider) in entries.by_ref().take(module.entries.len()) {
            edit.entries.push(plan.edit_entry(placed, home, provider, &evaluator));
        }
    }
    plan.check_addresses(&placement);
    free_paths(state, &placement, &mut edits);

    let changes = plan.changes();
    let mut seen = FxHashSet::default();
    plan.obstacles.retain(|obstacle| seen.insert(obstacle.clone()));
    let is_needed = !changes.is_empty() && plan.obstacles.is_empty();
    Repair {
        bytes: is_needed.then(|| state.edited(&edits).into_bytes()),
        changes,
        obstacles: plan.obstacles,
        notes: notes::of(&placement),
        assumptions: inputs.assumptions(),
        providers: sources::replacements(cx, plan.legacy_providers),
        is_legacy: state.format == Format::Version3,
        ..Repair::default()
    }
}

#[derive(Default)]
struct Plan {
    format: Format,
    renames: BTreeSet<(String, String)>,
    /// The number of entries that move from one provider configuration to another.
    providers: BTreeMap<(String, ProviderAddress), usize>,
    /// The trigger keys that are added to each resource.
    triggers: BTreeMap<String, BTreeSet<String>>,
    dropped: BTreeSet<String>,
    obstacles: Vec<Obstacle>,
    /// The providers that the repaired state names without a source.
    legacy_providers: BTreeSet<String>,
}

impl Plan {
    fn edit_modules(&mut self, state: &State<'_>, placement: &Placement<'_>) -> Vec<ModuleEdit> {
        let mut calls: BTreeMap<&[String], Vec<_>> = BTreeMap::new();
        for (path, instance) in &placement.instances {
            let Some((name, above)) = path.split_last() else { continue };
            let steps = &instance.path[placement.instances.get(above).map_or(0, |it| it.path.len())..];
            if steps != std::slice::from_ref(name) {
                self.rename(module_address(path), module_address(&instance.path));
                calls.entry(above).or_default().push((name.clone(), steps.to_vec()));
            }
        }
        let mut edits = Vec::new();
        for module in &state.modules {
            let instance = placement.instances.get(&module.path);
            let code = instance.and_then(|instance| instance.module()).filter(|_| module.path.is_empty());
            let outputs = code.map(|code| renamed_outputs(module, code)).unwrap_or_default();
            outputs
                .iter()
                .for_each(|(old, new)| self.rename(format!("output.{old}"), format!("output.{new}")));
            edits.push(ModuleEdit {
                path: instance.map(|instance| instance.path.clone()).filter(|path| *path != module.path),
                calls: calls.remove(&*module.path).into_iter().flatten().collect(),
                outputs,
                ..ModuleEdit::default()
            });
        }
        edits
    }

    fn rename(&mut self, old: String, new: String) {
        if self.format == Format::Version4 {
            self.obstacles.push(Obstacle::RenameInVersion4 { old: old.clone(), new: new.clone() });
        }
        self.renames.insert((old, new));
    }

    /// `home` is the length of the path of the entry's module after the repair.
    fn edit_entry<'a>(
        &mut self,
        placed: &Placed<'a>,
        home: usize,
        provider: Result<ProviderAddress, Cause>,
        evaluator: &Evaluator<'_, 'a>,
    ) -> Edit {
        let Placed { entry, resource, instance, .. } = placed;
        let old = || entry.resource.within(placed.old_path);
        let new = || resource.within(&instance.path);
        // Drop a removed data source, which would otherwise keep its provider required. Also drop a
        // `terraform_remote_state` resource, which the migration has turned into a data source.
        let was_remote_state =
            resource.mode == Mode::Managed && resource.type_name == "terraform_remote_state";
        let is_template =
            resource.type_name == "template_file" && (resource.mode == Mode::Data || has_local(placed));
        let is_gone = (resource.mode == Mode::Data || was_remote_state || is_template)
            && placed.block.is_none()
            && !matches!(instance.code, Code::Unread);
        if is_gone
            && (was_remote_state || is_template || provider.is_err() && self.format == Format::Version3)
        {
            self.dropped.insert(old());
            return Edit { dropped: true, ..Edit::default() };
        }
        let mut edit = Edit {
            name: (resource.name != entry.resource.name).then(|| resource.name.clone()),
            into: instance.path.get(home).cloned(),
            ..Edit::default()
        };
        if edit.name.is_some() || edit.into.is_some() {
            self.rename(old(), new());
        }
        match provider {
            _ if self.format == Format::Version4 => {
                self.legacy_providers.extend(sources::legacy_name(&entry.provider))
            }
            Err(cause) => self.obstacles.push(Obstacle::At { address: old(), cause }),
            Ok(provider) => {
                self.legacy_providers.insert(provider.name.clone());
                if provider != ProviderAddress::parse(&entry.provider, &instance.path, resource) {
                    edit.provider = Some(provider.to_string());
                    *self
                        .providers
                        .entry((wiring::provider_in_state(placed).to_string(), provider))
                        .or_default() += 1;
                }
            }
        }
        match triggers::missing(placed, evaluator) {
            Ok(triggers) => edit.triggers = triggers,
            Err(cause) => self.obstacles.push(Obstacle::At { address: old(), cause }),
        }
        for (key, _) in edit.triggers.iter().flatten() {
            self.triggers.entry(new()).or_default().insert(key.clone());
        }
        edit
    }

    /// Checks that no two modules with resources get the same path, and no two resources the same address.
    fn check_addresses(&mut self, placement: &Placement<'_>) {
        let mut modules = FxHashMap::default();
        let mut resources = FxHashMap::default();
        for Placed { entry, old_path, instance, resource, .. } in &placement.entries {
            let module = *modules.entry(&instance.path).or_insert(*old_path);
            let name = *resources.entry((&instance.path, resource)).or_insert(&entry.resource);
            if module != *old_path {
                let [first, second, new] = [module, old_path, &instance.path].map(module_address);
                self.obstacles.push(Obstacle::Collision { first, second, new });
            } else if *name != entry.resource {
                self.obstacles.push(Obstacle::Collision {
                    first: name.within(module),
                    second: entry.resource.within(module),
                    new: resource.within(&instance.path),
                });
            }
        }
    }

    fn changes(&self) -> Vec<StateChange> {
        let renames = self.renames.iter().cloned().map(|(old, new)| StateChange::Rename { old, new });
        let providers = self.providers.iter().map(|((old, new), count)| StateChange::Provider {
            old: old.clone(),
            new: new.to_string(),
            instances: *count,
        });
        let triggers = self.triggers.iter().map(|(resource, keys)| StateChange::AddTriggers {
            resource: resource.clone(),
            keys: keys.iter().cloned().collect(),
        });
        let dropped = self.dropped.iter().cloned().map(|address| StateChange::Drop { address });
        renames.chain(providers).chain(triggers).chain(dropped).collect()
    }
}

/// Whether a local has taken the place of the entry's block, as `templatefile` names one.
fn has_local(placed: &Placed<'_>) -> bool {
    let mut locals = placed.instance.module().into_iter().flat_map(|module| module.locals.keys());
    locals.any(|name| name.starts_with(&placed.resource.name))
}

/// The old and new names of renamed root outputs. Other roots read them under the new names.
fn renamed_outputs(stored: &StoredModule<'_>, code: &Module<'_>) -> Vec<(String, String)> {
    let members = stored.outputs.and_then(|outputs| outputs.members()).unwrap_or_default();
    let names: BTreeSet<String> = members.0.iter().filter_map(|(key, _)| key.string()).collect();
    let mut taken = BTreeSet::new();
    let rename = |old: &String| {
        let absent = code.outputs.keys().copied().filter(|new| !names.contains(*new));
        let new = placement::renamed(old, absent, str::to_owned).ok()??;
        taken.insert(new).then(|| (old.clone(), new.to_owned()))
    };
    names.iter().filter(|old| !is_identifier(old)).filter_map(rename).collect()
}

/// Drops each empty module whose path another module takes. 0.11 keeps a module in the state after its last
/// resource is gone.
fn free_paths(state: &State<'_>, placement: &Placement<'_>, edits: &mut [ModuleEdit]) {
    let mut taken: FxHashSet<&[String]> = placement.entries.iter().map(|it| &*it.instance.path).collect();
    for (module, edit) in state.modules.iter().zip(edits) {
        let path = placement.instances.get(&module.path).map_or(&module.path, |instance| &instance.path);
        edit.dropped = module.entries.is_empty() && !taken.insert(path);
    }
}
