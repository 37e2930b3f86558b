use crate::analysis::{Context, Role, Slice};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::schema::Block;
use crate::syntax::Node;

transform! {
    name: "json-attribute-blocks",
    stage: Syntax,

    /// Completes the objects in a JSON file that 1.x reads as a list, and not as nested blocks.
    ///
    /// Some arguments, such as a security group's `ingress`, accept block syntax only in `.tf` files. In JSON
    /// they must be a list, and each object must have every key. The missing keys are set to `null`.
    ///
    /// ```diff
    /// @@ main.tf.json @@
    ///  { "resource": { "azurerm_route_table": { "main": {
    /// -  "route": { "name": "out", "address_prefix": "0.0.0.0/0", "next_hop_type": "Internet" }
    /// +  "route": [{ "name": "out", "address_prefix": "0.0.0.0/0", "next_hop_type": "Internet", "next_hop_in_ip_address": null }]
    ///  } } } }
    /// ```
    pub(crate) struct JsonAttributeBlocks;
}

impl Transform for JsonAttributeBlocks {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for item in slice.items().filter(|item| item.node.document().is_json && cx.is_legacy(item.node)) {
            let Role::Block(Some(field)) = cx.role(item) else { continue };
            let Some(body) = field.body().filter(|_| !field.is_block) else { continue };
            let objects = item.value.elements_or_self();
            // `dynamic-blocks` takes over if there is an expression among them.
            if !objects.iter().all(|object| object.is_object()) {
                continue;
            }
            let mut fix: Fix = objects.iter().map(|object| add_missing_keys(*object, body)).collect();
            if item.value.is_object() && field.ty.is_sequence() {
                let span = item.value.span();
                fix = fix.and(Fix::splice(item.node, span, pieces!["[", span, "]"]));
            }
            findings.safe(item.key(), fix);
        }
    }
}

fn add_missing_keys(object: Node<'_>, body: &Block) -> Fix {
    let missing = body.fields.iter().filter(|field| object.items().all(|item| *item.name() != *field.name));
    let entries: Vec<_> = missing.map(|field| format!("\"{}\": null", field.name)).collect();
    if entries.is_empty() { Fix::none() } else { Fix::append(object, pieces![entries.join(", ")]) }
}
