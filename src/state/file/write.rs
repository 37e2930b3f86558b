//! Applies the repair's edits to the text of a state.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::json::{Splices, quoted};
use super::{Entry, Format, Json, Object, State, StoredModule};
use crate::state::address::ResourceName;

/// The edits to one module of the state.
#[derive(Default)]
pub(in crate::state) struct ModuleEdit {
    pub(in crate::state) path: Option<Vec<String>>,
    /// Whether to remove the module, because it is empty and another module takes its path.
    pub(in crate::state) dropped: bool,
    /// The new path of each renamed module call, by its old name.
    pub(in crate::state) calls: FxHashMap<String, Vec<String>>,
    /// The old and the new name of each output that has changed.
    pub(in crate::state) outputs: Vec<(String, String)>,
    /// An edit for each entry of the module, in order.
    pub(in crate::state) entries: Vec<Edit>,
}

/// The edits to one entry. In format version 4, only `dropped` and `triggers` apply.
#[derive(Default)]
pub(in crate::state) struct Edit {
    pub(in crate::state) name: Option<String>,
    /// The child module that the entry moves into.
    pub(in crate::state) into: Option<String>,
    pub(in crate::state) provider: Option<String>,
    pub(in crate::state) dropped: bool,
    /// The triggers to add to each object; empty if none gets any.
    pub(in crate::state) triggers: Vec<Vec<(String, String)>>,
}

impl State<'_> {
    /// Returns the state's text with `edits` applied. There is one edit for each module.
    pub(in crate::state) fn edited(&self, edits: &[ModuleEdit]) -> String {
        let mut splices = Splices::new(self.text);
        match self.format {
            Format::Version3 => self.edit_version3(&mut splices, edits),
            Format::Version4 => self.edit_version4(&mut splices, edits),
        }
        splices.apply(0..self.text.len())
    }

    /// The serial stays. A state that 0.11 will push also needs [`State::for_legacy_push`].
    fn edit_version3(&self, splices: &mut Splices<'_>, edits: &[ModuleEdit]) {
        let mut listed = Vec::new();
        let mut added = Vec::new();
        for (module, edit) in self.modules.iter().zip(edits) {
            let Some(json) = module.json else { continue };
            listed.push((json.range(self.text), !edit.dropped));
            if edit.dropped {
                continue;
            }
            let members = json.members().unwrap_or_default();
            if let (Some(old), Some(new)) = (members.get("path"), &edit.path) {
                splices.replace(old, array_like(old, &path_steps(new)));
            }
            rename_outputs(splices, module, edit);
            let names = Names::new(module, edit);
            let mut moved: BTreeMap<&String, Vec<String>> = BTreeMap::new();
            let mut kept = Vec::new();
            for (entry, edit) in module.entries.iter().zip(&edit.entries).filter(|(_, edit)| !edit.dropped) {
                let Some(child) = &edit.into else {
                    edit_entry(splices, entry, edit, &names);
                    continue;
                };
                let mut own = Splices::new(self.text);
                edit_entry(&mut own, entry, edit, &names);
                moved.entry(child).or_default().push(own.apply(entry.range(self.text)));
            }
            for (entry, edit) in module.entries.iter().zip(&edit.entries) {
                kept.push((entry.range(self.text), !edit.dropped && edit.into.is_none()));
            }
            if let Some(resources) = members.get("resources").filter(|_| kept.iter().any(|(_, stays)| !stays))
            {
                splices.relist(resources, &kept, &[]);
            }
            for (child, entries) in moved {
                let path = [edit.path.as_ref().unwrap_or(&module.path), std::slice::from_ref(child)].concat();
                added.push(new_module(&path, &entries));
            }
        }
        splices.relist(self.list, &listed, &added);
    }

    /// 1.x pushes a changed state only with a higher serial.
    fn edit_version4(&self, splices: &mut Splices<'_>, edits: &[ModuleEdit]) {
        let mut listed = Vec::new();
        for ((_, entry), edit) in self.entries().zip(edits.iter().flat_map(|edit| &edit.entries)) {
            listed.push((entry.range(self.text), !edit.dropped));
            entry
                .objects
                .iter()
                .zip(&edit.triggers)
                .for_each(|(object, new)| add_triggers(splices, object, new));
        }
        listed.sort_by_key(|(range, _)| range.start);
        splices.relist(self.list, &listed, &[]);
        if let Some((serial, old)) = self.serial.and_then(|it| Some((it, it.text().parse::<u64>().ok()?))) {
            splices.replace(serial, old.saturating_add(1).to_string());
        }
    }
}

fn rename_outputs(splices: &mut Splices<'_>, module: &StoredModule<'_>, edit: &ModuleEdit) {
    let outputs = module.outputs.filter(|_| !edit.outputs.is_empty()).and_then(Json::members);
    for (key, _) in outputs.unwrap_or_default().0 {
        if let Some((_, new)) = edit.outputs.iter().find(|(old, _)| Some(old) == key.string().as_ref()) {
            splices.replace(key, quoted(new));
        }
    }
}

