use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::analysis::dialect::legacy_code;
use crate::analysis::{Context, Declaration, Module};
use crate::migration::{Detail, Message};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::Node;
use crate::system::paths::normalize;
use crate::terraform::module_source::{ModuleSource, SourceKind};
use crate::terraform::version::{Constraint, Version};
use crate::text::listing;

transform! {
    name: "unmigrated-modules",
    stage: Meaning,

    /// Reports the 0.11 modules that belong with the migrated ones, but that this run does not migrate.
    ///
    /// Such a module is outside the given paths, is excluded, or shares a file with a module that is. Pass
    /// all of the modules to one run, or run tflift at the top of the repository. Separate runs are less
    /// reliable, because a caller may have to change together with its module.
    ///
    /// ## When to review
    ///
    /// A migrated module calls one that may still be 0.11 code. 1.x would reject that module, or silently
    /// compute different values, so migrate it before the next plan.
    ///
    /// Only examples are left behind among the callers of a migrated module. They manage no infrastructure.
    ///
    /// ## When it is manual
    ///
    /// - A 0.11 module in the repository calls a migrated one, which Terraform 0.11 can no longer load. A
    ///   caller that tflift cannot read, as when git-crypt has encrypted one of its files, counts too.
    /// - A module is skipped because one of its files, such as the target of a link, cannot be changed.
    /// - A called local module is missing, as it is in a git submodule that was not checked out.
    ///
    /// The first two get no `TFLIFT-TODO` comment, because another run of tflift is all that they need.
    pub(crate) struct UnmigratedModules;
}

/// A message names at most this many callers.
const LISTED_CALLERS: usize = 20;

impl Transform for UnmigratedModules {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for module in cx.modules() {
            module.calls.values().for_each(|call| check_callee(cx, module, call, findings));
            if module.was_legacy() || rejects_legacy(module) {
                check_callers(cx, module, findings);
            }
            if module.was_legacy() {
                check_unread_callers(cx, module, findings);
            }
        }
        cx.all_modules().iter().for_each(|module| report_skipped(cx, module, findings));
    }
}

fn check_callee<'a>(cx: &Context<'a>, caller: &Module<'a>, call: &Declaration<'a>, findings: &mut Findings) {
    let Some((item, source)) = call.get("source").zip(call.literal("source")) else { return };
    let folder = caller.folder.path.join(source);
    let is_left_behind = match caller.callee(call).map(|id| cx.module(id)) {
        Some(callee) => is_left_behind(callee) && (caller.was_legacy() || legacy_code(cx, callee).is_some()),
        None if !caller.was_legacy() => false,
        // An unreadable module under the given paths is already reported as an error.
        None if holds_code(cx, &folder) => !is_under_the_paths(cx, &normalize(&folder)),
        None => {
            let is_archive = || cx.disk.files_below(&folder).contains(&folder);
            if is_local_folder(source) && !is_archive() {
                let problem = format!("the module in `{source}` is missing, so it was not migrated");
                let help = "restore it, with `git submodule update --init` if it is a submodule, and run tflift again";
                findings.manual(item.value, Message::from(problem).with(Detail::Help, help));
            }
            false
        }
    };
    if is_left_behind {
        let message = format!(
            "{} may still be 0.11 code, but is not migrated by this run; migrate it together with its callers \
             before the next plan",
            cx.disk.display(&normalize(&folder)).display()
        );
        findings.review(item.value, Fix::none(), message).headline();
    }
}

/// Names the 0.11 modules that call `module`, directly or through each other.
fn check_callers<'a>(cx: &Context<'a>, module: &Module<'a>, findings: &mut Findings) {
    let mut callers = BTreeMap::new();
    let mut pending = vec![module];
    while let Some(callee) = pending.pop() {
        let left =
            callee.callers.iter().map(|(caller, _)| cx.module(*caller)).filter(|it| is_left_behind(it));
        pending.extend(left.filter(|caller| callers.insert(&caller.folder.path, *caller).is_none()));
    }
    // Beside a module that was migrated earlier, a caller whose language is a guess is likely to be modern too.
    callers.retain(|_, caller| module.was_legacy() || !caller.folder.guessed);
    report_callers(cx, module, &callers, "0.11 code that calls it", findings);
}

