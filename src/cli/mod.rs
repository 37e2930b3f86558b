//! The command line. It is not part of the library's interface.

mod cutover;
mod explain;
mod flags;
mod interrupt;
mod jobs;
mod man;
mod migrate;
mod output;
mod pr;
mod state;
mod verify;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::{ColorChoice, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::report::diagnostics;
use crate::text::did_you_mean;

/// The exit code for errors. clap uses the same code for an invalid command line.
const ERROR: u8 = 2;

const AFTER_HELP: &str = "\
Examples:
  tflift infra/              Show the migration as a diff
  tflift --write infra/      Apply it
  tflift --check clones/*    Count the work in each repository

Exit codes:
  0  Done. After the steps that tflift printed, the next plan changes nothing
  1  A person must act, or --check found changes
  2  An error";

/// Moves Terraform 0.11 code and its state to Terraform 1.x or OpenTofu in one step
#[derive(Parser)]
#[command(name = "tflift", version, args_conflicts_with_subcommands = true, after_help = AFTER_HELP)]
#[command(max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    migrate: migrate::Args,

    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", help_heading = flags::OUTPUT)]
    color: ColorChoice,
}

#[derive(Subcommand)]
enum Command {
    /// Hand every state over to 1.x, each after an empty plan, or take them back
    Cutover(Box<cutover::Args>),
    /// Repair a 0.11 state file to match the migrated configuration
    State(state::Args),
    /// Prove with real Terraform, on a copy, that the migration changes no resource
    Verify(Box<verify::Args>),
    /// Open a pull request with the migration, for each local clone
    Pr(Box<pr::Args>),
    /// Print the documentation of a transform, or list all transforms
    Explain(explain::Args),
    /// Print a completion script for a shell
    Completions {
        /// The shell that will read the script
        shell: clap_complete::Shell,
    },
    /// Print the manual page, in roff
    Man(man::Args),
}

/// Runs the command that the process's arguments name.
pub fn run() -> ExitCode {
    let matches = Cli::command().get_matches_from(command_first(std::env::args_os().collect()));
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    if cli.color != ColorChoice::Auto {
        console::set_colors_enabled(cli.color == ColorChoice::Always);
        console::set_colors_enabled_stderr(cli.color == ColorChoice::Always);
    }
    let result = match cli.command {
        None => migrate::run(cli.migrate),
        Some(Command::Cutover(args)) => cutover::run(*args),
        Some(Command::State(args)) => state::run(args),
        Some(Command::Verify(args)) => verify::run(*args),
        Some(Command::Pr(args)) => pr::run(*args),
        Some(Command::Explain(args)) => explain::run(&args),
        Some(Command::Completions { shell }) => completions(shell),
        Some(Command::Man(args)) => man::run(args, Cli::command()),
    };
    result.unwrap_or_else(|error| {
        output::stderr(&diagnostics::error(&describe(&error)));
        ExitCode::from(ERROR)
    })
}

/// Moves a subcommand in front of a leading `--color`. After any option, clap reads a subcommand's name as a
/// path. That is right for `tflift --write state`, but wrong after the global `--color`.
fn command_first(mut args: Vec<OsString>) -> Vec<OsString> {
    let at = match args.get(1).and_then(|arg| arg.to_str()) {
        Some("--color") => 3,
        Some(arg) if arg.starts_with("--color=") => 2,
        _ => return args,
    };
    if args.get(at).and_then(|arg| arg.to_str()).is_some_and(Command::has_subcommand) {
        args[1..=at].rotate_right(1);
    }
    args
}

/// An error's message followed by its causes, except those that the message already includes.
fn describe(error: &anyhow::Error) -> String {
    error.chain().skip(1).map(ToString::to_string).fold(error.to_string(), |message, cause| {
        if message.contains(&cause) { message } else { format!("{message}: {cause}") }
    })
}

fn completions(shell: clap_complete::Shell) -> anyhow::Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "tflift", &mut script);
    output::stdout(&script)?;
    Ok(ExitCode::SUCCESS)
}

/// A hint for a missing PATH that may have been meant as a command.
fn command_hint(path: &Path) -> String {
    match path.to_str().unwrap_or_default() {
        name if Command::has_subcommand(name) => format!(". For the command, put `{name}` before any option"),
        name => match did_you_mean(name, Cli::command().get_subcommands().map(clap::Command::get_name)) {
            hint if hint.is_empty() => hint,
            hint => format!(".{hint}"),
        },
    }
}
