use crate::analysis::providers::ProviderName;
use crate::analysis::{Context, Module};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::Item;

transform! {
    name: "reserved-provider-arguments",
    stage: Prepare,

    /// Removes `count`, `depends_on`, `for_each`, `lifecycle`, `locals` and `source` from a `provider` block.
    ///
    /// They had no effect in 0.11, which checked the block only if a resource used it. 1.x reserves these names
    /// and rejects them in every `provider` block.
    ///
    /// ```diff
    ///  provider "aws" {
    /// -  count  = 0
    ///    alias  = "standby"
    ///    region = "us-west-2"
    ///  }
    /// ```
    ///
    /// ## When it is manual
    ///
    /// The block is in use, and the provider may really have an argument of that name. Move the argument into a
    /// nested block named `_`, which 1.x passes on to the provider.
    pub(crate) struct ReservedProviderArguments;
}

const RESERVED: [&str; 6] = ["count", "depends_on", "for_each", "lifecycle", "locals", "source"];

impl Transform for ReservedProviderArguments {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for block in cx.blocks("provider").filter(|block| cx.is_legacy(block.node)) {
            let mut removed = Vec::new();
            for argument in block.items().filter(|item| RESERVED.contains(&item.name())) {
                let may_be_real =
                    cx.schema(block).is_none_or(|schema| schema.field(argument.name()).is_some());
                if may_be_real && cx.modules_of(block.node).any(|module| may_be_used(cx, module, block)) {
                    let message = format!(
                        "1.x reserves the name `{}` in a `provider` block. Remove the argument, or move it into a \
                         nested block named `_` if the provider needs it",
                        argument.name()
                    );
                    findings.manual(argument.key(), message);
                } else {
                    removed.push(argument.node);
                }
            }
            findings.safe(block.key(), Fix::remove_all(&removed));
        }
    }
}

fn may_be_used<'a>(cx: &Context<'a>, module: &Module<'a>, block: Item<'a>) -> bool {
    let name = ProviderName::of_block(block);
    if name.alias.is_none() {
        return cx.uses_default(module, name.provider);
    }
    cx.modules_below(module).iter().any(|below| {
        below.wiring().uses.contains_key(&name)
            || below.calls.values().any(|call| below.callee(call).is_none())
    })
}
