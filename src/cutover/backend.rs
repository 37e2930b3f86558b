//! A backend with all its settings, and where it keeps the state of each workspace.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use crate::runner::secrets::{Secrets, is_secret_setting};
use crate::state::locate::{DEFAULT_WORKSPACE, STATE, WORKSPACES};
use crate::system::paths::normalize;
use crate::terraform::backend_arguments::{self, ADDED, NewForm};
use crate::terraform::state_location::{StateLocation, naming_arguments};

/// The backends that Terraform 0.11 has.
const IN_0_11: [&str; 13] = [
    "artifactory",
    "atlas",
    "azurerm",
    "consul",
    "etcd",
    "etcdv3",
    "gcs",
    "http",
    "local",
    "manta",
    "remote",
    "s3",
    "swift",
];
/// The backends that hold a single state, and whose `workspace list` fails.
const WITHOUT_WORKSPACES: [&str; 5] = ["artifactory", "atlas", "etcd", "http", "swift"];

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Backend {
    pub(super) kind: String,
    pub(super) settings: Map<String, Value>,
}

impl Backend {
    pub(super) fn new(kind: &str, settings: Map<String, Value>) -> Self {
        Self { kind: backend_arguments::current_name(kind).to_owned(), settings }
    }

    pub(super) fn is_local(&self) -> bool {
        self.kind == "local"
    }

    /// Whether this is HCP Terraform or Terraform Enterprise, where each workspace has its own Terraform version.
    pub(super) fn pins_version(&self) -> bool {
        self.kind == "remote"
    }

    pub(super) fn exists_in_0_11(&self) -> bool {
        IN_0_11.contains(&&*self.kind)
    }

    pub(super) fn has_workspaces(&self) -> bool {
        !WITHOUT_WORKSPACES.contains(&&*self.kind)
    }

    /// The setting `name`, unless it is empty. A dot leads into a nested block, as in `workspaces.name`.
    pub(super) fn text(&self, name: &str) -> Option<&str> {
        let value = match name.split_once('.') {
            Some((block, name)) => &self.settings.get(block)?[name],
            None => self.settings.get(name)?,
        };
        value.as_str().filter(|text| !text.is_empty())
    }

