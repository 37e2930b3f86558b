use rustc_hash::FxHashSet;

use crate::analysis::values::NewType;
use crate::analysis::{Context, Declaration};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::schema::Mode;
use crate::transforms::templating::as_local::{self, Attributes};

transform! {
    name: "latest-null-data-source",
    stage: Upgrade,
    switch: Latest,

    /// Replaces the deprecated `data "null_data_source"` with a local that has the same value.
    ///
    /// ```diff
    /// -data "null_data_source" "names" {
    /// -  inputs = {
    /// +locals {
    /// +  names = {
    ///      app = "web"
    ///    }
    ///  }
    ///
    ///  output "app" {
    /// -  value = "${data.null_data_source.names.outputs["app"]}"
    /// +  value = local.names["app"]
    ///  }
    /// ```
    ///
    /// It stays if it has `depends_on`, or if an attribute other than `inputs` or `outputs` is read. It still works.
    pub(crate) struct NullDataSource;
}

const VALUES: Attributes = Attributes { value: &["inputs", "outputs"], hash: None };

impl Transform for NullDataSource {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for module in cx.modules().filter(|module| cx.upgrade_to(module, "null").is_some()) {
            let mut names: FxHashSet<String> = module.locals.keys().map(|name| (*name).to_owned()).collect();
            for (address, data) in module.of_type(Mode::Data, "null_data_source") {
                let name = as_local::free_name(address.name, "values", &mut names);
                findings.safe(data.block.key(), converted(cx, data, &name).unwrap_or_default());
            }
        }
    }
}

fn converted<'a>(cx: &Context<'a>, data: &Declaration<'a>, name: &str) -> Option<Fix> {
    let block = data.block;
    as_local::check(cx, data, name).ok()?;
    if !block.items().all(|item| matches!(item.name(), "inputs" | "count" | "for_each")) {
        return None;
    }
    let readers = as_local::redirect(cx, data, name, &VALUES).ok()?;
    let inputs = block.get("inputs")?.value;
    // The provider turned each value into a string.
    let is_string = |node| cx.value(node).is_surely(NewType::String);
    let (value, conversions) = if inputs.is_object() {
        let others = inputs.items().map(|entry| entry.value).filter(|value| !is_string(*value));
        (pieces![inputs], others.map(as_local::stringified).collect())
    } else {
        (pieces!["{ for name, text in ", inputs, " : name => tostring(text) }"], Fix::none())
    };
    Some(as_local::replace(block, name, value, &[]).and(conversions).and(readers))
}
