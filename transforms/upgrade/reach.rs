use super::TEMPLATE;
use crate::analysis::{Context, Module};
use crate::migration::{Detail, Message};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::schema::{Mode, upgrades};
use crate::terraform::module_source::ModuleSource;

transform! {
    name: "latest-providers",
    stage: Upgrade,
    switch: Latest,

    /// Reports what `--providers latest` needs beyond the code, and what it cannot reach.
    ///
    /// ```diff
    ///  resource "random_pet" "name" {}
    /// ```
    ///
    /// ## When to review
    ///
    /// The state needs a repair before the next plan. Without it, today's providers refuse the state or replace
    /// resources. `tflift cutover` repairs it, and proves the result by a plan with a refresh.
    ///
    /// Other providers, such as google and azurerm, keep their versions. One `advice` finding says so.
    ///
    /// ## When it is manual
    ///
    /// - A module is remote, so its own arguments and version constraints stay old. Pass `--vendor`.
    /// - A local module, or a caller of an upgraded one, lies outside the paths of this run.
    pub(crate) struct Reach;
}

impl Transform for Reach {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for module in cx.modules() {
            report_other_providers(module, findings);
            if cx.is_upgraded(module) {
                report_callees(cx, module, findings);
            }
            if !cx.upgrades_below(module).is_empty() {
                report_state(cx, module, findings);
                report_callers(cx, module, findings);
            }
        }
    }
}

fn report_other_providers(module: &Module<'_>, findings: &mut Findings) {
    let mut named = module.wiring().providers().into_iter();
    if let Some((_, at)) = named.find(|(name, _)| *name != TEMPLATE && upgrades::latest(name).is_none()) {
        let message = Message::from("`--providers latest` moves only aws and the utility providers")
            .with(Detail::Note, "this provider and the others keep their versions");
        findings.advice(at, message.once());
    }
}

fn report_state<'a>(cx: &Context<'a>, module: &Module<'a>, findings: &mut Findings) {
    let has_objects = |below: &&Module<'a>| {
        below
            .resources
            .keys()
            .any(|it| it.mode == Mode::Managed && cx.upgrade_to(below, it.provider()).is_some())
    };
    let first = module.documents.iter().find_map(|document| document.items().next());
    if let Some(first) =
        first.filter(|_| module.callers.is_empty() && cx.modules_below(module).iter().any(has_objects))
    {
        findings.state_changes(
            first.key(),
            Fix::none(),
            module.id,
            "resources as the older providers wrote them",
        );
    }
}

fn report_callees<'a>(cx: &Context<'a>, module: &Module<'a>, findings: &mut Findings) {
    for call in module.calls.values() {
        let Some((item, source)) = call.get("source").zip(call.literal("source")) else { continue };
        let callee = module.callee(call).map(|id| cx.module(id));
        let is_behind = callee.is_none_or(|it| !it.folder.writable && !cx.upgrades_below(it).is_empty());
        let is_remote = callee.map_or(ModuleSource(source).needs_download(), |it| it.folder.installed);
        if !is_behind || callee.is_none() && !is_remote {
            continue;
        }
        let (place, help) = if is_remote {
            (
                "is remote",
                "pass `--vendor vendor` to copy and upgrade it, or pin a version that supports them",
            )
        } else {
            ("is not being migrated", "add its folder to the paths of this run")
        };
        let problem = format!("this module {place}, so it was not moved to today's providers");
        findings.manual(item.value, Message::from(problem).with(Detail::Help, help));
    }
}

/// `unmigrated-modules` reports the callers that are 0.11 code.
fn report_callers<'a>(cx: &Context<'a>, module: &Module<'a>, findings: &mut Findings) {
    let callers = module.callers.iter().map(|(caller, _)| cx.module(*caller));
    let mut left_behind = callers.filter(|caller| !caller.folder.writable && !caller.was_legacy());
    let first = module.documents.iter().find_map(|document| document.items().next());
    if let Some((caller, first)) = left_behind.next().zip(first) {
        let caller = cx.disk.display(&caller.folder.path);
        let problem =
            format!("{} calls this module, and was not moved to today's providers", caller.display());
        let message = Message::from(problem).with(Detail::Help, "add its folder to the paths of this run");
        findings.manual_without_comment(first.key(), message);
    }
}
