//! `tflift pr`: a pull request for each clone, and a table of links.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use clap::ValueHint;

use super::cutover::ProgramFlags;
use super::flags::{self, MigrationFlags};
use super::{interrupt, output};
use crate::pr::{self, Action, BRANCH, Proposal, Settings};
use crate::report::{Verdict, diagnostics, plural, table};
use crate::system::escape;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Local clones. For a folder inside a clone, only that folder is migrated
    #[arg(value_name = "DIR", default_value = ".", value_hint = ValueHint::DirPath)]
    folders: Vec<PathBuf>,

    /// The kind of git hosting service [default: detected from the remote]
    #[arg(long)]
    forge: Option<pr::Kind>,

    /// The git remote to fetch from and push to [default: origin, or the only one]
    #[arg(long, value_name = "NAME")]
    remote: Option<String>,

    /// Show what would be done; push nothing and open nothing
    #[arg(long)]
    dry_run: bool,

    /// Plan each state on a copy, as `tflift cutover` does, and put the table into the pull request
    #[arg(long, help_heading = "Rehearsal")]
    rehearse: bool,

    #[command(flatten, next_help_heading = "Rehearsal")]
    programs: ProgramFlags,

    #[command(flatten)]
    migration: MigrationFlags,

    /// Exit with 0 instead of 1. Errors still exit with 2
    #[arg(long, help_heading = flags::OUTPUT)]
    exit_zero: bool,

    /// Print only errors and the table
    #[arg(long, short, help_heading = flags::OUTPUT)]
    quiet: bool,
}

/// One repository, with all the DIRs that lie in it.
struct Job {
    name: PathBuf,
    /// The top of the clone and the folders to migrate, relative to it.
    target: Result<(PathBuf, Vec<PathBuf>), pr::Error>,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let mut flags = args.migration;
    flags.make_paths_absolute()?;
    let rehearsal = args.rehearse.then(|| args.programs.into_programs()).transpose()?;
    let settings =
        Settings { flags, forge: args.forge, remote: args.remote, dry_run: args.dry_run, rehearsal };
    // Ctrl-C also ends the running git or client, after which the worktree is removed as on any error.
    interrupt::defer("Removing the temporary worktree.")?;

    let jobs = jobs(args.folders);
    let progress = output::progress(jobs.len(), args.quiet);
    let on_wait = |wait: Duration| {
        let note =
            format!("note: the forge limits the rate of requests; trying again in {} s\n", wait.as_secs());
        progress.suspend(|| output::stderr(&note));
    };
    let mut rows = Vec::new();
    let mut code = 0;
    // One at a time: forges throttle a client that creates many pull requests at once.
    for Job { name, target } in jobs {
        if interrupt::is_requested() {
            progress.suspend(|| {
                output::stderr(&diagnostics::error("interrupted; the remaining repositories were skipped"))
            });
            code = super::ERROR;
            break;
        }
        progress.set_message(escape::path(&name));
        let result = match target.and_then(|(top, folders)| pr::propose(&top, &folders, &settings, &on_wait))
        {
            Err(pr::Error::Plan(error @ crate::Error::Option { .. })) => return Err(error.into()),
            result => result,
        };
        progress.suspend(|| print_details(&name, &result, settings.dry_run, args.quiet))?;
        progress.inc(1);
        code = code.max(verdict(&result).exit_code());
        rows.push(row(&name, &result, settings.dry_run));
        // Going on would push branches that get no pull request.
        if matches!(result, Err(pr::Error::RateLimited { .. })) {
            let error =
                "any remaining repositories were skipped; run `tflift pr` again later to go on from here";
            progress.suspend(|| output::stderr(&diagnostics::error(error)));
            break;
        }
    }
    progress.finish_and_clear();
    output::stdout(table::render(&["Repository", "Verdict", "Pull request", "Link"], rows))?;
    Ok(ExitCode::from(if args.exit_zero && code == 1 { 0 } else { code }))
}

