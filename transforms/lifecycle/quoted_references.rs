use crate::analysis::lifecycle::dependencies;
use crate::analysis::{Context, Module};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::{Item, Node};
use crate::text::spell;

transform! {
    name: "quoted-references",
    stage: Repair,

    /// Removes the quotes from the entries of `depends_on`, and from a provisioner's `when` and `on_failure`.
    ///
    /// ```diff
    ///  resource "null_resource" "network" {}
    ///
    ///  resource "null_resource" "member" {
    /// -  depends_on = ["null_resource.network"]
    /// +  depends_on = [null_resource.network]
    ///
    ///    provisioner "local-exec" {
    /// -    when    = "destroy"
    /// +    when    = destroy
    ///      command = "echo leaving"
    ///    }
    ///  }
    /// ```
    ///
    /// 0.11 does not check an output's `depends_on`, but 1.x does. Attributes and splats are removed from
    /// its entries, and so is an entry that refers to nothing.
    pub(crate) struct QuotedReferences;
}

impl Transform for QuotedReferences {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for module in cx.modules() {
            depends_on(cx, findings, module);
        }
        let resources = cx.blocks("resource").filter(|block| !block.node.document().is_json);
        for setting in resources.flat_map(|block| block.all("provisioner")).flat_map(Item::items) {
            if let ("when", Some(word @ ("create" | "destroy")))
            | ("on_failure", Some(word @ ("continue" | "fail"))) =
                (setting.name(), setting.value.literal())
            {
                findings.safe(setting.value, Fix::replace(setting.value, word));
            }
        }
    }
}

fn depends_on<'a>(cx: &Context<'a>, findings: &mut Findings, module: &Module<'a>) {
    let mut dangling: Vec<Node<'a>> = Vec::new();
    for dependency in dependencies(module) {
        let entry = dependency.entry;
        let object = dependency.object();
        let in_output = entry.top_item().is_some_and(|block| block.name() == "output");
        if in_output && cx.is_legacy(entry) && !cx.modules_of(entry).any(|it| dependency.is_declared_in(it)) {
            dangling.push(entry);
            continue;
        }
        if !object.contains('.') || !object.split('.').all(spell::is_identifier) {
            continue;
        }
        // Modern code may name one instance, or one output of a module.
        let is_exact = !cx.is_legacy(entry)
            && hcl_edit::parser::parse_expr(dependency.text).is_ok()
            && !dependency.text.contains('*');
        let reference = if is_exact { dependency.text } else { object };
        if !entry.document().is_json {
            findings.safe(entry, Fix::replace(entry, reference));
        } else if entry.literal() != Some(reference) {
            findings.safe(entry, Fix::text(entry, entry.span(), spell::quoted(reference)));
        }
    }
    for entries in dangling.chunk_by(|left, right| left.parent() == right.parent()) {
        let Some(list) = entries[0].enclosing_item() else { continue };
        let is_all = list.value.children().len() == entries.len();
        findings.safe(entries[0], if is_all { Fix::remove(list.node) } else { Fix::remove_all(entries) });
    }
}
