//! Finds the files that a root gives to `init` with `-backend-config`, and the environment of each.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::tree::{Arguments, Root, Tree, assignments};

/// A name is stripped of these, in this order.
const ENDINGS: [&str; 5] = [".json", ".tfvars", ".hcl", ".conf", ".config"];
/// Words in a file's name that do not name an environment.
const GENERAL_WORDS: [&str; 9] =
    ["backend", "backends", "tfbackend", "config", "configs", "terraform", "common", "shared", "base"];
const SEPARATORS: [char; 3] = ['.', '-', '_'];

/// One `terraform init` of a root.
#[derive(Clone, Default)]
pub(super) struct Init {
    pub(super) env: Option<String>,
    pub(super) files: Vec<PathBuf>,
    /// What the files set.
    pub(super) arguments: Arguments,
}

impl Init {
    fn add(&mut self, file: &Path, arguments: &Arguments) {
        self.files.push(file.to_owned());
        self.arguments.extend(arguments.clone());
    }
}

/// One `init` for each environment. Without environments there is a single one, which may have no files.
pub(super) fn inits(root: &Root, tree: &Tree) -> Vec<Init> {
    // Only a root whose own block is incomplete may take files from outside its folder.
    let is_complete = root.missing_arguments(|name| root.arguments.contains_key(name)).is_empty();
    for folder in tree.outwards(root).take(if is_complete { 1 } else { usize::MAX }) {
        let mut common = Init::default();
        let mut by_env = BTreeMap::<String, Vec<_>>::new();
        for file in tree.files_for(root, folder) {
            let below = file.strip_prefix(folder).unwrap_or(file);
            if !is_named_for_backend(below) {
                continue;
            }
            let arguments = assignments(file);
            if !is_for(root, folder, &arguments) {
                continue;
            }
            match environment(below, &root.backend) {
                Some(env) => by_env.entry(env).or_default().push((file, arguments)),
                None => common.add(file, &arguments),
            }
        }
        let mut inits = Vec::new();
        for (env, files) in by_env {
            let mut init = Init { env: Some(env), ..common.clone() };
            files.iter().for_each(|(file, arguments)| init.add(file, arguments));
            inits.push(init);
        }
        if !inits.is_empty() {
            return inits;
        }
        if !common.files.is_empty() {
            return vec![common];
        }
    }
    vec![Init::default()]
}

/// Whether a file with these arguments, found from `folder`, says where the states of `root` are.
fn is_for(root: &Root, folder: &Path, arguments: &Arguments) -> bool {
    let all = root.missing_arguments(|_| false);
    let unset = root.missing_arguments(|name| arguments.contains_key(name));
    // A file outside the root that gives a state's own name may be another root's, unless it has this root's name.
    let names_state = all.last() != unset.last() && all.len() > 1;
    let own_name = root.folder.file_name().unwrap_or_default().to_string_lossy();
    let is_foreign =
        folder != root.folder && names_state && !arguments.values().any(|it| it.contains(&*own_name));
    let has_lock =
        ["lock_table", "dynamodb_table", "conn_str"].iter().any(|name| arguments.contains_key(*name));
    (unset.len() < all.len() || has_lock) && !is_foreign
}

/// Whether `path` is like `prod.backend`, `backend-prod.tfvars` or `backends/prod.hcl`.
pub(super) fn is_named_for_backend(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let folder = path.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy();
    name.ends_with(".backend")
        || name.ends_with(".tfbackend")
        || ENDINGS.iter().any(|ending| name.ends_with(ending))
            && (name.contains("backend") || folder.starts_with("backend"))
}

/// The environment that the file's name stands for, or else the name of its folder.
fn environment(path: &Path, backend: &str) -> Option<String> {
    let is_general = |word: &str| word == backend || GENERAL_WORDS.contains(&word);
    path.iter().rev().take(2).find_map(|name| {
        let mut name = ENDINGS.iter().fold(name.to_str()?, |name, ending| name.trim_end_matches(ending));
        while let Some((_, rest)) = name.split_once(SEPARATORS).filter(|(first, _)| is_general(first)) {
            name = rest;
        }
        while let Some((rest, _)) = name.rsplit_once(SEPARATORS).filter(|(_, last)| is_general(last)) {
            name = rest;
        }
        (!name.is_empty() && !is_general(name)).then(|| name.to_owned())
    })
}
