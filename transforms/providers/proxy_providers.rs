use crate::analysis::providers::ProviderName;
use crate::analysis::{Context, Declaration, Module};
use crate::rewrite::{Findings, Fix, Transform, transform};

transform! {
    name: "proxy-providers",
    stage: Stamp,

    /// Removes the empty provider blocks that are only placeholders for providers that callers pass.
    ///
    /// 1.x warns about them, and refuses one that holds a `version`. `required_providers` takes their place.
    /// A block that some call does not pass is a real, empty configuration, and stays.
    ///
    /// ```diff
    /// @@ main.tf @@
    ///  provider "aws" {
    ///    alias  = "hub"
    ///    region = "eu-west-1"
    ///  }
    ///
    ///  module "peering" {
    ///    source = "./peering"
    ///
    ///    providers = {
    /// -    "aws.accepter" = "aws.hub"
    /// +    aws.accepter = aws.hub
    ///    }
    ///  }
    /// @@ peering/main.tf @@
    /// -provider "aws" {
    /// -  alias = "accepter"
    /// -}
    /// -
    ///  data "aws_region" "accepter" {
    /// -  provider = "aws.accepter"
    /// +  provider = aws.accepter
    ///  }
    /// @@ peering/versions.tf @@
    /// +terraform {
    /// +  required_version = ">= 1.0"
    /// +
    /// +  required_providers {
    /// +    aws = {
    /// +      source                = "hashicorp/aws"
    /// +      configuration_aliases = [aws.accepter]
    /// +    }
    /// +  }
    /// +}
    /// ```
    pub(crate) struct ProxyProviders;
}

impl Transform for ProxyProviders {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for module in cx.modules().filter(|module| !module.callers.is_empty() && !module.providers.is_empty())
        {
            for (name, block) in &module.wiring().blocks {
                let is_declared = |owner: &Module<'_>| match name.alias {
                    Some(_) => owner.declared_aliases().contains(name),
                    None => owner.setting("required_providers").any(|it| it.get(name.provider).is_some()),
                };
                if is_replaced(cx, module, name, block)
                    && block.get("version").is_none()
                    && cx.modules_of(block.block.node).all(is_declared)
                {
                    findings.safe(block.block.node, block.blocks().map(|it| Fix::remove(it.node)).collect());
                }
            }
        }
    }
}

/// Whether every call passes a provider in place of `block`, so that the block can be removed.
pub(crate) fn is_replaced<'a>(
    cx: &Context<'a>,
    module: &Module<'a>,
    name: &ProviderName<'a>,
    block: &Declaration<'a>,
) -> bool {
    let is_passed = |owner: &Module<'a>| cx.is_always_passed(owner, name) && !cx.has_unseen_callers(owner);
    is_passed(module)
        && block.is_proxy()
        && block.blocks().all(|it| it.node.document().writable && cx.modules_of(it.node).all(is_passed))
}
