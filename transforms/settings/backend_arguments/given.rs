//! Reports the `-backend-config` settings of a root that tflift cannot see or cannot update.

use super::settings::{is_editable, kind_of};
use super::{is_rejected, remedy};
use crate::analysis::backend::Backend;
use crate::analysis::{Context, InitArgument, Module};
use crate::rewrite::{Findings, Fix};
use crate::terraform::backend_arguments::{changes, current_value};

pub(super) fn report<'a>(
    cx: &Context<'a>,
    module: &Module<'a>,
    backend: Backend<'a>,
    findings: &mut Findings,
) {
    let kind = kind_of(cx, backend);
    let inits = &module.folder.state_inputs.inits;
    let is_empty = backend.settings.is_some_and(|body| body.items().next().is_none());
    // Terragrunt passes the settings itself.
    let is_run_by_hand = !module.folder.is_run_by_unit && !module.assignments.contains_key("terragrunt");
    let is_legacy = module.was_legacy() && !module.folder.guessed;
    if inits.is_empty() && is_empty && kind != "local" && is_legacy && is_run_by_hand {
        let message = "this backend gets its settings from `-backend-config`, so tflift cannot check that 1.x accepts \
                       them; it rejects `lock_table`, for example. Name them in tflift.toml, which `tflift cutover \
                       --suggest` drafts";
        findings.review(backend.kind, Fix::none(), message);
    }

    let mut problems = Vec::new();
    let mut version = None;
    for argument in inits.iter().flatten() {
        let (place, settings) = match argument {
            InitArgument::Setting { name, value } => ("tflift.toml".to_owned(), vec![(&**name, &**value)]),
            InitArgument::File(file) if is_editable(cx, cx.backend_file(*file), &kind) => continue,
            InitArgument::File(file) => {
                let body = cx.backend_file(*file);
                let settings =
                    body.items().map(|item| (item.name(), item.value.literal().unwrap_or_default()));
                (cx.disk.display(&body.document().path).display().to_string(), settings.collect())
            }
        };
        for (name, value) in settings {
            let change = changes(&kind).find(|change| change.old == name && is_rejected(cx, module, change));
            version = version.max(change.map(|change| change.since));
            let respelled = current_value(&kind, name, value).filter(|_| module.was_legacy());
            let remedy = change.map(remedy).or(respelled.map(|current| format!("set it to `{current}`")));
            let problem = remedy.map(|remedy| format!("`{name}` in {place}: {remedy}"));
            problems.extend(problem.filter(|problem| !problems.contains(problem)));
        }
    }
    if !problems.is_empty() {
        let message = format!(
            "`init` in 1.x rejects `-backend-config` settings that tflift cannot change. {}",
            problems.join("; ")
        );
        findings.manual_requiring(backend.kind, version.unwrap_or_default(), &message);
    }
}
