mod given;
mod names;
mod settings;
mod values;

use rustc_hash::FxHashSet;
use settings::Settings;

use crate::Target;
use crate::analysis::backend::{Backend, backends};
use crate::analysis::{Context, Module, ModuleId, Versioned};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::Node;
use crate::terraform::backend_arguments::{
    ASSUME_ROLE, Change, NEW_S3, NO_TOP_LEVEL_ROLE, NewForm, changes, current_name,
};

transform! {
    name: "backend-arguments",
    stage: Structure,

    /// Updates the outdated arguments of a backend or a remote state, so that it reaches the same state.
    ///
    /// ```diff modern
    ///  terraform {
    ///    backend "s3" {
    /// -    bucket     = "states"
    /// -    lock_table = "locks"
    /// +    bucket         = "states"
    /// +    dynamodb_table = "locks"
    ///    }
    ///  }
    /// ```
    ///
    /// | Backend | Old | New |
    /// | --- | --- | --- |
    /// | `azure` | its name | `azurerm` |
    /// | `azurerm` | `arm_client_id` and the other `arm_` credentials | without `arm_` |
    /// | `azurerm` | an `environment` such as `AzureUSGovernmentCloud` | its short name, `usgovernment` |
    /// | `gcs` | `project`, `region` | deleted |
    /// | `http` | arguments that 0.11 ignored | deleted |
    /// | `s3` | `lock_table`; `skip_get_ec2_platforms` | `dynamodb_table`; deleted |
    /// | `s3` | `//` or `./` in `key` or `workspace_key_prefix`, or `/` around the prefix | the path at which 0.11 stored the state |
    /// | `s3` | an empty string, which meant "not set" | deleted, or `null` |
    /// | `s3` | `skip_credentials_validation` | also `skip_requesting_account_id`, so that `init` still makes no call to AWS |
    /// | `s3` | an `endpoint` outside AWS, such as MinIO or Ceph | also `skip_s3_checksum` |
    /// | `s3`, if Terraform 1.10 is allowed | `role_arn` and the other role arguments | `assume_role = { }` |
    /// | `s3`, if 1.6 is required | `endpoint` and the `*_endpoint` arguments; `force_path_style`; `shared_credentials_file` | `endpoints = { }`; `use_path_style`; `shared_credentials_files` |
    ///
    /// A remote state's `config` is followed through locals and `merge`. The `-backend-config` files that
    /// `tflift.toml` names are updated like the block.
    ///
    /// ## When to review
    ///
    /// `assume_role` and the two `skip_` arguments raise `required_version` to 1.6, 1.6.1 and 1.6.3. Run
    /// `terraform init -reconfigure` in each folder that was initialized with the old names, and use the new
    /// names in `-backend-config` too.
    ///
    /// An empty backend block with no entry in `tflift.toml` gets settings that tflift cannot check.
    ///
    /// ## When it is manual
    ///
    /// - The backend has role arguments, but its `role_arn` is passed with `-backend-config`, they are spread
    ///   over several maps, or it already has an `assume_role`. Move them into one `assume_role` yourself.
    /// - An outdated argument comes from a variable, or from a map that has other uses too. Update it there.
    /// - An outdated `-backend-config` setting stands in `tflift.toml` itself, or in a file that is not being
    ///   migrated or that also sets variables.
    /// - An `s3` key has a `..` segment or ends with `/`. Set the key at which the bucket holds the state.
    pub(crate) struct BackendArguments;
}

impl Transform for BackendArguments {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        let mut all = Vec::new();
        for module in cx.modules() {
            for backend in backends(module) {
                report_unreachable(cx, module, backend, findings);
            }
            // The block in the last override file replaces the others.
            if let Some(own) = backends(module).into_iter().rfind(|backend| !backend.is_remote_state) {
                given::report(cx, module, own, findings);
            }
            all.extend(Settings::all_in(cx, module));
        }
        let raised: FxHashSet<ModuleId> =
            all.iter().filter(|settings| raises_version(settings)).map(|it| it.module.id).collect();
        // Several roots can share a file of settings. It is updated once, in a way that suits them all.
        let mut seen = FxHashSet::default();
        for settings in all.iter().filter(|settings| seen.insert(settings.object)) {
            let has_new_s3 = settings.kind == "s3"
                && cx.modules_of(settings.object).all(|module| requires_new_s3(cx, module, &raised));
            let fix = names::update(settings, has_new_s3, findings)
                .and(values::update(settings, has_new_s3, findings))
                .and(values::additions(settings));
            report(settings.module, settings.backend, fix, findings);
        }
        for module in cx.modules() {
            for backend in backends(module).into_iter().filter(|it| it.kind.literal() == Some("azure")) {
                let name = format!("\"{}\"", current_name("azure"));
                report(module, backend, Fix::text(backend.kind, backend.kind.span(), name), findings);
            }
        }
    }
}

