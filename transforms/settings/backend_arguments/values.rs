//! Keeps the meaning of the values that 1.x rejects or reads differently, and of the defaults that it changed.

use super::settings::Settings;
use crate::analysis::Versioned;
use crate::rewrite::{Findings, Fix, pieces};
use crate::syntax::{Item, Kind};
use crate::terraform::backend_arguments::{
    ADDED, ASSUME_ROLE, Addition, NEW_S3, NewForm, S3_NOT_EMPTY, SKIP_ACCOUNT_ID, SKIP_CHECKSUM, changes,
    current_value,
};
use crate::text::{Precedence, spell};

pub(super) fn update(settings: &Settings<'_, '_>, has_new_s3: bool, findings: &mut Findings) -> Fix {
    let mut fixes = Vec::new();
    for item in settings.object.items() {
        if is_dropped(settings, item) {
            fixes.push(Fix::remove(item.node));
        } else if is_guarded_in_place(settings, item, has_new_s3) {
            fixes.push(null_if_empty(settings, item));
        }
        if settings.kind != "s3" || allows_new_s3(settings) {
            fixes.push(respell(settings, item, findings));
        }
    }
    fixes.into_iter().collect()
}

fn allows_new_s3(settings: &Settings<'_, '_>) -> bool {
    settings.cx.releases(settings.module, Versioned::Terraform).include_from(NEW_S3)
}

/// Whether an empty string in `item` meant "not set", and no longer does.
fn must_not_be_empty(settings: &Settings<'_, '_>, item: Item<'_>) -> bool {
    // 0.11 dropped every empty string from a remote state's `config`, so this prefix got its default.
    let is_dropped_prefix = item.name() == "workspace_key_prefix"
        && settings.backend.is_remote_state
        && settings.module.was_legacy();
    settings.kind == "s3"
        && (S3_NOT_EMPTY.contains(&item.name()) || is_dropped_prefix)
        && allows_new_s3(settings)
}

/// Whether `item` is set to an empty string that must go.
pub(super) fn is_dropped(settings: &Settings<'_, '_>, item: Item<'_>) -> bool {
    // Without it, the value from another merged map would take effect.
    item.value.literal() == Some("")
        && must_not_be_empty(settings, item)
        && !settings.is_set_elsewhere(item.name())
}

/// Role arguments may be empty at the top level, so they are only guarded inside `assume_role`.
fn is_guarded_in_place(settings: &Settings<'_, '_>, item: Item<'_>, has_new_s3: bool) -> bool {
    match changes(&settings.kind).find(|change| change.old == item.name()).map(|change| change.new) {
        Some(NewForm::Member { object: ASSUME_ROLE, .. }) => false,
        // The new list gets `compact`.
        Some(NewForm::List(_)) if has_new_s3 => false,
        _ => settings.module.was_legacy() || item.name() == "kms_key_id",
    }
}

pub(super) fn may_be_empty<'a>(settings: &Settings<'_, 'a>, item: Item<'a>) -> bool {
    let is_guarded = item.value.descendants().any(|node| matches!(node.kind(), Kind::Null));
    !is_guarded && settings.cx.value(item.value).texts().any(str::is_empty)
}

pub(super) fn null_if_empty<'a>(settings: &Settings<'_, 'a>, item: Item<'a>) -> Fix {
    if !must_not_be_empty(settings, item) || !may_be_empty(settings, item) {
        return Fix::none();
    }
    let value = item.value.peel();
    let guarded =
        pieces![value.operand(Precedence::Comparison), " == \"\" ? null : ", value.operand(Precedence::Or)];
    Fix::expression(value, Precedence::Conditional, guarded)
}

/// Writes a value in the spelling that 1.x needs.
fn respell<'a>(settings: &Settings<'_, 'a>, item: Item<'a>, findings: &mut Findings) -> Fix {
    let is_path = settings.kind == "s3" && matches!(item.name(), "key" | "workspace_key_prefix");
    let value = settings.cx.value(item.value);
    // 0.11 rejected a key that starts with `/` too, so such a value is never used.
    let is_possible = |text: &&str| item.name() != "key" || !text.starts_with('/');
    let texts: Vec<&str> = value.texts().filter(is_possible).collect();
    let has_segment = |segment: &str| texts.iter().any(|text| text.split('/').any(|it| it == segment));
    // 1.6 takes dots literally. Modern code may already run on it, and have its state at that key.
    if is_path && !settings.module.was_legacy() && (has_segment(".") || has_segment("..")) {
        return Fix::none();
    }
    let is_folder = item.name() == "key" && texts.iter().any(|text| text.ends_with('/'));
    if is_path && (is_folder || has_segment("..") || has_segment(".") && item.value.literal().is_none()) {
        let message = format!(
            "1.x does not find the state at this `{}`, because it no longer resolves `.` and `..` and rejects a \
             final `/`; set the path that the state has in the bucket",
            item.name()
        );
        findings.manual(item.key(), message);
        return Fix::none();
    }
    let Some(current) = texts.iter().find_map(|text| current_value(&settings.kind, item.name(), text)) else {
        return Fix::none();
    };
    if item.value.literal().is_some() {
        return Fix::text(item.value, item.value.span(), spell::quoted(&current));
    }
    match item.name() {
        "environment" => Fix::wrap(item.value, "replace(lower(", "), \"/^azure|cloud$/\", \"\")"),
        _ => Fix::wrap(item.value, "join(\"/\", compact(split(\"/\", ", ")))"),
    }
}

/// Turns off the requests that 1.6 added to the `s3` backend, where the store may not answer them.
pub(super) fn additions(settings: &Settings<'_, '_>) -> Fix {
    if settings.kind != "s3" || !allows_new_s3(settings) {
        return Fix::none();
    }
    let skips_validation = settings.get("skip_credentials_validation").filter(|item| {
        let value = settings.cx.value(item.value);
        !value.is_known() || value.texts().any(|text| matches!(text, "true" | "1"))
    });
    let endpoint = settings.get("endpoint").filter(|item| {
        let value = settings.cx.value(item.value);
        let is_foreign = |url: &str| !url.is_empty() && !url.contains(".amazonaws.com");
        value.texts().any(is_foreign) || !value.is_known() && skips_validation.is_some()
    });
    let needs_no_account = skips_validation.filter(|_| !settings.is_set("sts_endpoint"));
    // Modern code may already run on 1.6, unless `init` is sure to fail there.
    let fails_on_new_s3 =
        needs_no_account.is_some() && endpoint.is_some() && !settings.is_set(SKIP_ACCOUNT_ID.name);
    if !settings.module.was_legacy() && !fails_on_new_s3 {
        return Fix::none();
    }
    let is_needed = |addition: &&Addition| match **addition {
        SKIP_ACCOUNT_ID => needs_no_account.is_some(),
        // A remote state is only read.
        SKIP_CHECKSUM => endpoint.is_some() && !settings.backend.is_remote_state,
        _ => false,
    };
    let missing: Vec<_> = ADDED.iter().filter(is_needed).filter(|it| !settings.is_set(it.name)).collect();
    let Some(version) = missing.iter().map(|addition| addition.since).max() else { return Fix::none() };
    let lines = missing.iter().map(|addition| addition.name);
    let text = if settings.object.document().is_json {
        lines.map(|name| format!("\"{name}\": true")).collect::<Vec<_>>().join(", ")
    } else {
        lines.map(|name| format!("{name} = true")).collect::<Vec<_>>().join("\n")
    };
    Fix::append(settings.object, pieces![text]).requiring(version)
}
