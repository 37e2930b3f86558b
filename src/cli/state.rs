//! `tflift state`.

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, bail};
use clap::ValueHint;

use super::{interrupt, output};
use crate::Options;
use crate::config::{Assignment, Config, MigrationFlags, Program};
use crate::report::{diagnostics, repair};
use crate::state::locate::StateHome;
use crate::state::store::StateFile;
use crate::state::{Configuration, ProcessInputs, State};
use crate::system::escape;

const LISTED_OBSTACLES: usize = 20;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A local state, or a remote one that `terraform state pull` of 0.11 has fetched
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    file: PathBuf,

    /// The migrated root module or Terragrunt unit that the state belongs to
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    config: PathBuf,

    /// Repair FILE, and keep a backup beside it. Without this, the changes are only listed
    #[arg(long)]
    write: bool,

    /// The program that the closing commands name [default: terraform]
    #[arg(long, value_name = "PROGRAM")]
    target: Option<Program>,

    /// The value of a root module variable that you set with -var or TF_VAR_name
    #[arg(long, value_name = "NAME=VALUE")]
    var: Vec<Assignment>,

    /// A variable file that you pass to Terraform with -var-file
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    var_file: Vec<PathBuf>,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let flags = MigrationFlags::of_state(args.target, args.var.clone(), args.var_file);
    let Options { target, vars, var_files, terragrunt_sources, .. } = flags.options(&[&args.config])?;
    let mut options = Options { target, vars, var_files, terragrunt_sources, ..Options::default() };
    let file = StateFile::read(&args.file)?;
    clean_up(&file, args.write)?;
    let state = State::parse(&file.bytes).with_context(|| escape::path(&args.file))?;
    let mut configuration = Configuration::read(&args.config, &options)?;
    // With a misspelt name the variable would keep its default, which may select the wrong region.
    let is_flag = |name: &&str| args.var.iter().any(|given| given.name == *name);
    if let Some(name) = configuration.undeclared_variables().into_iter().find(is_flag) {
        let hint = configuration.variable_hint(name);
        bail!("--var: {} declares no variable named `{name}`.{hint}", escape::path(&args.config));
    }

    let environment = std::env::vars_os().collect();
    let locator = configuration.locator(&environment);
    let home = locator.home_of(&file.path);
    let inputs = ProcessInputs {
        workspace: locator.workspace(Some(&file.path), &environment),
        ..ProcessInputs::new(&environment)
    };
    let settings = Config::of(&args.config)?.only_state(configuration.folder(), inputs.workspace.as_deref());
    if let Some(settings) = &settings {
        settings.add_variables_to(&mut options);
        configuration = Configuration::read(&args.config, &options)?;
    }
    let undeclared = configuration.undeclared_variables();
    options.vars.retain(|(name, _)| !undeclared.contains(&name.as_str()));

    let mut repair = configuration.repair(&state, &inputs);
    if !repair.obstacles.is_empty() {
        let (listed, others) = repair.obstacles.split_at(repair.obstacles.len().min(LISTED_OBSTACLES));
        listed.iter().for_each(|obstacle| output::stderr(&diagnostics::error(&obstacle.to_string())));
        let more = if others.is_empty() { String::new() } else { format!("And {} more. ", others.len()) };
        output::stderr(&format!("{more}{} was not changed.\n", escape::path(&args.file)));
        return Ok(ExitCode::FAILURE);
    }
    let is_for_legacy_push = repair.is_legacy && !repair.is_upgrade && matches!(home, StateHome::Remote(_));
    let mut backup = None;
    if let Some(mut bytes) = repair.bytes.take().filter(|_| args.write) {
        if is_for_legacy_push {
            bytes = State::parse(&bytes)?.for_legacy_push();
        }
        // If no handler can be installed, a signal kills the process, and the next run cleans up.
        let _ = interrupt::defer("Finishing the write, so that no copy of the state is left behind.");
        backup = Some(file.replace(&bytes)?);
    }
    output::stdout(repair::render(&repair::RepairReport {
        repair: &repair,
        given: &args.file,
        file: &file.path,
        config: &args.config,
        backup: backup.as_deref(),
        was_repaired: file.has_backup(),
        is_unsafe_to_push: is_for_legacy_push
            && repair.changes.is_empty()
            && !file.is_ready_for_legacy_push(&state),
        home: &home,
        is_unit: configuration.is_unit(),
        workspace: inputs.workspace.as_deref(),
        backend_config: settings.as_ref().map(|settings| &*settings.backend_config),
        options: &Options { target: configuration.target(), ..options },
    }))?;
    Ok(ExitCode::SUCCESS)
}

/// Removes the copies of a state that killed runs have left. A dry run only names them.
fn clean_up(file: &StateFile, write: bool) -> anyhow::Result<()> {
    for draft in file.abandoned_drafts() {
        let name = escape::path(&draft);
        let outcome = if write {
            fs::remove_file(&draft).with_context(|| format!("cannot remove {name}"))?;
            "It is now removed"
        } else {
            "--write removes it"
        };
        output::stderr(&format!("note: an interrupted run left a copy of a state in {name}. {outcome}\n"));
    }
    Ok(())
}
