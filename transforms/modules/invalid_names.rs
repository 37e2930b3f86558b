use std::collections::{BTreeMap, BTreeSet};

use crate::analysis::lifecycle::dependencies;
use crate::analysis::{Address, Context, Declaration, Module, Reference, Referent};
use crate::migration::Message;
use crate::rewrite::rename::{self, listed, name_label, new_names};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::{Item, Language, Node};
use crate::terraform::names;
use crate::text::spell;

transform! {
    name: "invalid-names",
    stage: Prepare,

    /// Renames the resources, modules, variables, locals and outputs whose names 1.x rejects.
    ///
    /// A name that starts with a digit gets `_` in front, and a space or a dot becomes `_`. If the result
    /// is taken, it gets a number. References, `depends_on`, calls, variable files, override files and
    /// references to outputs are updated.
    ///
    /// ```diff
    /// -resource "random_id" "1st" {
    /// +resource "random_id" "_1st" {
    ///    byte_length = 4
    ///  }
    ///
    /// -output "first id" {
    /// -  value = "${random_id.1st.hex}"
    /// +output "first_id" {
    /// +  value = random_id._1st.hex
    ///  }
    /// ```
    ///
    /// ## When to review
    ///
    /// The state records the names of resources and modules, and a `moved` block cannot contain the old,
    /// invalid ones. Run `tflift state` before the next plan, or Terraform will destroy and recreate them.
    /// Update any script that sets a renamed variable or reads a renamed output.
    pub(crate) struct InvalidNames;
}

type Renames<'a> = BTreeMap<&'a str, String>;

impl Transform for InvalidNames {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        rename::variables(cx, findings, names::valid);
        let output_names = |module| new_names(cx, module, names::valid, |it| listed(&it.outputs));
        let renamed_outputs: Vec<_> = cx.all_modules().iter().map(output_names).collect();
        for module in cx.modules() {
            objects(cx, findings, module);
            locals(cx, findings, module);
            outputs(cx, findings, module, &renamed_outputs[module.id.0]);
            // A value for an undeclared variable is only a warning in 1.x, but its name must still parse.
            let undeclared =
                module.assignments.iter().filter(|(name, _)| !module.variables.contains_key(*name));
            let mut undeclared: Vec<_> = undeclared.flat_map(|(_, items)| items).collect();
            undeclared.sort_by_key(|item| (item.node.document().id, item.node.span()));
            for item in undeclared.into_iter().filter(|item| !item.node.document().is_json) {
                let Some(wanted) = names::valid(item.name()) else { continue };
                let new = names::free(&wanted, |name| {
                    module.variables.contains_key(name) || module.assignments.contains_key(name)
                });
                findings.safe(item.key(), Fix::rename(item.key(), &new));
            }
        }
        let readers =
            cx.documents().filter(|it| it.text.contains("module.") || it.text.contains("_remote_state."));
        for reference in readers.flat_map(Reference::all_in) {
            match reference.target {
                Referent::Call(call) => call_output(cx, findings, &reference, call, &renamed_outputs),
                Referent::Resource(address) if address.is_remote_state() => {
                    state_output(cx, findings, &reference)
                }
                _ => {}
            }
        }
    }
}

/// Renames resources, data sources and module calls, whose names also appear in the state and in
/// `depends_on`.
fn objects<'a>(cx: &Context<'a>, findings: &mut Findings, module: &Module<'a>) {
    let mut renamed = BTreeMap::new();
    let mut rename = |prefix: &str, declaration: &Declaration<'a>, target, old: &str, new: String| {
        let fix =
            Fix::rename_declaration(declaration, &new).and(Fix::rename_references(module, target, &new));
        let what = format!("`{prefix}{old}`, which is now `{prefix}{new}`");
        findings.state_changes(name_label(declaration.block), fix, module.id, &what);
        renamed.insert(format!("{prefix}{old}"), format!("{prefix}{new}"));
    };
    for (old, new) in new_names(cx, module, names::valid, |it| listed(&it.calls)) {
        rename("module.", &module.calls[old], Referent::Call(old), old, new);
    }
    let invalid = module.resources.keys().filter(|address| !spell::is_identifier(address.name));
    for kind in invalid.map(|address| Address { name: "", ..*address }).collect::<BTreeSet<_>>() {
        let of_kind = |module: &Module<'a>| {
            let same = module
                .resources
                .skipping(|it| *it < kind)
                .take_while(|(it, _)| Address { name: "", ..**it } == kind);
            same.map(|(address, resource)| (address.name, resource.block.node)).collect()
        };
        for (name, new) in new_names(cx, module, names::valid, of_kind) {
            let address = Address { name, ..kind };
            rename(&kind.to_string(), &module.resources[&address], Referent::Resource(address), name, new);
        }
    }
    if renamed.is_empty() {
        return;
    }
    for dependency in dependencies(module) {
        if let Some(new) = renamed.get(dependency.object()) {
            findings.safe(
                dependency.entry,
                Fix::text(dependency.entry, dependency.entry.span(), spell::quoted(new)),
            );
        }
    }
}

