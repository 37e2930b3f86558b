//! Opens a pull request with the migration of a repository, and keeps it up to date.
//!
//! The default branch is migrated in a temporary [`worktree`], and the result is one commit on a fixed
//! [`branch`]. With `--vendor`, a commit of the plain copies comes before it. The [`forge`] is contacted before
//! anything is pushed, so that a missing client or login leaves no branch behind.

mod address;
mod branch;
mod error;
mod forge;
mod process;
mod rehearsal;
mod repository;
mod retry;
mod worktree;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use branch::State;
pub(crate) use error::Error;
use forge::Content;
pub(crate) use forge::Kind;
use repository::Repository;
pub(crate) use repository::locate;
use retry::despite_rate_limit;
use worktree::Worktree;

use crate::config::MigrationFlags;
use crate::cutover;
use crate::report::{Report, Verdict, markdown, runbook};

pub(crate) const BRANCH: &str = "tflift/migrate";

const COPY_MESSAGE: &str = "Copy the remote modules into the repository\n\n\
                            Made by `tflift pr`. The files are as they were downloaded. The next commit migrates them.";

pub(crate) struct Settings {
    /// The migration's flags. The paths in them must be absolute.
    pub(crate) flags: MigrationFlags,
    pub(crate) forge: Option<Kind>,
    pub(crate) remote: Option<String>,
    /// Report what would be done, without pushing or opening anything.
    pub(crate) dry_run: bool,
    /// With `--rehearse`, how to plan the states.
    pub(crate) rehearsal: Option<cutover::Programs>,
}

/// What became of a repository's pull request, or would in a dry run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    /// There is nothing to migrate.
    None,
    Opened,
    Updated,
    Unchanged,
    /// The branch holds a person's work, and lacks some of the migration.
    Blocked,
}

pub(crate) struct Proposal {
    pub(crate) action: Action,
    pub(crate) draft: bool,
    pub(crate) url: Option<String>,
    pub(crate) body: String,
    /// The migration's report, with paths relative to the top of the repository.
    pub(crate) report: Report,
    /// What the rehearsal says of the states. Without one, it is [`Verdict::Ready`].
    rehearsed: Verdict,
    /// Ignored variable files in the clone, which the pull request cannot migrate.
    pub(crate) left_behind: Vec<String>,
    /// Why a dry run could not reach the forge. The files and the body can still be shown.
    pub(crate) forge_error: Option<Error>,
}

impl Proposal {
    pub(crate) fn verdict(&self) -> Verdict {
        let of_code = self.report.counts().verdict();
        if self.rehearsed >= Verdict::Manual { of_code.max(self.rehearsed) } else { of_code }
    }
}

