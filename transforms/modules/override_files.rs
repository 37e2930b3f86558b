use crate::analysis::{Context, Declaration};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::Item;

transform! {
    name: "override-files",
    stage: Prepare,

    /// Removes the settings that 0.11 ignores in override files.
    ///
    /// These are a resource's `count = 1`, `lifecycle`, `provider` and `depends_on`, a `connection` with no
    /// provisioner beside it, an output's `depends_on`, a module's `version` and `providers`, and a
    /// provider's `version`. 1.x rejects `depends_on` in an override file and applies the rest, which would
    /// change the plan.
    ///
    /// ```diff
    /// @@ main.tf @@
    ///  resource "random_pet" "worker" {
    ///    count = 3
    ///  }
    /// @@ override.tf @@
    ///  resource "random_pet" "worker" {
    /// -  count  = 1
    ///    length = 1
    ///  }
    /// ```
    pub(crate) struct OverrideFiles;
}

impl Transform for OverrideFiles {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for module in cx
            .modules()
            .filter(|module| module.was_legacy() && module.documents.iter().any(|it| it.is_override()))
        {
            let declarations =
                module.resources.values().chain(module.calls.values()).chain(module.outputs.values());
            let has_base = |block: &Item<'_>| {
                let mut bases = module.providers.iter().filter(|it| !it.node.document().is_override());
                block.node.document().is_override() && bases.any(|base| base.label(0) == block.label(0))
            };
            for block in
                declarations.flat_map(overrides).chain(module.providers.iter().copied().filter(has_base))
            {
                let ignored: Vec<_> =
                    block.items().filter(|it| is_ignored(block, *it)).map(|it| it.node).collect();
                let Some(&first) = ignored.first() else { continue };
                let is_all = ignored.len() == block.items().count() && !first.document().is_json;
                let fix = if is_all { Fix::remove(block.node) } else { Fix::remove_all(&ignored) };
                if module.folder.guessed {
                    let message = "0.11 ignores this setting in an override file, so it was removed; if the \
                        module already runs on 0.12 or later, pass `--from 0.12`";
                    findings.review(first, fix, message);
                } else {
                    findings.safe(first, fix);
                }
            }
        }
    }
}

fn overrides<'a>(declaration: &Declaration<'a>) -> impl Iterator<Item = Item<'a>> {
    declaration.overrides.iter().copied().filter(|block| block.node.document().is_override())
}

fn is_ignored(block: Item<'_>, item: Item<'_>) -> bool {
    match (block.name(), item.name()) {
        // 0.11 cannot tell `count = 1` from a missing `count`. It does apply `"${1}"`.
        ("resource" | "data", "count") => item.value.literal().unwrap_or(item.value.text()) == "1",
        ("resource", "connection") => block.get("provisioner").is_none(),
        ("resource" | "data", "lifecycle" | "provider" | "depends_on")
        | ("output", "depends_on")
        | ("provider", "version")
        | ("module", "version" | "providers") => true,
        _ => false,
    }
}