fn locals<'a>(cx: &Context<'a>, findings: &mut Findings, module: &Module<'a>) {
    let declared = |module: &Module<'a>| module.locals.iter().map(|(name, it)| (*name, it.node)).collect();
    for (old, new) in new_names(cx, module, names::valid, declared) {
        let key = module.locals[old].key();
        findings.safe(
            key,
            Fix::rename(key, &new).and(Fix::rename_references(module, Referent::Local(old), &new)),
        );
    }
}

fn outputs<'a>(cx: &Context<'a>, findings: &mut Findings, module: &Module<'a>, renames: &Renames<'a>) {
    if renames.is_empty() {
        return;
    }
    let all_readers_follow = !module.callers.is_empty()
        && module.folder.unread_callers.is_empty()
        && module.callers.iter().all(|(caller, _)| cx.module(*caller).folder.writable);
    let list: Vec<_> = renames.iter().map(|(old, new)| format!("`{old}` is now `{new}`")).collect();
    let message =
        Message::from("scripts and other configurations that read these outputs must use the new names")
            .about(format!("{} in {}", list.join(", "), cx.shown_folder(&module.folder.path)));
    for (old, new) in renames {
        let output = &module.outputs[old];
        let at = name_label(output.block);
        let fix = Fix::rename_declaration(output, new);
        if all_readers_follow {
            findings.safe(at, fix);
        } else {
            findings.review(at, fix, message.clone());
        }
    }
}

fn call_output<'a>(
    cx: &Context<'a>,
    findings: &mut Findings,
    reference: &Reference<'a>,
    call: &str,
    renamed_outputs: &[Renames<'a>],
) {
    let node = reference.node;
    let Some(first) = reference.rest.first() else { return };
    let is_legacy = node.document().language == Language::Legacy;
    // In 0.11, everything after the call's name is the output's name, including any dots.
    let span = first.span.through(reference.rest.last().unwrap_or(first).span);
    let Some(usual) = names::valid(node.source(span)).filter(|_| is_legacy) else { return };
    let old = node.source(span);
    let callee = cx.modules_of(node).find_map(|module| module.callee(module.calls.get(call)?));
    let known = callee.and_then(|id| {
        let migrated = || cx.module(id).outputs.keys().copied().rfind(|new| names::may_become(old, new));
        renamed_outputs[id.0].get(old).map(String::as_str).or_else(migrated)
    });
    match known {
        Some(new) => findings.safe(node, Fix::text(node, span, new)),
        None if cx.is_legacy(node)
            && !spell::is_identifier(reference.name(first))
            && reference.rest.len() == 1 =>
        {
            let message = format!(
                "`{old}` is not a valid name in 1.x; rename this output to `{usual}` in the called \
                module too"
            );
            findings.review(node, Fix::text(node, span, usual), message);
        }
        None => {}
    }
}

fn state_output<'a>(cx: &Context<'a>, findings: &mut Findings, reference: &Reference<'a>) {
    let node = reference.node;
    let Some(state) = cx.resource(reference) else { return };
    let steps = if reference.rest.len() > 1 { reference.attribute_steps() } else { reference.rest };
    let Some(step) = steps.first().filter(|_| cx.is_legacy(node)) else { return };
    let old = reference.name(step);
    let Some(new) = names::valid(old) else { return };
    let defaults = state.blocks().flat_map(|block| block.all("defaults")).flat_map(Item::items);
    let keys: Vec<Node<'_>> = defaults.filter(|it| it.name() == old).map(Item::key).collect();
    let message = format!(
        "this now reads the output `{new}`, because `{old}` is not a valid name in 1.x; first \
         migrate the root module that writes this state, which renames the output"
    );
    let fix =
        keys.into_iter().map(|key| Fix::rename(key, &new)).fold(Fix::text(node, step.span, &new), Fix::and);
    findings.review(node, fix, message);
}