fn edit_entry(splices: &mut Splices<'_>, entry: &Entry<'_>, edit: &Edit, names: &Names<'_>) {
    if let (Some(key), Some(name)) = (entry.key, &edit.name) {
        let old = key.string().unwrap_or_default();
        let index = ResourceName::parse(&old).map_or("", |(_, index)| index);
        let resource = ResourceName { name: name.clone(), ..entry.resource.clone() };
        splices.replace(key, quoted(&format!("{resource}{index}")));
    }
    let provider = edit.provider.as_ref().map(|provider| ("provider".to_owned(), quoted(provider)));
    let dependencies = names.dependencies(entry, edit).map(|list| ("depends_on".to_owned(), list));
    let changed: Vec<_> = provider.into_iter().chain(dependencies).collect();
    if !changed.is_empty() {
        splices.set(entry.body, &changed);
    }
    entry.objects.iter().zip(&edit.triggers).for_each(|(object, new)| add_triggers(splices, object, new));
}

fn add_triggers(splices: &mut Splices<'_>, object: &Object<'_>, new: &[(String, String)]) {
    let Some(attributes) = object.attributes.filter(|_| !new.is_empty()) else { return };
    let members = attributes.members().unwrap_or_default();
    let with_prefix = |prefix: &str| -> Vec<_> {
        new.iter().map(|(key, value)| (format!("{prefix}{key}"), quoted(value))).collect()
    };
    if object.is_flat {
        let keys = members.0.iter().filter_map(|(key, _)| key.string());
        let present = keys.filter(|key| key.starts_with("triggers.") && key != "triggers.%").count();
        let count = ("triggers.%".to_owned(), quoted(&(present + new.len()).to_string()));
        splices.set(attributes, &[vec![count], with_prefix("triggers.")].concat());
    } else if let Some(triggers) = members.get("triggers").filter(|it| it.members().is_some()) {
        splices.set(triggers, &with_prefix(""));
    } else {
        let triggers: serde_json::Value = new.iter().cloned().collect();
        splices.set(attributes, &[("triggers".to_owned(), triggers.to_string())]);
    }
}

/// The renames in one module that affect `depends_on`.
struct Names<'e> {
    resources: FxHashMap<&'e ResourceName, &'e Edit>,
    calls: &'e FxHashMap<String, Vec<String>>,
}

impl<'e> Names<'e> {
    fn new(module: &'e StoredModule<'_>, edit: &'e ModuleEdit) -> Self {
        let resources = module.entries.iter().map(|entry| &entry.resource).zip(&edit.entries);
        let changed =
            resources.filter(|(_, edit)| edit.dropped || edit.name.is_some() || edit.into.is_some());
        Self { resources: changed.collect(), calls: &edit.calls }
    }

    /// The entry's new `depends_on`, if it changes.
    fn dependencies(&self, entry: &Entry<'_>, edit: &Edit) -> Option<String> {
        if self.resources.is_empty() && self.calls.is_empty() {
            return None;
        }
        let list = entry.body.members()?.get("depends_on")?;
        let old: Vec<String> = list.elements()?.into_iter().map(Json::string).collect::<Option<_>>()?;
        let mut new: Vec<_> =
            old.iter().filter_map(|name| self.seen_from(edit.into.as_ref(), name)).collect();
        new.dedup();
        (new != old).then(|| array_like(list, &new))
    }

    /// The new spelling of `dependency`, for a resource that moves into the child module `viewer` or, with
    /// `None`, stays.
    fn seen_from(&self, viewer: Option<&String>, dependency: &str) -> Option<String> {
        let Some((mut target, rest)) = ResourceName::parse(dependency) else {
            return Some(dependency.to_owned());
        };
        let (into, name) = match (target.type_name.as_str(), self.resources.get(&target)) {
            ("module", _) => match self.calls.get(&target.name).map(Vec::as_slice) {
                Some([into, name]) => (Some(into), Some(name)),
                steps => (None, steps.and_then(<[_]>::first)),
            },
            (_, Some(edit)) if edit.dropped => return None,
            (_, Some(edit)) => (edit.into.as_ref(), edit.name.as_ref()),
            (_, None) => (None, None),
        };
        name.into_iter().for_each(|name| target.name.clone_from(name));
        match (viewer, into) {
            _ if viewer == into => Some(format!("{target}{rest}")),
            (None, Some(child)) => Some(format!("module.{child}")),
            // An entry can only name what is in its own module.
            _ => None,
        }
    }
}

fn path_steps(path: &[String]) -> Vec<String> {
    [&["root".to_owned()], path].concat()
}

/// An array of strings, spaced like `old`.
fn array_like(old: Json<'_>, strings: &[String]) -> String {
    let mut splices = Splices::new(old.text());
    let elements = old.elements().unwrap_or_default();
    let removed: Vec<_> = elements.iter().map(|element| (element.range(old.text()), false)).collect();
    splices.relist(old, &removed, &strings.iter().map(|text| quoted(text)).collect::<Vec<_>>());
    splices.apply(0..old.text().len())
}

/// The JSON text of a module, formatted as 0.11 formats it.
fn new_module(path: &[String], entries: &[String]) -> String {
    let [module, field, member] = [2, 3, 4].map(|depth| format!("\n{}", "    ".repeat(depth)));
    let path: Vec<String> = path_steps(path).iter().map(|step| quoted(step)).collect();
    let [path, entries] = [&path[..], entries].map(|list| list.join(&format!(",{member}")));
    format!(
        "{{{field}\"path\": [{member}{path}{field}],{field}\"outputs\": {{}},\
         {field}\"resources\": {{{member}{entries}{field}}},{field}\"depends_on\": []{module}}}"
    )
}
