use crate::analysis::providers::ProviderName;
use crate::analysis::{Context, Module};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::Item;

transform! {
    name: "provider-overrides",
    stage: Prepare,

    /// Makes a provider block in an override file apply to the same block as in 0.11.
    ///
    /// 0.11 merges the override into the provider's first block, whatever its alias. 1.x matches blocks by
    /// alias. 0.11 also ignores a `version` in the override, so that is removed.
    ///
    /// ```diff
    /// @@ main.tf @@
    ///  provider "aws" {
    ///    alias  = "main"
    ///    region = "us-east-1"
    ///  }
    /// @@ override.tf @@
    ///  provider "aws" {
    /// +  alias  = "main"
    ///    region = "eu-west-1"
    ///  }
    /// ```
    ///
    /// ## When it is manual
    ///
    /// The override has an alias that no block has. 0.11 then renames the first block, and 1.x rejects it.
    pub(crate) struct ProviderOverrides;
}

impl Transform for ProviderOverrides {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for module in cx.modules().filter(|module| module.was_legacy()) {
            for &block in module.providers.iter().filter(|block| block.node.document().is_override()) {
                let first = module.providers.iter().find(|other| other.label(0) == block.label(0));
                if let Some(&first) = first.filter(|first| **first != block) {
                    retarget(module, block, first, findings);
                }
            }
        }
    }
}

fn retarget<'a>(module: &Module<'a>, block: Item<'a>, first: Item<'a>, findings: &mut Findings) {
    let name = ProviderName::of_block(block);
    let target = ProviderName::of_block(first);
    let fix = match (block.get("alias"), first.get("alias"), block.get("version")) {
        (Some(alias), ..) if name != target => {
            // 0.11 fails if another block has this alias, so in that case the code is for a later version.
            if module.wiring().blocks.get(&name).is_some_and(|it| it.block == block) {
                let message = format!(
                    "0.11 merges this override into `{target}` and changes its alias, but 1.x needs an \
                     original block with the same alias; set this alias on the block that is \
                     overridden"
                );
                findings.manual(alias.node, message);
            }
            return;
        }
        (_, _, Some(_)) if block.items().count() == 1 && !block.node.document().is_json => {
            Fix::remove(block.node)
        }
        (None, Some(alias), Some(pin)) => Fix::text(
            pin.key(),
            pin.key().span(),
            if pin.key().text() == "version" { "alias" } else { "\"alias\"" },
        )
        .and(Fix::text(pin.value, pin.value.span(), alias.value.text())),
        (None, Some(alias), None) => Fix::add_argument(block, None, "alias", alias.value.text()),
        (_, _, Some(pin)) => Fix::remove(pin.node),
        _ => return,
    };
    if module.folder.guessed {
        let message = "0.11 merges this override into the provider's first block and ignores its `version`, so \
            it was rewritten to do the same in 1.x; if the module already runs on 0.12 or later, \
            pass `--from 0.12`";
        findings.review(block.key(), fix, message);
    } else {
        findings.safe(block.key(), fix);
    }
}
