//! The report of `tflift state`: the changes, and the commands that take this state to 1.x.

use std::fmt::Write;
use std::path::Path;

use console::style;

use super::{plural, runbook};
use crate::Options;
use crate::config::BackendConfig;
use crate::runner::secrets;
use crate::state::Repair;
use crate::state::locate::StateHome;
use crate::system::escape::{self, shell_path, shell_word};
use crate::terraform::handover::{self, Step};

pub(crate) struct RepairReport<'a> {
    pub(crate) repair: &'a Repair,
    /// The state's path as the user gave it. `file` is its absolute path.
    pub(crate) given: &'a Path,
    pub(crate) file: &'a Path,
    pub(crate) config: &'a Path,
    /// Set if this run has written the file.
    pub(crate) backup: Option<&'a Path>,
    /// Whether this run or an earlier one has repaired the file.
    pub(crate) was_repaired: bool,
    /// Whether a push of the file by 0.11 could overwrite an apply, because no repair has lowered its serial.
    pub(crate) is_unsafe_to_push: bool,
    pub(crate) home: &'a StateHome,
    /// Whether Terraform runs through Terragrunt.
    pub(crate) is_unit: bool,
    pub(crate) workspace: Option<&'a str>,
    /// The `-backend-config` arguments of this state, if `tflift.toml` gives them.
    pub(crate) backend_config: Option<&'a [BackendConfig]>,
    pub(crate) options: &'a Options,
}

pub(crate) fn render(report: &RepairReport<'_>) -> String {
    let RepairReport { repair, given, .. } = report;
    let name = escape::path(given);
    let count = plural(repair.changes.len(), "change");
    let heading = match report.backup {
        _ if repair.changes.is_empty() => format!("{name}: nothing to do."),
        Some(_) => format!("Made {count} in {name}:"),
        None => format!("Would make {count} in {name}:"),
    };
    let mut out = format!("{}\n", style(heading).bold());
    for change in &repair.changes {
        let _ = writeln!(out, "  {}", escape::terminal(&change.to_string()));
    }
    let assumed: Vec<String> = repair.assumptions.iter().map(ToString::to_string).collect();
    let assumed = (!assumed.is_empty()).then(|| format!("the repair uses {}", assumed.join(", ")));
    let pending = repair.notes.iter().map(ToString::to_string);
    for note in assumed.filter(|_| !repair.changes.is_empty()).into_iter().chain(pending) {
        let _ = writeln!(out, "{}: {}", style("note").bold(), escape::terminal(&note));
    }
    if let Some(backup) = report.backup {
        let here = std::env::current_dir().unwrap_or_default();
        let backup = backup.strip_prefix(here).unwrap_or(backup);
        let _ = writeln!(out, "The original state is backed up in {}", escape::path(backup));
    }

    let mut steps = Vec::new();
    if report.backup.is_none() && !repair.changes.is_empty() {
        steps.push("To make the changes, run the same command with --write added.\n".to_owned());
    }
    steps.extend(report.put_back());
    steps.extend(report.raise_version());
    steps.push(report.closing_commands());
    let _ = writeln!(out, "\n{}", style("Next:").bold());
    for (number, step) in (1..).zip(steps) {
        let _ = write!(out, "  {number}. {step}");
    }
    out
}