/// Names the callers that have a broken or an encrypted file. One under the given paths is already an error.
fn check_unread_callers<'a>(cx: &Context<'a>, module: &Module<'a>, findings: &mut Findings) {
    let unread = module.folder.unread_callers.iter().map(|id| cx.module(*id));
    let outside = unread.filter(|it| !it.folder.installed && !is_under_the_paths(cx, &it.folder.path));
    let callers = outside.map(|caller| (&caller.folder.path, caller)).collect();
    report_callers(cx, module, &callers, "a caller that tflift could not read", findings);
}

fn report_callers<'a>(
    cx: &Context<'a>,
    module: &Module<'a>,
    callers: &BTreeMap<&PathBuf, &Module<'a>>,
    description: &str,
    findings: &mut Findings,
) {
    if callers.is_empty() {
        return;
    }
    let Some(start) = start_of(module) else { return };
    let names = callers.keys().map(|path| cx.disk.display(path).display().to_string());
    let problem = format!(
        "Terraform 0.11 cannot load this module once it is migrated, but this run leaves {description} in {}",
        listing(names, LISTED_CALLERS)
    );
    let help = "migrate those callers too. Add them to the paths, or run tflift at the top of the repository";
    let message = Message::from(problem).with(Detail::Help, help);
    if callers.values().all(|caller| caller.is_example()) {
        findings.review(start, Fix::none(), message);
    } else {
        findings.manual_without_comment(start, message).headline();
    }
}

fn rejects_legacy(module: &Module<'_>) -> bool {
    let mut constraints =
        module.setting("required_version").filter_map(|it| Constraint::parse(it.value.literal()?));
    constraints.any(|constraint| constraint.lowest >= Version::FIRST_MODERN)
}

fn report_skipped<'a>(cx: &Context<'a>, module: &Module<'a>, findings: &mut Findings) {
    let Some(file) = module.folder.held_back_by else { return };
    let Some(start) = start_of(module) else { return };
    let problem = format!(
        "the module in {} was not migrated, because its file {} is excluded, outside the given paths, or shared \
         with a module that is not migrated",
        cx.disk.display(&module.folder.path).display(),
        cx.disk.display(&cx.estate.documents[file.0].path).display()
    );
    let help = "run tflift on a folder that holds that file and every module that uses it";
    findings.manual_without_comment(start, Message::from(problem).with(Detail::Help, help)).headline();
}

fn is_under_the_paths(cx: &Context<'_>, folder: &Path) -> bool {
    cx.disk.is_writable(&folder.join("main.tf"))
}

fn is_left_behind(module: &Module<'_>) -> bool {
    module.was_legacy() && !module.folder.writable && !module.folder.installed
}

/// Where a finding about the whole module goes: at its first block, in a file of its own if it has one.
fn start_of<'a>(module: &Module<'a>) -> Option<Node<'a>> {
    let blocks = module.documents.iter().filter_map(|document| document.items().next());
    let first = blocks.min_by_key(|block| block.node.document().path.parent() != Some(&module.folder.path));
    first.map(|block| block.key()).or_else(|| Some(module.documents.first()?.root()))
}

fn holds_code(cx: &Context<'_>, folder: &Path) -> bool {
    let is_code = |file: &Path| [".tf", ".tf.json"].iter().any(|it| file.to_string_lossy().ends_with(it));
    cx.disk.files_below(folder).iter().any(|file| file.parent() == Some(folder) && is_code(file))
}

/// Whether the source is a path, as it is written. A query or a Windows path needs a rewrite first.
fn is_local_folder(source: &str) -> bool {
    let parsed = ModuleSource(source);
    let is_path = parsed.kind() == SourceKind::Local || parsed.may_be_bare_path() && !parsed.may_be_remote();
    is_path && parsed.archive_format().is_none() && !source.contains(['?', '$', '\\'])
}
