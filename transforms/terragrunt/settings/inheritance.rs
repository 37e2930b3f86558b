//! The three settings that a unit now inherits by other rules.

use crate::analysis::Context;
use crate::analysis::terragrunt::{Settings, is_true, setting};
use crate::rewrite::{Findings, Fix};
use crate::syntax::Document;
use crate::terraform::terragrunt::EXCLUDE;
use crate::transforms::terragrunt::append;

pub(super) fn update<'a>(cx: &Context<'a>, document: &'a Document, findings: &mut Findings) {
    let units = cx.estate.units.iter().map(|unit| cx.settings(unit));
    let unit = units.clone().find(|unit| unit.own.id == document.id);
    let children: Vec<_> = units.filter(|unit| unit.parent.is_some_and(|it| it.id == document.id)).collect();

    if let Some(skip) = setting(document, "skip") {
        let fix = if unit.is_some() && is_true(skip) {
            Fix::text(skip.node, skip.node.span(), EXCLUDE).and(Fix::set_apart(skip))
        } else {
            Fix::remove(skip.node)
        };
        findings.safe(skip.node, fix);
    }
    if let Some(parent) = unit.and_then(|unit| unit.parent)
        && setting(parent, "prevent_destroy").is_some_and(is_true)
        && let Some(own) = setting(document, "prevent_destroy").filter(|own| !is_true(*own))
    {
        findings.safe(own.node, Fix::remove(own.node));
    }

    if let Some(inherited) =
        setting(document, "dependencies").filter(|_| children.iter().any(gains_dependencies))
    {
        let heirs = children.iter().filter(|child| setting(child.own, "dependencies").is_none());
        let copies: Fix = heirs.map(|heir| append(heir.own, inherited.node.text())).collect();
        findings.safe(inherited.node, Fix::remove(inherited.node).and(copies));
    }
    if let Some(unit) = unit.filter(|unit| unit.parent.is_some_and(|parent| parent.new_path.is_none()))
        && let Some(own) = setting(document, "dependencies").filter(|_| gains_dependencies(&unit))
    {
        let message = "these dependencies replaced the parent's in Terragrunt 0.18, and are now added to them. \
                       Move the parent's `dependencies` to the units that need them";
        findings.manual(own.key(), message);
    }
}

/// Whether the unit replaced its parent's dependencies with a list that lacks some of them.
fn gains_dependencies(unit: &Settings<'_>) -> bool {
    let paths = |document| Some(unit.texts(setting(document, "dependencies")?, "paths"));
    let (Some(own), Some(inherited)) = (paths(unit.own), unit.parent.and_then(paths)) else { return false };
    inherited.iter().any(|path| !own.contains(path))
}
