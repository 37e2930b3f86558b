//! Updates the `config` of `remote_state`, which Terragrunt passes to `terraform init`.

use crate::Target;
use crate::analysis::Context;
use crate::analysis::terragrunt::{is_true, setting};
use crate::rewrite::{Findings, Fix, pieces};
use crate::syntax::{Document, Item};
use crate::terraform::backend_arguments::{
    ASSUME_ROLE, NEW_S3, NewForm, S3_NOT_EMPTY, SKIP_ACCOUNT_ID, SKIP_CHECKSUM, changes, current_name,
    current_value,
};
use crate::text::spell;

pub(super) fn update<'a>(cx: &Context<'a>, document: &'a Document, findings: &mut Findings) {
    let Some(block) = setting(document, "remote_state") else { return };
    let (Some(backend), Some(config)) = (block.get("backend"), block.get("config")) else { return };
    let written = backend.value.literal().unwrap_or_default();
    let kind = current_name(written);
    let mut fixes = Vec::new();
    if kind != written {
        fixes.push(Fix::replace(backend.value, spell::quoted(kind)));
    }
    let mut role = Vec::new();
    for item in config.items() {
        let change = changes(kind).find(|change| change.old == item.name());
        let is_unset = item.value.literal() == Some("")
            && (S3_NOT_EMPTY.contains(&item.name()) || item.name() == "role_arn");
        match change.map(|change| (change.new, change.since < NEW_S3)) {
            _ if kind == "s3" && is_unset => fixes.push(Fix::remove(item.node)),
            Some((NewForm::Removed, _)) => fixes.push(Fix::remove(item.node)),
            Some((NewForm::Renamed(name), true)) if config.get(name).is_some() => {
                fixes.push(Fix::remove(item.node));
            }
            Some((NewForm::Renamed(name), true)) => fixes.push(Fix::rename(item.key(), name)),
            Some((NewForm::Member { object: ASSUME_ROLE, key }, _))
                if cx.options.target != Target::OpenTofu =>
            {
                role.push((key, item));
            }
            _ => fixes.push(respell(kind, item)),
        }
    }
    fixes.push(nest_role(&role));
    if kind == "s3" {
        fixes.push(additions(config));
        check_key(cx, config, findings);
    }
    findings.safe(block.node, fixes.into_iter().collect());
}

fn respell(kind: &str, item: Item<'_>) -> Fix {
    match item.value.literal() {
        // Terragrunt reads these arguments itself, and wants bools.
        Some(switch @ ("true" | "false")) if kind == "s3" => Fix::replace(item.value, switch),
        Some(text) => current_value(kind, item.name(), text)
            .map_or_else(Fix::none, |current| Fix::replace(item.value, spell::quoted(&current))),
        None => Fix::none(),
    }
}

/// Terraform 1.10 removed the top-level role arguments.
fn nest_role(members: &[(&str, Item<'_>)]) -> Fix {
    let [(_, first), others @ ..] = members else { return Fix::none() };
    let lines: String =
        members.iter().map(|(key, item)| format!("{key} = {}\n", item.value.text())).collect();
    let removals: Fix = others.iter().map(|(_, item)| Fix::remove(item.node)).collect();
    Fix::text(first.node, first.node.span(), format!("{ASSUME_ROLE} = {{\n{lines}}}")).and(removals)
}

/// Turns off the requests that 1.6 added to the `s3` backend, where the store may not answer them.
fn additions(config: Item<'_>) -> Fix {
    let skips_validation = config.get("skip_credentials_validation").is_some_and(is_true);
    let is_foreign =
        |url: Item<'_>| url.value.literal() != Some("") && !url.value.text().contains(".amazonaws.com");
    let wanted = [
        (SKIP_ACCOUNT_ID, skips_validation && config.get("sts_endpoint").is_none()),
        (SKIP_CHECKSUM, config.get("endpoint").is_some_and(is_foreign)),
    ];
    let missing =
        wanted.iter().filter(|(addition, is_needed)| *is_needed && config.get(addition.name).is_none());
    let lines: Vec<String> = missing.map(|(addition, _)| format!("{} = true", addition.name)).collect();
    if lines.is_empty() { Fix::none() } else { Fix::append(config.value, pieces![lines.join("\n")]) }
}

fn check_key<'a>(cx: &Context<'a>, config: Item<'a>, findings: &mut Findings) {
    let Some(key) = config.get("key") else { return };
    let units = cx.estate.units.iter().map(|unit| cx.settings(unit));
    let mut texts =
        units.filter(|unit| unit.backend_argument("key") == Some(key)).map(|it| it.text(key.value));
    let is_odd = |text: String| {
        let is_respelled = key.value.literal().is_some();
        text.split('/').any(|segment| segment == "..")
            || !is_respelled && current_value("s3", "key", &text).is_some()
    };
    if texts.any(is_odd) {
        let message = "1.x does not find the state at this `key`, because it no longer resolves `.`, `..` and \
                       repeated slashes; set the path that the state has in the bucket";
        findings.manual(key.key(), message);
    }
}
