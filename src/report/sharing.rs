//! Which of several repositories call which, so that a team can see what is shared.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::{Report, listing};
use crate::migration::ModuleCall;
use crate::system::{escape, git, paths};
use crate::terraform::module_source::{Location, ModuleSource};

/// A git repository that holds some of the PATHs, or a PATH outside any repository.
struct Repository {
    /// The real path of its top.
    top: PathBuf,
    /// The first PATH in it.
    name: String,
    /// The [`ModuleSource::repository_key`] of each of its git remotes.
    keys: Vec<String>,
}

/// One line for each repository that another calls. There are none unless the PATHs lie in several.
pub(super) fn lines(report: &Report) -> Vec<String> {
    let mut repositories = repositories(report);
    if repositories.len() < 2 || report.migration.calls.is_empty() {
        return Vec::new();
    }
    for repository in &mut repositories {
        let urls = git::remote_urls(&repository.top).into_iter();
        repository.keys = urls.map(|url| ModuleSource(&url).repository_key()).collect();
    }
    let base = fs::canonicalize(".").unwrap_or_default();
    // The versions that each caller asks for, by the called repository. Those among the PATHs come first.
    let mut shared = BTreeMap::<(bool, String), BTreeMap<&str, BTreeSet<String>>>::new();
    for call in &report.migration.calls {
        let folder = paths::normalize(&base.join(&call.caller));
        let Some(caller) = holder(&repositories, &folder) else { continue };
        let source = ModuleSource(&call.source);
        let called = match called(&repositories, &folder, source) {
            Some(called) if called.top == caller.top => continue,
            Some(called) => (false, called.name.clone()),
            None if source.needs_download() && !source.is_relative_package() => {
                (true, source.repository_key())
            }
            None => continue,
        };
        shared.entry(called).or_default().entry(&caller.name).or_default().extend(version(call));
    }
    shared.into_iter().map(|((is_elsewhere, name), callers)| line(&name, is_elsewhere, &callers)).collect()
}

fn repositories(report: &Report) -> Vec<Repository> {
    let mut repositories: Vec<Repository> = Vec::new();
    for row in &report.rows {
        let Ok(real) = fs::canonicalize(&row.path) else { continue };
        let top = git::enclosing_repository(&real).unwrap_or(&real).to_owned();
        if repositories.iter().all(|known| known.top != top) {
            repositories.push(Repository {
                top,
                name: escape::slashed(&row.path).into_owned(),
                keys: Vec::new(),
            });
        }
    }
    repositories
}

/// The innermost repository that holds the absolute `path`.
fn holder<'r>(repositories: &'r [Repository], path: &Path) -> Option<&'r Repository> {
    repositories.iter().filter(|it| path.starts_with(&it.top)).max_by_key(|it| it.top.as_os_str().len())
}

/// The repository that the module in `folder` calls with `source`, if it is among `repositories`.
fn called<'r>(
    repositories: &'r [Repository],
    folder: &Path,
    source: ModuleSource<'_>,
) -> Option<&'r Repository> {
    match source.location() {
        Location::LocalGit(path) | Location::LocalArchive(path, _) => {
            holder(repositories, &paths::normalize(&folder.join(path)))
        }
        _ if !source.needs_download() => holder(repositories, &paths::normalize(&folder.join(source.0))),
        _ => {
            let key = source.published_from().unwrap_or_else(|| source.repository_key());
            let has_name = |it: &&Repository| {
                it.keys.is_empty()
                    && it.top.file_name().zip(key.rsplit('/').next()).is_some_and(|(a, b)| a == b)
            };
            // A clone with no remote can only be recognized by its name.
            repositories
                .iter()
                .find(|it| it.keys.contains(&key))
                .or_else(|| repositories.iter().find(has_name))
        }
    }
}

fn version(call: &ModuleCall) -> Option<String> {
    call.version.clone().or_else(|| ModuleSource(&call.source).git_ref())
}

fn line(name: &str, is_elsewhere: bool, callers: &BTreeMap<&str, BTreeSet<String>>) -> String {
    let describe = |(caller, versions): (&&str, &BTreeSet<String>)| {
        if versions.is_empty() {
            return (*caller).to_owned();
        }
        format!("{caller} (at {})", versions.iter().cloned().collect::<Vec<_>>().join(", "))
    };
    let verb = if callers.len() == 1 { "calls" } else { "call" };
    let remark = if is_elsewhere { ", which is not among the paths" } else { "" };
    format!("{} {verb} {name}{remark}", listing(callers.iter().map(describe), usize::MAX))
}
