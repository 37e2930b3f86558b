//! The environment that Terraform runs in: the user's, without variables that redirect its state or its
//! files.

use std::ffi::OsString;
use std::path::{self, Path};
use std::process::Command;
use std::{env, fs};

use crate::system::git::REPOSITORY_VARIABLES;

/// Variables with these prefixes are dropped. They choose the data folder, backend or workspace, add flags,
/// or write logs with secrets.
const DROPPED_PREFIXES: [&str; 6] =
    ["TF_DATA_DIR", "TF_CLI_ARGS", "TF_CLOUD_", "TF_WORKSPACE", "TF_LOG", "TF_TEMP_LOG_PATH"];

const PLUGIN_CACHE: &str = "TF_PLUGIN_CACHE_DIR";

/// Variables that name files. They are made absolute, because Terraform runs in another folder.
const FILES: [&str; 8] = [
    "TF_CLI_CONFIG_FILE",
    "TERRAFORM_CONFIG",
    PLUGIN_CACHE,
    "AWS_CONFIG_FILE",
    "AWS_SHARED_CREDENTIALS_FILE",
    "AWS_CA_BUNDLE",
    "GOOGLE_APPLICATION_CREDENTIALS",
    "SSL_CERT_FILE",
];

#[derive(Clone, Default)]
pub(crate) struct Environment(Vec<(OsString, OsString)>);

impl<Name: Into<OsString>, Value: Into<OsString>> FromIterator<(Name, Value)> for Environment {
    fn from_iter<All: IntoIterator<Item = (Name, Value)>>(all: All) -> Self {
        Self(all.into_iter().map(|(name, value)| (name.into(), value.into())).collect())
    }
}

impl Environment {
    fn texts(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().filter_map(|(name, value)| name.to_str().zip(value.to_str()))
    }

    /// The value of an environment variable, unless it is empty.
    pub(crate) fn get(&self, wanted: &str) -> Option<&str> {
        self.texts().find(|(name, value)| *name == wanted && !value.is_empty()).map(|(_, value)| value)
    }

    /// The name and the value of each Terraform variable that is set with `TF_VAR_name`.
    pub(crate) fn variables(&self) -> impl Iterator<Item = (&str, &str)> {
        self.texts().filter_map(|(name, value)| Some((name.strip_prefix("TF_VAR_")?, value)))
    }

    /// The dropped variables that may have held something which the plan needs.
    pub(crate) fn dropped_arguments(&self) -> impl Iterator<Item = &str> {
        let used = ["TF_CLI_ARGS", "TF_CLI_ARGS_init", "TF_CLI_ARGS_plan"];
        used.into_iter().filter(|name| self.get(name).is_some())
    }

    /// The folder in which Terraform keeps the providers that it downloads. A folder inside `tree` is not used.
    pub(crate) fn plugin_cache(&self, tree: &Path) -> Option<&str> {
        self.get(PLUGIN_CACHE)
            .filter(|cache| !fs::canonicalize(cache).is_ok_and(|real| real.starts_with(tree)))
    }

    /// Makes every `init` take a provider from the cache once it is there. `spare` is the cache for a user who
    /// has none.
    pub(crate) fn share_providers(&mut self, tree: &Path, spare: &Path) {
        if self.plugin_cache(tree).is_none() {
            self.set(PLUGIN_CACHE, spare);
        }
        // Without this, a root that has no lock file downloads each provider again to learn its checksums.
        self.set("TF_PLUGIN_CACHE_MAY_BREAK_DEPENDENCY_LOCK_FILE", "1");
    }

    fn set(&mut self, name: &str, value: impl Into<OsString>) {
        self.0.retain(|(other, _)| other != name);
        self.0.push((name.into(), value.into()));
    }

    /// The folders of PATH.
    pub(super) fn search_path(&self) -> Vec<path::PathBuf> {
        self.0
            .iter()
            .filter(|(name, _)| name.eq_ignore_ascii_case("PATH"))
            .flat_map(|it| env::split_paths(&it.1))
            .collect()
    }

    /// Gives `command` this environment. `tree` is the user's folder, in which nothing may be written.
    pub(super) fn apply(&self, command: &mut Command, tree: &Path) {
        command.env_clear();
        for (name, value) in &self.0 {
            let text = name.to_string_lossy();
            let is_dropped = DROPPED_PREFIXES.iter().any(|prefix| text.starts_with(prefix))
                || REPOSITORY_VARIABLES.contains(&&*text)
                || text == PLUGIN_CACHE && self.plugin_cache(tree).is_none();
            if !is_dropped {
                let file = FILES.contains(&&*text).then(|| path::absolute(value).ok()).flatten();
                command.env(name, file.filter(|file| file.exists()).map_or(value.clone(), Into::into));
            }
        }
        command.envs([("TF_IN_AUTOMATION", "1"), ("TF_INPUT", "0"), ("CHECKPOINT_DISABLE", "1")]);
    }
}
