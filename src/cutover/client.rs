//! Runs one Terraform program against one backend, from a folder that holds nothing but the backend's settings.

use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use super::backend::Backend;
use super::snapshot::Snapshot;
use super::{Error, Tools};
use crate::runner::secrets::Secrets;
use crate::runner::{self, Program, Runner, flag};
use crate::state::locate::{DEFAULT_WORKSPACE, STATE};
use crate::system::escape;
use crate::verify::paths;

pub(super) struct Client<'a> {
    tools: &'a Tools,
    program: &'a Program,
    backend: Backend,
    folder: PathBuf,
    secrets: Secrets,
    is_connected: Mutex<bool>,
}

impl<'a> Client<'a> {
    /// `folder` need not exist yet, and no other client may use it.
    pub(super) fn new(tools: &'a Tools, program: &'a Program, backend: Backend, folder: PathBuf) -> Self {
        let mut secrets = Secrets::default();
        backend.add_secrets_to(&mut secrets);
        Self { tools, program, backend, folder, secrets, is_connected: Mutex::new(false) }
    }

    /// Runs `init`, once. `workspace` must exist, because 1.x would create it.
    pub(super) fn connect(&self, workspace: &str) -> Result<(), Error> {
        let mut is_connected = self.is_connected.lock().unwrap_or_else(PoisonError::into_inner);
        if *is_connected {
            return Ok(());
        }
        // An empty plugin folder keeps `init` from downloading the providers that the state names.
        let no_plugins = self.folder.join("no-plugins");
        fs::create_dir_all(&no_plugins).map_err(Error::io("create", &no_plugins))?;
        let file = self.folder.join("backend.tf.json");
        fs::write(&file, self.backend.configuration()).map_err(Error::io("write", &file))?;
        let arguments =
            ["init".into(), "-no-color".into(), "-input=false".into(), flag("plugin-dir", no_plugins)];
        let result = self.run(workspace, &arguments);

        // `init` sets up the backend, and then usually fails over the state's providers or its version.
        let saved = fs::read(self.folder.join(".terraform").join(STATE)).unwrap_or_default();
        let saved: serde_json::Value = serde_json::from_slice(&saved).unwrap_or_default();
        *is_connected = saved["backend"]["type"] == *self.backend.kind;
        match result {
            _ if *is_connected => Ok(()),
            Err(cause) => Err(self.unreachable(cause)),
            Ok(_) => Err(Error::BackendNotSetUp),
        }
    }

    pub(super) fn workspaces(&self) -> Result<Vec<String>, Error> {
        if !self.backend.has_workspaces() {
            return Ok(vec![DEFAULT_WORKSPACE.to_owned()]);
        }
        self.connect(DEFAULT_WORKSPACE)?;
        let listing = self.run(DEFAULT_WORKSPACE, &["workspace", "list", "-no-color"]);
        let listing = listing.map_err(|cause| self.unreachable(cause))?;
        let name = |line: &str| Some(line.strip_prefix("* ").or(line.strip_prefix("  "))?.trim().to_owned());
        Ok(String::from_utf8_lossy(&listing)
            .lines()
            .filter_map(name)
            .filter(|name| !name.is_empty())
            .collect())
    }

    /// Returns `None` if the workspace has no state. Takes no lock.
    pub(super) fn pull(&self, workspace: &str) -> Result<Option<Snapshot>, Error> {
        self.connect(workspace)?;
        let output =
            self.run(workspace, &["state", "pull", "-no-color"]).map_err(|cause| self.unreachable(cause))?;
        // A warning about a deprecated argument may come before the state.
        let lines = output.split_inclusive(|byte| *byte == b'\n');
        let state: Vec<u8> = lines.skip_while(|line| !line.starts_with(b"{")).flatten().copied().collect();
        if state.is_empty() { Ok(None) } else { Snapshot::parse(state).map(Some) }
    }

    /// Never forces the push. Terraform takes the lock, and compares the lineage and the serial while it holds it.
    pub(super) fn push(&self, workspace: &str, state: &[u8]) -> Result<(), Error> {
        self.connect(workspace)?;
        let mut file =
            tempfile::NamedTempFile::new_in(&self.folder).map_err(Error::io("write in", &self.folder))?;
        file.write_all(state).map_err(Error::io("write in", &self.folder))?;
        self.run_locked(workspace, "push", &[file.path().as_os_str()])
    }

    /// Fails if someone holds the lock. Takes it for a moment, and writes no state.
    pub(super) fn check_lock(&self, workspace: &str) -> Result<(), Error> {
        self.connect(workspace)?;
        match self.run_locked(workspace, "rm", &["-dry-run".as_ref(), "tflift_lock_check.none".as_ref()]) {
            Err(Error::Runner(runner::Error::Command { .. })) => Ok(()),
            result => result,
        }
    }

    /// Runs a `state` command that takes the lock.
    fn run_locked(&self, workspace: &str, command: &str, operands: &[&OsStr]) -> Result<(), Error> {
        let mut arguments = ["state", command, "-no-color"].map(OsStr::new).to_vec();
        // The workspace's own version stays at 0.11 until the state has moved.
        if self.backend.pins_version() && self.program.version.0 >= 1 {
            arguments.push("-ignore-remote-version".as_ref());
        }
        arguments.extend(operands);
        match self.run(workspace, &arguments) {
            Ok(_) => Ok(()),
            Err(error) => Err(self.held_lock(workspace, &error).unwrap_or(error.into())),
        }
    }

    /// The error for a held lock, if Terraform's output describes one.
    fn held_lock(&self, workspace: &str, error: &runner::Error) -> Option<Error> {
        let (_, lock) = error.failed_command()?.1.split_once("Lock Info:")?;
        let field = |name: &str| {
            let value = lock.lines().find_map(|line| line.trim().strip_prefix(name))?;
            Some(value.trim()).filter(|value| !value.is_empty())
        };
        let who = field("Who:").map(|who| format!(" by `{who}`")).unwrap_or_default();
        let since = field("Created:").map(|time| format!(" since {time}")).unwrap_or_default();
        let selection = match workspace {
            DEFAULT_WORKSPACE => String::new(),
            name => format!("TF_WORKSPACE={} ", escape::shell_word(name)),
        };
        let program = escape::shell_word(&paths::name(&self.program.path));
        let unlock = format!("{selection}{program} force-unlock {}", escape::shell_word(field("ID:")?));
        Some(Error::Locked { holder: who + &since, unlock })
    }

    fn unreachable(&self, cause: runner::Error) -> Error {
        match cause {
            runner::Error::Command { .. } => Error::Backend { program: self.program.title.clone(), cause },
            other => other.into(),
        }
    }

    fn run(&self, workspace: &str, arguments: &[impl AsRef<OsStr>]) -> Result<Vec<u8>, runner::Error> {
        let runner =
            Runner { folder: self.folder.clone(), workspace, secrets: &self.secrets, ..self.tools.runner() };
        runner.run(&self.program.path, arguments)
    }
}
