//! Sorts the PATHs of the command line into batches that can be planned independently.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use rustc_hash::FxHashMap;

use crate::system::{git, paths};

/// One PATH of the command line.
pub(crate) struct Member {
    /// The index of this PATH on the command line.
    pub(crate) position: usize,
    pub(crate) given: PathBuf,
    /// The PATH's folder with links resolved, or `None` if it does not exist.
    folder: Option<PathBuf>,
    /// A file stands for its module, and not for the folders below.
    is_file: bool,
}

/// PATHs that overlap or lie in one git repository, and so may call each other's modules.
#[derive(Default)]
pub(crate) struct Batch {
    pub(crate) members: Vec<Member>,
}

impl Batch {
    pub(crate) fn paths(&self) -> Vec<PathBuf> {
        self.members.iter().map(|member| member.given.clone()).collect()
    }

    /// Returns a function that finds the members which contain a path. That path is relative to `base`.
    pub(crate) fn members_containing(&self, base: &Path) -> impl Fn(&Path) -> Vec<usize> {
        let mut by_folder = FxHashMap::<&Path, Vec<usize>>::default();
        for (at, member) in self.members.iter().enumerate() {
            if let Some(folder) = &member.folder {
                by_folder.entry(folder).or_default().push(at);
            }
        }
        move |path| {
            let full = paths::normalize(&base.join(path));
            let mut holders = Vec::new();
            for (depth, folder) in full.ancestors().enumerate() {
                let holds =
                    |at: &&usize| !self.members[**at].is_file || depth == 0 || depth == 1 && !full.is_dir();
                holders.extend(by_folder.get(folder).into_iter().flatten().filter(holds).copied());
            }
            holders
        }
    }
}

impl Member {
    fn new(position: usize, given: PathBuf) -> Self {
        let is_file = given.is_file();
        let folder = if is_file { Path::new(".").join(&given).with_file_name("") } else { given.clone() };
        Self { position, folder: fs::canonicalize(folder).ok(), given, is_file }
    }
}

/// The working folder, with links resolved.
pub(crate) fn working_folder() -> io::Result<PathBuf> {
    fs::canonicalize(env::current_dir()?)
}

/// The batches, in the order of their first PATHs. A missing PATH is alone in its batch.
pub(crate) fn sort(paths: Vec<PathBuf>) -> Vec<Batch> {
    let mut batches = Vec::new();
    let mut by_scope = BTreeMap::<PathBuf, Vec<Member>>::new();
    for member in paths.into_iter().enumerate().map(|(position, path)| Member::new(position, path)) {
        match &member.folder {
            Some(folder) => {
                let scope = git::enclosing_repository(folder).unwrap_or(folder).to_owned();
                by_scope.entry(scope).or_default().push(member);
            }
            None => batches.push(Batch { members: vec![member] }),
        }
    }
    // The map is sorted by path, so nested scopes directly follow the scope that contains them.
    let mut outer: Option<PathBuf> = None;
    for (scope, members) in by_scope {
        match batches.last_mut() {
            Some(batch) if outer.as_ref().is_some_and(|outer| scope.starts_with(outer)) => {
                batch.members.extend(members);
            }
            _ => {
                batches.push(Batch { members });
                outer = Some(scope);
            }
        }
    }
    for batch in &mut batches {
        batch.members.sort_by_key(|member| member.position);
    }
    batches.sort_by_key(|batch| batch.members.first().map(|member| member.position));
    batches
}

/// For each batch, the index of the first batch that it is connected to. Two batches are connected if one has
/// read a file inside the other.
pub(crate) fn leaders(batches: Vec<(&Batch, &[PathBuf])>) -> Vec<usize> {
    let mut owners = FxHashMap::<&Path, usize>::default();
    for (at, (batch, _)) in batches.iter().enumerate() {
        owners.extend(batch.members.iter().filter_map(|member| Some((member.folder.as_deref()?, at))));
    }
    let mut leaders: Vec<usize> = (0..batches.len()).collect();
    for (at, (_, files)) in batches.iter().enumerate() {
        for &owner in files.iter().filter_map(|file| file.ancestors().find_map(|folder| owners.get(folder))) {
            let first = leaders[at].min(leaders[owner]);
            let second = leaders[at].max(leaders[owner]);
            if first != second {
                leaders.iter_mut().filter(|leader| **leader == second).for_each(|leader| *leader = first);
            }
        }
    }
    leaders
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_that_overlap_or_share_a_repository_are_planned_together() {
        let top = tempfile::tempdir().unwrap();
        for folder in ["repo/.git/HEAD", "repo/a", "repo/b", "plain/inner", "plain-2"] {
            fs::create_dir_all(top.path().join(folder)).unwrap();
        }
        let paths = ["repo/b", "plain/inner", "repo/missing", "plain-2", "repo/a", "plain"];
        let batches = sort(paths.map(|path| top.path().join(path)).to_vec());
        let positions: Vec<Vec<usize>> = batches
            .iter()
            .map(|batch| batch.members.iter().map(|member| member.position).collect())
            .collect();
        assert_eq!(positions, [vec![0, 4], vec![1, 5], vec![2], vec![3]]);
    }
}
