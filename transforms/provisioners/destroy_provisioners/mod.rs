mod add_triggers;
mod self_values;
mod substitute;
mod triggers;

use rustc_hash::FxHashSet;

use self_values::{Reads, SelfValues};
use substitute::{Substitute, constant};

use crate::analysis::lifecycle::provisioner::runs_on_destroy;
use crate::analysis::{Context, Declaration, Reference};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::syntax::{Item, Kind, Node, StepKind};

transform! {
    name: "destroy-provisioners",
    stage: Structure,

    /// Rewrites a destroy-time provisioner so that it refers only to `self`.
    ///
    /// In 1.x, such a provisioner and the resource's `connection` may refer only to `self`, `count.index`,
    /// `each.key`, `path` and `terraform.workspace`. A value that the resource stores is read through
    /// `self`, and a constant local is inlined. A `null_resource` gets a new trigger for any other value.
    /// Expressions that read the whole `triggers` map filter the new triggers out. A trigger is null if it
    /// reads a resource whose `count` is 0, so that only the destroy fails, as it did in 0.11.
    ///
    /// ```diff
    ///  variable "service" {}
    ///  variable "registry" {}
    ///
    ///  resource "null_resource" "entry" {
    ///    triggers = {
    /// -    service = "${var.service}"
    /// +    service  = var.service
    /// +    registry = var.registry
    ///    }
    ///
    ///    provisioner "local-exec" {
    /// -    when    = "destroy"
    /// -    command = "deregister ${var.service} ${var.registry}"
    /// +    when    = destroy
    /// +    command = "deregister ${self.triggers.service} ${self.triggers.registry}"
    /// +  }
    /// +
    /// +  # A new value here must not replace the resource, which would run the provisioner.
    /// +  lifecycle {
    /// +    ignore_changes = [triggers["registry"]]
    ///    }
    ///  }
    /// ```
    ///
    /// ## When to review
    ///
    /// Run `tflift state` to add the new triggers to the state. Otherwise the plan is empty, but a later
    /// destroy fails. The provisioner keeps seeing the stored values, even if the variables change. A
    /// password or a key that becomes a trigger is stored in the state.
    ///
    /// Other resource types cannot store an extra value, and a trigger cannot depend on its own resource.
    /// In those cases, move the provisioner to a `terraform_data` resource whose `input` holds the value.
    pub(crate) struct DestroyProvisioners;
}

impl Transform for DestroyProvisioners {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for block in cx.blocks("resource").filter(|block| block.all("provisioner").any(runs_on_destroy)) {
            if let Some(resource) = cx.enclosing_resource(block.node) {
                rewrite(cx, findings, resource, block);
            }
        }
    }
}

fn rewrite<'a>(cx: &Context<'a>, findings: &mut Findings, resource: &Declaration<'a>, block: Item<'a>) {
    let stored = SelfValues::new(cx, resource);
    let mut reads = Reads::default();
    let is_limited = |item: &Item<'_>| {
        item.name() == "connection" || item.name() == "provisioner" && runs_on_destroy(*item)
    };
    block.items().filter(is_limited).for_each(|item| stored.search(item.value, &mut reads));
    let Some(&first) = reads.missing.first() else {
        return findings.safe(block.key(), reads.substitutes.iter().map(substitute).collect());
    };
    // `tflift state` adds triggers only to a 0.11 state, so in modern code a new trigger would never get
    // its value.
    let takes_triggers = block.label(0) == "null_resource"
        && cx.modules_of(block.node).all(|module| module.was_legacy())
        && !reads.missing.iter().any(|reference| stored.is_own_name(*reference))
        && !cx.waits_for(&reads.missing, block);
    if takes_triggers {
        return with_triggers(cx, findings, resource, first, reads);
    }
    let as_constant =
        |node: &Node<'a>| constant(&cx.value(*node)).map(|(text, binds)| Substitute::new(*node, text, binds));
    if let Some(constants) = reads.missing.iter().map(as_constant).collect::<Option<Vec<_>>>() {
        let message = format!(
            "a destroy-time provisioner cannot refer to `{}` in 1.x, so its current value was written \
             here; update this copy whenever the original changes",
            listed(&reads.missing)
        );
        findings.review(first, reads.substitutes.iter().chain(&constants).map(substitute).collect(), message);
        return;
    }
    let outer = first.ancestors().filter_map(Node::as_item).find(|item| item.parent() == Some(block));
    let message = format!(
        "in 1.x a destroy-time provisioner and its connection can refer only to `self`, not to \
         `{}`; move the provisioner to a `terraform_data` resource whose `input` holds the values \
         that it needs",
        listed(&reads.missing)
    );
    findings.manual(outer.unwrap_or(block).key(), message);
}

