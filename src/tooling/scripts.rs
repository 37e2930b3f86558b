//! Reports what the migration breaks in scripts, CI files and Dockerfiles. It changes none of them.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::commands::{Checker, Problem};
use super::versions::{FIRST_MODERN_TERRAGRUNT, TERRAGRUNT};
use super::{Tree, Versions, pins, words};
use crate::analysis::Disk;
use crate::migration::{Detail, Location, Message};
use crate::rewrite::{Stage, Switch, TransformDoc};
use crate::system::git;
use crate::terraform::version::Version;
use crate::text::{Form, LineIndex, Span};
use crate::{Finding, Level, Migration, Target};

pub(crate) static SCRIPTS: TransformDoc = TransformDoc {
    name: "scripts",
    stage: Stage::Stamp,
    switch: Switch::Skippable,
    lines: &[
        " Reports the lines of scripts, CI files and Dockerfiles that stop working with the migrated code.",
        "",
        " Each finding gives the text to write instead. tflift changes no script and adds no comment to one, so a later",
        " run reports whatever is left. It reads only files that git tracks, and only once the modules beside them are",
        " migrated. `tflift cutover` does not wait for these findings.",
        "",
        " ## When it is manual",
        "",
        " - An image, a download or a version input names Terraform 0.11 or Terragrunt 0.18.",
        " - A command or a flag is gone, such as `init -get-plugins`, `destroy -force`, `plan FOLDER` or `plan-all`.",
        " - A `-var` flag or a `TF_VAR_` setting names a variable that was renamed.",
        " - `$(terraform output name)` is used as text. 1.x prints quotes around it, so the script breaks silently.",
        "",
        " ## When to review",
        "",
        " `$(terraform output name)` is used beside code that was on 1.x already, so the script may expect the quotes.",
    ],
};

const EXTENSIONS: [&str; 12] =
    ["bash", "bat", "dockerfile", "env", "groovy", "mk", "ps1", "sh", "toml", "yaml", "yml", "zsh"];
const NAMES: [&str; 9] = [
    ".envrc",
    "Containerfile",
    "Dockerfile",
    "GNUmakefile",
    "Jenkinsfile",
    "Justfile",
    "Makefile",
    "justfile",
    "makefile",
];

/// The program, or the name of a version input, and then a version before 1.0.
static NAMED_VERSION: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let input = r#"(?:terraform|terragrunt|tf|tg)[_-]?(?:actions_)?(?:version|ver|release)["']?\s*(?:[:?]?=|:-?|\s)\s*["']?(?:\$\{\w+:?[-=]["']?)?"#;
    let others = r"/terra(?:form|grunt):|hashicorp\.com/terraform/|terragrunt/releases/download/|(?:tfenv|tgenv) (?:install|use) |tfswitch ";
    Regex::new(&format!(r"(?i)((?:^|[^a-z0-9]){input}|{others})v?(0\.\d+(?:\.\d+)?)\b")).ok()
});

pub(super) fn check(migration: &Migration, tree: &Tree<'_>, versions: &Versions) -> Vec<Finding> {
    let tops: BTreeSet<&Path> = tree.scope.folders().filter_map(git::enclosing_repository).collect();
    let mut findings = Vec::new();
    for top in tops.into_iter().filter(|_| !tree.modules.is_empty()) {
        for path in
            git::tracked(top).iter().filter(|path| may_be_script(path) && tree.scope.is_writable(path))
        {
            // A script is taken to run the nearest modules.
            let has_modules =
                |folder: &&Path| tree.modules.iter().any(|(module, _)| module.starts_with(folder));
            let Some(first) = path.ancestors().find(has_modules).and_then(|it| tree.first_version(it)) else {
                continue;
            };
            let Some((_, bytes)) =
                tree.scope.read(path).filter(|(real, bytes)| real == path && is_script(path, bytes))
            else {
                continue;
            };
            let is_folder = |word: &str| {
                [&path.with_file_name(""), top]
                    .iter()
                    .any(|it| !word.starts_with('/') && it.join(word).is_dir())
            };
            let script = Script {
                first,
                versions,
                checker: Checker { variables: &migration.variables, is_folder: &is_folder },
            };
            let (text, _) = Form::decode(&bytes);
            let lines = LineIndex::new(&text);
            let finding = |problem| script.finding(problem, &tree.scope.display(path), &text, &lines);
            findings.extend(script.problems(&text).into_iter().map(finding));
        }
    }
    findings
}

