use super::bodies::Body;
use super::{Upgraded, upgraded};
use crate::analysis::{Address, Context, Reference};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::schema::upgrades::Change;

transform! {
    name: "latest-types",
    stage: Upgrade,
    switch: Latest,

    /// Gives a resource or a data source the type that replaces its own, and updates the references to it.
    ///
    /// The state repair renames the entries in the state to match.
    ///
    /// ```diff
    /// -resource "aws_s3_bucket_object" "readme" {
    /// +resource "aws_s3_object" "readme" {
    ///    bucket = "docs"
    ///    key    = "README"
    ///  }
    ///
    ///  output "version" {
    /// -  value = "${aws_s3_bucket_object.readme.version_id}"
    /// +  value = aws_s3_object.readme.version_id
    ///  }
    /// ```
    ///
    /// A block keeps its type if the new address is taken, or if a `moved` block names it.
    pub(crate) struct Types;
}

impl Transform for Types {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for block in upgraded(cx) {
            let new_type = block.rules().find_map(|rule| match rule.change {
                Change::Type { to } if block.meets(rule, Body::of(block.declaration.block)) => Some(to),
                _ => None,
            });
            if let Some(fix) = new_type.and_then(|new_type| retyped(&block, new_type)) {
                findings.safe(block.declaration.block.key(), fix);
            }
        }
    }
}

fn retyped<'a>(block: &Upgraded<'_, 'a>, new_type: &'static str) -> Option<Fix> {
    let address = Address::of(block.declaration.block)?;
    let new = Address { type_name: new_type, ..address };
    let readers = block.cx.resource_readers(block.declaration.block);
    // Terraform cannot move an object from one type to another.
    let is_moved = |reader: &Reference<'a>| reader.node.top_item().is_some_and(|top| top.name() == "moved");
    if block.module.resources.contains_key(&new) || readers.iter().any(is_moved) {
        return None;
    }
    let labels = block.declaration.blocks().filter_map(|it| it.labels().next());
    let mut fixes: Vec<Fix> = labels.map(|label| Fix::rename(label, new_type)).collect();
    fixes.extend(readers.iter().map(|reader| Fix::text(reader.node, reader.head_span(), new.to_string())));
    if new.provider() != address.provider() {
        fixes.extend(block.declaration.get("provider").map(|item| Fix::remove(item.node)));
    }
    Some(fixes.into_iter().collect())
}
