//! A local clone and its remote. Nothing here touches the clone's files, index or branches.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::address::Address;
use super::{BRANCH, Error, process};
use crate::system::git;

pub(super) struct Repository {
    top: PathBuf,
    remote: String,
}

/// The branches of the remote, as just fetched.
pub(super) struct Heads {
    pub(super) base_name: String,
    pub(super) base: String,
    /// The tip of [`BRANCH`], if there is one.
    pub(super) tip: Option<String>,
}

impl Repository {
    /// Opens the clone at `top`. Without `remote`, it uses the only remote, or else `origin`.
    pub(super) fn open(top: &Path, remote: Option<&str>) -> Result<Self, Error> {
        let remotes = process::text(git::command(top).arg("remote"), "list the remotes")?;
        let remotes: Vec<&str> = remotes.lines().collect();
        let remote = match (remote, remotes.as_slice()) {
            (None, [only]) => only,
            _ => remote.unwrap_or("origin"),
        };
        if !remotes.contains(&remote) {
            return Err(Error::Remote(format!(
                "it has no remote named `{remote}`; choose one with --remote"
            )));
        }
        Ok(Self { top: top.to_owned(), remote: remote.to_owned() })
    }

    pub(super) fn top(&self) -> &Path {
        &self.top
    }

    pub(super) fn git(&self) -> Command {
        let mut command = git::command(&self.top);
        // A password prompt would block all the remaining repositories.
        command.env("GIT_TERMINAL_PROMPT", "0");
        command
    }

    pub(super) fn address(&self) -> Result<Address, Error> {
        let read = |args: &[&str]| process::text(self.git().args(args), "read the remote's URL");
        let written = read(&["config", "--get", &format!("remote.{}.url", self.remote)])?;
        // `insteadOf` may send a forge's URL to a mirror, or expand a short name such as `gh:`.
        let address = match Address::parse(&written) {
            Some(address) if address.host.contains('.') => Some(address),
            _ => Address::parse(&read(&["remote", "get-url", "--", &self.remote])?),
        };
        let on_no_forge = || {
            Error::Remote(format!(
                "the remote `{}` is not the URL of a GitHub, GitLab or Gitea repository",
                self.remote
            ))
        };
        address.map(Address::resolved).ok_or_else(on_no_forge)
    }

    pub(super) fn fetch(&self) -> Result<Heads, Error> {
        let branch = format!("refs/heads/{BRANCH}");
        let action = format!("fetch from `{}`", self.remote);
        let listing = process::text(
            self.git().args(["ls-remote", "--symref", "--", &self.remote, "HEAD", &branch]),
            &action,
        )?;
        let values =
            |name| listing.lines().filter_map(|line| line.split_once('\t')).filter(move |it| it.1 == name);
        let base_name = values("HEAD").find_map(|(value, _)| value.strip_prefix("ref: refs/heads/"));
        let base = values("HEAD").map(|it| it.0).find(|value| !value.starts_with("ref: "));
        let tip = values(&branch).next().map(|it| it.0);
        let (Some(base_name), Some(base)) = (base_name.filter(|name| *name != BRANCH), base) else {
            return Err(Error::Remote(format!(
                "the remote `{}` has no default branch to migrate",
                self.remote
            )));
        };

        let mut fetch = self.git();
        fetch.args(["fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-gc"]);
        fetch.args(["--no-write-fetch-head", "--refmap=", "--", &self.remote]);
        process::text(fetch.arg(format!("refs/heads/{base_name}")).args(tip.map(|_| &branch)), &action)?;
        Ok(Heads { base_name: base_name.to_owned(), base: base.to_owned(), tip: tip.map(str::to_owned) })
    }

    /// Moves [`BRANCH`] to `commit`, unless someone has pushed to it since it was fetched.
    pub(super) fn push(&self, commit: &str, heads: &Heads) -> Result<(), Error> {
        let lease =
            format!("--force-with-lease=refs/heads/{BRANCH}:{}", heads.tip.as_deref().unwrap_or_default());
        let mut push = self.git();
        push.args([
            "push",
            "--quiet",
            "--no-follow-tags",
            "--no-recurse-submodules",
            &lease,
            "--",
            &self.remote,
        ]);
        let action = format!("push {BRANCH} to `{}`", self.remote);
        process::text(push.arg(format!("{commit}:refs/heads/{BRANCH}")), &action).map(drop)
    }

    /// The variable files under `folders` that git ignores, and so no pull request can carry.
    pub(super) fn ignored_variable_files(&self, folders: &[PathBuf]) -> Vec<String> {
        let mut list = self.git();
        list.args(["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory", "--"]);
        let files = process::text(list.args(folders), "list ignored files").unwrap_or_default();
        files.split('\0').filter(|file| file.ends_with(".tfvars")).map(str::to_owned).collect()
    }
}

/// The top of the clone that contains `folder`, and the path of `folder` relative to it.
pub(crate) fn locate(folder: &Path) -> Result<(PathBuf, PathBuf), Error> {
    let real =
        fs::canonicalize(folder).map_err(|source| crate::Error::Read { path: folder.to_owned(), source })?;
    let top = git::enclosing_repository(&real)
        .ok_or_else(|| Error::Remote("it is not in a git repository".into()))?;
    Ok((top.to_owned(), Path::new(".").join(real.strip_prefix(top).unwrap_or(&real))))
}
