//! The `[[states]]` entries: what Terraform is given to reach and to plan each state of a root.

use std::fs;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};
use serde::Deserialize;
use toml::Spanned;
use toml::de::DeValue;

use super::Assignment;
use super::pattern::{self, Values};
use super::source::Source;
use crate::system::paths;
use crate::{Error, Options};

pub(super) const DEFAULT_WORKSPACE: &str = "default";
/// Stands for the name of a workspace that only the backend knows. No path holds it.
const ANY_WORKSPACE: &str = "\0";

/// One `-backend-config` argument of `terraform init`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum BackendConfig {
    /// The absolute path of a file of settings.
    File(PathBuf),
    Setting {
        name: String,
        value: String,
    },
}

/// The states that one `terraform init` of a root reaches. The default is that of a root with no entry: each
/// workspace, with no flags.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Workspaces {
    pub(crate) env: Option<String>,
    /// In the order in which `init` gets them. A later one wins.
    pub(crate) backend_config: Vec<BackendConfig>,
    /// The one workspace that is meant. With `None`, each workspace that the backend lists is a state.
    pub(crate) only: Option<String>,
    root: PathBuf,
    /// These still hold their placeholders.
    var_files: Vec<String>,
    vars: Vec<Assignment>,
}

/// One state of a root, with every placeholder filled in.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct StateSettings {
    pub(crate) env: Option<String>,
    pub(crate) workspace: String,
    pub(crate) backend_config: Vec<BackendConfig>,
    /// Absolute paths.
    pub(crate) var_files: Vec<PathBuf>,
    /// Names and values. Terraform 1.x must get only those that the root declares.
    pub(crate) vars: Vec<(String, String)>,
}

#[derive(Default)]
pub(crate) struct KnownVariables {
    pub(crate) files: Vec<PathBuf>,
    pub(crate) values: Vec<(String, String)>,
    /// The variables whose values depend on the names of the workspaces.
    pub(crate) unknown: Vec<String>,
}

impl StateSettings {
    /// Adds this state's variables to `options`. Those that `options` already has come last, and so win.
    pub(crate) fn add_variables_to(&self, options: &mut Options) {
        options.var_files.splice(..0, self.var_files.iter().cloned());
        options.vars.splice(..0, self.vars.iter().cloned());
    }
}

impl Workspaces {
    /// The variables of all these states, as far as they are known without asking the backend.
    pub(crate) fn known_variables(&self) -> KnownVariables {
        let StateSettings { var_files, vars, .. } = self.state(self.only.as_deref().unwrap_or(ANY_WORKSPACE));
        let mut known = KnownVariables::default();
        for file in var_files {
            known.files.extend(existing_for_any_workspace(file));
        }
        for (name, value) in vars {
            if value.contains(ANY_WORKSPACE) {
                known.unknown.push(name);
            } else {
                known.values.push((name, value));
            }
        }
        known
    }

    pub(super) fn variables_depend_on_workspace(&self) -> bool {
        let one = self.state("one");
        let other = self.state("other");
        one.var_files != other.var_files || one.vars != other.vars
    }

    /// The state in `workspace`, which is [`Self::only`] or one that the backend lists.
    pub(crate) fn state(&self, workspace: &str) -> StateSettings {
        let name = folder_name(&self.root);
        let values = Values { env: self.env.as_deref(), name: &name, workspace: Some(workspace) };
        let file = |pattern: &String| paths::normalize(&self.root.join(fill(pattern, values)));
        StateSettings {
            env: self.env.clone(),
            workspace: workspace.to_owned(),
            backend_config: self.backend_config.clone(),
            var_files: self.var_files.iter().map(file).collect(),
            vars: self.vars.iter().map(|it| (it.name.clone(), fill(&it.value, values))).collect(),
        }
    }
}

#[derive(Debug)]
pub(super) struct Entry {
    roots: Vec<GlobMatcher>,
    fields: Fields,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case", expecting = "a [[states]] entry")]
struct Fields {
    roots: Vec<Spanned<String>>,
    envs: Vec<String>,
    workspace: Option<Spanned<String>>,
    backend_config: Vec<Spanned<String>>,
    var_file: Vec<Spanned<String>>,
    var: Vec<Spanned<Assignment>>,
}

const KEYS: [&str; 6] = ["roots", "envs", "workspace", "backend-config", "var-file", "var"];

impl Entry {
    /// Reads the value of the key `states`.
    pub(super) fn read_all(states: Spanned<DeValue<'_>>, source: &Source) -> Result<Vec<Self>, Error> {
        let span = states.span();
        let DeValue::Array(entries) = states.into_inner() else {
            return Err(source.error(span, "start each entry with `[[states]]`, in double brackets".into()));
        };
        entries.into_iter().map(|entry| Self::read(entry, source)).collect()
    }

