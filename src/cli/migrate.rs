//! `tflift [PATH]...`: plans the migration, then shows, checks or writes it.

use std::collections::BTreeSet;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use clap::ValueHint;

use super::flags::{self, Format, MigrationFlags};
use super::output::{self, Reader};
use super::{interrupt, jobs};
use crate::pipeline::batch;
use crate::report::diff::{self, Headers};
use crate::report::{Mode, Report, diagnostics, json, markdown, sarif, summary};
use crate::system::{escape, git, threads};
use crate::terraform::names;
use crate::text::did_you_mean;
use crate::{Finding, Migration, WriteOptions, write};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Folders to migrate, with all the modules in them. A file selects the module that contains it
    #[arg(value_name = "PATH", default_value = ".", value_hint = ValueHint::AnyPath)]
    paths: Vec<PathBuf>,

    /// Apply the migration. Without this, tflift shows it as a diff and writes nothing
    #[arg(long)]
    write: bool,

    /// Print no diff; exit with 1 if anything would change
    #[arg(long, conflicts_with = "write")]
    check: bool,

    /// Let --write overwrite files that have uncommitted changes
    #[arg(long)]
    allow_dirty: bool,

    #[command(flatten)]
    migration: MigrationFlags,

    /// What to print on standard output [default: diff, or nothing with --write or --check]
    #[arg(long, help_heading = flags::OUTPUT)]
    format: Option<Format>,

    /// Print only the counts, the verdicts and the next steps: no diff and no findings
    #[arg(long, conflicts_with = "quiet", help_heading = flags::OUTPUT)]
    summary: bool,

    /// Exit with 0 instead of 1. Errors still exit with 2
    #[arg(long, help_heading = flags::OUTPUT)]
    exit_zero: bool,

    /// Print only errors on standard error: no findings, progress or summary
    #[arg(long, short, help_heading = flags::OUTPUT)]
    quiet: bool,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    // The batches and the diff share the planner's threads, so that no second pool is started.
    threads::on_deep_stacks(|| migrate(args))
}

fn migrate(args: Args) -> anyhow::Result<ExitCode> {
    let mode = if args.write {
        Mode::Write
    } else if args.check {
        Mode::Check
    } else {
        Mode::Preview
    };
    let format = match (mode, args.format) {
        (Mode::Preview, None) if !args.summary => Some(Format::Diff),
        (Mode::Check, Some(Format::Diff)) => None,
        (_, format) => format,
    };
    let base = batch::working_folder().context("cannot read the working folder")?;
    let mut jobs = jobs::plan_all(batch::sort(args.paths), &args.migration, mode, args.quiet)?;

    let mut report = Report { mode, ..Report::default() };
    if mode == Mode::Write {
        // A later run cannot report these findings again, so print them before anything is written.
        for job in &jobs {
            print_findings(&job.migration, args.quiet || args.summary);
        }
        // If no handler can be installed, a signal kills the process. The journal makes that safe too.
        let _ = interrupt::defer("Finishing the write, so that no module is left half migrated.");
        jobs::write_all(&mut jobs, &WriteOptions { allow_dirty: args.allow_dirty }, &mut report);
    }
    jobs::collect(jobs, &base, &mut report);

    let reader = format.map(|format| print_report(&report, format, &base)).transpose()?;
    let quiet = args.quiet || (reader == Some(Reader::Gone) && mode != Mode::Write);
    if mode != Mode::Write {
        print_findings(&report.migration, quiet || args.summary);
    }
    if !quiet {
        print_unknown_variables(&args.migration, &report.migration);
    }
    print_errors(&report);
    if !quiet && (report.errors.is_empty() || report.rows.len() > 1 || !report.written.files().is_empty()) {
        let gap = if report.errors.is_empty() { "" } else { "\n" };
        let findings = if args.summary { summary::Findings::LeftOut } else { summary::Findings::Printed };
        output::stderr(&format!("{gap}{}", summary::render(&report, findings)));
    }

    let counts = report.counts();
    let code = counts.verdict().exit_code().max(u8::from(mode == Mode::Check && counts.changed_files > 0));
    // The process is about to exit, so skip the cost of freeing the report.
    std::mem::forget(report);
    Ok(ExitCode::from(if args.exit_zero && code == 1 { 0 } else { code }))
}

fn print_report(report: &Report, format: Format, base: &Path) -> anyhow::Result<Reader> {
    let from_top = git::enclosing_repository(base).and_then(|top| base.strip_prefix(top).ok());
    let headers = from_top.filter(|path| !path.as_os_str().is_empty()).map_or(Headers::Git, Headers::Plain);
    match format {
        Format::Diff if console::colors_enabled() || io::stdout().is_terminal() => {
            let mut diffs = diff::for_terminal(&report.migration, headers);
            output::stream(|out| diffs.try_for_each(|diff| out.write_all(&diff)))
        }
        Format::Diff => {
            let mut diffs = diff::patch(&report.migration, headers);
            output::stream(|out| diffs.try_for_each(|diff| out.write_all(&diff)))
        }
        Format::Json => output::stream(|out| json::write(out, report, headers)),
        Format::Sarif => output::stream(|out| sarif::write(out, report)),
        Format::Markdown => {
            let findings = report.migration.findings.iter().flat_map(Finding::places).map(|(path, _)| path);
            let failures = report.migration.failures.iter().map(|failure| failure.path.as_path());
            output::stdout(markdown::render(report, &write::ignored(findings.chain(failures)), None))
        }
    }
}

fn print_findings(migration: &Migration, quiet: bool) {
    if !quiet {
        output::stderr(&diagnostics::findings(&migration.findings).collect::<String>());
    }
}

/// An unknown name is no error, so that one command line can serve repositories with different variables.
fn print_unknown_variables(flags: &MigrationFlags, migration: &Migration) {
    let declared: BTreeSet<&str> = migration.variables.iter().map(String::as_str).collect();
    for given in flags.var.iter().map(|given| given.name.as_str()) {
        if !declared.iter().any(|name| *name == given || names::may_become(given, name)) {
            let hint = did_you_mean(given, declared.iter().copied());
            let text = format!(
                "`--var` has no effect, because no module declares a variable named `{given}`.{hint}"
            );
            output::stderr(&format!("warning: {}\n\n", escape::terminal(&text)));
        }
    }
}

fn print_errors(report: &Report) {
    let failures = report.migration.failures.iter().map(diagnostics::failure);
    let errors = report.errors.iter().map(|error| diagnostics::error(&error.message));
    output::stderr(&failures.chain(errors).collect::<String>());
}
