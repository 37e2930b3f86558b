use crate::analysis::{Context, Folder, Module};
use crate::migration::{Detail, Message};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::Item;
use crate::terraform::module_source::{ModuleSource, SourceKind};
use crate::text::spell;

transform! {
    name: "module-sources",
    stage: Repair,

    /// Puts `./` before a module source that is a local path, and removes what 0.11 ignored in it.
    ///
    /// 0.11 treats any source that it does not recognize as a path, and ignores `version` on a local
    /// module. 1.x rejects both, so that `version` is removed. 0.11 also reads the path as a URL, so `file::`
    /// and a query such as `?ref=v1` are removed too.
    ///
    /// ```diff
    /// @@ main.tf @@
    ///  module "network" {
    /// -  source  = "modules/network"
    /// -  version = "1.0.0"
    /// +  source = "./modules/network"
    ///  }
    /// @@ modules/network/main.tf @@
    ///  resource "null_resource" "gateway" {}
    /// ```
    ///
    /// ## When it is manual
    ///
    /// The source is a relative path to an archive or a repository, such as `./vpc.zip` or `git::../library.git`.
    /// 1.x unpacks and clones only from a URL or an absolute path, and an absolute path fits only one machine.
    /// `--vendor DIR` unpacks such a module into the repository.
    pub(crate) struct ModuleSources;
}

impl Transform for ModuleSources {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for module in cx.modules() {
            for call in module.calls.values() {
                for source in call.blocks().filter_map(|block| block.get("source")) {
                    if is_local_package(cx, module, source) {
                        let problem =
                            "1.x cannot unpack an archive or clone a repository from a relative path";
                        let help = "pass `--vendor vendor` to unpack and migrate the module, or name a URL";
                        findings.manual(source.value, Message::from(problem).with(Detail::Help, help));
                    } else if let Some(path) = explicit_path(cx, module, source) {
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

fn is_local_package(cx: &Context<'_>, module: &Module<'_>, source: Item<'_>) -> bool {
    let Some(text) = source.value.literal() else { return false };
    let Some(path) = ModuleSource(text).relative_archive_or_repository() else { return false };
    // A folder can be named like an archive.
    let is_folder = module.folder.sources.contains_key(Folder::source_key(text)) && path == text;
    !is_folder && (ModuleSource(path).is_relative_path() || cx.disk.exists(&module.folder.path.join(path)))
}

fn explicit_path(cx: &Context<'_>, module: &Module<'_>, source: Item<'_>) -> Option<String> {
    let text = source.value.literal()?;
    let exists = |path: &str| cx.disk.exists(&module.folder.path.join(path));
    let path = ModuleSource(text).legacy_path().filter(|path| path == text || !exists(text));
    let path = path.as_deref().unwrap_or(text);
    if matches!(path, "." | "..") {
        return Some(format!("{path}/"));
    }
    if ModuleSource(path).is_relative_path() {
        return (path != text).then(|| path.to_owned());
    }
    if !ModuleSource(path).may_be_bare_path() {
        return None;
    }
    // 0.11 uses the local folder if the registry has no such module, unless the call sets a version.
    let has_version = source.parent()?.get("version").is_some();
    (!ModuleSource(path).may_be_remote() || !has_version && exists(path)).then(|| format!("./{path}"))
}

/// Only a registry module takes a `version`. An interpolated source could be one.
fn may_take_version(source: &str) -> bool {
    source.contains('$') || ModuleSource(source).kind() == SourceKind::Registry
}
