//! Creates the commits on tflift's branch, and detects commits that a person added.

use super::repository::{Heads, Repository};
use super::{Error, process};

/// This commit trailer holds the ids of the commit's parent and tree, so amending or rebasing breaks the
/// match. The author cannot identify our commits, because tflift may run under a person's name.
const TRAILER: &str = "Tflift-Commit";

/// What the remote's branch holds, compared with the migration as it is current.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum State {
    /// The branch is missing or merged, or holds only an outdated commit by tflift.
    Replaceable,
    Current,
    /// A person has added commits on top of the current migration.
    Extended,
    /// A person has committed to the branch, and it lacks the current migration.
    Diverged,
}

pub(super) fn state(repository: &Repository, heads: &Heads, tree: &str) -> Result<State, Error> {
    let Some(tip) = &heads.tip else { return Ok(State::Replaceable) };
    let mut log = repository.git();
    log.args(["log", "--no-show-signature", "--first-parent", "-z", "--format=%P %T%n%B"]);
    let log = process::text(log.arg(format!("{}..{tip}", heads.base)).arg("--"), "read the branch")?;
    let commits: Vec<(&str, &str)> = log.split('\0').filter_map(|commit| commit.split_once('\n')).collect();
    let is_ours =
        |(ids, message): &(&str, &str)| message.lines().any(|line| line == format!("{TRAILER}: {ids}"));
    // A commit with the same edits on an older base also counts as current. Pushing again would only rerun
    // the checks and dismiss the approvals.
    let current = edits(repository, &heads.base, tree)?;
    let is_current = |at: usize| {
        // With `--vendor`, the edits start at the commit of the plain copies, which comes before.
        let first = commits.get(at + 1).filter(|earlier| is_ours(earlier)).unwrap_or(&commits[at]);
        let (Some((start, _)), Some((_, own))) = (first.0.split_once(' '), commits[at].0.split_once(' '))
        else {
            return false;
        };
        own == tree
            || is_ours(&commits[at]) && edits(repository, start, own).is_ok_and(|then| then == current)
    };
    Ok(match commits.first() {
        None => State::Replaceable,
        Some(last) if is_ours(last) && is_current(0) => State::Current,
        Some(last) if is_ours(last) => State::Replaceable,
        Some(_) if (0..commits.len()).any(is_current) => State::Extended,
        Some(_) => State::Diverged,
    })
}

/// The files that differ between two trees, each with the ids of its old and new text.
fn edits(repository: &Repository, from: &str, to: &str) -> Result<String, Error> {
    process::text(
        repository.git().args(["diff-tree", "-r", "--no-renames", from, to, "--"]),
        "read the branch",
    )
}

/// Commits `tree` on top of `parent`, and gives the commit's id. No ref moves.
pub(super) fn commit(
    repository: &Repository,
    parent: &str,
    tree: &str,
    message: &str,
) -> Result<String, Error> {
    let ask = |args: &[&str]| process::text(repository.git().args(args), "read git's settings").ok();
    let mut commit = repository.git();
    if ask(&["var", "GIT_AUTHOR_IDENT"]).and_then(|_| ask(&["var", "GIT_COMMITTER_IDENT"])).is_none() {
        commit.args(["-c", "user.name=tflift", "-c", "user.email=tflift@localhost"]);
    }
    let message = format!("{message}\n\n{TRAILER}: {parent} {tree}");
    commit.args(["commit-tree", tree, "-p", parent, "-m", &message]);
    if ask(&["config", "--type=bool", "commit.gpgSign"]).as_deref() == Some("true") {
        commit.arg("--gpg-sign");
    }
    process::text(&mut commit, "commit the changes")
}
