use rustc_hash::FxHashSet;

use crate::analysis::{Context, Module};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::{Item, Node};
use crate::text::spell;

transform! {
    name: "dependency-parts",
    stage: Repair,

    /// Shortens an entry of `depends_on` that reaches into a module or a resource.
    ///
    /// 1.x accepts only a whole resource, a whole module or a module's output. Early 0.12 releases also
    /// accepted the address of a resource inside a module.
    ///
    /// ```diff modern
    ///  output "ready" {
    ///    value      = module.pool.name
    /// -  depends_on = [module.pool.random_pet.worker]
    /// +  depends_on = [module.pool]
    ///  }
    /// ```
    ///
    /// ## When it is manual
    ///
    /// The module's own arguments depend on the resource, so waiting for the whole module would form a cycle.
    /// Add an output to the module that depends on the inner resource, and name that output.
    pub(crate) struct DependencyParts;
}

impl Transform for DependencyParts {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for block in ["resource", "data", "module", "output"].into_iter().flat_map(|kind| cx.blocks(kind)) {
            // `quoted-references` shortens the entries of 0.11 code.
            let Some(list) = block.get("depends_on").filter(|list| !cx.is_legacy(list.node)) else {
                continue;
            };
            if let Some(module) = cx.modules_of(block.node).next() {
                shorten_entries(cx, module, block, list.value, findings);
            }
        }
    }
}

fn shorten_entries<'a>(
    cx: &Context<'a>,
    module: &Module<'a>,
    block: Item<'a>,
    list: Node<'a>,
    findings: &mut Findings,
) {
    let entries = list.as_list().unwrap_or_default();
    let mut listed: FxHashSet<String> =
        entries.iter().filter_map(|it| address(*it)).map(str::to_owned).collect();
    let mut repeated = Vec::new();
    for entry in entries {
        let Some(whole) = address(entry).and_then(|address| whole_object(cx, module, address)) else {
            continue;
        };
        if block.name() == "resource" && whole.starts_with("module.") && cx.waits_for(&[entry], block) {
            let message = format!(
                "1.x cannot depend on a resource inside a module, and `{whole}` itself depends on this resource. \
                 Give the module an output that depends on the inner resource, and name that output here"
            );
            findings.manual(entry, message);
        } else if listed.insert(whole.clone()) {
            let text = if entry.document().is_json { spell::quoted(&whole) } else { whole };
            findings.safe(entry, Fix::text(entry, entry.span(), text));
        } else {
            repeated.push(entry);
        }
    }
    findings.safe(list, Fix::remove_all(&repeated));
}

/// The address in an entry. Outside JSON, a quoted one waits until `quoted-references` has removed its quotes.
fn address(entry: Node<'_>) -> Option<&str> {
    if entry.document().is_json { entry.literal() } else { Some(entry.text()) }
}

/// The resource or module call that `address` reaches into. `None` if 1.x accepts the address as it is.
fn whole_object<'a>(cx: &Context<'a>, module: &Module<'a>, address: &str) -> Option<String> {
    // Splitting at brackets leaves the instance keys at the odd positions.
    let without_keys: String = address.split(['[', ']']).step_by(2).collect();
    let is_index = |step: &&str| *step == "*" || step.parse::<usize>().is_ok();
    let steps: Vec<_> = without_keys.split('.').filter(|step| !is_index(step)).collect();
    let length = match steps[..] {
        ["var" | "local", ..] => return None,
        ["module", call, output] if may_have_output(cx, module, call, output) => return None,
        ["data", ..] => 3,
        _ => 2,
    };
    let is_too_long = steps.len() > length && steps.iter().all(|step| spell::is_identifier(step));
    is_too_long.then(|| steps[..length].join("."))
}

fn may_have_output<'a>(cx: &Context<'a>, module: &Module<'a>, call: &str, output: &str) -> bool {
    let callee = module.calls.get(call).and_then(|call| module.callee(call));
    callee.is_none_or(|id| cx.module(id).outputs.contains_key(output))
}