/// Whether the fix for `settings` writes something that only the `s3` backend of 1.6 accepts.
fn raises_version(settings: &Settings<'_, '_>) -> bool {
    let role = settings.get("role_arn").filter(|role| role.value.literal() != Some(""));
    let nests_role =
        settings.kind == "s3" && role.is_some() && rejects_top_level_role(settings.cx, settings.module);
    nests_role || !values::additions(settings).is_empty()
}

/// Whether `module` can only run on 1.6 or later, once the constraints of the `raised` modules require that.
fn requires_new_s3<'a>(cx: &Context<'a>, module: &Module<'a>, raised: &FxHashSet<ModuleId>) -> bool {
    if cx.releases(module, Versioned::Terraform).are_all_from(NEW_S3) {
        return true;
    }
    if raised.is_empty() {
        return false;
    }
    if cx.modules_below(module).iter().any(|below| raised.contains(&below.id)) {
        return true;
    }
    // Otherwise every chain of callers must have a raised module in it.
    let mut seen = FxHashSet::default();
    let mut pending = vec![module.id];
    while let Some(id) = pending.pop() {
        if raised.contains(&id) || !seen.insert(id) {
            continue;
        }
        let callers = &cx.module(id).callers;
        if callers.is_empty() {
            return false;
        }
        pending.extend(callers.iter().map(|(caller, _)| *caller));
    }
    true
}

fn rejects_top_level_role<'a>(cx: &Context<'a>, module: &Module<'a>) -> bool {
    cx.options.target != Target::OpenTofu
        && cx.releases(module, Versioned::Terraform).include_from(NO_TOP_LEVEL_ROLE)
}

/// Whether a version that may run `module` rejects the old name in `change`.
fn is_rejected<'a>(cx: &Context<'a>, module: &Module<'a>, change: &Change) -> bool {
    match change.new {
        NewForm::Member { object: ASSUME_ROLE, .. } => rejects_top_level_role(cx, module),
        _ => change.since < NEW_S3,
    }
}

/// Tells a person how to make `change`.
fn remedy(change: &Change) -> String {
    match change.new {
        NewForm::Removed => "delete it".to_owned(),
        NewForm::Renamed(name) | NewForm::List(name) => format!("rename it to `{name}`"),
        NewForm::Member { object, key } => format!("write `{object} = {{ {key} = ... }}` in its place"),
    }
}

/// Reports the rejected arguments that reach a remote state from a map which tflift cannot edit.
fn report_unreachable<'a>(
    cx: &Context<'a>,
    module: &Module<'a>,
    backend: Backend<'a>,
    findings: &mut Findings,
) {
    let kind = settings::kind_of(cx, backend);
    let Some(config) = backend.settings else { return };
    let mut unreachable: Vec<Node<'a>> = cx.backend_parts(backend);
    unreachable.retain(|part| !settings::is_editable(cx, *part, &kind));
    for change in changes(&kind).filter(|change| is_rejected(cx, module, change)) {
        if !unreachable.iter().any(|part| settings::has_key(cx, *part, change.old)) {
            continue;
        }
        let remedy = remedy(change);
        let message = format!(
            "this `config` gets `{}` from a map that tflift cannot change, and the `{kind}` backend no longer \
             has that argument; {remedy}",
            change.old
        );
        findings.manual_requiring(config, change.since, &message);
    }
}

fn report(module: &Module<'_>, backend: Backend<'_>, fix: Fix, findings: &mut Findings) {
    // The steps printed for a 0.11 root already begin with a fresh `init`.
    if backend.is_remote_state || module.was_legacy() || fix.is_empty() {
        return findings.safe(backend.kind, fix);
    }
    let message = "this backend's settings were updated, and still point to the same state; run `terraform \
        init -reconfigure` wherever it was initialized, and use the new names in \
        `-backend-config` too";
    findings.review(backend.kind, fix, message);
}
