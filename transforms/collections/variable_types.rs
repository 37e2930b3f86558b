use crate::analysis::{Context, Slice};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::Item;
use crate::text::spell;

transform! {
    name: "variable-types",
    stage: Repair,

    /// Removes the quotes from variable types, and makes each type match the values that the variable
    /// receives.
    ///
    /// 0.11's `"list"` and `"map"` have no element type, so tflift infers one from defaults, variable files,
    /// module calls and uses. If the elements differ in structure, it uses `any`.
    ///
    /// ```diff
    ///  variable "subnets" {
    /// -  type    = "map"
    /// +  type    = map(list(string))
    ///    default = { east = ["10.0.0.0/24"] }
    ///  }
    /// ```
    ///
    /// A variable without a type gets one only if the type affects its value. That is the case for a list or
    /// map in a root module, which `-var` would otherwise set to a string, and for a string that is compared
    /// or encoded.
    ///
    /// ```diff
    ///  variable "port" {
    /// +  type    = string
    ///    default = 443
    ///  }
    ///
    ///  locals {
    /// -  secure = "${var.port == "443"}"
    /// +  secure = var.port == "443"
    ///  }
    /// ```
    ///
    /// In code for 0.12 or later, `"list"` and `"map"` become their equivalents `list(any)` and `map(any)`.
    pub(crate) struct VariableTypes;
}

impl Transform for VariableTypes {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for block in slice.blocks("variable") {
            let is_json = block.node.document().is_json;
            // In modern JSON, a quoted type is correct as it is.
            let Some(ty) = cx.variable_type(block).filter(|_| !is_json || cx.is_legacy(block.node)) else {
                continue;
            };
            let text = if is_json { spell::quoted(&ty.to_string()) } else { ty.to_string() };
            match block.get("type").map(|item| item.value) {
                Some(old) if old.text() != text => findings.safe(old, Fix::text(old, old.span(), text)),
                None if cx.declared(block, "type").is_none() && !block.node.document().is_override() => {
                    findings.safe(
                        block.node,
                        Fix::add_argument(block, leading_description(block), "type", &text),
                    );
                }
                _ => {}
            }
        }
    }
}

fn leading_description(block: Item<'_>) -> Option<Item<'_>> {
    block.items().next().filter(|first| first.name() == "description")
}
