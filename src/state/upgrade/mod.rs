//! Fits a repaired state to today's providers, where the code requires them.
//!
//! The newest utility providers refuse the flat attributes of 0.11, and only format 4 can hold typed ones. So the
//! whole state is written anew: [`flat`] gives the types, [`attributes`] repairs single values, and [`adopt`] adds
//! the resources that were split from others. The entries of other providers stay flat, as 1.x would leave them.

mod adopt;
mod attributes;
mod flat;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::address::{ProviderAddress, ResourceName, module_address};
use super::configuration::ROOT;
use super::evaluate::{Evaluator, Inputs, Scope};
use super::file::{Fields, Format, Object, Resource, State};
use super::instance::Modules;
use super::model::{Placed, Placement};
use super::{Configuration, Obstacle, ProcessInputs, Repair, StateChange, placement, sources};
use crate::Target;
use crate::analysis::{Address, Context};
use crate::schema::upgrades::{self, Change, Subject};
use crate::schema::{Era, Mode, Schemas};

/// Continues the `repair` of `original`.
pub(super) fn add_to(
    mut repair: Repair,
    original: &State<'_>,
    configuration: &Configuration,
    inputs: &ProcessInputs,
) -> Repair {
    if !repair.obstacles.is_empty() || !configuration.requires_latest() {
        return repair;
    }
    // 1.x pushes a changed state only with a higher serial. One more than that would overwrite an apply.
    let serial = original.serial().unwrap_or(0).saturating_add(1);
    let repaired = repair.bytes.as_deref().and_then(|bytes| State::parse(bytes).ok());
    let upgraded = upgrade(
        repaired.as_ref().unwrap_or(original),
        serial,
        configuration.target(),
        &configuration.context(),
        inputs,
    );
    if !upgraded.obstacles.is_empty() {
        return Repair { obstacles: upgraded.obstacles, ..Repair::default() };
    }
    if let Some(text) = upgraded.text {
        repair.legacy_bytes = repair.bytes.replace(text.into_bytes()).filter(|_| repair.is_legacy);
        repair.changes.extend(upgraded.changes);
        repair.is_upgrade = true;
        repair.providers.retain(|_| !repair.is_legacy);
    }
    repair
}

struct Upgraded {
    /// `None` if the state needs no change.
    text: Option<String>,
    changes: Vec<StateChange>,
    obstacles: Vec<Obstacle>,
}

fn upgrade<'a>(
    state: &'a State<'a>,
    serial: i64,
    target: Target,
    cx: &'a Context<'a>,
    inputs: &ProcessInputs,
) -> Upgraded {
    let modules = Modules::new(cx);
    let inputs = Inputs::new(cx, inputs);
    let placement = placement::place(state, &modules, &Evaluator::for_present_region(&modules, &inputs));
    let mut upgrader = Upgrader {
        cx,
        format: state.format,
        target,
        evaluator: &Evaluator::new(&modules, &inputs, state, &placement),
        latest: upgrades::providers().filter(|name| cx.requires_latest(cx.module(ROOT), name)).collect(),
        stored: placement.entries.iter().map(|it| it.resource.within(it.old_path)).collect(),
        stored_texts: pem_texts(&placement),
        sources: BTreeMap::new(),
        resources: BTreeMap::new(),
        log: Log::default(),
    };
    placement.entries.iter().for_each(|placed| upgrader.add(placed));
    let Upgrader { resources, log, .. } = upgrader;
    let obstacles = log.obstacles.clone();
    let changes = log.into_changes();
    let is_needed = !changes.is_empty() && obstacles.is_empty();
    let text = is_needed.then(|| state.in_format_4(serial, resources.into_values().collect()));
    Upgraded { text, changes, obstacles }
}

/// The keys, requests and certificates that the state holds as text.
fn pem_texts(placement: &Placement<'_>) -> Vec<String> {
    let of_tls = placement.entries.iter().filter(|placed| placed.resource.address().provider() == "tls");
    let objects = of_tls.flat_map(|placed| &placed.entry.objects);
    let members = objects.filter_map(|object| object.attributes?.members()).flat_map(|members| members.0);
    members.filter_map(|(_, value)| value.string()).filter(|text| text.starts_with("-----BEGIN")).collect()
}

struct Upgrader<'u, 'e, 'a> {
    cx: &'a Context<'a>,
    format: Format,
    target: Target,
    evaluator: &'u Evaluator<'e, 'a>,
    /// The providers whose latest major version the code requires.
    latest: BTreeSet<&'static str>,
    /// The address of each resource in the state.
    stored: BTreeSet<String>,
    stored_texts: Vec<String>,
    /// The source of each provider, by name.
    sources: BTreeMap<String, String>,
    /// The new state's resources, by address.
    resources: BTreeMap<String, Resource>,
    log: Log,
}

#[derive(Default)]
struct Log {
    typed_objects: usize,
    /// The old and the new address.
    retyped: BTreeSet<(String, String)>,
    repaired: BTreeMap<String, BTreeSet<String>>,
    /// The new resource, and the one that it was part of.
    adopted: BTreeSet<(String, String)>,
    dropped: BTreeSet<String>,
    obstacles: Vec<Obstacle>,
}

impl Log {
    fn into_changes(self) -> Vec<StateChange> {
        let objects = self.typed_objects;
        let mut changes = Vec::from_iter((objects > 0).then_some(StateChange::Type { objects }));
        changes.extend(self.retyped.into_iter().map(|(old, new)| StateChange::Rename { old, new }));
        let repaired = self.repaired.into_iter().filter(|(_, names)| !names.is_empty());
        changes.extend(
            repaired.map(|(resource, names)| StateChange::SetAttributes {
                resource,
                names: Vec::from_iter(names),
            }),
        );
        changes.extend(self.adopted.into_iter().map(|(address, from)| StateChange::Adopt { address, from }));
        changes.extend(self.dropped.into_iter().map(|address| StateChange::Drop { address }));
        changes
    }
}

