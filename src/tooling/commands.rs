//! The commands and flags that Terraform 1.x and today's Terragrunt no longer have. `.ci/steps/74-scripts.sh`
//! checks them against the programs.

use super::words::{Call, Program, Word};
use crate::terraform::names;
use crate::text::Span;

/// A part of a script that must change.
pub(super) struct Problem {
    pub(super) span: Span,
    pub(super) what: String,
    /// What to write instead.
    pub(super) help: String,
    /// Whether the script may have been written for 1.x and allow for it.
    pub(super) may_be_meant: bool,
}

/// The commands that had the flag, its name, and what to do.
const REMOVED_FLAGS: [(&[&str], &str, &str); 7] = [
    (&["init"], "get-plugins", "remove it, and pass `-plugin-dir` if providers must not be downloaded"),
    (&["init"], "verify-plugins", "remove it"),
    (&["validate"], "check-variables", "remove it; `validate` no longer needs values"),
    (&["destroy", "destroy-all"], "force", "write `-auto-approve`"),
    (&["plan", "show"], "module-depth", "remove it"),
    (
        &["taint", "untaint", "output"],
        "module",
        "put the module into the address, as in `module.app.aws_instance.web`",
    ),
    (&["import"], "provider", "remove it; the resource's block says which provider to use"),
];

const REMOVED_COMMANDS: [(&str, &str); 3] = [
    ("push", "use the `cloud` block, and run `plan` or `apply`"),
    ("0.12checklist", "remove this step"),
    ("0.12upgrade", "remove this step"),
];

/// These no longer take a folder as their last argument.
const TOOK_A_FOLDER: [&str; 5] = ["apply", "destroy", "init", "plan", "refresh"];
const TAKE_A_VALUE: [&str; 9] =
    ["backend-config", "backup", "from-module", "out", "plugin-dir", "state", "target", "var", "var-file"];

/// Terragrunt's flags whose new name is not just the old one without `terragrunt-`.
const RENAMED_FOR_TERRAGRUNT: [(&str, &str); 5] = [
    ("tfpath", "tf-path"),
    ("iam-role", "iam-assume-role"),
    ("ignore-dependency-errors", "queue-ignore-errors"),
    ("exclude-dir", "queue-exclude-dir"),
    ("include-dir", "queue-include-dir"),
];

/// Terragrunt passes these on only after `run --`.
const NOT_PASSED_ON: [&str; 7] = ["console", "env", "get", "providers", "taint", "untaint", "workspace"];

pub(super) struct Checker<'a> {
    /// The variables that the modules declare after the migration.
    pub(super) variables: &'a [String],
    /// Whether a word of the script names a folder.
    pub(super) is_folder: &'a dyn Fn(&str) -> bool,
}

fn problem(word: Word<'_>, what: String, help: impl Into<String>) -> Problem {
    Problem { span: word.span, what, help: help.into(), may_be_meant: false }
}

/// The name of a flag, without its dashes and its value.
fn flag_name<'a>(word: &Word<'a>) -> Option<&'a str> {
    word.text.strip_prefix('-')?.trim_start_matches('-').split('=').next()
}

