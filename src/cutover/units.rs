//! Finds the Terragrunt units and their backends, from each unit's `remote_state`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::backend::Backend;
use super::outcome::{Name, Row, Status};
use super::settings::Reader;
use super::stacks::Stack;
use super::{Error, Request, Tools};
use crate::analysis::terragrunt::{Settings, is_known};
use crate::config::{BackendConfig, Config, FILE_NAME, Workspaces};
use crate::report::place;
use crate::runner::Runner;
use crate::syntax::{Document, FileKind, Kind, Language, Node};
use crate::terraform::backend_arguments::ASSUME_ROLE;
use crate::terraform::terragrunt::{is_own_backend_setting, new_file_name};
use crate::verify::Configuration;
use crate::verify::paths::WorkingFolder;
use crate::{Migration, Options};

pub(super) struct Unit {
    /// The folders of the units that must be handed over first.
    pub(super) dependencies: Vec<PathBuf>,
}

/// The stacks of each folder. One that cannot be handed over has a row instead.
type Stacks = BTreeMap<PathBuf, Vec<Result<Stack, Box<Row>>>>;

pub(super) struct Units<'a> {
    pub(super) request: &'a Request,
    pub(super) options: &'a Options,
    pub(super) tools: &'a Tools,
    pub(super) config: &'a Config,
    pub(super) migration: &'a Migration,
    pub(super) here: &'a WorkingFolder,
}

impl Units<'_> {
    /// The stacks of the units under `top`, and the folders of the modules that those units run.
    pub(super) fn find(&self, top: &Path) -> Result<(Stacks, BTreeSet<PathBuf>), Error> {
        let mut stacks = Stacks::new();
        let mut modules = BTreeSet::new();
        let folders = self.migration.units.iter().map(|folder| self.here.locate(folder));
        for folder in folders.filter(|folder| folder.starts_with(top)) {
            let configuration = Configuration::read_unit(&folder, self.options)?;
            modules.insert(configuration.root().folder.path.clone());
            let mut entries = self.config.states(&folder);
            if entries.is_empty() {
                entries.push(Workspaces::default());
            }
            stacks.insert(folder, entries.into_iter().map(|it| self.stack(&configuration, it)).collect());
        }
        Ok((stacks, modules))
    }

    fn stack(&self, configuration: &Configuration, workspaces: Workspaces) -> Result<Stack, Box<Row>> {
        let root = configuration.folder().to_owned();
        let name = Name {
            root: self.here.show(&root),
            env: workspaces.env.clone(),
            workspace: workspaces.only.clone(),
        };
        let failed = |error| Box::new(Row::failed(name.clone(), error));
        let manual = |detail: &str, remedy: String| {
            let mut row = Row::new(name.clone(), Status::Manual, detail);
            row.notes.push(remedy);
            Box::new(row)
        };
        let unit = self.readable(configuration).map_err(failed)?;
        if unit.is_skipped() {
            return Err(Box::new(Row::new(name, Status::Skipped, "Terragrunt skips it")));
        }
        if let Some((detail, remedy)) = obstacle(unit, self.has_module(configuration)) {
            return Err(manual(detail, remedy.to_owned()));
        }

        let arguments = &workspaces.backend_config;
        let written = self.backend(configuration, unit, None, arguments).map_err(failed)?;
        let own = self.after_migration(unit.own, false);
        let parent = unit.parent.map(|parent| self.after_migration(parent, true));
        let new_unit = Settings { own: &own, parent: parent.as_ref(), ..unit };
        let migrated =
            self.backend(configuration, new_unit, Some(self.migration), arguments).map_err(failed)?;
        if !written.exists_in_0_11() {
            let detail = format!("0.11 has no `{}` backend, so there is nothing to move", written.kind);
            return Err(Box::new(Row::new(name, Status::Skipped, detail)));
        }
        let mut unknown = written.missing_arguments();
        unknown.extend(
            written.settings.iter().filter(|(_, value)| has_unknown_part(value)).map(|(it, _)| &**it),
        );
        if !unknown.is_empty() {
            let remedy = format!(
                "run `tflift --write` first, so that Terragrunt can work the value out, or give it as \
                 `backend-config` in a `[[states]]` entry of {FILE_NAME}"
            );
            return Err(manual(&format!("the backend's `{}` is unknown", unknown.join("` and `")), remedy));
        }
        if written.is_local()
            && unit.source().is_some()
            && !written.text("path").is_some_and(|it| Path::new(it).is_absolute())
        {
            let remedy =
                "move the state out of .terragrunt-cache, and give its absolute path in `remote_state`";
            return Err(manual("its state lies in Terragrunt's cache", remedy.to_owned()));
        }
        let dependencies =
            unit.dependencies().into_iter().map(|it| it.canonicalize().unwrap_or(it)).collect();
        Ok(Stack { root, name, workspaces, written, migrated, unit: Some(Unit { dependencies }) })
    }

    /// Whether the unit's module is on disk, or in a copy that `--vendor` is going to make.
    fn has_module(&self, configuration: &Configuration) -> bool {
        let is_unit = |caller: &Path| self.here.locate(caller) == configuration.folder();
        !configuration.root().documents.is_empty() || !self.migration.copies_used_by(is_unit).is_empty()
    }

    /// The unit's settings, unless one of its files has an error.
    fn readable<'c>(&self, configuration: &'c Configuration) -> Result<Settings<'c>, Error> {
        let paths = configuration.paths();
        let mut failures = self.migration.failures().iter();
        if let Some(failure) = failures.find(|it| paths.contains(&self.here.locate(&it.path))) {
            let location = place(&failure.path, failure.line, failure.column);
            return Err(Error::Unreadable { location, message: failure.message.clone() });
        }
        configuration.unit().ok_or_else(|| Error::NoRoots(configuration.folder().to_owned()))
    }

    fn after_migration(&self, settings: &Document, is_parent: bool) -> Document {
        let name = settings.path.file_name().unwrap_or_default().to_string_lossy();
        let path = settings.path.with_file_name(new_file_name(&name, is_parent));
        let mut changes = self.migration.changes().iter();
        let bytes = changes.find(|change| self.here.locate(change.path()) == path).and_then(|it| it.after());
        let mut migrated = Document::new(path, FileKind::Terragrunt, bytes.unwrap_or_default());
        if bytes.is_some() && migrated.parse(Language::Modern).is_ok() { migrated } else { settings.clone() }
    }

    /// The module's `backend` block, then the unit's `remote_state`, then `arguments`. The last one wins.
    fn backend(
        &self,
        configuration: &Configuration,
        unit: Settings<'_>,
        migration: Option<&Migration>,
        arguments: &[BackendConfig],
    ) -> Result<Backend, Error> {
        let reader = Reader { migration, here: self.here };
        let module = configuration.root();
        let mut backend = reader.backend(&module, &[])?;
        if let Some(kind) = unit.backend_kind().filter(|kind| *kind != backend.kind) {
            backend = Backend::new(&kind, Map::new());
        }
        let config = unit.get("remote_state").and_then(|block| block.get("config"));
        let mut config = config.map_or(json!({}), |config| evaluate(unit, config.value));
        let mut role = unit.get("iam_role").map_or(Value::Null, |role| evaluate(unit, role.value));
        let is_migrated = unit.own.language == Language::Modern && unit.disk.exists(&unit.own.path);
        if is_migrated && (has_unknown_part(&config) || has_unknown_part(&role)) {
            let mut rendered = self.render(unit.folder)?;
            config = rendered["remote_state"]["config"].take();
            role = rendered["iam_role"].take();
        }
        if let Value::Object(config) = config {
            backend.settings.extend(config.into_iter().filter(|(name, _)| !is_own_backend_setting(name)));
        }
        // Terragrunt assumes this role before it runs Terraform.
        let has_role =
            backend.settings.contains_key(ASSUME_ROLE) || backend.settings.contains_key("role_arn");
        if backend.kind == "s3" && !has_role && role.as_str().is_some_and(|role| !role.is_empty()) {
            backend.settings.insert(ASSUME_ROLE.to_owned(), json!({ "role_arn": role }));
        }
        reader.add_arguments(&mut backend, arguments)?;
        backend.resolve_files(unit.folder);
        Ok(backend)
    }

    /// The unit's settings as Terragrunt evaluates them, which may run commands and ask AWS for the account.
    fn render(&self, folder: &Path) -> Result<Value, Error> {
        let runner = Runner { folder: folder.to_owned(), ..self.tools.runner() };
        let program = runner.find_terragrunt(self.request.programs.terragrunt.as_deref())?;
        let output = runner.run(&program, &["render", "--json", "--non-interactive", "--log-level=error"])?;
        // `run_cmd` prints its command's output first.
        let mut starts = (0..output.len()).filter(|at| output[*at] == b'{');
        Ok(starts.find_map(|at| serde_json::from_slice(&output[at..]).ok()).unwrap_or_default())
    }
}

