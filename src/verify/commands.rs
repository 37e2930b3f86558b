//! The Terraform commands that run in a sandbox. None of them applies anything.

use std::ffi::OsString;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::plan::Plan;
use super::{Error, Sandbox, backend, paths, relocate, state_file, terragrunt};
use crate::Target;
use crate::runner::{self, Program, Runner, flag};
use crate::state::Repair;
use crate::state::locate::{DEFAULT_WORKSPACE, STATE};
use crate::terraform::handover::Step;
use crate::terraform::version::Version;

/// How often to plan at most. Relocating one stored path can reveal another that was unknown before.
const MAX_PLANS: usize = 10;

const PLAN: &str = "plan";

/// Terraform's plugin cache is not safe for two `init` commands at once.
static PLUGIN_CACHE: Mutex<()> = Mutex::new(());

pub(crate) struct Commands<'a> {
    pub(crate) program: &'a Program,
    pub(crate) progress: &'a dyn Fn(&str),
}

impl Commands<'_> {
    pub(super) fn validate(&self, sandbox: &Sandbox<'_>) -> Result<(), Error> {
        backend::replace(&sandbox.folder(), sandbox.workspace, sandbox.mirror)?;
        self.init(sandbox)?;
        let mut arguments = vec!["validate".into(), "-no-color".into()];
        arguments.extend(self.source_variable_flags(sandbox));
        self.announce("validate");
        self.run(sandbox, &arguments).map(drop)
    }

    /// Returns the repaired `state` in the format of 1.x, with a source address for each provider.
    pub(crate) fn convert(
        &self,
        sandbox: &Sandbox<'_>,
        state: &[u8],
        repair: &Repair,
    ) -> Result<Vec<u8>, Error> {
        let file = lone_state(sandbox, repair.bytes.as_deref().unwrap_or(state))?;
        for (old, new) in &repair.providers {
            self.announce(&format!("state replace-provider for {new}"));
            let arguments = arguments(Step::ReplaceProvider { old, new }, vec!["-auto-approve".into()]);
            self.run_beside(sandbox, &file, &arguments)?;
        }
        if repair.is_legacy && repair.providers.is_empty() {
            return Ok(self.run_beside(sandbox, &file, &["state".into(), "pull".into()])?);
        }
        fs::read(&file).map_err(Error::io("read", &file))
    }

    /// Whether the program can read `state` as it is. It cannot if the state holds certain invalid names.
    pub(crate) fn can_read(&self, sandbox: &Sandbox<'_>, state: &[u8]) -> Result<bool, Error> {
        match self.run_beside(sandbox, &lone_state(sandbox, state)?, &["state".into(), "list".into()]) {
            Ok(_) => Ok(true),
            Err(runner::Error::Command { .. }) => Ok(false),
            Err(other) => Err(other.into()),
        }
    }

    /// Runs `init` with a local backend that holds the converted `state`. Returns the path of that state's file.
    pub(crate) fn load(&self, sandbox: &Sandbox<'_>, state: &[u8]) -> Result<PathBuf, Error> {
        let file = backend::replace(&sandbox.folder(), sandbox.workspace, sandbox.mirror)?;
        fs::write(&file, state).map_err(Error::io("write", &file))?;
        if sandbox.request.terragrunt.is_some() {
            terragrunt::confine(sandbox)?;
        }
        self.init(sandbox)?;
        // A data source may read the state of another workspace. Those states are copied only now, because
        // `init` would offer to migrate them.
        for (path, bytes) in state_file::in_root(sandbox.root()) {
            sandbox.write(&path, &bytes)?;
        }
        Ok(file)
    }

    /// Plans against the file `state`, which [`Self::load`] returned.
    pub(crate) fn plan(&self, sandbox: &Sandbox<'_>, state: &Path) -> Result<Plan, Error> {
        let mut plan = self.plan_once(sandbox, "plan")?;
        for _ in 1..MAX_PLANS {
            let stored = fs::read(state).map_err(Error::io("read", state))?;
            let Some(moved) = relocate::state(&stored, &plan, &|text| sandbox.mirror.restore(text)) else {
                break;
            };
            fs::write(state, moved).map_err(Error::io("write", state))?;
            plan = self.plan_once(sandbox, "plan again, with the copy's folder in the copied state")?;
        }
        Ok(plan)
    }

    /// The state as the last plan's refresh left it. A saved plan is a ZIP archive that holds it.
    pub(crate) fn refreshed_state(sandbox: &Sandbox<'_>) -> Option<Vec<u8>> {
        let plan = fs::File::open(sandbox.private(PLAN)).ok().filter(|_| sandbox.verification.refreshed)?;
        let mut state = Vec::new();
        zip::ZipArchive::new(plan).ok()?.by_name("tfstate").ok()?.read_to_end(&mut state).ok()?;
        Some(state)
    }

    fn init(&self, sandbox: &Sandbox<'_>) -> Result<(), Error> {
        let request = sandbox.request;
        let mut flags = vec!["-input=false".into()];
        for folder in &request.plugin_dirs {
            paths::real(folder)?;
            flags.push(flag("plugin-dir", paths::absolute(folder)?));
        }
        flags.extend(variable_flags(sandbox));
        let _turn = request.environment.plugin_cache(sandbox.tree()).map(|_| PLUGIN_CACHE.lock());
        self.announce("init");
        self.run_as_user(sandbox, &arguments(Step::Init, flags))?;
        backend::confirm(&sandbox.working_folder(), sandbox.mirror)
    }

    fn plan_once(&self, sandbox: &Sandbox<'_>, title: &str) -> Result<Plan, Error> {
        let file = sandbox.private(PLAN);
        let refresh = flag("refresh", sandbox.verification.refreshed.to_string());
        let mut flags = vec!["-input=false".into(), refresh, flag("out", &file)];
        flags.extend(variable_flags(sandbox));
        self.announce(title);
        self.run_as_user(sandbox, &arguments(Step::Plan, flags))?;
        let mut show = vec!["show".into(), "-no-color".into(), "-json".into()];
        show.extend(self.source_variable_flags(sandbox));
        show.push(file.into());
        Plan::parse(&self.run(sandbox, &show)?)
    }

    /// The variables for `validate` and `show`, which need them in versions where a module's source can read one.
    /// Earlier versions reject the flags.
    fn source_variable_flags(&self, sandbox: &Sandbox<'_>) -> Vec<OsString> {
        let first =
            if self.program.target == Target::OpenTofu { Version(1, 8, 0) } else { Version(1, 15, 0) };
        if self.program.version >= first { variable_flags(sandbox) } else { Vec::new() }
    }

    fn announce(&self, title: &str) {
        (self.progress)(&format!("Running {} {title}", paths::name(&self.program.path)));
    }

    fn run(&self, sandbox: &Sandbox<'_>, arguments: &[OsString]) -> Result<Vec<u8>, Error> {
        Ok(sandbox
            .with_runner(sandbox.working_folder(), |runner| runner.run(&self.program.path, arguments))?)
    }

    /// Runs a command as the user would: through Terragrunt for a unit, so that its values and its hooks apply.
    fn run_as_user(&self, sandbox: &Sandbox<'_>, arguments: &[OsString]) -> Result<Vec<u8>, Error> {
        let Some(program) = &sandbox.request.terragrunt else { return self.run(sandbox, arguments) };
        let arguments = terragrunt::arguments(sandbox, self.program, arguments);
        Ok(sandbox.with_runner(sandbox.folder(), |runner| runner.run(program, &arguments))?)
    }

    /// Runs a `state` command on a file that [`lone_state`] wrote.
    fn run_beside(
        &self,
        sandbox: &Sandbox<'_>,
        file: &Path,
        arguments: &[OsString],
    ) -> Result<Vec<u8>, runner::Error> {
        sandbox.with_runner(file.with_file_name(""), |runner| {
            Runner { workspace: DEFAULT_WORKSPACE, ..runner.clone() }.run(&self.program.path, arguments)
        })
    }
}

/// Writes `state` into a folder with no configuration, where `state` commands need no `init` and reach no backend.
fn lone_state(sandbox: &Sandbox<'_>, state: &[u8]) -> Result<PathBuf, Error> {
    // Below the root, a version manager picks the same Terraform as for the plan.
    let folder = sandbox.folder().join(".terraform").join("tflift");
    fs::create_dir_all(&folder).map_err(Error::io("create", &folder))?;
    let file = folder.join(STATE);
    fs::write(&file, state).map_err(Error::io("write", &file))?;
    Ok(file)
}

fn arguments(step: Step<'_>, mut flags: Vec<OsString>) -> Vec<OsString> {
    flags.insert(0, "-no-color".into());
    step.arguments(flags).unwrap_or_default()
}

fn variable_flags(sandbox: &Sandbox<'_>) -> Vec<OsString> {
    let files = sandbox.options.var_files.iter().map(|path| flag("var-file", path));
    let vars = sandbox.options.vars.iter().map(|(name, value)| flag("var", format!("{name}={value}")));
    files.chain(vars).collect()
}