fn jobs(folders: Vec<PathBuf>) -> Vec<Job> {
    let mut jobs: Vec<Job> = Vec::new();
    for name in folders {
        let target = pr::locate(&name);
        let mut known = jobs.iter_mut().filter_map(|job| job.target.as_mut().ok());
        match target.as_ref().ok().and_then(|(top, folder)| Some((known.find(|it| it.0 == *top)?, folder))) {
            Some((same, folder)) => same.1.push(folder.clone()),
            None => jobs.push(Job { name, target: target.map(|(top, folder)| (top, vec![folder])) }),
        }
    }
    jobs
}

fn verdict(result: &Result<Proposal, pr::Error>) -> Verdict {
    match result {
        Ok(Proposal { forge_error: Some(_), .. }) => Verdict::Error,
        Ok(proposal) if proposal.action == Action::Blocked => proposal.verdict().max(Verdict::Manual),
        Ok(proposal) => proposal.verdict(),
        Err(_) => Verdict::Error,
    }
}

fn row(name: &Path, result: &Result<Proposal, pr::Error>, dry_run: bool) -> Vec<String> {
    let verdict = verdict(result);
    let (action, link) = match result {
        Ok(proposal) => (action(proposal, dry_run), proposal.url.as_deref().unwrap_or_default()),
        Err(_) => ("failed", ""),
    };
    let verdict = table::style(verdict).apply_to(verdict.name()).to_string();
    vec![escape::path(name), verdict, action.to_owned(), escape::terminal(link).into_owned()]
}

fn action(proposal: &Proposal, dry_run: bool) -> &'static str {
    match (proposal.action, dry_run) {
        _ if proposal.forge_error.is_some() => "would fail",
        (Action::None, _) => "nothing to change",
        (Action::Unchanged, _) => "up to date",
        (Action::Blocked, _) => "left alone",
        (Action::Opened, false) if proposal.draft => "opened as a draft",
        (Action::Opened, true) if proposal.draft => "would open as a draft",
        (Action::Opened, false) => "opened",
        (Action::Opened, true) => "would open",
        (Action::Updated, false) => "updated",
        (Action::Updated, true) => "would update",
    }
}

/// Prints the errors, findings and notes of one repository, which do not fit in the table.
fn print_details(
    name: &Path,
    result: &Result<Proposal, pr::Error>,
    dry_run: bool,
    quiet: bool,
) -> anyhow::Result<()> {
    let shown = escape::path(name);
    let print_error =
        |error: &pr::Error| output::stderr(&(diagnostics::error(&format!("{shown}: {error}")) + "\n"));
    let Ok(proposal) = result.as_ref().inspect_err(|error| print_error(error)) else { return Ok(()) };
    let migration = &proposal.report.migration;
    let mut text: String = migration.failures.iter().map(diagnostics::failure).collect();
    if !quiet {
        text += &remarks(proposal);
    }
    if !text.is_empty() {
        output::stderr(&format!("In {shown}:\n{text}"));
    }
    if dry_run && !quiet && matches!(proposal.action, Action::Opened | Action::Updated) {
        let files: String =
            migration.changes.iter().map(|it| format!("  {}\n", escape::path(&it.path))).collect();
        let count = plural(migration.changes.len(), "file");
        output::stdout(format!("In {shown}, {BRANCH} would change {count}:\n{files}\n{}\n", proposal.body))?;
    }
    proposal.forge_error.iter().for_each(print_error);
    Ok(())
}

fn remarks(proposal: &Proposal) -> String {
    let mut text = String::new();
    match proposal.action {
        // There is no pull request to show the findings, so print them here.
        Action::None => text.extend(diagnostics::findings(&proposal.report.migration.findings)),
        Action::Blocked => {
            text += &format!(
                "note: {BRANCH} has commits that tflift did not make, so it was not updated and lacks part \
                 of the current migration. Run `tflift --write` on that branch, or delete the branch to start again.\n\n"
            );
        }
        Action::Opened | Action::Updated | Action::Unchanged => {}
    }
    if !proposal.left_behind.is_empty() {
        let files: Vec<String> =
            proposal.left_behind.iter().map(|file| escape::shell_path(Path::new(file))).collect();
        text += &format!(
            "note: git ignores some variable files, so the pull request cannot include them. After you merge it, run:\n  \
             tflift --write --from 0.11 {}\n\n",
            files.join(" ")
        );
    }
    text
}