/// Why a plan of a copy could not prove this unit's state, and what to do.
fn obstacle(unit: Settings<'_>, has_module: bool) -> Option<(&'static str, &'static str)> {
    let arguments = unit.named_blocks("extra_arguments").into_iter();
    let mut words = arguments.flat_map(|block| unit.texts(block, "arguments"));
    if !has_module {
        let remedy = "pass `--vendor DIR` to copy a remote `source`, or map a path in a container with \
                      `terragrunt-sources` in tflift.toml";
        Some(("its module is not on this machine", remedy))
    } else if unit.include_path().is_some() && unit.parent.is_none() {
        Some(("the settings that it includes are not found", "correct the `path` of `include`"))
    } else if words.any(|word| word.starts_with("-state") || word.starts_with("-backend-config")) {
        Some((
            "`extra_arguments` choose its state",
            "move `-state` and `-backend-config` into `remote_state`",
        ))
    } else {
        None
    }
}

fn evaluate<'a>(unit: Settings<'a>, node: Node<'a>) -> Value {
    match node.kind() {
        Kind::Bool(value) => value.into(),
        Kind::Object(_) => node.items().map(|item| (item.name(), evaluate(unit, item.value))).collect(),
        Kind::List(_) => node.children().into_iter().map(|element| evaluate(unit, element)).collect(),
        _ => unit.text(node).into(),
    }
}

fn has_unknown_part(value: &Value) -> bool {
    match value {
        Value::String(text) => !is_known(text),
        Value::Array(elements) => elements.iter().any(has_unknown_part),
        Value::Object(members) => members.values().any(has_unknown_part),
        _ => false,
    }
}
