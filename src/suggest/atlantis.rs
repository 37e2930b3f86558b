//! The projects of an `atlantis.yaml`, each with the flags that its workflow gives to `init` and `plan`.

use std::path::{Path, PathBuf};

use serde_norway::Value;

use super::tree::{Root, assignments};
use super::{Findings, Flags, fold};
use crate::Error;
use crate::runner::secrets::is_secret_setting;
use crate::state::locate::DEFAULT_WORKSPACE;
use crate::system::{files, paths};

#[derive(Default)]
pub(super) struct Projects {
    top: PathBuf,
    file: Value,
}

impl Projects {
    pub(super) fn read(top: &Path) -> Result<Self, Error> {
        let mut names = ["atlantis.yaml", "atlantis.yml"].into_iter();
        let Some(path) = names.find_map(|name| Some(top.join(name)).filter(|it| it.exists())) else {
            return Ok(Self::default());
        };
        let text =
            files::read_to_string(&path).map_err(|source| Error::Read { path: path.clone(), source })?;
        let invalid = |error: serde_norway::Error| Error::Config {
            path: path.clone(),
            line: error.location().map(|location| location.line() as u32),
            reason: error.to_string(),
        };
        let mut file: Value = serde_norway::from_str(text.trim_start_matches('\u{feff}')).map_err(invalid)?;
        file.apply_merge().map_err(invalid)?;
        Ok(Self { top: top.to_owned(), file })
    }

    /// `None` if the projects do not say how to reach the states of `root`.
    pub(super) fn states_of(&self, root: &Root) -> Option<Findings> {
        let is_own = |project: &&Value| {
            project["dir"].as_str().is_some_and(|dir| paths::normalize(&self.top.join(dir)) == root.folder)
        };
        let projects: Vec<&Value> = self.file["projects"].as_sequence()?.iter().filter(is_own).collect();
        let mut findings = Findings::default();
        for project in &projects {
            let mut flags = self.flags(project, root, &mut findings.left_out);
            if flags.env.is_none() && projects.len() > 1 {
                flags.env = project["workflow"].as_str().or(project["name"].as_str()).map(str::to_owned);
            }
            let is_set = |name: &str| {
                let sets = |argument: &String| match argument.split_once('=') {
                    Some((given, _)) => given == name,
                    None => assignments(&root.folder.join(argument)).contains_key(name),
                };
                root.arguments.contains_key(name) || flags.backend_config.iter().any(sets)
            };
            let missing = root.missing_arguments(is_set);
            // The workflow may be defined on the server.
            if !missing.is_empty() && flags.backend_config.is_empty() {
                return None;
            }
            if missing.len() > findings.missing.len() {
                findings.missing = missing;
            }
            findings.states.push(flags);
        }
        let has_flags =
            |it: &Flags| !(it.backend_config.is_empty() && it.var_files.is_empty() && it.vars.is_empty());
        (findings.states.iter().any(has_flags) || !findings.left_out.is_empty()).then_some(findings)
    }

    fn flags(&self, project: &Value, root: &Root, left_out: &mut Vec<String>) -> Flags {
        let workspace = project["workspace"].as_str().unwrap_or(DEFAULT_WORKSPACE);
        let env = Some(workspace.to_owned()).filter(|name| name != DEFAULT_WORKSPACE);
        let mut flags = Flags { workspace: env.clone(), env, ..Flags::default() };
        let steps =
            &self.file["workflows"][project["workflow"].as_str().unwrap_or("default")]["plan"]["steps"];
        let mut words = steps.as_sequence().into_iter().flatten().flat_map(words_of);
        while let Some(word) = words.next() {
            let (flag, value) =
                word.split_once('=').map_or((word, None), |(flag, value)| (flag, Some(value)));
            let list = match flag.strip_prefix('-').map(|flag| flag.trim_start_matches('-')) {
                Some("backend-config") => &mut flags.backend_config,
                Some("var-file") => &mut flags.var_files,
                Some("var") => &mut flags.vars,
                _ => continue,
            };
            let mut value = unquoted(value.or_else(|| words.next()).unwrap_or_default()).to_owned();
            for (name, text) in [("WORKSPACE", Some(workspace)), ("PROJECT_NAME", project["name"].as_str())] {
                let Some(text) = text else { continue };
                value = value.replace(&format!("${{{name}}}"), text).replace(&format!("${name}"), text);
            }
            let (name, text) = value.split_once('=').unwrap_or((&value, ""));
            let is_secret = !text.is_empty() && is_secret_setting(name, text);
            // A quote that is left belongs to a value that was split at a space.
            if is_secret || value.contains(['$', '`']) || value.matches(['"', '\'']).count() % 2 == 1 {
                left_out.push(name.trim_start_matches(['"', '\'']).to_owned());
            } else if value.contains('=') {
                list.push(fold::literal(&format!("{name}={}", unquoted(text))));
            } else {
                list.push(fold::literal(&value));
            }
        }
        // Atlantis adds this file by itself.
        let automatic = format!("env/{workspace}.tfvars");
        if root.folder.join(&automatic).is_file() && !flags.var_files.contains(&automatic) {
            flags.var_files.push(automatic);
        }
        flags
    }
}

/// The words that a step gives to Terraform.
fn words_of(step: &Value) -> Vec<&str> {
    if let Some(command) = step["run"].as_str().or(step["run"]["command"].as_str()) {
        return command.split_whitespace().map(unquoted).collect();
    }
    let arguments = ["init", "plan"].into_iter().filter_map(|name| step[name]["extra_args"].as_sequence());
    // Atlantis runs them through a shell, so one argument can hold a flag and its value.
    arguments
        .flatten()
        .filter_map(Value::as_str)
        .flat_map(|argument| match argument.split_once(' ') {
            Some((flag, value)) if flag.starts_with('-') && !flag.contains('=') => vec![flag, value],
            _ => vec![argument],
        })
        .collect()
}

fn unquoted(word: &str) -> &str {
    let inner = |quote| word.strip_prefix(quote)?.strip_suffix(quote);
    inner('"').or_else(|| inner('\'')).unwrap_or(word)
}
