use crate::Target;
use crate::analysis::backend::{Backend, backends};
use crate::analysis::{Context, Module, Versioned};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::syntax::{Item, Node};
use crate::terraform::version::Version;
use crate::text::{Piece, Precedence, Span, line_end};

transform! {
    name: "backend-arguments",
    stage: Structure,

    /// Renames or removes the outdated arguments of a backend or a remote state.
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
    /// | `gcs` | `project`, `region` | deleted |
    /// | `s3` | `lock_table`; `skip_get_ec2_platforms` | `dynamodb_table`; deleted |
    /// | `s3`, if Terraform 1.10 is allowed | `role_arn` and the other role arguments | `assume_role = { }` |
    /// | `s3`, if 1.6 is required | `endpoint` and the `*_endpoint` arguments; `force_path_style`; `shared_credentials_file` | `endpoints = { }`; `use_path_style`; `shared_credentials_files` |
    ///
    /// ## When to review
    ///
    /// `assume_role` raises `required_version` to 1.6. Run `terraform init -reconfigure` in each folder
    /// that was initialized with the old names, and use the new names in `-backend-config` too.
    ///
    /// ## When it is manual
    ///
    /// The backend has role arguments, but its `role_arn` is passed with `-backend-config`, or it already
    /// has an `assume_role`. Move the arguments into one `assume_role` yourself.
    pub(crate) struct BackendArguments;
}

/// Each entry is a backend, an argument that it no longer has, and the new name if there is one.
const REMOVED: [(&str, &str, Option<&str>); 8] = [
    ("azurerm", "arm_client_id", Some("client_id")),
    ("azurerm", "arm_client_secret", Some("client_secret")),
    ("azurerm", "arm_subscription_id", Some("subscription_id")),
    ("azurerm", "arm_tenant_id", Some("tenant_id")),
    ("gcs", "project", None),
    ("gcs", "region", None),
    ("s3", "lock_table", Some("dynamodb_table")),
    ("s3", "skip_get_ec2_platforms", None),
];

const ROLE: [(&str, &str); 8] = [
    ("role_arn", "role_arn"),
    ("session_name", "session_name"),
    ("external_id", "external_id"),
    ("assume_role_duration_seconds", "duration"),
    ("assume_role_policy", "policy"),
    ("assume_role_policy_arns", "policy_arns"),
    ("assume_role_tags", "tags"),
    ("assume_role_transitive_tag_keys", "transitive_tag_keys"),
];

const ENDPOINTS: [(&str, &str); 4] =
    [("endpoint", "s3"), ("dynamodb_endpoint", "dynamodb"), ("iam_endpoint", "iam"), ("sts_endpoint", "sts")];

const NESTING: Version = Version(1, 6, 0);
const NO_FLAT_ROLE: Version = Version(1, 10, 0);

impl Transform for BackendArguments {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for module in cx.modules() {
            let backends = backends(module);
            let releases = || cx.releases(module, Versioned::Terraform);
            let sets_role = |backend: &Backend<'_>| {
                let role = backend.settings.and_then(|settings| get(settings, "role_arn"));
                backend.kind.literal() == Some("s3")
                    && role.is_some_and(|role| role.value.literal() != Some(""))
            };
            let must_nest = || cx.options.target != Target::OpenTofu && releases().include_from(NO_FLAT_ROLE);
            // Writing `assume_role` raises `required_version`.
            let can_nest =
                || releases().are_all_from(NESTING) || must_nest() && backends.iter().any(sets_role);
            for &backend in &backends {
                let kind = cx.value(backend.kind);
                let kind = kind.constant().map_or("", |kind| if kind == "azure" { "azurerm" } else { kind });
                let mut fix = match backend.kind.literal() {
                    Some("azure") => Fix::text(backend.kind, backend.kind.span(), "\"azurerm\""),
                    _ => Fix::none(),
                };
                if let Some(settings) = backend.settings {
                    let removed = REMOVED.iter().filter(|(owner, ..)| *owner == kind);
                    fix = removed.map(|(_, old, new)| rename(settings, old, *new)).fold(fix, Fix::and);
                    if kind == "s3" {
                        fix = fix.and(modernise_s3(cx, settings, can_nest(), must_nest(), findings));
                    }
                }
                report(module, backend, fix, findings);
            }
        }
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

fn get<'a>(settings: Node<'a>, name: &str) -> Option<Item<'a>> {
    settings.items().rfind(|item| item.name() == name)
}

