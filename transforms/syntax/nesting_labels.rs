use crate::analysis::{Context, Role, Slice};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::{Item, Node};
use crate::text::spell;

transform! {
    name: "nesting-labels",
    stage: Prepare,

    /// Writes out the inner blocks that a block's labels stand for.
    ///
    /// On the `terraform` block and on a resource's nested blocks, 0.11 reads `a "b" {}` as `a { b {} }`. 1.x
    /// allows no labels there.
    ///
    /// ```diff
    ///  resource "aws_s3_bucket" "logs" {
    /// -  lifecycle_rule "expiration" {
    /// -    days = 30
    /// +  lifecycle_rule {
    /// +    expiration {
    /// +      days = 30
    /// +    }
    ///    }
    ///  }
    /// ```
    ///
    /// ## When to review
    ///
    /// The reverse does not work: 0.11 ignores a `resource` block that has its type and name inside
    /// it, and not as labels. Such a block is removed. Write it with labels if you want it to take effect.
    pub(crate) struct NestingLabels;
}

impl Transform for NestingLabels {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        let is_candidate = |item: &Item<'a>| item.labels().len() > 0 || item.name() == "resource";
        for item in slice.items().filter(is_candidate).filter(|item| !item.node.document().is_json) {
            let has_labels = item.labels().len() > 0;
            match (cx.role(item), item.name()) {
                _ if !cx.is_legacy(item.node) => {}
                (Role::Section(_), "resource") if !has_labels => {
                    let message = "0.11 ignored this block because it has no labels, so it was removed. If you \
                        want what it declares, write it again with a type and a name as its labels";
                    findings.review(item.key(), Fix::remove(item.node), message);
                }
                // A module that is only guessed to be 0.11 code can have a real `dynamic` block.
                (Role::Block(_), "dynamic") => {}
                (Role::Section(_), "terraform") | (Role::Block(_), _) if has_labels => {
                    findings.safe(item.key(), nest(item));
                }
                _ => {}
            }
        }
    }
}

fn nest(block: Item<'_>) -> Fix {
    let mut labels: Vec<Node<'_>> = block.labels().collect();
    // The label after "backend" is the backend's type, which stays a label.
    if block.name() == "terraform" && block.label(0) == "backend" {
        labels.truncate(1);
    }
    let open = |label: &Node<'_>| {
        let name = label.literal().map_or_else(|| label.text().to_owned(), spell::key);
        Fix::text(block.node, label.span(), format!("{{\n{name}"))
    };
    let close = Fix::insert(block.node, block.node.span().end(), "\n}".repeat(labels.len()));
    labels.iter().map(open).collect::<Fix>().and(close)
}
