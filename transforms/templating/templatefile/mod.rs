mod inline;
mod rendering;
pub(super) mod text;

use rendering::Rendering;
use rustc_hash::FxHashSet;

use super::as_local::{self, Attributes, Converted};
use super::unused_provider;
use crate::Providers;
use crate::analysis::{Context, Declaration, Module, Reference, Referent};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::schema::Mode;
use crate::syntax::Item;

transform! {
    name: "templatefile",
    stage: Structure,
    switch: Optional,

    /// Replaces `data "template_file"` with a local that has the same text.
    ///
    /// The template provider is archived, and has no build for Apple silicon. A template file is rendered
    /// by `templatefile()`, and an inline template becomes a plain string. The provider converted every
    /// value in `vars` to a string, so a value is still converted if its type matters to the template. When
    /// a module no longer uses the provider, its provider block and its requirement are removed.
    ///
    /// ```diff modern
    /// @@ main.tf @@
    /// -data "template_file" "boot" {
    /// -  count    = 2
    /// -  template = file("${path.module}/boot.tpl")
    /// -
    /// -  vars = {
    /// +locals {
    /// +  boot = [for index in range(2) : templatefile("${path.module}/boot.tpl", {
    /// -    node = count.index
    /// +    node = index
    /// -    size = 3
    /// +    size = "3"
    /// -  }
    /// +  })]
    ///  }
    ///
    ///  output "scripts" {
    /// -  value = data.template_file.boot[*].rendered
    /// +  value = local.boot
    ///  }
    /// @@ boot.tpl @@
    ///  start ${node} ${size == "1" ? "alone" : "in a pool"}
    /// ```
    ///
    /// ## When to review
    ///
    /// The state still lists the data sources, and `tflift state` removes them. The provider also rendered
    /// any value that was interpolated into the template itself. Check that no such value contains `${` or
    /// `%{`.
    ///
    /// ## What stays
    ///
    /// A data source is left unchanged, with an `advice` finding, if:
    ///
    /// - it has `depends_on`;
    /// - it has `vars` and its template is computed, unless the module requires Terraform 1.9 and
    ///   `templatestring()` can render it;
    /// - its template calls `list()` or `map()`, or has text such as `%${a}` that the provider misreads;
    /// - an attribute other than `rendered` or `id` is used.
    ///
    /// `--providers latest` switches this transform on, and converts the first two kinds too. It requires Terraform
    /// 1.9 where a template is computed, drops `depends_on` with a `review`, and also converts the old
    /// `resource "template_file"`.
    pub(crate) struct Templatefile;
}

const RENDERED: Attributes = Attributes { value: &["rendered"], hash: Some("id") };

const WAITS_NO_MORE: &str = "a local cannot have `depends_on`, so what uses this text no longer waits for those \
    resources; if it must, add `depends_on` there";

impl Transform for Templatefile {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        let is_latest = cx.options.providers == Providers::Latest;
        let mut replaced = FxHashSet::default();
        for module in cx.modules() {
            let mut names: FxHashSet<String> = module.locals.keys().map(|name| (*name).to_owned()).collect();
            for (address, data) in module.of_either_mode("template_file") {
                if address.mode == Mode::Managed && !is_latest {
                    continue;
                }
                let at = data.block.labels().next().unwrap_or(data.block.key());
                match convert(cx, module, data, &as_local::free_name(address.name, "rendered", &mut names)) {
                    Ok((fix, assumptions)) => {
                        for assumption in assumptions {
                            findings.review(at, Fix::none(), assumption);
                        }
                        report(module, data.block, fix, findings);
                        replaced.insert((module.id, *address));
                    }
                    Err(cause) => {
                        findings.advice(at, format!("`{address}` was not converted, because {cause}"));
                    }
                }
            }
        }
        for module in cx.modules().filter(|_| !replaced.is_empty()) {
            let uses = unused_provider::uses_below(cx, module).unwrap_or_default();
            if !uses.is_empty() && uses.iter().all(|it| replaced.contains(it)) {
                unused_provider::remove(module, findings);
            }
        }
    }
}

fn report(module: &Module<'_>, block: Item<'_>, fix: Fix, findings: &mut Findings) {
    if module.was_legacy() || block.name() == "resource" {
        return findings.state_changes(block.key(), fix, module.id, "`template_file` data sources");
    }
    let message = "the state lists the `template_file` data sources until the next apply, so `terraform \
        init` still installs their provider; run `tflift state` to remove them now";
    findings.review(block.key(), fix, message);
}

fn convert<'a>(
    cx: &Context<'a>,
    module: &Module<'a>,
    data: &Declaration<'a>,
    name: &str,
) -> Converted<(Fix, Vec<&'static str>)> {
    let block = data.block;
    as_local::check(cx, data, name)?;
    let has_others =
        !block.items().all(|item| matches!(item.name(), "template" | "vars" | "count" | "for_each"));
    let can_drop = |item: Item<'_>| !matches!(item.name(), "filename" | "provisioner" | "connection");
    if has_others && (cx.options.providers != Providers::Latest || !block.items().all(can_drop)) {
        return Err("it has an argument that a local cannot have, such as `depends_on` or `provider`");
    }
    let readers = as_local::redirect(cx, data, name, &RENDERED)?;
    let template = block.get("template").ok_or("it has no `template`")?.value;
    let mut rendering = Rendering::new(cx, module, block.get("vars").map(|vars| vars.value));
    let text = rendering.of(template)?;
    rendering.assumptions.extend(waits_for_resources(block).then_some(WAITS_NO_MORE));
    let local = as_local::replace(block, name, text, &rendering.bound_names);
    Ok((local.and(readers).and(rendering.edits), rendering.assumptions))
}

/// Whether `depends_on` names anything but other templates.
fn waits_for_resources(block: Item<'_>) -> bool {
    let is_template = |reference: Reference<'_>| matches!(reference.target, Referent::Resource(address) if address.type_name == "template_file");
    let mut dependencies = block.all("depends_on").flat_map(|list| list.value.children());
    dependencies.any(|dependency| !Reference::of(dependency).is_some_and(is_template))
}