impl RepairReport<'_> {
    /// One line of the script. Each line names the workspace, because `rm -rf .terraform` resets the
    /// selection.
    fn command(&self, command: &str, remark: &str) -> String {
        let is_named = |name: &&str| *name != "default" || !matches!(self.home, StateHome::InPlace { .. });
        let workspace =
            self.workspace.filter(is_named).map(|name| format!("TF_WORKSPACE={} ", shell_word(name)));
        line(&(workspace.unwrap_or_default() + command), remark)
    }

    /// The step that puts a repaired copy where Terraform reads the state.
    fn put_back(&self) -> Option<String> {
        let is_unchanged = self.repair.changes.is_empty();
        if is_unchanged && !self.was_repaired {
            return None;
        }
        let unless_done = if is_unchanged { " unless you already have" } else { "" };
        let push =
            |program: &str| self.command(&format!("{program} state push {}", shell_path(self.file)), "");
        match self.home {
            StateHome::InPlace { .. } => None,
            StateHome::Elsewhere(path) => Some(format!(
                "Terraform reads the default workspace's state from {}. Put this file there{unless_done}, or back where it came from.\n",
                escape::path(path)
            )),
            StateHome::Remote(_) if self.is_unsafe_to_push => Some(
                "Do not push this file: it could overwrite a newer state. If the repaired state is not in the \
                 backend yet, pull the state again and repair that copy.\n"
                    .to_owned(),
            ),
            StateHome::Remote(backend) if self.repair.is_legacy && self.repair.is_upgrade => {
                Some(self.push_converted(backend))
            }
            StateHome::Remote(backend) if self.is_unit && self.repair.is_legacy => Some(format!(
                "In the checkout of the old code, push it to the {} backend with Terragrunt 0.18 and Terraform \
                 0.11{unless_done}:\n{}",
                escape::terminal(backend),
                push("terragrunt-0.18")
            )),
            StateHome::Remote(backend) if self.repair.is_legacy => Some(format!(
                "In the checkout of the old code, push it to the {} backend with Terraform 0.11{unless_done}:\n{}",
                escape::terminal(backend),
                push("terraform-0.11")
            )),
            StateHome::Remote(_) => Some(format!(
                "In the root's folder, push it{unless_done}:\n{}",
                push(if self.is_unit { "terragrunt" } else { runbook::program(self.options.target) })
            )),
        }
    }

    /// The step for a state that now has format 4. A push by 0.11 would erase its resources.
    fn push_converted(&self, backend: &str) -> String {
        let target = self.options.target;
        let command = if self.is_unit { runbook::unit_command } else { runbook::command };
        let program =
            if self.is_unit { "terragrunt run --no-auto-init --" } else { runbook::program(target) };
        let init = command(Step::FirstInit, target, self.init_flags().unwrap_or_default());
        format!(
            "In the root's folder, push it to the {} backend with {}, never with 0.11. If that cannot read the \
             stored state, use `tflift cutover`:\n{}{}{}",
            escape::terminal(backend),
            runbook::product(target),
            line(&command(Step::RemoveDataDir, target, Vec::new()), ""),
            self.command(&init, runbook::FIRST_INIT_REMARK),
            self.command(&format!("{program} state push {}", shell_path(self.file)), "")
        )
    }

    /// A workspace of the `remote` backend has a Terraform version of its own.
    fn raise_version(&self) -> Option<String> {
        let is_hosted = matches!(self.home, StateHome::Remote(backend) if backend == "remote");
        (is_hosted && self.repair.is_legacy).then(|| {
            "In the workspace's settings in HCP Terraform or Terraform Enterprise, raise the Terraform version to \
             the one that you run below. Until then, its runs use 0.11, and `state replace-provider` fails with \
             \"Terraform version mismatch\".\n"
                .to_owned()
        })
    }

    /// The flags of `init`, quoted for the shell. `None` if they are unknown or hold a secret.
    fn init_flags(&self) -> Option<Vec<String>> {
        let flag = |argument: &BackendConfig| match argument {
            BackendConfig::File(path) => Some(format!("-backend-config={}", shell_path(path))),
            BackendConfig::Setting { name, value } if secrets::is_secret_setting(name, value) => None,
            BackendConfig::Setting { name, value } => {
                Some(shell_word(&format!("-backend-config={name}={value}")))
            }
        };
        self.backend_config?.iter().map(flag).collect()
    }

    fn closing_commands(&self) -> String {
        let repair = self.repair;
        let workspace = match (self.home, self.workspace) {
            (StateHome::InPlace { .. }, _) | (_, Some(_)) => "",
            _ => ", and with TF_WORKSPACE set if the workspace is not the default",
        };
        let init_flags = if self.is_unit { Some(Vec::new()) } else { self.init_flags() };
        // `.terraform` holds the only record of those flags.
        let reminder =
            if repair.is_legacy && init_flags.is_none() && matches!(self.home, StateHome::Remote(_)) {
                " these commands. Add to each `init` the -backend-config flags that 0.11 got, if any"
            } else {
                ""
            };
        let init_flags = init_flags.unwrap_or_default();
        let mut out = format!("With {}{workspace}, run{reminder}:\n", runbook::product(self.options.target));
        if self.config != Path::new(".") {
            out += &line(&format!("cd {}", shell_path(self.config)), "");
        }
        if self.is_unit {
            out += &line(&runbook::choose_program(self.options.target), "");
        }
        let command = if self.is_unit { runbook::unit_command } else { runbook::command };
        let absolute = |path| std::path::absolute(path).unwrap_or_else(|_| Path::to_owned(path));
        let files: Vec<String> = self
            .options
            .var_files
            .iter()
            .map(|it| format!("-var-file={}", shell_path(&absolute(it))))
            .collect();
        let expected =
            if repair.notes.is_empty() { "expect no changes" } else { "expect only what the notes say" };
        // The `--var` flags are not repeated, because their values may be secrets.
        let vars = if self.options.vars.is_empty() { "" } else { "; add your -var flags here and below" };
        let plan_remark = format!("{expected}{vars}");
        for step in handover::steps(repair.is_legacy, &repair.providers) {
            let command = |flags| command(step, self.options.target, flags);
            out += &match step {
                Step::RemoveDataDir if self.is_unit => line(&command(Vec::new()), runbook::CACHE_REMARK),
                Step::RemoveDataDir => line(&command(Vec::new()), ""),
                Step::FirstInit => self.command(&command(init_flags.clone()), runbook::FIRST_INIT_REMARK),
                Step::ReplaceProvider { .. } => self.command(&command(vec!["-auto-approve".to_owned()]), ""),
                Step::Init => self.command(&command(init_flags.clone()), ""),
                Step::Plan => self.command(&command(files.clone()), &plan_remark),
                Step::RefreshOnly => self.command(&command(files.clone()), ""),
            };
        }
        out
    }
}

fn line(command: &str, remark: &str) -> String {
    runbook::line("       ", command, remark)
}
