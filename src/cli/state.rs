//! `tflift state`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, bail};
use clap::ValueHint;

use super::output;
use crate::Options;
use crate::config::{Assignment, MigrationFlags, Program};
use crate::report::{diagnostics, repair};
use crate::state::store::StateFile;
use crate::state::{Configuration, ProcessInputs, State};
use crate::system::escape;

const LISTED_OBSTACLES: usize = 20;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A local state, or a remote one that `terraform state pull` of 0.11 has fetched
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    file: PathBuf,

    /// The migrated root module that the state belongs to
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
    let Options { target, vars, var_files, .. } = flags.options(&[&args.config])?;
    let options = Options { target, vars, var_files, ..Options::default() };
    let file = StateFile::read(&args.file)?;
    let state = State::parse(&file.bytes).with_context(|| escape::path(&args.file))?;
    let configuration = Configuration::read(&args.config, &options)?;
    // With a misspelt name the variable would keep its default, which may select the wrong region.
    let is_flag = |name: &&str| args.var.iter().any(|given| given.name == *name);
    if let Some(name) = configuration.undeclared_variables().into_iter().find(is_flag) {
        bail!("--var: {} declares no variable named `{name}`", escape::path(&args.config));
    }

    let environment = std::env::vars_os().collect();
    let locator = configuration.locator(&environment);
    let inputs = ProcessInputs {
        workspace: locator.workspace(Some(&file.path), &environment),
        ..ProcessInputs::new(&environment)
    };
    let repair = configuration.repair(&state, &inputs);
    if !repair.obstacles.is_empty() {
        let (listed, others) = repair.obstacles.split_at(repair.obstacles.len().min(LISTED_OBSTACLES));
        listed.iter().for_each(|obstacle| output::stderr(&diagnostics::error(&obstacle.to_string())));
        let more = if others.is_empty() { String::new() } else { format!("And {} more. ", others.len()) };
        output::stderr(&format!("{more}{} was not changed.\n", escape::path(&args.file)));
        return Ok(ExitCode::FAILURE);
    }
    let backup = repair.bytes.as_ref().filter(|_| args.write).map(|bytes| file.replace(bytes)).transpose()?;
    output::stdout(repair::render(&repair::RepairReport {
        repair: &repair,
        given: &args.file,
        file: &file.path,
        config: &args.config,
        backup: backup.as_deref(),
        was_repaired: file.has_backup(),
        home: &locator.home_of(&file.path),
        workspace: inputs.workspace.as_deref(),
        options: &Options { target: configuration.target(), ..options },
    }))?;
    Ok(ExitCode::SUCCESS)
}