/// Renames an argument. If the new name is set too, it already took precedence, so the old one is removed.
fn rename(settings: Node<'_>, old: &str, new: Option<&str>) -> Fix {
    match (get(settings, old), new.filter(|new| get(settings, new).is_none())) {
        (Some(item), Some(new)) => Fix::rename(item.key(), new),
        (Some(item), None) => Fix::remove(item.node),
        (None, _) => Fix::none(),
    }
}

fn modernise_s3<'a>(
    cx: &Context<'a>,
    settings: Node<'a>,
    can_nest: bool,
    must_nest: bool,
    findings: &mut Findings,
) -> Fix {
    let mut fix = Fix::none();
    if can_nest {
        fix = rename(settings, "force_path_style", Some("use_path_style"));
        if let Some(file) = get(settings, "shared_credentials_file")
            .filter(|_| get(settings, "shared_credentials_files").is_none())
        {
            fix = fix
                .and(Fix::rename(file.key(), "shared_credentials_files"))
                .and(Fix::wrap(file.value, "[", "]"));
        }
        fix = fix.and(nest(cx, "endpoints", &members(settings, &ENDPOINTS)).unwrap_or_default());
    }
    let role = members(settings, &ROLE);
    let Some((first, _)) = role.first().filter(|_| must_nest || can_nest) else { return fix };
    match nest(cx, "assume_role", &role).filter(|_| get(settings, "role_arn").is_some()) {
        Some(nested) => return fix.and(nested),
        None if must_nest => {
            let message = "Terraform 1.10 removed the top-level role arguments of the `s3` backend; move all of \
                           them into one `assume_role = { role_arn = ... }`";
            findings.manual_requiring(first.key(), NESTING, message);
        }
        None => {}
    }
    fix
}

fn members<'a>(settings: Node<'a>, names: &[(&str, &'static str)]) -> Vec<(Item<'a>, &'static str)> {
    let new_name = |item: Item<'a>| Some((item, names.iter().find(|(old, _)| *old == item.name())?.1));
    settings.items().filter_map(new_name).collect()
}

/// Moves `members` into an object called `name`, which replaces the first of them.
fn nest<'a>(cx: &Context<'a>, name: &str, members: &[(Item<'a>, &str)]) -> Option<Fix> {
    let (first, _) = members.first()?;
    if get(first.node.parent()?, name).is_some() {
        return None;
    }
    let is_json = first.node.document().is_json;
    let mut all: Vec<Piece> = pieces![if is_json { format!("\"{name}\": ") } else { format!("{name} = ") }];
    // An empty `role_arn` meant no role. Inside `assume_role` it is an error.
    if let Some((role, _)) = members.iter().find(|(_, new)| *new == "role_arn" && !is_json)
        && cx.value(role.value).texts().any(str::is_empty)
    {
        match role.value.literal() {
            Some(_) => return Some(members.iter().map(|(item, _)| Fix::remove(item.node)).collect()),
            None => all.extend(pieces![role.value.operand(Precedence::Comparison), " == \"\" ? null : "]),
        }
    }
    all.push("{".into());
    let mut fix = Fix::none();
    for (index, (item, new)) in members.iter().enumerate() {
        let above = Span::new(item.span_with_comments().start(), item.node.span().start());
        let above = if index > 0 { above } else { Span::at(above.end()) };
        let key = if is_json {
            format!("{}\"{new}\": ", if index > 0 { ", " } else { "" })
        } else {
            format!("\n{}{new} = ", item.node.source(above))
        };
        all.extend(match (*new, cx.value(item.value).constant()) {
            ("duration", Some(seconds)) => pieces![key, format!("\"{seconds}s\"")],
            ("duration", None) if is_json => return None,
            ("duration", None) => pieces![key, "\"${", item.value, "}s\""],
            _ => pieces![key, item.value.span()],
        });
        let span = with_trailing_comment(*item);
        all.push(item.node.source(Span::new(item.node.span().end(), span.end())).into());
        if index > 0 {
            fix = fix.and(Fix::cut(item.node, above.through(span)));
        }
    }
    all.push(if is_json { "}" } else { "\n}" }.into());
    // `endpoints` is only written where the module requires this version already, or gets `assume_role` too.
    let version = (name == "assume_role").then_some(NESTING);
    Some(fix.and(Fix::splice(first.node, with_trailing_comment(*first), all)).requiring(version))
}

/// The item, and the comment that ends its line.
fn with_trailing_comment(item: Item<'_>) -> Span {
    let text = &item.node.document().text;
    let span = item.node.span();
    let rest = Span::new(span.end(), line_end(text, span.end()));
    let code = rest.of(text).trim_start();
    if code.starts_with('#') || code.starts_with("//") { span.through(rest) } else { span }
}