fn listed(references: &[Node<'_>]) -> String {
    let mut seen = FxHashSet::default();
    references
        .iter()
        .map(|node| node.text())
        .filter(|text| seen.insert(*text))
        .collect::<Vec<_>>()
        .join("`, `")
}

fn substitute(substitute: &Substitute<'_>) -> Fix {
    match substitute.as_part_of_string() {
        Some((span, text)) => Fix::text(substitute.node, span, text),
        None => Fix::expression(substitute.node, substitute.binds, pieces![substitute.text.clone()]),
    }
}

fn with_triggers<'a>(
    cx: &Context<'a>,
    findings: &mut Findings,
    resource: &Declaration<'a>,
    at: Node<'a>,
    reads: Reads<'a>,
) {
    let (triggers, readers) = triggers::for_references(cx, resource, &reads.missing);
    let substitutes: Fix = reads.substitutes.iter().chain(&readers).map(substitute).collect();
    let keys: Vec<_> = triggers.iter().map(|trigger| &*trigger.key).collect();
    let hidden =
        cx.resource_readers(resource.block).into_iter().map(|reader| without_triggers(&reader, &keys));
    let fix = substitutes.and(Fix::add_triggers(resource, &triggers)).and(hidden.collect());
    let what = format!(
        "`null_resource.{}` without the triggers that its destroy-time provisioner now reads (`{}`)",
        resource.block.label(1),
        keys.join("`, `")
    );
    for module in cx.modules_of(at) {
        findings.state_changes(at, fix.clone(), module.id, &what);
    }
    let is_secret = |reader: &&Substitute<'_>| {
        let setting = reader.node.with_wrappers().parent().and_then(Node::as_item);
        setting.is_some_and(|it| it.name().ends_with("password") || it.name().ends_with("private_key"))
    };
    for secret in readers.iter().filter(is_secret) {
        let message = "this secret is now a trigger, so it is stored in the state and shown in plans; check \
            that this is acceptable";
        findings.review(secret.node, Fix::none(), message);
    }
}

/// Filters the new triggers out of a reference that reads the whole map, so that its value stays the same.
fn without_triggers(reader: &Reference<'_>, keys: &[&str]) -> Fix {
    let mut node = reader.node;
    let mut steps = reader.rest.to_vec();
    while let Some(outer) = node.parent().filter(|outer| triggers::reads_from(*outer, node)) {
        match outer.kind() {
            Kind::Traversal { steps: more, .. } => steps.extend(more),
            _ if steps.is_empty() => {}
            _ => break,
        }
        node = outer;
    }
    let is_splat = steps.iter().any(|step| matches!(step.kind, StepKind::Splat | StepKind::FullSplat));
    if steps.last().is_none_or(|step| reader.name(step) != "triggers")
        || node.member_read().is_some() && !is_splat
    {
        return Fix::none();
    }
    let is_old = match keys {
        [key] => format!("key != \"{key}\""),
        _ => format!("!contains([\"{}\"], key)", keys.join("\", \"")),
    };
    let before = "{ for key, value in ";
    let after = format!(" : key => value if {is_old} }}");
    if is_splat {
        Fix::wrap(node, "[for triggers in ", &format!(" : {before}triggers{after}]"))
    } else {
        Fix::wrap(node, before, &after)
    }
}
