//! The Terraform commands that `verify` runs. None of them applies anything.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::mirror::Mirror;
use super::plan::Plan;
use super::{Error, Request, backend, paths, relocate};
use crate::Options;
use crate::runner::{Program, Runner, flag};
use crate::terraform::handover::Step;

/// How often to plan at most. Relocating one stored path can reveal another that was unknown before.
const MAX_PLANS: usize = 10;

pub(super) struct Commands<'a> {
    pub(super) runner: Runner<'a>,
    pub(super) mirror: &'a Mirror,
    pub(super) program: Program,
    pub(super) request: &'a Request,
    /// The options of the migration, with `var_files` pointing to the migrated copies.
    pub(super) options: Options,
    pub(super) progress: &'a dyn Fn(&str),
}

impl Commands<'_> {
    pub(super) fn validate(&self) -> Result<(), Error> {
        self.start()?;
        self.run("validate", &["validate".into(), "-no-color".into()])
    }

    /// Runs `init` with an empty local backend. Returns the path of that backend's state file.
    pub(super) fn start(&self) -> Result<PathBuf, Error> {
        let Runner { folder, workspace, .. } = &self.runner;
        let state = backend::replace(folder, workspace, self.mirror)?;
        self.init("init", Step::FirstInit)?;
        backend::confirm(folder, self.mirror).map(|()| state)
    }

    /// Writes the state to `path`, and gives each provider in it a source address.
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
            self.step(
                &format!("state replace-provider for {new}"),
                Step::ReplaceProvider { old, new },
                vec!["-auto-approve".into(), backup],
            )?;
        }
        // The state may need a provider that the configuration no longer names.
        self.init("init with the state", Step::Init)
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

    fn init(&self, title: &str, step: Step<'_>) -> Result<(), Error> {
        let mut flags = vec!["-input=false".into()];
        for folder in &self.request.plugin_dirs {
            paths::real(folder)?;
            flags.push(flag("plugin-dir", paths::absolute(folder)?));
        }
        self.step(title, step, flags)
    }

    fn plan_once(&self, title: &str) -> Result<Plan, Error> {
        let file = self.mirror.private("plan");
        let mut flags = vec![
            "-input=false".into(),
            flag("refresh", self.request.refresh.to_string()),
            flag("out", &file),
        ];
        flags.extend(self.options.var_files.iter().map(|path| flag("var-file", path)));
        flags.extend(self.options.vars.iter().map(|(name, value)| flag("var", format!("{name}={value}"))));
        self.step(title, Step::Plan, flags)?;
        let arguments = [OsString::from("show"), "-no-color".into(), "-json".into(), file.into()];
        Plan::parse(&self.runner.run(&self.program.path, &arguments)?)
    }

    fn step(&self, title: &str, step: Step<'_>, mut flags: Vec<OsString>) -> Result<(), Error> {
        flags.insert(0, "-no-color".into());
        step.arguments(flags).map_or(Ok(()), |arguments| self.run(title, &arguments))
    }

    fn run(&self, title: &str, arguments: &[OsString]) -> Result<(), Error> {
        (self.progress)(&format!("Running {} {title}", paths::name(&self.program.path)));
        self.runner.run(&self.program.path, arguments)?;
        Ok(())
    }
}
