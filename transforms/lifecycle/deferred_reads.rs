use std::collections::BTreeSet;

use crate::analysis::{Address, Context, Declaration, Module, Reference};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::schema::Mode;
use crate::syntax::{Item, Node};
use crate::terraform::names;

transform! {
    name: "deferred-reads",
    stage: Structure,

    /// Makes a data source refer to a resource through a local, if the first plan updates that resource.
    ///
    /// The update only marks a value as sensitive. But 1.x does not read a data source during the plan if
    /// it refers directly to a resource with a pending update. Its result would be unknown, and every
    /// resource that uses the result would change.
    ///
    /// ```diff
    ///  resource "random_password" "admin" {
    ///    length = 12
    ///  }
    ///
    ///  resource "null_resource" "database" {
    ///    triggers = {
    /// -    password = "${random_password.admin.result}"
    /// +    password = random_password.admin.result
    ///    }
    ///  }
    ///
    /// +# Data sources that name the resource itself are not read until its updates are applied.
    /// +locals {
    /// +  null_resource_database = null_resource.database
    /// +}
    /// +
    ///  data "null_data_source" "endpoint" {
    ///    inputs = {
    /// -    id = "${null_resource.database.id}"
    /// +    id = local.null_resource_database.id
    ///    }
    ///  }
    /// ```
    ///
    /// You can remove the local after the first apply.
    ///
    /// ## When it is manual
    ///
    /// The resource and the data sources are all in JSON or override files.
    pub(crate) struct DeferredReads;
}

impl Transform for DeferredReads {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for module in cx.modules().filter(|module| module.was_legacy() && cx.has_secrets()) {
            let mut given = BTreeSet::new();
            for (address, resource) in module.resources.iter().filter(|(it, _)| it.mode == Mode::Managed) {
                let readers: Vec<_> =
                    cx.resource_readers(resource.block).into_iter().filter(defers).collect();
                if !readers.is_empty() && cx.newly_marked(resource).is_some() {
                    let name = free_name(module, *address, &mut given);
                    through_local(*address, resource, &readers, &name, findings);
                }
            }
        }
    }
}

/// Whether this reference delays the read of a data source in 1.x only. `depends_on` delayed it in 0.11
/// too.
fn defers(reader: &Reference<'_>) -> bool {
    let is_order = |outer: Node<'_>| outer.as_item().is_some_and(|item| item.name() == "depends_on");
    reader.node.top_item().is_some_and(|top| top.name() == "data") && !reader.node.ancestors().any(is_order)
}

fn free_name(module: &Module<'_>, address: Address<'_>, given: &mut BTreeSet<String>) -> String {
    let wanted = format!("{}_{}", address.type_name, address.name);
    let name = names::free(&wanted, |name| module.locals.contains_key(name) || given.contains(name));
    given.insert(name.clone());
    name
}

fn through_local<'a>(
    address: Address<'a>,
    resource: &Declaration<'a>,
    readers: &[Reference<'a>],
    name: &str,
    findings: &mut Findings,
) {
    let Some(first) = readers.first().map(|reader| reader.node) else { return };
    let takes_local =
        |block: &Item<'_>| !block.node.document().is_json && !block.node.document().is_override();
    let mut blocks =
        std::iter::once(resource.block).chain(readers.iter().filter_map(|it| it.node.top_item()));
    let Some(neighbour) = blocks.find(takes_local) else {
        let message = format!(
            "the first plan updates `{address}`, so 1.x delays reading this data source and plans \
             changes to everything that uses it; refer to the resource through a local"
        );
        return findings.manual(first, message);
    };
    let local = format!(
        "\n# Data sources that name the resource itself are not read until its updates are applied.\n\
         locals {{\n{name} = {address}\n}}"
    );
    let redirect = |reader: &Reference<'a>| {
        let head = reader.head.iter().map(|step| step.span).reduce(|all, step| all.through(step));
        head.map_or_else(Fix::none, |head| Fix::text(reader.node, head, format!("local.{name}")))
    };
    findings
        .safe(first, Fix::add_after(neighbour, pieces![local]).and(readers.iter().map(redirect).collect()));
}
