use std::collections::BTreeSet;

use crate::Level;
use crate::analysis::values::NewType;
use crate::analysis::{CallRemark, Context, Declaration, Module, dialect};
use crate::migration::{Detail, Message};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::Node;
use crate::terraform::module_source::ModuleSource;

transform! {
    name: "remote-modules",
    stage: Meaning,

    /// Reports each remote module that 0.11 code calls, because 1.x rejects most 0.11 modules.
    ///
    /// tflift never changes `version` or `ref`, because another version may change the plan. Pass
    /// `--vendor DIR` to copy the module into your repository and migrate it with its callers. Or choose a
    /// version whose only change is the new syntax. Nothing is reported if the copy that `terraform init`
    /// left in `.terraform/modules` is modern code.
    ///
    /// ```diff
    ///  module "vpc" {
    ///    source  = "terraform-aws-modules/vpc/aws"
    ///    version = "1.66.0"
    /// -  name    = "${terraform.workspace}"
    /// +  name    = terraform.workspace
    ///  }
    /// ```
    ///
    /// ## When it is manual
    ///
    /// - The copy in `.terraform/modules` is code that only 0.11 accepts, and `--vendor` is not given.
    /// - `--vendor` cannot get or copy the module. The message says why.
    ///
    /// ## When to review
    ///
    /// - tflift cannot read the module, or the module is valid in both versions and may give other values.
    /// - An unquoted bool or number goes to a module that tflift cannot read. 0.11 passed it as a string, and
    ///   `true` as "1". Where the module stores it as text, as in a tag, write that string.
    /// - `--vendor` copied the newest commit of a branch, left out a link, or used a copy of an earlier run.
    pub(crate) struct RemoteModules;
}

impl Transform for RemoteModules {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for module in cx.modules() {
            for call in module.calls.values() {
                let Some((item, source)) = call.get("source").zip(call.literal("source")) else { continue };
                let is_about_call = |remark: &&CallRemark| {
                    let version = call.get("version").map(|it| it.value.literal().unwrap_or(it.value.text()));
                    remark.source == source && remark.version.as_deref() == version
                };
                let remarks: Vec<_> = module.folder.call_remarks.iter().filter(is_about_call).collect();
                remarks.iter().for_each(|remark| report_remark(item.value, remark, findings));

                if !module.was_legacy() || !is_remote(cx, module, source) {
                    continue;
                }
                let callee = module.callee(call).map(|id| cx.module(id));
                if remarks.is_empty() {
                    report_call(cx, call, item.value, callee, findings);
                }
                if callee.is_none() {
                    report_bare_values(cx, call, findings);
                }
            }
        }
    }
}

/// 0.11 treated a source as local whenever a folder of that name existed.
fn is_remote(cx: &Context<'_>, module: &Module<'_>, source: &str) -> bool {
    let source = ModuleSource(source);
    let path = source.relative_archive_or_repository().map(str::to_owned).or_else(|| source.legacy_path());
    let is_local = |path: String| path.starts_with('.') || cx.disk.exists(&module.folder.path.join(path));
    source.needs_download() && !path.is_some_and(is_local)
}

fn report_remark(at: Node<'_>, remark: &CallRemark, findings: &mut Findings) {
    match remark.level {
        Level::Manual => findings.manual(at, remark.message.clone()),
        Level::Review => findings.review(at, Fix::none(), remark.message.clone()).headline(),
        Level::Safe | Level::Advice => {}
    }
}

fn report_call<'a>(
    cx: &Context<'a>,
    call: &Declaration<'a>,
    at: Node<'a>,
    download: Option<&Module<'a>>,
    findings: &mut Findings,
) {
    if download.is_some_and(|module| !module.was_legacy()) {
        return;
    }
    let source = ModuleSource(at.literal().unwrap_or_default());
    let version = call.literal("version");
    let name = match version {
        Some(version) => format!("the remote module `{}` at `{version}`", source.package()),
        None => format!("the remote module `{}`", source.package()),
    };
    let help = "pass `--vendor vendor` to copy and migrate the module, or pin a version that 1.x can load and that \
                does not change the plan";
    let with_help = |problem: String| Message::from(problem).with(Detail::Help, help);
    if let Some(evidence) = download.and_then(|module| dialect::why_rejected(cx, module)) {
        findings.manual(at, with_help(format!("{name} is 0.11 code that 1.x cannot load: {evidence}")));
    } else if version.is_some() || source.revision().is_some() || source.archive_format().is_some() {
        findings
            .review(at, Fix::none(), with_help(format!("{name} may still be 0.11 code")).once())
            .headline();
    } else {
        let problem = format!("{name} is not pinned, so `terraform init` downloads its newest code");
        findings.review(at, Fix::none(), with_help(problem).once()).headline();
    }
}

/// Whether the text of such a value matters depends on the module, which could not be read.
fn report_bare_values<'a>(cx: &Context<'a>, call: &Declaration<'a>, findings: &mut Findings) {
    let mut first = None;
    let mut names = BTreeSet::new();
    let arguments = call.blocks().flat_map(|block| block.items());
    for argument in
        arguments.filter(|it| !matches!(it.name(), "version" | "providers") && cx.is_legacy(it.node))
    {
        let value = cx.value(argument.value);
        let mut scalars = value.nested().flat_map(|inner| inner.scalars());
        let is_bare = scalars.any(|scalar| match scalar.bare_bool {
            Some(literal) => !cx.bools_read_as_digits().contains(&literal),
            None => scalar.ty == NewType::Number,
        });
        if is_bare {
            first.get_or_insert(argument.key());
            names.insert(format!("`{}`", argument.name()));
        }
    }
    let Some(first) = first else { return };
    let names = names.into_iter().collect::<Vec<_>>().join(", ");
    let folder = cx.shown_folder(first.document().path.parent().unwrap_or(&first.document().path));
    let message = Message::from("tflift cannot read some modules that get an unquoted bool or number")
    .about(format!("{names} of `module.{}` in {folder}", call.block.label(0)))
    .with(Detail::Note, "0.11 passed these as strings, with \"1\" for `true` and \"0\" for `false`")
    .with(
        Detail::Help,
        "write that string wherever the module uses the value as text, as in a tag, or pass `--vendor vendor`",
    );
    findings.review(first, Fix::none(), message);
}
