//! Renames declarations and everything that refers to them.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::{Findings, Fix};
use crate::analysis::{Context, Declaration, Module, Reference, Referent, Rows};
use crate::syntax::{Item, Node};
use crate::terraform::names;

/// Gives the new name for a name, or `None` if it needs no change.
pub(crate) type Rule = fn(&str) -> Option<String>;

/// Maps the old name of each declaration that `rule` changes to an unused new name. `declared` lists a
/// module's declarations of one kind, each with one of its nodes.
pub(crate) fn new_names<'a>(
    cx: &Context<'a>,
    module: &Module<'a>,
    rule: Rule,
    declared: impl Fn(&Module<'a>) -> Vec<(&'a str, Node<'a>)>,
) -> BTreeMap<&'a str, String> {
    let wanted: Vec<_> =
        declared(module).into_iter().filter_map(|(name, node)| Some((name, node, rule(name)?))).collect();
    // A file that is linked into several modules needs a name that is unused in all of them.
    let owners: FxHashSet<_> =
        wanted.iter().flat_map(|(_, node, _)| cx.modules_of(*node)).map(|owner| owner.id).collect();
    let mut taken: FxHashSet<String> =
        owners.into_iter().flat_map(|id| declared(cx.module(id))).map(|(name, _)| name.to_owned()).collect();
    let choose = |(old, _, wanted): (&'a str, _, String)| {
        let new = names::free(&wanted, |name| taken.contains(name));
        taken.insert(new.clone());
        (old, new)
    };
    wanted.into_iter().map(choose).collect()
}

/// Converts a table of declarations into the list that [`new_names`] takes.
pub(crate) fn listed<'a>(table: &Rows<&'a str, Declaration<'a>>) -> Vec<(&'a str, Node<'a>)> {
    table.iter().map(|(name, declaration)| (*name, declaration.block.node)).collect()
}

/// The label that names a block.
pub(crate) fn name_label(block: Item<'_>) -> Node<'_> {
    block.labels().next_back().unwrap_or(block.key())
}

impl Fix {
    /// Renames a block and the blocks that override it.
    pub(crate) fn rename_declaration(declaration: &Declaration<'_>, name: &str) -> Self {
        declaration.blocks().map(|block| Self::rename(name_label(block), name)).collect()
    }

    /// Renames the references to `target` in `module`.
    pub(crate) fn rename_references<'a>(module: &Module<'a>, target: Referent<'a>, name: &str) -> Self {
        let references = module.references_to(target).iter().copied().filter_map(Reference::of);
        references.filter_map(|it| Some(Self::text(it.node, it.head.last()?.span, name))).collect()
    }
}

/// Renames the variables that `rule` changes: in their modules, in calls and in variable files.
pub(crate) fn variables(cx: &Context<'_>, findings: &mut Findings, rule: Rule) {
    let renames: Vec<_> = cx
        .all_modules()
        .iter()
        .map(|module| new_names(cx, module, rule, |it| listed(&it.variables)))
        .collect();
    for module in cx.modules() {
        declarations(cx, findings, module, &renames[module.id.0]);
        for call in module.calls.values() {
            let callee = module.callee(call).map(|id| (cx.module(id), &renames[id.0]));
            for argument in inputs(call) {
                let Some(usual) = rule(argument.name()) else { continue };
                rename_input(findings, module, callee, argument, &usual);
            }
        }
    }
}

fn inputs<'a>(call: &Declaration<'a>) -> impl Iterator<Item = Item<'a>> {
    call.blocks().flat_map(Item::items).filter(|it| !matches!(it.name(), "source" | "version" | "providers"))
}

fn declarations<'a>(
    cx: &Context<'a>,
    findings: &mut Findings,
    module: &Module<'a>,
    renames: &BTreeMap<&'a str, String>,
) {
    for (old, new) in renames {
        let variable = &module.variables[old];
        let at = name_label(variable.block);
        let fix = Fix::rename_declaration(variable, new).and(Fix::rename_references(
            module,
            Referent::Variable(old),
            new,
        ));
        if module.is_root() || cx.is_open(variable.block) {
            findings.review(at, fix, changed_inputs(module, renames));
        } else {
            findings.safe(at, fix);
        }
        // Each of these is a separate fix, because a file that is not being migrated gets a finding instead.
        let callers = module.callers.iter().map(|(caller, name)| (cx.module(*caller), name));
        let outside = callers.filter(|(caller, _)| !caller.folder.writable);
        let arguments = outside.flat_map(|(caller, name)| inputs(&caller.calls[name]));
        let assignments = module.assignments.get(old).into_iter().flatten().copied();
        for item in assignments.chain(arguments.filter(|argument| argument.name() == *old)) {
            findings.safe(item.key(), Fix::rename(item.key(), new));
        }
    }
}

fn changed_inputs(module: &Module<'_>, renames: &BTreeMap<&str, String>) -> String {
    let list = |each: fn(&str, &str) -> String| {
        renames.iter().map(|(old, new)| each(old, new)).collect::<Vec<_>>().join(", ")
    };
    if module.is_root() {
        let flags =
            list(|old, new| format!("`-var {old}` is now `-var {new}` and `TF_VAR_{old}` is `TF_VAR_{new}`"));
        format!("variables were renamed; update your scripts and any variable files kept elsewhere: {flags}")
    } else {
        let names = list(|old, new| format!("`{old}` is now `{new}`"));
        format!("variables were renamed; update other callers, `-var` flags and `TF_VAR_` settings: {names}")
    }
}

fn rename_input(
    findings: &mut Findings,
    caller: &Module<'_>,
    callee: Option<(&Module<'_>, &BTreeMap<&str, String>)>,
    argument: Item<'_>,
    usual: &str,
) {
    let key = argument.key();
    let old = argument.name();
    let assumption = |new: &str| {
        format!(
            "1.x does not allow a module input named `{old}`, so it is now `{new}`. The called module is not \
             being migrated: make sure that its variable is also named `{new}`"
        )
    };
    // If the caller may be 1.x code, names such as `count` are meta-arguments and not inputs.
    let is_input = caller.was_legacy() && !caller.folder.guessed || names::valid(old).is_some();
    let Some((callee, renames)) = callee else {
        if is_input {
            findings.review(key, Fix::rename(key, usual), assumption(usual));
        }
        return;
    };
    match renames.get(old) {
        Some(new) if callee.folder.writable => findings.safe(key, Fix::rename(key, new)),
        Some(new) => drop(findings.review(key, Fix::rename(key, new), assumption(new))),
        // The called module may have had its variable renamed by an earlier migration.
        None => match callee.variables.keys().rfind(|new| names::may_become(old, new)) {
            Some(new) if is_input || caller.was_legacy() => findings.safe(key, Fix::rename(key, new)),
            None if is_input => drop(findings.review(key, Fix::rename(key, usual), assumption(usual))),
            _ => {}
        },
    }
}
