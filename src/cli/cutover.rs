//! `tflift cutover`: hands every state under a folder over to 1.x, or takes them back.

use std::path::{self, PathBuf};
use std::process::ExitCode;
use std::{env, io};

use clap::ValueHint;
use console::style;

use super::flags::{self, MigrationFlags};
use super::verify::Format;
use super::{interrupt, output};
use crate::cutover::{self, Action, Programs, Request, report};
use crate::suggest;
use crate::system::escape;

const AFTER_HELP: &str = "\
Examples:
  tflift cutover                   Plan every state on copies, and write nothing
  tflift cutover --write           After `tflift --write .`, hand over each state whose plan is empty
  tflift cutover --undo --write    Put the 0.11 states back

Exit codes:
  0  Every state is done or ready
  1  A plan changes something, manual work is left, or an undo is refused
  2  An error, for one state or for all

Providers and data sources do run, with your credentials.";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(super) struct Args {
    /// The folder that holds the root modules
    #[arg(value_name = "DIR", default_value = ".", value_hint = ValueHint::DirPath)]
    folder: PathBuf,

    /// Back the states up and push them. Without this, nothing is written
    #[arg(long)]
    write: bool,

    /// Put the 0.11 states back, unless a resource has changed since
    #[arg(long)]
    undo: bool,

    /// Print a draft of tflift.toml for the states that the code alone does not locate
    #[arg(long, conflicts_with_all = ["write", "undo", "only", "env", "format"])]
    suggest: bool,

    /// Keep to this root module
    #[arg(long, value_name = "ROOT", value_hint = ValueHint::DirPath)]
    only: Vec<PathBuf>,

    /// Keep to this environment of tflift.toml, or to this workspace
    #[arg(long, value_name = "NAME")]
    env: Vec<String>,

    #[command(flatten)]
    programs: ProgramFlags,

    #[command(flatten)]
    migration: MigrationFlags,

    /// What to print on standard output
    #[arg(long, default_value = "text", help_heading = flags::OUTPUT)]
    format: Format,

    /// Do not print the progress on standard error
    #[arg(long, short, help_heading = flags::OUTPUT)]
    quiet: bool,
}

/// The flags that `pr --rehearse` shares.
#[derive(clap::Args)]
pub(super) struct ProgramFlags {
    /// Terraform 1.x or OpenTofu [default: terraform or tofu on PATH]
    #[arg(long, value_name = "PROGRAM", value_hint = ValueHint::CommandName)]
    terraform: Option<PathBuf>,

    /// Terraform 0.11.14 or 0.11.15, for remote states [default: terraform-0.11 or terraform on PATH]
    #[arg(long, value_name = "PROGRAM", value_hint = ValueHint::CommandName)]
    old_terraform: Option<PathBuf>,

    /// Terragrunt 1.x, for Terragrunt units [default: terragrunt on PATH]
    #[arg(long, value_name = "PROGRAM", value_hint = ValueHint::CommandName)]
    terragrunt: Option<PathBuf>,

    /// Take providers from this folder, and download none
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    plugin_dir: Vec<PathBuf>,

    /// Also copy this file or folder, which a plan reads but no string in the configuration names
    #[arg(long, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    include: Vec<PathBuf>,

    /// Read the real resources before planning, so that drift stops a hand-over too
    #[arg(long)]
    refresh: bool,
}

impl ProgramFlags {
    /// The paths become absolute, because `pr` changes the working folder. A bare program name stays.
    pub(super) fn into_programs(self) -> io::Result<Programs> {
        let program = |given: Option<PathBuf>| {
            given
                .map(|path| if path.components().count() > 1 { path::absolute(path) } else { Ok(path) })
                .transpose()
        };
        let absolute = |paths: Vec<PathBuf>| paths.into_iter().map(path::absolute).collect::<io::Result<_>>();
        Ok(Programs {
            program: program(self.terraform)?,
            old_program: program(self.old_terraform)?,
            terragrunt: program(self.terragrunt)?,
            plugin_dirs: absolute(self.plugin_dir)?,
            includes: absolute(self.include)?,
            refresh: self.refresh,
        })
    }
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    if args.suggest {
        output::stdout(suggest::draft(&args.folder, &env::vars_os().collect())?)?;
        return Ok(ExitCode::SUCCESS);
    }
    let request = Request {
        options: args.migration.options(&[&args.folder])?,
        folder: args.folder,
        action: if args.undo { Action::Undo } else { Action::HandOver },
        write: args.write,
        only: args.only,
        envs: args.env,
        programs: args.programs.into_programs()?,
        environment: env::vars_os().collect(),
    };
    interrupt::defer("Stopping. The next run goes on from here.")?;
    let tell = |line: &str| {
        if !args.quiet {
            output::stderr(&format!("{}\n", style(escape::terminal(line)).for_stderr().dim()));
        }
    };
    let outcome = cutover::cutover(&request, &tell)?;
    tell("");
    output::stdout(match args.format {
        Format::Text => report::text::render(&outcome).into_bytes(),
        Format::Json => report::json::render(&outcome)?,
        Format::Markdown => report::markdown::render(&outcome).into_bytes(),
    })?;
    Ok(ExitCode::from(outcome.exit_code()))
}
