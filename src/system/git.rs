//! Finds git repositories, and runs `git` in them.

use std::path::Path;
use std::process::{Command, Stdio};

/// Git sets these for its hooks. They would point a command at the hook's repository, whatever its folder.
pub(crate) const REPOSITORY_VARIABLES: [&str; 6] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX"];

/// The top of the git repository that holds `folder`, which must be absolute.
pub(crate) fn enclosing_repository(folder: &Path) -> Option<&Path> {
    // In a worktree or submodule, `.git` is a file. An empty `.git` folder is not a repository.
    folder.ancestors().find(|top| top.join(".git").is_file() || top.join(".git/HEAD").exists())
}

/// Whether `folder` is the top of a worktree that `git worktree add` made.
pub(crate) fn is_linked_worktree(folder: &Path) -> bool {
    let link = super::files::read_to_string(folder.join(".git")).unwrap_or_default();
    let Some(target) = link.trim_end().strip_prefix("gitdir: ") else { return false };
    // A submodule's `.git` file points to a whole repository, which has its own objects.
    let target = folder.join(target);
    target.parent().is_some_and(|parent| parent.ends_with("worktrees")) && !target.join("objects").exists()
}

/// The top of the submodule that holds `folder`, which must be absolute.
pub(crate) fn enclosing_submodule(folder: &Path) -> Option<&Path> {
    let top = enclosing_repository(folder)?;
    let outer = enclosing_repository(top.parent()?)?;
    (outer.join(".gitmodules").exists() && !is_linked_worktree(top)).then_some(top)
}

/// A `git` command to run in `folder`. It takes paths literally and does not refresh the index.
pub(crate) fn command(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.current_dir(folder).args(["--literal-pathspecs", "--no-optional-locks"]).stdin(Stdio::null());
    for name in REPOSITORY_VARIABLES {
        command.env_remove(name);
    }
    command
}