impl Checker<'_> {
    pub(super) fn problems(&self, call: &Call<'_>) -> Vec<Problem> {
        let Some(at) = call.arguments.iter().position(|word| flag_name(word).is_none()) else {
            return Vec::new();
        };
        let command = call.arguments[at];
        let rest = &call.arguments[at + 1..];
        let mut problems = Vec::new();
        for (word, name) in rest.iter().filter_map(|word| Some((*word, flag_name(word)?))) {
            let removed = REMOVED_FLAGS
                .iter()
                .find(|(commands, flag, _)| *flag == name && commands.contains(&command.text));
            problems.extend(removed.map(|(.., help)| {
                problem(word, format!("1.x has no `-{name}` for `{}`", command.text), *help)
            }));
        }
        problems.extend(self.renamed_variables(rest));
        problems.extend(quoted_output(call, command, rest));
        match call.program {
            Program::Terraform => {
                let removed = REMOVED_COMMANDS.iter().find(|(name, _)| *name == command.text);
                problems.extend(
                    removed
                        .map(|(name, help)| problem(command, format!("1.x has no `{name}` command"), *help)),
                );
                problems.extend(self.folder_argument(command, rest));
            }
            Program::Terragrunt => {
                problems.extend(terragrunt_command(command));
                problems.extend(call.arguments.iter().filter_map(|word| terragrunt_flag(*word)));
            }
        }
        problems
    }

    fn renamed_variables(&self, arguments: &[Word<'_>]) -> Vec<Problem> {
        let mut problems = Vec::new();
        for (at, flag) in arguments.iter().enumerate().filter(|(_, word)| flag_name(word) == Some("var")) {
            let joined = flag
                .text
                .split_once('=')
                .map(|(_, text)| Word { text: text.trim_start_matches(['"', '\'']), ..*flag });
            let Some(assignment) = joined.or(arguments.get(at + 1).copied()) else { continue };
            let old = assignment.text.split('=').next().unwrap_or_default();
            problems.extend(self.new_name(old).map(|new| {
                problem(
                    assignment,
                    format!("the variable `{old}` was renamed"),
                    format!("write `-var {new}=...`"),
                )
            }));
        }
        problems
    }

    /// The name that the migration has given to the variable `old`.
    pub(super) fn new_name(&self, old: &str) -> Option<&String> {
        let is_declared = self.variables.iter().any(|name| name == old);
        self.variables.iter().find(|new| !is_declared && names::may_become(old, new))
    }

    fn folder_argument(&self, command: Word<'_>, arguments: &[Word<'_>]) -> Option<Problem> {
        let (last, before) = arguments.split_last().filter(|_| TOOK_A_FOLDER.contains(&command.text))?;
        let takes_it = |flag: &Word<'_>| {
            !flag.text.contains('=') && flag_name(flag).is_some_and(|it| TAKE_A_VALUE.contains(&it))
        };
        (!before.last().is_some_and(takes_it) && (self.is_folder)(last.text)).then(|| {
            let help = format!(
                "write `terraform -chdir={} {}`, after which paths and the local state start in that folder",
                last.text, command.text
            );
            problem(*last, format!("`{}` in 1.x takes no folder", command.text), help)
        })
    }
}

fn quoted_output(call: &Call<'_>, command: Word<'_>, arguments: &[Word<'_>]) -> Option<Problem> {
    let has_format = arguments.iter().any(|word| matches!(flag_name(word), Some("raw" | "json")));
    let name = arguments.iter().rfind(|word| flag_name(word).is_none() && word.text != "2")?;
    (call.is_captured && command.text == "output" && !has_format).then(|| {
        let what =
            "`output` in 1.x prints a string with its quotes, which silently changes this value".to_owned();
        Problem { may_be_meant: true, ..problem(command, what, format!("write `output -raw {}`", name.text)) }
    })
}

fn terragrunt_command(command: Word<'_>) -> Option<Problem> {
    let new = match command.text.strip_suffix("-all") {
        Some("run") => "run --all".to_owned(),
        Some(name @ ("plan" | "apply" | "destroy" | "output" | "validate")) => format!("run --all {name}"),
        None if NOT_PASSED_ON.contains(&command.text) => format!("run -- {}", command.text),
        _ => return None,
    };
    Some(problem(
        command,
        format!("today's Terragrunt has no `{}` command", command.text),
        format!("write `{new}`"),
    ))
}

fn terragrunt_flag(word: Word<'_>) -> Option<Problem> {
    let old = flag_name(&word)?.strip_prefix("terragrunt-")?;
    let help = match RENAMED_FOR_TERRAGRUNT.iter().find(|(name, _)| *name == old) {
        _ if old == "ignore-external-dependencies" => {
            "remove it; they are now left out by default".to_owned()
        }
        Some((_, new)) => format!("write `--{new}`"),
        None => format!("write `--{old}`"),
    };
    Some(problem(word, format!("today's Terragrunt has no `--terragrunt-{old}`"), help))
}
