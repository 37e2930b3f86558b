//! Finds git repositories, and runs `git` in them.

use std::collections::HashSet;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use super::{escape, files};

/// Git sets these for its hooks. They would point a command at the hook's repository, whatever its folder.
pub(crate) const REPOSITORY_VARIABLES: [&str; 6] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX"];

/// The top of the git repository that holds `folder`, which must be absolute.
pub(crate) fn enclosing_repository(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|top| is_top(top))
}

/// Whether `folder` is the top of a repository, a worktree or a submodule.
pub(crate) fn is_top(folder: &Path) -> bool {
    // In a worktree or submodule, `.git` is a file. An empty `.git` folder is not a repository.
    let git = folder.join(".git");
    git.metadata().is_ok_and(|it| it.is_file() || git.join("HEAD").exists())
}

/// Whether `folder` is the top of a worktree that `git worktree add` made.
pub(crate) fn is_linked_worktree(folder: &Path) -> bool {
    let link = super::files::read_to_string(folder.join(".git")).unwrap_or_default();
    let Some(target) = link.trim_end().strip_prefix("gitdir: ") else { return false };
    // A submodule's `.git` file points to a whole repository, which has its own objects.
    let target = folder.join(target);
    target.parent().is_some_and(|parent| parent.ends_with("worktrees")) && !target.join("objects").exists()
}

/// Whether the repository with this `top` is a submodule of another.
pub(crate) fn is_submodule(top: &Path) -> bool {
    let outer = top.parent().and_then(enclosing_repository);
    outer.is_some_and(|outer| outer.join(".gitmodules").exists()) && !is_linked_worktree(top)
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

/// Those of `paths` that the repository at `top` ignores. They need not exist. If git fails, there are none.
pub(crate) fn ignored(top: &Path, paths: &[&Path]) -> Vec<PathBuf> {
    let name = |path: &Path| escape::path_bytes(path.strip_prefix(top).unwrap_or(path)).into_owned();
    let ask = || -> io::Result<Output> {
        let mut list = tempfile::tempfile()?;
        list.write_all(
            &paths.iter().flat_map(|path| name(path).into_iter().chain([0])).collect::<Vec<u8>>(),
        )?;
        list.rewind()?;
        let arguments = ["--no-literal-pathspecs", "check-ignore", "--no-index", "-z", "--stdin"];
        command(top).args(arguments).stdin(list).output()
    };
    let answer = ask().map(|output| output.stdout).unwrap_or_default();
    let names: HashSet<&[u8]> = answer.split(|byte| *byte == 0).collect();
    paths.iter().filter(|path| names.contains(&*name(path))).map(|path| path.to_path_buf()).collect()
}

/// The files that the repository at `top` tracks, apart from those whose name is not UTF-8. If git fails, there are none.
pub(crate) fn tracked(top: &Path) -> Vec<PathBuf> {
    let answer =
        command(top).args(["ls-files", "-z"]).output().map(|output| output.stdout).unwrap_or_default();
    let names = answer.split(|byte| *byte == 0).filter_map(|name| str::from_utf8(name).ok());
    names.filter(|name| !name.is_empty()).map(|name| top.join(name)).collect()
}

/// The URL of each remote of the repository at `top`.
pub(crate) fn remote_urls(top: &Path) -> Vec<String> {
    let answer = command(top).args(["config", "--local", "--get-regexp", r"^remote\..*\.url$"]).output();
    let text = answer.map(|output| String::from_utf8_lossy(&output.stdout).into_owned()).unwrap_or_default();
    text.lines().filter_map(|line| Some(line.split_once(' ')?.1.to_owned())).collect()
}

/// What a clone has checked out.
pub(crate) struct Head {
    pub(crate) commit: String,
    /// `None` if the clone is detached.
    pub(crate) branch: Option<String>,
}

impl Head {
    /// Reads the files in `.git`. Running git there would obey the settings of a folder that was downloaded.
    pub(crate) fn read(clone: &Path) -> Option<Self> {
        let head = files::read_to_string(clone.join(".git/HEAD")).ok()?;
        let branch = head.trim().strip_prefix("ref: refs/heads/");
        let commit = match branch {
            Some(branch) => read_ref(clone, &format!("refs/heads/{branch}"))?,
            None => head.trim().to_owned(),
        };
        let is_id = commit.len() >= 40 && commit.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_id.then(|| Self { commit, branch: branch.map(str::to_owned) })
    }
}

pub(crate) fn has_tag(clone: &Path, name: &str) -> bool {
    let name = name.trim_start_matches("refs/").trim_start_matches("tags/");
    read_ref(clone, &format!("refs/tags/{name}")).is_some()
}

fn read_ref(clone: &Path, name: &str) -> Option<String> {
    if let Ok(loose) = files::read_to_string(clone.join(".git").join(name)) {
        return Some(loose.trim().to_owned());
    }
    let packed = files::read_to_string(clone.join(".git/packed-refs")).ok()?;
    let mut refs = packed.lines().filter_map(|line| line.split_once(' '));
    refs.find(|(_, other)| *other == name).map(|(id, _)| id.to_owned())
}

/// What a program said on standard error, or else its exit code.
pub(crate) fn complaint(output: &Output) -> String {
    match String::from_utf8_lossy(&output.stderr).trim() {
        "" => output.status.to_string(),
        text => without_passwords(text),
    }
}

/// A remote's URL may hold a token, which must not reach a build log.
fn without_passwords(text: &str) -> String {
    let pieces = text.split("://").enumerate().map(|(at, piece)| {
        let authority = piece.split(['/', ' ', '\n']).next().unwrap_or_default();
        authority.rfind('@').filter(|_| at > 0).map_or(piece, |end| &piece[end + 1..])
    });
    pieces.collect::<Vec<_>>().join("://")
}

#[cfg(test)]
mod tests {
    #[test]
    fn passwords_are_cut_from_urls() {
        let text = "git@a: cannot reach 'https://bot:s3cret@example.com/a@b' or http://example.com me@b";
        let expected = "git@a: cannot reach 'https://example.com/a@b' or http://example.com me@b";
        assert_eq!(super::without_passwords(text), expected);
    }
}
