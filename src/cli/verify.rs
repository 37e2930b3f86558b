//! `tflift verify`: has real Terraform plan a migrated copy, and reports what would change.

use std::env;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ValueEnum, ValueHint};
use console::style;

use super::flags::{self, MigrationFlags};
use super::output;
use crate::system::{escape, interrupt};
use crate::verify::{self, Request, report};

const EXIT_CODES: &str = "\
Exit codes:
  0  The plan changes nothing; or there is no state, and the configuration is valid
  1  The plan changes something, or manual work is left
  2  Terraform is missing, too old or failed, or another error

Nothing is applied, and neither your files nor your backend are touched. Providers and data sources do run, \
with your credentials.";

#[derive(clap::Args)]
#[command(after_help = EXIT_CODES)]
pub(super) struct Args {
    /// A root module, migrated or not
    #[arg(value_name = "DIR", default_value = ".", value_hint = ValueHint::DirPath)]
    folder: PathBuf,

    /// A state, as `terraform state pull` prints it [default: the local state of the selected workspace]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    state: Option<PathBuf>,

    /// Terraform 1.x or OpenTofu [default: terraform or tofu on PATH]
    #[arg(long, value_name = "PROGRAM", value_hint = ValueHint::CommandName)]
    terraform: Option<PathBuf>,

    /// Take providers from this folder, and download none
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    plugin_dir: Vec<PathBuf>,

    /// Also copy this file or folder, which the plan reads but no string in the configuration names
    #[arg(long, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    include: Vec<PathBuf>,

    /// Read the real resources before planning, so that drift shows too
    #[arg(long)]
    refresh: bool,

    #[command(flatten)]
    migration: MigrationFlags,

    /// What to print on standard output
    #[arg(long, default_value = "text", help_heading = flags::OUTPUT)]
    format: Format,

    /// Print only errors on standard error, not the steps
    #[arg(long, short, help_heading = flags::OUTPUT)]
    quiet: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Format {
    Text,
    Json,
    Markdown,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let request = Request {
        options: args.migration.options(&[&args.folder])?,
        folder: args.folder,
        state: args.state,
        program: args.terraform,
        terragrunt: None,
        plugin_dirs: args.plugin_dir,
        includes: args.include,
        refresh: args.refresh,
        environment: env::vars_os().collect(),
    };
    ctrlc::set_handler(interrupt::request)?;
    let tell = |line: String| {
        if !args.quiet {
            output::stderr(&line);
        }
    };
    let verification = verify::verify(&request, &|step| {
        tell(format!("{}\n", style(escape::terminal(step)).for_stderr().dim()));
    });
    tell("\n".to_owned());
    output::stdout(match args.format {
        Format::Text => report::text::render(&verification).into_bytes(),
        Format::Json => report::json::render(&verification)?,
        Format::Markdown => report::markdown::render(&verification).into_bytes(),
    })?;
    output::stderr(&report::text::error(&verification));
    Ok(ExitCode::from(verification.verdict().exit_code()))
}