impl<'a> Upgrader<'_, '_, 'a> {
    fn add(&mut self, placed: &Placed<'a>) {
        let old = &placed.entry.resource;
        let declared = placed.block.as_ref().and_then(|(_, resource)| Address::of(resource.block));
        let new = ResourceName {
            type_name: declared.map_or(&*old.type_name, |it| it.type_name).to_owned(),
            ..old.clone()
        };
        let is_latest = self.latest.contains(new.address().provider());
        let is_flat = placed.entry.objects.iter().any(|object| object.is_flat);
        let address = new.within(placed.old_path);
        // The next plan reads a data source again.
        if old.mode == Mode::Data && (new != *old || is_latest && is_flat) {
            self.log.dropped.insert(old.within(placed.old_path));
            return;
        }
        if new != *old {
            self.log.retyped.insert((old.within(placed.old_path), address.clone()));
        }
        let head = self.head(placed, &new);
        let splits = placed.block.as_ref().filter(|_| is_latest);
        let splits =
            splits.and_then(|(instance, resource)| Some(adopt::split_from(instance.module()?, resource)));
        for (number, object) in placed.entry.objects.iter().enumerate() {
            let mut instance = object.as_instance(self.format, number);
            if is_latest && old.mode == Mode::Managed {
                self.fit(&mut instance, placed, object, &new);
            }
            for (name, split) in splits.iter().flatten().filter(|_| !object.deposed) {
                let part = ResourceName {
                    mode: Mode::Managed,
                    type_name: split.type_name.into(),
                    name: (*name).into(),
                };
                let part_address = part.within(placed.old_path);
                if let Some(instance) =
                    adopt::instance(split, &instance).filter(|_| !self.stored.contains(&part_address))
                {
                    self.log.adopted.insert((part_address.clone(), address.clone()));
                    self.push(part_address, &named(head.clone(), &part), instance);
                }
            }
            self.push(address.clone(), &head, instance.into());
        }
    }

    fn push(&mut self, address: String, head: &Fields, instance: Value) {
        let new = || Resource { head: head.clone(), instances: Vec::new() };
        self.resources.entry(address).or_insert_with(new).instances.push(instance.to_string());
    }

    /// The fields of the entry's resource in format 4, under the name `new`.
    fn head(&mut self, placed: &Placed<'a>, new: &ResourceName) -> Fields {
        let Placed { entry, old_path, .. } = placed;
        let has_new_provider = new.address().provider() != entry.resource.address().provider();
        let mut head = if self.format == Format::Version4 { entry.head() } else { Fields::new() };
        if self.format == Format::Version3 && !old_path.is_empty() {
            head.insert("module".into(), module_address(old_path).into());
        }
        head = named(head, new);
        if self.format == Format::Version3 || has_new_provider {
            let stored = if has_new_provider {
                format!("provider.{}", new.address().provider())
            } else {
                entry.provider.clone()
            };
            let provider = ProviderAddress::parse(&stored, old_path, new);
            let source = self
                .sources
                .entry(provider.name.clone())
                .or_insert_with_key(|name| sources::full_source(self.cx, name, self.target));
            head.insert("provider".into(), provider.with_source(source).into());
        }
        head
    }

    /// Gives the instance typed attributes, and applies the `state` rules of its type.
    fn fit(&mut self, instance: &mut Fields, placed: &Placed<'a>, object: &Object<'_>, new: &ResourceName) {
        let old_schema =
            Schemas::built_in(Subject::Type(Mode::Managed, &placed.entry.resource.type_name), Era::Legacy);
        if let Some((Value::Object(flat), schema)) = instance.get("attributes_flat").zip(old_schema) {
            let typed = flat::decode(flat, schema);
            instance.remove("attributes_flat");
            instance.insert("attributes".into(), typed.into());
            self.log.typed_objects += 1;
        }
        let subject = Subject::Type(Mode::Managed, &new.type_name);
        let Some(Value::Object(attributes)) = instance.get_mut("attributes") else { return };
        let Some(((module, resource), schema)) =
            placed.block.as_ref().zip(Schemas::built_in(subject, Era::Current))
        else {
            return;
        };
        let code = attributes::Code {
            resource,
            scope: Scope::of_object(module, resource, object.key.clone()),
            evaluator: self.evaluator,
        };
        let before = attributes.clone();
        let mut results = vec![code.add_timeouts(attributes)];
        for rule in upgrades::rules_for(subject) {
            if let Change::State(edit) = &rule.change {
                results.push(code.repair(attributes, edit, schema, &self.stored_texts));
            }
        }
        let address = new.within(placed.old_path);
        // The next plan replaces or destroys such an object anyway.
        let causes =
            results.into_iter().filter_map(Result::err).filter(|_| !object.tainted && !object.deposed);
        self.log.obstacles.extend(causes.map(|cause| Obstacle::At { address: address.clone(), cause }));
        let changed = attributes.iter().filter(|(name, value)| before.get(*name) != Some(value));
        self.log.repaired.entry(address).or_default().extend(changed.map(|(name, _)| name.clone()));
    }
}

fn named(mut head: Fields, resource: &ResourceName) -> Fields {
    let mode = if resource.mode == Mode::Data { "data" } else { "managed" };
    let fields = [("mode", mode), ("type", &resource.type_name), ("name", &resource.name)];
    head.extend(fields.map(|(key, value)| (key.to_owned(), value.into())));
    head
}
