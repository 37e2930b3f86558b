use crate::analysis::{Context, Module};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::Item;
use crate::terraform::module_source::{ModuleSource, SourceKind};
use crate::text::spell;

transform! {
    name: "module-sources",
    stage: Repair,

    /// Puts `./` before a module source that is a local path.
    ///
    /// 0.11 treats any source that it does not recognize as a path, and ignores `version` on a local
    /// module. 1.x rejects both, so that `version` is removed.
    ///
    /// ```diff
    ///  module "network" {
    /// -  source  = "modules/network"
    /// -  version = "1.0.0"
    /// +  source = "./modules/network"
    ///  }
    /// ```
    pub(crate) struct ModuleSources;
}

impl Transform for ModuleSources {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for module in cx.modules() {
            for call in module.calls.values() {
                for source in call.blocks().filter_map(|block| block.get("source")) {
                    if let Some(path) = explicit_path(cx, module, source) {
                        let value = source.value;
                        findings.safe(value, Fix::text(value, value.span(), spell::quoted(&path)));
                    }
                }
                if call.literal("source").is_some_and(|source| !may_take_version(source)) {
                    for version in call.blocks().filter_map(|block| block.get("version")) {
                        findings.safe(version.key(), Fix::remove(version.node));
                    }
                }
            }
        }
    }
}

fn explicit_path(cx: &Context<'_>, module: &Module<'_>, source: Item<'_>) -> Option<String> {
    let text = source.value.literal()?;
    if matches!(text, "." | "..") {
        return Some(format!("{text}/"));
    }
    if !ModuleSource(text).may_be_bare_path() {
        return None;
    }
    // 0.11 uses the local folder if the registry has no such module, unless the call sets a version.
    let has_version = source.parent()?.get("version").is_some();
    let is_folder = || cx.disk.exists(&module.folder.path.join(text));
    (!ModuleSource(text).may_be_remote() || !has_version && is_folder()).then(|| format!("./{text}"))
}

/// Only a registry module takes a `version`. An interpolated source could be one.
fn may_take_version(source: &str) -> bool {
    source.contains('$') || ModuleSource(source).kind() == SourceKind::Registry
}