    /// The arguments that are needed to find the state, and are not set.
    pub(super) fn missing_arguments(&self) -> Vec<&'static str> {
        let is_set =
            |name: &&str| self.text(name).is_some() || self.settings.get(*name).is_some_and(Value::is_object);
        let required = match &*self.kind {
            "local" => &[],
            // The prefix is optional.
            "gcs" => &naming_arguments("gcs")[..1],
            kind => naming_arguments(kind),
        };
        required.iter().filter(|synonyms| !synonyms.iter().any(is_set)).map(|synonyms| synonyms[0]).collect()
    }

    /// The settings that [`Self::location`] depends on.
    pub(super) fn locating_arguments(&self) -> Vec<&'static str> {
        let mut names = naming_arguments(&self.kind).concat();
        names.retain(|name| *name != "workspaces");
        names.extend_from_slice(match &*self.kind {
            "s3" => &["workspace_key_prefix"],
            "local" => &["workspace_dir"],
            "remote" => &["workspaces.name", "workspaces.prefix"],
            "consul" => &["address"],
            _ => &[],
        });
        names
    }

    /// The object that holds the state of `workspace`. A reader may name that object directly, without a workspace.
    pub(super) fn location(&self, root: &Path, workspace: &str) -> StateLocation {
        let first_set = |synonyms: &[&str]| synonyms.iter().find_map(|name| self.text(name));
        let mut others = naming_arguments(&self.kind).iter();
        let base = others.next_back().and_then(|last| first_set(last)).unwrap_or_default();
        let is_default = workspace == DEFAULT_WORKSPACE;
        let name = match &*self.kind {
            "local" => self.local_file(root, workspace).to_string_lossy().into_owned(),
            "remote" => match self.text("workspaces.name") {
                Some(name) => name.to_owned(),
                None => format!("{}{workspace}", self.text("workspaces.prefix").unwrap_or_default()),
            },
            "gcs" if !is_default || self.text("path").is_none() => {
                let prefix = self.text("prefix").unwrap_or_default().trim_matches('/');
                format!("{prefix}/{workspace}.tfstate").trim_start_matches('/').to_owned()
            }
            _ if is_default => base.to_owned(),
            "s3" => format!("{}/{workspace}/{base}", self.text("workspace_key_prefix").unwrap_or("env:")),
            "azurerm" => format!("{base}env:{workspace}"),
            _ => format!("{base}-env:{workspace}"),
        };
        // The same key can be spelled in several ways, and the migration picks one.
        let name = backend_arguments::current_value(&self.kind, "key", &name).unwrap_or(name);
        let container = others.map(|synonyms| Vec::from_iter(first_set(synonyms).map(str::to_owned)));
        StateLocation { backend: self.kind.clone(), container: container.collect(), name }
    }

    /// Where the local backend keeps the state of `workspace`.
    pub(super) fn local_file(&self, root: &Path, workspace: &str) -> PathBuf {
        if workspace == DEFAULT_WORKSPACE {
            return normalize(&root.join(self.text("path").unwrap_or(STATE)));
        }
        self.local_workspaces(root).join(workspace).join(STATE)
    }

    /// The folder in which the local backend keeps each workspace but the default one.
    pub(super) fn local_workspaces(&self, root: &Path) -> PathBuf {
        normalize(&root.join(self.text("workspace_dir").unwrap_or(WORKSPACES)))
    }

    /// The same backend, with each argument of 1.x in the form that 0.11 takes.
    pub(super) fn for_0_11(mut self) -> Self {
        for change in backend_arguments::changes(&self.kind) {
            let value = match change.new {
                NewForm::Removed => None,
                NewForm::Renamed(name) => self.settings.remove(name),
                NewForm::List(name) => self.settings.remove(name).map(|list| list[0].clone()),
                NewForm::Member { object, key } => {
                    self.settings.get_mut(object).and_then(Value::as_object_mut).and_then(|it| it.remove(key))
                }
            };
            if let Some(value) = value.filter(|value| !value.is_null()) {
                self.settings.insert(change.old.to_owned(), value);
            }
        }
        self.settings.retain(|name, value| {
            let is_added = ADDED.iter().any(|added| self.kind == "s3" && added.name == name);
            let is_emptied = value.as_object().is_some_and(Map::is_empty);
            // Terraform recommends `use_lockfile`, so it is often added soon after the migration.
            !is_added && !is_emptied && name != "use_lockfile"
        });
        self
    }

    /// Makes the paths of credentials and certificates absolute, so that they work outside the folder `root`.
    pub(super) fn resolve_files(&mut self, root: &Path) {
        for (name, value) in &mut self.settings {
            if name != "credentials" && !["_file", "_files", "_path"].iter().any(|end| name.ends_with(end)) {
                continue;
            }
            let values = match value {
                Value::Array(values) => &mut values[..],
                single => std::slice::from_mut(single),
            };
            for value in values {
                if let Some(file) = value.as_str().map(|path| root.join(path)).filter(|file| file.is_file()) {
                    *value = file.to_string_lossy().into();
                }
            }
        }
    }

    pub(super) fn add_secrets_to(&self, secrets: &mut Secrets) {
        for (name, value) in &self.settings {
            let is_secret = is_secret_setting(name, value.as_str().unwrap_or_default());
            secrets.collect(value, &Value::Null, is_secret);
        }
    }

    /// A configuration that holds only this backend, in the JSON syntax that 0.11 and 1.x both read.
    pub(super) fn configuration(&self) -> String {
        json!({ "terraform": { "backend": { &self.kind: self.settings } } }).to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn backend(kind: &str, settings: Value) -> Backend {
        Backend::new(kind, settings.as_object().unwrap().clone())
    }

    #[test]
    fn a_workspace_and_the_name_of_its_object_are_the_same_state() {
        for (kind, stored, read) in [
            ("s3", json!({ "bucket": "b", "key": "a//x" }), json!({ "bucket": "b", "key": "env:/prod/a/x" })),
            ("s3", json!({ "key": "x", "workspace_key_prefix": "w" }), json!({ "key": "w/prod/x" })),
            ("gcs", json!({ "prefix": "x/" }), json!({ "path": "x/prod.tfstate" })),
            ("azure", json!({ "key": "x" }), json!({ "key": "xenv:prod" })),
            (
                "remote",
                json!({ "workspaces": { "prefix": "x-" } }),
                json!({ "workspaces": { "name": "x-prod" } }),
            ),
            ("local", json!({}), json!({ "path": "../app/terraform.tfstate.d/prod/terraform.tfstate" })),
        ] {
            let wanted = backend(kind, read).location(Path::new("/reader"), DEFAULT_WORKSPACE);
            let stored = backend(kind, stored);
            assert!(stored.location(Path::new("/app"), "prod").may_be(&wanted), "{stored:?}");
            assert!(!stored.location(Path::new("/app"), "staging").may_be(&wanted), "{stored:?}");
        }
    }

    #[test]
    fn migrated_arguments_are_translated_back() {
        let migrated = json!({
            "key": "x",
            "use_path_style": true,
            "shared_credentials_files": ["/credentials"],
            "endpoints": { "s3": "http://store" },
            "assume_role": { "role_arn": "arn", "policy": "{}" },
            "skip_s3_checksum": true,
        });
        let original = json!({
            "key": "x",
            "force_path_style": true,
            "shared_credentials_file": "/credentials",
            "endpoint": "http://store",
            "role_arn": "arn",
            "assume_role_policy": "{}",
        });
        assert_eq!(backend("s3", migrated).for_0_11(), backend("s3", original.clone()));
        assert_eq!(backend("s3", original.clone()).for_0_11(), backend("s3", original));
    }
}