/// Opens or updates the pull request for `folders`, which are relative to `top`, the top of a clone.
/// `on_wait` is told of each wait for a rate limit.
///
/// It changes the working folder for a while, so no other thread may depend on that.
pub(crate) fn propose(
    top: &Path,
    folders: &[PathBuf],
    settings: &Settings,
    on_wait: &dyn Fn(Duration),
) -> Result<Proposal, Error> {
    let repository = Repository::open(top, settings.remote.as_deref())?;
    let heads = repository.fetch()?;
    let (migration, trees) = Worktree::add(&repository, &heads.base)?.migrate(folders, &settings.flags)?;
    let report = Report { migration, ..Report::default() };
    let programs = settings.rehearsal.as_ref().filter(|_| !report.migration.changes.is_empty());
    let rehearsal = programs.map(|it| rehearsal::run(&repository, &heads.base, folders, &settings.flags, it));
    let (table, rehearsed) = rehearsal.transpose()?.unzip();
    let rehearsed = rehearsed.unwrap_or(Verdict::Ready);
    // A fresh checkout has no ignored file whose text could leak.
    let body = markdown::render(&report, &HashSet::new(), table);
    // The body of one whose states need a repair says not to merge it yet.
    let draft =
        report.counts().verdict().max(rehearsed) >= Verdict::Manual || report.migration.needs_state_repair;
    let mut proposal = Proposal {
        action: Action::None,
        draft,
        url: None,
        body,
        report,
        rehearsed,
        left_behind: Vec::new(),
        forge_error: None,
    };
    if proposal.report.migration.changes.is_empty() {
        return Ok(proposal);
    }
    proposal.left_behind = repository.ignored_variable_files(folders);

    let forge = repository.address().and_then(|address| forge::connect(&address, settings.forge));
    let (request, forge) =
        match forge.and_then(|forge| Ok((despite_rate_limit(on_wait, || forge.find())?, forge))) {
            Err(error) if settings.dry_run => {
                return Ok(Proposal { action: Action::Opened, forge_error: Some(error), ..proposal });
            }
            found => found?,
        };
    let state = branch::state(&repository, &heads, &trees.migrated)?;
    let title = format!("Migrate to {}", runbook::product(proposal.report.migration.target));
    let mut content = Content { title, body: proposal.body.clone(), base: heads.base_name.clone(), draft };
    proposal.url = request.as_ref().map(|request| request.url.clone());
    proposal.action = match (state, &request) {
        (State::Diverged, _) => Action::Blocked,
        (_, None) => Action::Opened,
        (State::Extended, Some(_)) => Action::Unchanged,
        (State::Current, Some(request)) if is_same_text(&request.content.body, &content.body) => {
            Action::Unchanged
        }
        (State::Current | State::Replaceable, Some(_)) => Action::Updated,
    };
    if settings.dry_run || matches!(proposal.action, Action::Blocked | Action::Unchanged) {
        return Ok(proposal);
    }

    if state == State::Replaceable {
        let message =
            format!("{}\n\nMade by `tflift pr`. The pull request lists what to review.", content.title);
        let parent = match &trees.copied {
            Some(tree) => branch::commit(&repository, &heads.base, tree, COPY_MESSAGE)?,
            None => heads.base.clone(),
        };
        repository.push(&branch::commit(&repository, &parent, &trees.migrated, &message)?, &heads)?;
    }
    match request {
        Some(request) => {
            content.title.clone_from(&request.content.title);
            content.body = keep_ticks(&request.content.body, &content.body);
            despite_rate_limit(on_wait, || forge.update(&request, &content))?;
        }
        None => proposal.url = Some(despite_rate_limit(on_wait, || forge.create(&content))?),
    }
    Ok(proposal)
}

fn ticked(line: &str) -> Option<&str> {
    line.strip_prefix("- [x] ").or_else(|| line.strip_prefix("- [X] "))
}

/// `new`, with the boxes that a person has ticked in `old`.
fn keep_ticks(old: &str, new: &str) -> String {
    let done: HashSet<&str> = old.lines().filter_map(ticked).collect();
    let line = |line: &str| match line.strip_prefix("- [ ] ") {
        Some(item) if done.contains(item) => format!("- [x] {item}\n"),
        _ => format!("{line}\n"),
    };
    new.lines().map(line).collect()
}

/// Whether the body on the forge differs only by ticks, and by the line ends that forges change.
fn is_same_text(old: &str, new: &str) -> bool {
    let old = old.replace("- [X] ", "- [x] ");
    keep_ticks(&old, new).trim().lines().eq(old.trim().lines())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_outlive_an_update_and_are_no_reason_for_one() {
        let on_forge = "- [X] a\r\n- [ ] b\r\n- [x] gone";
        assert_eq!(keep_ticks(on_forge, "- [ ] new\n- [ ] a\n- [ ] b\n"), "- [ ] new\n- [x] a\n- [ ] b\n");
        assert!(is_same_text(on_forge, "- [ ] a\n- [ ] b\n- [ ] gone\n"));
        assert!(!is_same_text(on_forge, "- [ ] a\n- [ ] b\n"));
    }
}
