use crate::analysis::{Context, Module};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::Item;
use crate::text::spell;

transform! {
    name: "module-sources",
    stage: Repair,

    /// Puts `./` before a module source that is a local path.
    ///
    /// 0.11 takes any source that it does not recognise for a path, and disregards a `version` beside a
    /// path. 1.x rejects both.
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
                if call.literal("source").is_some_and(|source| !may_be_in_registry(source)) {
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
    let is_explicit = ["./", "../", ".\\", "..\\", "/"].iter().any(|start| text.starts_with(start));
    if is_explicit || text.is_empty() || text.contains([':', '$']) {
        return None;
    }
    let first = text.split('/').next()?;
    let may_be_remote = may_be_in_registry(text) || first.contains('.') && !first.starts_with('.');
    // 0.11 falls back on the folder when the registry has no such module, unless a version is asked for.
    let has_version = source.parent()?.get("version").is_some();
    let is_folder = || cx.disk.exists(&module.folder.path.join(text));
    (!may_be_remote || !has_version && is_folder()).then(|| format!("./{text}"))
}

/// Whether `source` has the form `[HOST/]NAMESPACE/NAME/PROVIDER[//FOLDER]`, or cannot be told.
fn may_be_in_registry(source: &str) -> bool {
    let parts: Vec<_> = source.split("//").next().unwrap_or_default().split('/').collect();
    let is_word = |part: &&str| !part.is_empty() && !part.contains(['.', ':']);
    match parts[..] {
        _ if source.contains('$') => true,
        [_, _, _] => parts.iter().all(is_word),
        [host, _, _, _] => {
            host.contains(['.', ':']) && !host.starts_with('.') && parts[1..].iter().all(is_word)
        }
        _ => false,
    }
}
