//! Renames and removes arguments, and moves them into `assume_role` and `endpoints`.

use super::rejects_top_level_role;
use super::settings::Settings;
use super::values::{is_dropped, may_be_empty, null_if_empty};
use crate::rewrite::{Findings, Fix, pieces};
use crate::syntax::Item;
use crate::terraform::backend_arguments::{ASSUME_ROLE, ENDPOINTS, HTTP_ARGUMENTS, NEW_S3, NewForm, changes};
use crate::text::{Piece, Precedence, Span, line_end};

/// An argument, and its key in the object that it moves into.
type Member<'a> = (Item<'a>, &'static str);

/// `has_new_s3` says that the module only runs on versions with the `s3` backend of 1.6.
pub(super) fn update(settings: &Settings<'_, '_>, has_new_s3: bool, findings: &mut Findings) -> Fix {
    let mut fixes = Vec::new();
    for change in changes(&settings.kind).filter(|change| has_new_s3 || change.since < NEW_S3) {
        let Some(item) = settings.get(change.old).filter(|item| !is_dropped(settings, *item)) else {
            continue;
        };
        match change.new {
            NewForm::Removed => fixes.push(Fix::remove(item.node)),
            // The old name still works in 1.6, and conflicts with the new one in another map.
            _ if change.since == NEW_S3 && settings.is_set_elsewhere(change.old) => {}
            // The new name already took precedence.
            NewForm::Renamed(name) if settings.get(name).is_some() => fixes.push(Fix::remove(item.node)),
            NewForm::Renamed(name) => fixes.push(Fix::rename(item.key(), name)),
            NewForm::List(name) if !settings.is_set(name) => {
                let list = if may_be_empty(settings, item) {
                    Fix::wrap(item.value, "compact([", "])")
                } else {
                    Fix::wrap(item.value, "[", "]")
                };
                fixes.extend([Fix::rename(item.key(), name), list]);
            }
            NewForm::List(_) | NewForm::Member { .. } => {}
        }
    }
    if settings.kind == "http" && settings.module.was_legacy() {
        let is_unknown = |item: &Item<'_>| !item.name().is_empty() && !HTTP_ARGUMENTS.contains(&item.name());
        fixes.extend(settings.object.items().filter(is_unknown).map(|item| Fix::remove(item.node)));
    }
    if has_new_s3 {
        fixes.extend(nest(settings, ENDPOINTS, &members(settings, ENDPOINTS)));
    }
    if settings.kind == "s3" {
        fixes.push(nest_role(settings, has_new_s3, findings));
    }
    fixes.into_iter().collect()
}

fn nest_role(settings: &Settings<'_, '_>, has_new_s3: bool, findings: &mut Findings) -> Fix {
    let role = members(settings, ASSUME_ROLE);
    let is_required = rejects_top_level_role(settings.cx, settings.module);
    let Some((first, _)) = role.first().filter(|_| is_required || has_new_s3) else { return Fix::none() };
    let nested = match settings.get("role_arn") {
        // An empty `role_arn` meant no role, so the other arguments had no effect.
        Some(arn) if arn.value.literal() == Some("") && !settings.is_set_elsewhere("role_arn") => {
            Some(role.iter().map(|(item, _)| Fix::remove(item.node)).collect())
        }
        Some(_) => nest(settings, ASSUME_ROLE, &role).map(|fix| fix.requiring(NEW_S3)),
        None => None,
    };
    if nested.is_none() && is_required {
        let message = "Terraform 1.10 removed the top-level role arguments of the `s3` backend; move all of \
                       them into one `assume_role = { role_arn = ... }`";
        findings.manual_requiring(first.key(), NEW_S3, message);
    }
    nested.unwrap_or_default()
}

/// The old names of the arguments that move into the object `name`, each with its key there.
fn old_names(name: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    changes("s3").filter_map(move |change| match change.new {
        NewForm::Member { object, key } if object == name => Some((change.old, key)),
        _ => None,
    })
}

fn members<'a>(settings: &Settings<'_, 'a>, name: &str) -> Vec<Member<'a>> {
    let member = |item: Item<'a>| Some((item, old_names(name).find(|(old, _)| *old == item.name())?.1));
    settings.object.items().filter(|item| !is_dropped(settings, *item)).filter_map(member).collect()
}

/// Moves `members` into an object called `name`, which replaces the first of them.
fn nest<'a>(settings: &Settings<'_, 'a>, name: &str, members: &[Member<'a>]) -> Option<Fix> {
    let (first, _) = members.first()?;
    // `merge` would replace the whole object, not combine its members.
    if settings.is_set(name) || old_names(name).any(|(old, _)| settings.is_set_elsewhere(old)) {
        return None;
    }
    let is_json = first.node.document().is_json;
    let mut all: Vec<Piece> = pieces![if is_json { format!("\"{name}\": ") } else { format!("{name} = ") }];
    // An empty `role_arn` meant no role. Inside `assume_role` it is an error.
    if let Some((role, _)) = members.iter().find(|(_, key)| *key == "role_arn")
        && may_be_empty(settings, *role)
    {
        if is_json {
            return None;
        }
        all.extend(pieces![role.value.operand(Precedence::Comparison), " == \"\" ? null : "]);
    }
    all.push("{".into());
    let mut fix = Fix::none();
    for (index, &(item, key)) in members.iter().enumerate() {
        let above = Span::new(item.span_with_comments().start(), item.node.span().start());
        let above = if index > 0 { above } else { Span::at(above.end()) };
        let start = if is_json {
            format!("{}\"{key}\": ", if index > 0 { ", " } else { "" })
        } else {
            format!("\n{}{key} = ", item.node.source(above))
        };
        all.extend(match (key, settings.cx.value(item.value).constant()) {
            ("duration", Some(seconds)) => pieces![start, format!("\"{seconds}s\"")],
            ("duration", None) if is_json => return None,
            ("duration", None) => pieces![start, "\"${", item.value, "}s\""],
            _ => pieces![start, item.value.span()],
        });
        if name == ASSUME_ROLE {
            fix = fix.and(null_if_empty(settings, item));
        }
        let span = with_trailing_comment(item);
        all.push(item.node.source(Span::new(item.node.span().end(), span.end())).into());
        if index > 0 {
            fix = fix.and(Fix::cut(item.node, above.through(span)));
        }
    }
    all.push(if is_json { "}" } else { "\n}" }.into());
    Some(fix.and(Fix::splice(first.node, with_trailing_comment(*first), all)))
}

/// The item, and the comment that ends its line.
fn with_trailing_comment(item: Item<'_>) -> Span {
    let text = &item.node.document().text;
    let span = item.node.span();
    let rest = Span::new(span.end(), line_end(text, span.end()));
    let code = rest.of(text).trim_start();
    if code.starts_with('#') || code.starts_with("//") { span.through(rest) } else { span }
}
