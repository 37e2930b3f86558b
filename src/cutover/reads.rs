//! The states that a state reads. It records each `terraform_remote_state` with its arguments evaluated.

use serde_json::{Map, Value, json};

use super::backend::Backend;
use super::instances::{self, Instance};
use super::snapshot::Snapshot;
use crate::state::locate::DEFAULT_WORKSPACE;

#[derive(PartialEq)]
pub(super) struct Read {
    pub(super) backend: Backend,
    pub(super) workspace: String,
    /// The index of the state that is read, or `None` if no known root has that state.
    pub(super) source: Option<usize>,
}

pub(super) fn recorded_in(snapshot: &Snapshot) -> Vec<Read> {
    let mut reads = Vec::new();
    for instance in instances::of(snapshot) {
        if instance.type_name == "terraform_remote_state"
            && let Some(read) = read(&instance)
            && !reads.contains(&read)
        {
            reads.push(read);
        }
    }
    reads
}

fn read(Instance { attributes, .. }: &Instance) -> Option<Read> {
    let mut settings = Map::new();
    for (path, value) in attributes {
        match instances::without_indexes(path).split('.').collect::<Vec<_>>()[..] {
            ["config", name] => drop(settings.insert(name.to_owned(), value.as_str().into())),
            ["config", block, name] => {
                if let Value::Object(block) = settings.entry(block).or_insert_with(|| json!({})) {
                    block.insert(name.to_owned(), value.as_str().into());
                }
            }
            _ => {}
        }
    }
    // `environment` is the older name of `workspace`.
    let mut names = ["environment", "workspace"].into_iter().filter_map(|name| attributes.get(name));
    let workspace = names.find(|name| !name.is_empty() && *name != DEFAULT_WORKSPACE);
    Some(Read {
        backend: Backend::new(attributes.get("backend")?, settings),
        workspace: workspace.map_or(DEFAULT_WORKSPACE, String::as_str).to_owned(),
        source: None,
    })
}
