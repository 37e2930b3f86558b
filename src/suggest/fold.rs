//! Folds states that follow one pattern into one entry, with placeholders and globs.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex_lite::Regex;

use super::{Findings, Flags};

/// The settings in which a root's name is likely to be meant as such. In a bucket's name it is chance.
const STATE_NAMES: [&str; 5] = ["key", "path", "prefix", "name", "workspace_key_prefix"];

/// All of a `[[states]]` entry but its roots.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Pattern {
    pub(super) envs: Vec<String>,
    pub(super) flags: Flags,
    pub(super) missing: Vec<&'static str>,
    pub(super) left_out: BTreeSet<String>,
}

pub(super) struct Entry {
    pub(super) roots: Vec<String>,
    pub(super) pattern: Pattern,
}

/// `roots` and `modules` are paths from the top. A glob matches no module but the entry's roots.
pub(super) fn entries(roots: &[(String, Findings)], modules: &[String]) -> Vec<Entry> {
    let mut groups = BTreeMap::<Pattern, Vec<(&str, Flags)>>::new();
    for (root, findings) in roots {
        let name = root.rsplit('/').next().unwrap_or(root);
        for (flags, envs) in by_pattern(&findings.states) {
            let is_needed = flags != Flags::default() || !findings.missing.is_empty();
            if is_needed || !findings.left_out.is_empty() {
                let pattern = Pattern {
                    envs,
                    flags: with_name(&flags, name),
                    missing: findings.missing.clone(),
                    left_out: findings.left_out.iter().cloned().collect(),
                };
                groups.entry(pattern).or_default().push((root, flags));
            }
        }
    }
    let mut entries = Vec::new();
    for (mut pattern, members) in groups {
        if let [(_, own)] = members.as_slice() {
            pattern.flags = own.clone();
        }
        entries
            .push(Entry { roots: globs(&members.iter().map(|(root, _)| *root).collect(), modules), pattern });
    }
    entries.sort_by(|left, right| left.roots.cmp(&right.roots));
    entries
}

/// The flags of a root's states with `{env}` in them, each with the environments that it stands for.
fn by_pattern(states: &[Flags]) -> Vec<(Flags, Vec<String>)> {
    let mut patterns = BTreeMap::<(Flags, bool), BTreeSet<String>>::new();
    for state in states {
        let flags = match &state.env {
            Some(env) => map(state, |text| replace_word(text, env, "{env}")),
            None => state.clone(),
        };
        patterns.entry((flags, state.env.is_some())).or_default().extend(state.env.clone());
    }
    patterns.into_iter().map(|((flags, _), envs)| (flags, envs.into_iter().collect())).collect()
}

fn with_name(flags: &Flags, name: &str) -> Flags {
    let named = map(flags, |text| replace_word(text, name, "{name}"));
    let choose = |(plain, named): (&String, &String)| match plain.split_once('=') {
        Some((setting, _)) if !STATE_NAMES.contains(&setting) => plain.clone(),
        _ => named.clone(),
    };
    let backend_config = flags.backend_config.iter().zip(&named.backend_config).map(choose).collect();
    Flags { backend_config, ..named }
}

/// `flags` without their environment, and with `change` applied to each path and value.
fn map(flags: &Flags, change: impl Fn(&str) -> String) -> Flags {
    let argument = |text: &String| match text.split_once('=') {
        Some((name, value)) => format!("{name}={}", change(value)),
        None => change(text),
    };
    Flags {
        env: None,
        workspace: flags.workspace.as_deref().map(&change),
        backend_config: flags.backend_config.iter().map(argument).collect(),
        var_files: flags.var_files.iter().map(|file| change(file)).collect(),
        vars: flags.vars.iter().map(argument).collect(),
    }
}

/// Replaces `word` where it is not part of a longer word, of a placeholder or of a file's ending.
pub(super) fn replace_word(text: &str, word: &str, new: &str) -> String {
    let is_inside = |next: char| next.is_alphanumeric() || matches!(next, '{' | '}');
    let mut replaced = String::new();
    let mut done = 0;
    for (start, _) in text.match_indices(word).filter(|_| word.contains(char::is_alphanumeric)) {
        let end = start + word.len();
        let is_ending = end == text.len() && text[..start].ends_with('.');
        if !text[..start].ends_with(is_inside) && !text[end..].starts_with(is_inside) && !is_ending {
            replaced += &text[done..start];
            replaced += new;
            done = end;
        }
    }
    replaced + &text[done..]
}

/// `text` spelled so that nothing in it is read as a placeholder.
pub(super) fn literal(text: &str) -> String {
    static WORD: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"\{[\w-]+\}").ok());
    WORD.as_ref().map_or_else(|| text.to_owned(), |word| word.replace_all(text, "{$0}").into_owned())
}

/// Names `roots` by the shortest `PREFIX*` that matches several of them and no other module, or else in full.
fn globs(roots: &BTreeSet<&str>, modules: &[String]) -> Vec<String> {
    let mut globs = BTreeSet::new();
    for root in roots {
        let name_start = root.rfind('/').map_or(0, |slash| slash + 1);
        let word_ends = root[name_start..].match_indices(['-', '_']).map(|(at, _)| name_start + at + 1);
        let fits = |prefix: &&str| {
            let is_match =
                |it: &&String| *it != "." && it.strip_prefix(prefix).is_some_and(|rest| !rest.contains('/'));
            let mut matched = modules.iter().filter(is_match);
            *root != "." && matched.clone().count() > 1 && matched.all(|module| roots.contains(&**module))
        };
        let prefix = std::iter::once(name_start).chain(word_ends).map(|end| &root[..end]).find(fits);
        globs.insert(prefix.map_or_else(|| globset::escape(root), |prefix| globset::escape(prefix) + "*"));
    }
    globs.into_iter().collect()
}
