//! The report of `tflift state`: the changes, and the commands that take this state to 1.x.

use std::fmt::Write;
use std::path::Path;

use console::style;

use super::{plural, runbook};
use crate::Options;
use crate::state::Repair;
use crate::state::locate::StateHome;
use crate::system::escape::{self, shell_word, slashed};

pub(crate) struct Outcome<'a> {
    pub(crate) repair: &'a Repair,
    /// The state's file as it was named, and its absolute path.
    pub(crate) given: &'a Path,
    pub(crate) file: &'a Path,
    pub(crate) config: &'a Path,
    /// Set if this run has written the file.
    pub(crate) backup: Option<&'a Path>,
    /// This run or an earlier one has written it.
    pub(crate) was_repaired: bool,
    pub(crate) home: &'a StateHome,
    pub(crate) workspace: Option<&'a str>,
    pub(crate) options: &'a Options,
}

pub(crate) fn render(outcome: &Outcome<'_>) -> String {
    let Outcome { repair, given, .. } = outcome;
    let (name, count) = (escape::path(given), plural(repair.changes.len(), "change"));
    let heading = match outcome.backup {
        _ if repair.changes.is_empty() => format!("{name}: nothing to do."),
        Some(_) => format!("Made {count} in {name}:"),
        None => format!("Would make {count} in {name}:"),
    };
    let mut out = format!("{}\n", style(heading).bold());
    for change in &repair.changes {
        let _ = writeln!(out, "  {}", escape::terminal(&change.to_string()));
    }
    let assumed: Vec<String> = repair.assumptions.iter().map(ToString::to_string).collect();
    let assumed = (!assumed.is_empty()).then(|| format!("this takes {}", assumed.join(", ")));
    for note in assumed.iter().filter(|_| !repair.changes.is_empty()).chain(&repair.notes) {
        let _ = writeln!(out, "{}: {}", style("note").bold(), escape::terminal(note));
    }
    if let Some(backup) = outcome.backup {
        let here = std::env::current_dir().unwrap_or_default();
        let backup = backup.strip_prefix(here).unwrap_or(backup);
        let _ = writeln!(out, "The state as it was is kept in {}", escape::path(backup));
    }

    let mut steps = Vec::new();
    if outcome.backup.is_none() && !repair.changes.is_empty() {
        steps.push("To make the changes, run the same command with --write added.\n".to_owned());
    }
    steps.extend(outcome.put_back());
    steps.push(outcome.closing_commands());
    let _ = writeln!(out, "\n{}", style("Next:").bold());
    for (number, step) in (1..).zip(steps) {
        let _ = write!(out, "  {number}. {step}");
    }
    out
}

fn word(path: &Path) -> String {
    shell_word(&slashed(path))
}

impl Outcome<'_> {
    /// A line of the script. The workspace is named each time, as `rm -rf .terraform` forgets it.
    fn command(&self, command: &str, remark: &str) -> String {
        let is_named = |name: &&str| *name != "default" || !matches!(self.home, StateHome::InPlace { .. });
        let workspace =
            self.workspace.filter(is_named).map(|name| format!("TF_WORKSPACE={} ", shell_word(name)));
        line(&(workspace.unwrap_or_default() + command), remark)
    }

    /// How a copy takes the place of the state that Terraform reads.
    fn put_back(&self) -> Option<String> {
        let unless_done = match self.repair.changes.is_empty() {
            true if self.was_repaired => " unless that is done",
            true => return None,
            false => "",
        };
        let push = |program: &str| self.command(&format!("{program} state push {}", word(self.file)), "");
        match self.home {
            StateHome::InPlace { .. } => None,
            StateHome::Elsewhere(path) => Some(format!(
                "Terraform reads the default workspace's state from {}. Put this file there{unless_done}, or where it came from.\n",
                escape::path(path)
            )),
            StateHome::Remote(backend) if self.repair.is_legacy => Some(format!(
                "In the checkout of the old code, push it to the {} backend with Terraform 0.11{unless_done}:\n{}",
                escape::terminal(backend),
                push("terraform-0.11")
            )),
            StateHome::Remote(_) => Some(format!(
                "In the root's folder, push it{unless_done}:\n{}",
                push(runbook::program(self.options.target))
            )),
        }
    }

    fn closing_commands(&self) -> String {
        let (repair, program) = (self.repair, runbook::program(self.options.target));
        let run = |arguments: &str, remark: &str| self.command(&format!("{program} {arguments}"), remark);
        let workspace = match (self.home, self.workspace) {
            (StateHome::InPlace { .. }, _) | (_, Some(_)) => "",
            _ => ", and with TF_WORKSPACE set if the workspace is not the default",
        };
        let mut out = format!("With {}{workspace}, run:\n", runbook::product(self.options.target));
        if self.config != Path::new(".") {
            let folder = if slashed(self.config).starts_with('-') {
                &Path::new(".").join(self.config)
            } else {
                self.config
            };
            out += &line(&format!("cd {}", word(folder)), "");
        }
        if repair.is_legacy {
            out += &line("rm -rf .terraform", "");
        }
        if !repair.providers.is_empty() {
            out += &run("init", "may fail on a legacy provider address; go on");
        }
        for (old, new) in &repair.providers {
            out += &run(
                &format!("state replace-provider -auto-approve -- {} {}", shell_word(old), shell_word(new)),
                "",
            );
        }
        let absolute = |path| std::path::absolute(path).unwrap_or_else(|_| Path::to_owned(path));
        let files: String =
            self.options.var_files.iter().map(|it| format!(" -var-file={}", word(&absolute(it)))).collect();
        let expected =
            if repair.notes.is_empty() { "expect no changes" } else { "expect only what the notes say" };
        // Their values may be secrets.
        let vars = if self.options.vars.is_empty() { "" } else { "; add your -var flags here and below" };
        out += &run("init", "");
        out += &run(&format!("plan{files}"), &format!("{expected}{vars}"));
        out + &run(&format!("apply -refresh-only{files}"), "")
    }
}

fn line(command: &str, remark: &str) -> String {
    if remark.is_empty() { format!("       {command}\n") } else { format!("       {command}  # {remark}\n") }
}
