//! `tflift cutover --suggest`: drafts the `[[states]]` entries of a `tflift.toml` from what the tree shows.
//!
//! For each root, the first of these that knows it gives its states: [`atlantis`], the [`backend_files`], or the
//! settings that `init` has [`saved`]. [`fold`] then turns the states into as few entries as it can.

mod atlantis;
mod backend_files;
mod fold;
mod render;
mod saved;
mod tree;

use std::fs;
use std::path::Path;

use tree::{Root, Tree};

use crate::Error;
use crate::config::Config;
use crate::runner::Environment;
use crate::system::git;
use crate::system::threads::on_deep_stacks;

/// The flags of one state. Paths are relative to its root, and placeholders are not used, except `{workspace}`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Flags {
    env: Option<String>,
    workspace: Option<String>,
    backend_config: Vec<String>,
    var_files: Vec<String>,
    vars: Vec<String>,
}

/// What was found out about one root.
#[derive(Default)]
struct Findings {
    states: Vec<Flags>,
    /// The arguments that are needed to reach a state, and that nothing shows.
    missing: Vec<&'static str>,
    /// The names of the settings that were not copied, because they may be secrets or cannot be written out.
    left_out: Vec<String>,
}

/// The text of the entries for the roots under `folder` that need one and do not have one yet.
pub(crate) fn draft(folder: &Path, environment: &Environment) -> Result<String, Error> {
    let real = fs::canonicalize(folder).map_err(|source| Error::Read { path: folder.to_owned(), source })?;
    let config = Config::of(&real)?;
    let top = Config::find(&real).or_else(|| Some(git::enclosing_repository(&real)?.to_owned()));
    let tree = Tree::read(top.as_deref().unwrap_or(&real));
    let projects = atlantis::Projects::read(&tree.top)?;

    let mut found = Vec::new();
    for module in tree.modules.iter().filter(|it| it.starts_with(&real) && config.states(it).is_empty()) {
        let Some(root) = on_deep_stacks(|| Root::read(module, environment)) else { continue };
        let findings = projects.states_of(&root).unwrap_or_else(|| from_files(&root, &tree));
        found.push((tree.name_of(module), findings));
    }
    let modules: Vec<String> = tree.modules.iter().map(|module| tree.name_of(module)).collect();
    Ok(render::text(&fold::entries(&found, &modules)))
}

fn from_files(root: &Root, tree: &Tree) -> Findings {
    let mut findings = Findings::default();
    let inits = backend_files::inits(root, tree);
    let saved = saved::settings(root, &inits, &mut findings.left_out);
    for init in &inits {
        let mut flags = Flags { env: init.env.clone(), ..Flags::default() };
        flags.backend_config.extend(init.files.iter().map(|file| root.path_to(file)));
        let added = saved.for_env(init.env.as_deref());
        flags
            .backend_config
            .extend(added.iter().map(|(name, value)| format!("{name}={}", fold::literal(value))));
        flags.var_files = match &init.env {
            Some(env) => tree.variable_files(root, env).iter().map(|file| root.path_to(file)).collect(),
            None => Vec::from_iter(tree.workspace_variable_file(root)),
        };
        let is_set = |name: &str| {
            root.arguments.contains_key(name) || init.arguments.contains_key(name) || saved.has(name)
        };
        for name in root.missing_arguments(is_set) {
            if !findings.missing.contains(&name) {
                findings.missing.push(name);
            }
        }
        findings.states.push(flags);
    }
    findings
}
