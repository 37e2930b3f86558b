use crate::analysis::providers::ProviderName;
use crate::analysis::{Context, Module};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::Item;

transform! {
    name: "provider-overrides",
    stage: Prepare,

    /// Keeps a provider block in an override file on the block that 0.11 merged it into.
    ///
    /// That is the first block of its provider, whatever the alias. 1.x goes by the alias. 0.11 also
    /// disregards a `version` there, which is therefore removed.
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
    let (name, target) = (ProviderName::of_block(block), ProviderName::of_block(first));
    let fix = match (block.get("alias"), first.get("alias"), block.get("version")) {
        (Some(alias), ..) if name != target => {
            // Where another block has that alias, 0.11 fails, so this is written for a later version.
            if module.wiring().blocks.get(&name).is_some_and(|it| it.block == block) {
                let message = format!(
                    "0.11 merges this into `{target}` and renames that, but 1.x needs a block with this alias; give \
                     the alias to the block that this overrides"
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
        let message = "0.11 merges this into the provider's first block, without its `version`, and it now says so; \
                       if the module already runs on 0.12 or later, pass `--from 0.12`";
        findings.review(block.key(), fix, message);
    } else {
        findings.safe(block.key(), fix);
    }
}
