use crate::analysis::{Address, Context, Reference, Referent};
use crate::rewrite::{Findings, Transform, transform};
use crate::schema::Era;
use crate::syntax::{Item, StepKind};

transform! {
    name: "self-attributes",
    stage: Structure,

    /// Reports a provisioner that reads an attribute of `self` which the resource type does not have.
    ///
    /// 0.11 failed only when the provisioner ran, which for a destroy-time provisioner may never have happened.
    /// 1.x fails in every plan.
    ///
    /// ```diff
    ///  resource "null_resource" "node" {
    ///    provisioner "local-exec" {
    /// -    when    = "destroy"
    /// +    when = destroy
    /// +    # TFLIFT-TODO(self-attributes): `null_resource` has no attribute `name`, so every plan fails in 1.x. Read an attribute that exists, or remove the provisioner
    ///      command = "deregister ${self.name}"
    ///    }
    ///  }
    /// ```
    ///
    /// ## When it is manual
    ///
    /// Always, because the code does not show which value was meant.
    pub(crate) struct SelfAttributes;
}

impl Transform for SelfAttributes {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        // 1.x checks a resource's connection only if there is a provisioner.
        for block in cx.blocks("resource").filter(|block| block.get("provisioner").is_some()) {
            if !cx.modules_of(block.node).all(|module| module.was_legacy()) {
                continue;
            }
            for reference in block.value.descendants().filter_map(Reference::of) {
                let (Referent::This, [step, ..]) = (reference.target, reference.rest) else { continue };
                let name = reference.name(step);
                if step.kind == StepKind::Name
                    && is_missing(cx, block, name)
                    && !reference.node.error_is_caught()
                {
                    let message = format!(
                        "`{}` has no attribute `{name}`, so every plan fails in 1.x. Read an attribute that \
                         exists, or remove the provisioner",
                        block.label(0)
                    );
                    findings.manual(reference.node, message);
                }
            }
        }
    }
}

/// Whether no indexed release has the attribute. The release in use may lie between the two.
fn is_missing(cx: &Context<'_>, block: Item<'_>, attribute: &str) -> bool {
    let Some(address) = Address::of(block) else { return false };
    let lacks_it = |era| {
        let schema = cx.schemas.resource(address.mode, address.type_name, era);
        schema.is_some_and(|schema| schema.field(attribute).is_none())
    };
    attribute != "id" && lacks_it(Era::Legacy) && lacks_it(Era::Current)
}
