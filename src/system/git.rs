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

/// A `git` command to run in `folder`. It takes paths literally and does not refresh the index.
pub(crate) fn command(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.current_dir(folder).args(["--literal-pathspecs", "--no-optional-locks"]).stdin(Stdio::null());
    for name in REPOSITORY_VARIABLES {
        command.env_remove(name);
    }
    command
}