    fn read(entry: Spanned<DeValue<'_>>, source: &Source) -> Result<Self, Error> {
        let span = entry.span();
        if let Some(table) = entry.get_ref().as_table() {
            source.check_keys(table, KEYS.into_iter())?;
        }
        let fields: Fields = source.deserialize(entry)?;
        if fields.roots.is_empty() {
            let reason = "this entry names no root. Add a line such as `roots = [\"stacks/*\"]`";
            return Err(source.error(span, reason.into()));
        }
        fields.check_placeholders(source)?;
        let roots = fields.roots.iter().map(|glob| matcher(glob, source)).collect::<Result<_, _>>()?;
        Ok(Self { roots, fields })
    }

    /// Whether the entry applies to the root at `below`, a path from the file's folder.
    pub(super) fn names(&self, below: &Path) -> bool {
        self.roots.iter().any(|glob| {
            // `*` matches the empty path too, but does not mean the top.
            let is_top = below.as_os_str().is_empty();
            if is_top { ["", "**"].contains(&glob.glob().glob()) } else { glob.is_match(below) }
        })
    }

    pub(super) fn sets_variable(&self, name: &str) -> bool {
        self.fields.var.iter().any(|given| given.get_ref().name == name)
    }

    pub(super) fn states(&self, root: &Path) -> Vec<Workspaces> {
        if self.fields.envs.is_empty() {
            return vec![self.fields.workspaces(root, None)];
        }
        self.fields.envs.iter().map(|env| self.fields.workspaces(root, Some(env))).collect()
    }
}

impl Fields {
    fn check_placeholders(&self, source: &Source) -> Result<(), Error> {
        let check = |text: &str, span, has_workspace: bool| {
            let env = self.envs.first().map(String::as_str);
            let values = Values { env, name: "", workspace: has_workspace.then_some("") };
            pattern::fill(text, values).map_err(|reason| source.error(span, reason))
        };
        if let Some(workspace) = &self.workspace {
            check(workspace.get_ref(), workspace.span(), false)?;
        }
        for argument in &self.backend_config {
            check(argument.get_ref(), argument.span(), self.workspace.is_some() || !self.envs.is_empty())?;
        }
        for file in &self.var_file {
            check(file.get_ref(), file.span(), true)?;
        }
        for assignment in &self.var {
            check(&assignment.get_ref().value, assignment.span(), true)?;
        }
        Ok(())
    }

    fn workspaces(&self, root: &Path, env: Option<&str>) -> Workspaces {
        let name = folder_name(root);
        let values = Values { env, name: &name, workspace: None };
        let only = match &self.workspace {
            Some(pattern) => Some(fill(pattern.get_ref(), values)),
            None => env.map(|_| DEFAULT_WORKSPACE.to_owned()),
        };
        let values = Values { workspace: only.as_deref(), ..values };
        // Terraform too takes an argument with no `=` for a file.
        let argument = |pattern: &Spanned<String>| match pattern.get_ref().split_once('=') {
            Some((name, value)) => {
                BackendConfig::Setting { name: name.trim().to_owned(), value: fill(value, values) }
            }
            None => BackendConfig::File(paths::normalize(&root.join(fill(pattern.get_ref(), values)))),
        };
        Workspaces {
            env: env.map(str::to_owned),
            backend_config: self.backend_config.iter().map(argument).collect(),
            only,
            root: root.to_owned(),
            var_files: self.var_file.iter().map(|it| it.get_ref().clone()).collect(),
            vars: self.var.iter().map(|it| it.get_ref().clone()).collect(),
        }
    }
}

/// The files that `path` names for some workspace. A path that is the same for all is returned as it is.
fn existing_for_any_workspace(path: PathBuf) -> Vec<PathBuf> {
    let text = path.to_string_lossy();
    let Some((start, _)) = text.split_once(ANY_WORKSPACE) else { return vec![path] };
    let (folder, rest) = text.split_at(start.rfind(MAIN_SEPARATOR).map_or(0, |at| at + 1));
    let name = rest.split(MAIN_SEPARATOR).next().unwrap_or(rest);
    let (before, after) = name.split_once(ANY_WORKSPACE).unwrap_or_default();
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let workspace = name.strip_prefix(before).and_then(|rest| rest.strip_suffix(after));
        files.extend(workspace.map(|workspace| PathBuf::from(text.replace(ANY_WORKSPACE, workspace))));
    }
    files.retain(|file| file.is_file());
    files.sort();
    files
}

fn matcher(glob: &Spanned<String>, source: &Source) -> Result<GlobMatcher, Error> {
    let parts: Vec<&str> = glob.get_ref().split('/').filter(|part| !["", "."].contains(part)).collect();
    match GlobBuilder::new(&parts.join("/")).literal_separator(true).build() {
        Ok(glob) => Ok(glob.compile_matcher()),
        Err(error) => Err(source.error(glob.span(), error.to_string())),
    }
}

/// Fills in a pattern whose placeholders were checked when the file was read.
fn fill(pattern: &str, values: Values<'_>) -> String {
    pattern::fill(pattern, values).unwrap_or_else(|_| pattern.to_owned())
}

fn folder_name(root: &Path) -> String {
    root.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
