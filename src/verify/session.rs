//! The commands that Terraform is given. None of them applies anything.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::mirror::Mirror;
use super::plan::Plan;
use super::{Error, Request, backend, paths, relocate};
use crate::Options;
use crate::runner::{Program, Runner, flag};

/// A stored path can hide another behind an unknown value, so moving them all can take several plans.
const MAX_PLANS: usize = 10;

pub(super) struct Session<'a> {
    pub(super) runner: Runner<'a>,
    pub(super) mirror: &'a Mirror,
    pub(super) program: Program,
    pub(super) request: &'a Request,
    /// Its variable files are the migrated copies.
    pub(super) options: Options,
    pub(super) progress: &'a dyn Fn(&str),
}

impl Session<'_> {
    pub(super) fn validate(&self) -> Result<(), Error> {
        self.start()?;
        self.step("validate", &["validate", "-no-color"], Vec::new())
    }

    /// Runs `init` with an empty local backend, and gives the path at which that keeps its state.
    pub(super) fn start(&self) -> Result<PathBuf, Error> {
        let Runner { folder, workspace, .. } = &self.runner;
        let state = backend::replace(folder, workspace, self.mirror)?;
        self.init("init")?;
        backend::confirm(folder, self.mirror).map(|()| state)
    }

    /// Puts the state at `path`, and gives its providers their addresses.
    pub(super) fn load(
        &self,
        path: &Path,
        state: &[u8],
        providers: &[(String, String)],
    ) -> Result<(), Error> {
        fs::write(path, state).map_err(Error::io("write", path))?;
        for (old, new) in providers {
            // The default backup is beside the configuration, whatever the backend's path.
            let backup = flag("backup", self.mirror.private("backup"));
            let words = ["state", "replace-provider", "-no-color", "-auto-approve"];
            let rest = vec![backup, "--".into(), old.into(), new.into()];
            self.step(&format!("state replace-provider for {new}"), &words, rest)?;
        }
        // The state may need a provider that the configuration no longer names.
        self.init("init with the state")
    }

    pub(super) fn plan(&self, state: &Path) -> Result<Plan, Error> {
        let mut plan = self.plan_once("plan")?;
        for _ in 1..MAX_PLANS {
            let stored = fs::read(state).map_err(Error::io("read", state))?;
            let Some(moved) = relocate::state(&stored, &plan, &|text| self.mirror.restore(text)) else {
                break;
            };
            fs::write(state, moved).map_err(Error::io("write", state))?;
            plan = self.plan_once("plan again, with the copy's folder in the copied state")?;
        }
        Ok(plan)
    }

    fn init(&self, title: &str) -> Result<(), Error> {
        let plugin_dir = |folder: &PathBuf| {
            paths::real(folder)?;
            Ok(flag("plugin-dir", paths::absolute(folder)?))
        };
        let plugin_dirs = self.request.plugin_dirs.iter().map(plugin_dir).collect::<Result<_, Error>>()?;
        self.step(title, &["init", "-no-color", "-input=false"], plugin_dirs)
    }

    fn plan_once(&self, title: &str) -> Result<Plan, Error> {
        let file = self.mirror.private("plan");
        let mut flags = vec![flag("refresh", self.request.refresh.to_string()), flag("out", &file)];
        flags.extend(self.options.var_files.iter().map(|path| flag("var-file", path)));
        flags.extend(self.options.vars.iter().map(|(name, value)| flag("var", format!("{name}={value}"))));
        self.step(title, &["plan", "-no-color", "-input=false"], flags)?;
        let arguments = [OsString::from("show"), "-no-color".into(), "-json".into(), file.into()];
        Plan::parse(&self.runner.run(&self.program.path, &arguments)?)
    }

    fn step(&self, title: &str, words: &[&str], flags: Vec<OsString>) -> Result<(), Error> {
        (self.progress)(&format!("Running {} {title}", paths::name(&self.program.path)));
        let arguments: Vec<OsString> = words.iter().map(OsString::from).chain(flags).collect();
        self.runner.run(&self.program.path, &arguments)?;
        Ok(())
    }
}