fn has_known_name(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let has_extension =
        path.extension().is_some_and(|it| EXTENSIONS.iter().any(|known| it.eq_ignore_ascii_case(known)));
    let is_named = NAMES.iter().any(|known| {
        name.strip_prefix(known).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '-']))
    });
    (has_extension || is_named && !name.ends_with(".md"))
        && !pins::ATLANTIS.contains(&&*name)
        && name != crate::config::FILE_NAME
}

fn may_be_script(path: &Path) -> bool {
    has_known_name(path) || path.extension().is_none()
}

/// A file without an extension is a script if its first line names a shell.
fn is_script(path: &Path, bytes: &[u8]) -> bool {
    let first_line = bytes.split(|byte| *byte == b'\n').next().unwrap_or_default();
    has_known_name(path) || first_line.starts_with(b"#!") && memchr::memmem::find(first_line, b"sh").is_some()
}

struct Script<'a> {
    /// The first version of Terraform that can run the modules.
    first: Version,
    versions: &'a Versions,
    checker: Checker<'a>,
}

impl Script<'_> {
    fn problems(&self, text: &str) -> Vec<Problem> {
        let mut problems = Vec::new();
        for (start, line) in words::code_lines(text) {
            let lower = line.to_ascii_lowercase();
            if !["terra", "tf", "tg"].iter().any(|part| lower.contains(part)) {
                continue;
            }
            problems.extend(self.old_versions(line, start));
            problems.extend(self.renamed_settings(line, start));
            problems.extend(words::calls(line, start).iter().flat_map(|call| self.checker.problems(call)));
        }
        problems
    }

    fn old_versions(&self, line: &str, start: usize) -> Vec<Problem> {
        let Some(pattern) = NAMED_VERSION.as_ref().filter(|_| line.contains("0.")) else { return Vec::new() };
        let problem = |found: regex_lite::Captures<'_>| {
            let (name, old) = (found.get(1)?.as_str().to_ascii_lowercase(), found.get(2)?);
            let (program, first, help) = match self.versions.target {
                _ if name.contains("terragrunt") || name.contains("tg") => {
                    ("Terragrunt", FIRST_MODERN_TERRAGRUNT, format!("write `{TERRAGRUNT}`"))
                }
                Target::OpenTofu => {
                    ("Terraform", self.first, format!("install OpenTofu {} instead", self.versions.program))
                }
                Target::Terraform => ("Terraform", self.first, format!("write `{}`", self.versions.program)),
            };
            (Version::parse(old.as_str())? < first).then(|| Problem {
                span: Span::new(start + old.start(), start + old.end()),
                what: format!("{program} {} cannot run the migrated code", old.as_str()),
                help,
                may_be_meant: false,
            })
        };
        pattern.captures_iter(line).filter_map(problem).collect()
    }

    /// The `TF_VAR_` settings of variables that were renamed. 1.x ignores them silently.
    fn renamed_settings(&self, line: &str, start: usize) -> Vec<Problem> {
        const PREFIX: &str = "TF_VAR_";
        let problem = |(at, _)| {
            let rest: &str = &line[at + PREFIX.len()..];
            let old = rest.split(|it: char| !it.is_alphanumeric() && !"_-.".contains(it)).next()?;
            self.checker.new_name(old).map(|new| Problem {
                span: Span::new(start + at, start + at + PREFIX.len() + old.len()),
                what: format!("the variable `{old}` was renamed"),
                help: format!("write `{PREFIX}{new}`"),
                may_be_meant: false,
            })
        };
        line.match_indices(PREFIX).filter_map(problem).collect()
    }

    fn finding(&self, problem: Problem, path: &Path, text: &str, lines: &LineIndex) -> Finding {
        let was_on_1_x = self.first == Version::FIRST_MODERN;
        let Location { line, column, excerpt } = Location::new(text, lines, problem.span);
        let parts = Message::from(problem.what).with(Detail::Help, problem.help);
        Finding {
            name: SCRIPTS.name.to_owned(),
            level: if problem.may_be_meant && was_on_1_x { Level::Review } else { Level::Manual },
            path: path.to_owned(),
            line,
            column,
            message: parts.to_string(),
            headline: false,
            parts,
            excerpt,
            also: Vec::new(),
        }
    }
}
