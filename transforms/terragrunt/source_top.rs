use std::path::Path;

use crate::analysis::terragrunt::Settings;
use crate::analysis::{Context, Module};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::Item;
use crate::system::escape::slashed;
use crate::system::paths::{normalize, relative_to};
use crate::text::spell;

transform! {
    name: "terragrunt-source-folder",
    stage: Structure,

    /// Moves the `//` in a unit's local `source` up, so that Terragrunt also copies the modules that it calls.
    ///
    /// Terragrunt copies only the folder before `//` to its cache. After `--vendor`, a module calls copies that
    /// lie outside that folder.
    ///
    /// ```diff
    /// @@ modules/app/main.tf @@
    ///  terraform {
    ///    backend "s3" {}
    ///  }
    ///
    ///  module "name" {
    ///    source = "../../vendor/name-v1"
    ///  }
    /// @@ vendor/name-v1/main.tf @@
    ///  variable "prefix" { default = "" }
    /// @@ live/terraform.tfvars @@
    /// -terragrunt = {
    /// -  terraform {
    /// -    source = "../modules//app"
    /// -  }
    /// -}
    /// @@ live/terragrunt.hcl @@
    /// +terraform {
    /// +  source = "..//modules/app"
    /// +}
    /// ```
    ///
    /// ## When it is manual
    ///
    /// The `source` is a path in a container. Mount a folder there that also holds the copies.
    pub(crate) struct SourceTop;
}

impl Transform for SourceTop {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        // Units that inherit one `source` may need different folders. The highest serves them all.
        let mut widest: Vec<(Item<'_>, Vec<String>)> = Vec::new();
        for unit in cx.legacy_units() {
            let settings = cx.settings(unit);
            let Some((source, module)) = settings.source().zip(unit.module) else { continue };
            let module = cx.module(module);
            let missing = missing_levels(cx, settings, module);
            if missing.is_empty() {
                continue;
            }
            if normalize(&settings.folder.join(settings.text(source.value))) != module.folder.path {
                let message = "this module calls a module outside the folder before `//`, which is all that \
                               Terragrunt copies. Move the `//` to a folder that holds both";
                findings.manual(source.key(), message);
                continue;
            }
            match widest.iter_mut().find(|(known, _)| *known == source) {
                Some((_, known)) if known.len() < missing.len() => *known = missing,
                Some(_) => {}
                None => widest.push((source, missing)),
            }
        }
        for (source, missing) in widest {
            let written = source.value.text().strip_prefix('"').and_then(|text| text.strip_suffix('"'));
            let path = written.map_or_else(|| format!("${{{}}}", source.value.text()), str::to_owned);
            findings
                .safe(source.value, Fix::replace(source.value, format!("\"{}\"", widened(&path, &missing))));
        }
    }
}

/// The names of the folders from the one that holds every called module down to the one that is copied now.
fn missing_levels<'a>(cx: &Context<'a>, settings: Settings<'a>, module: &Module<'a>) -> Vec<String> {
    let top = settings.source_top(&module.folder.path);
    let called: Vec<_> = cx.modules_below(module).into_iter().filter(|it| !it.folder.installed).collect();
    let holds_all = |folder: &&Path| called.iter().all(|it| it.folder.path.starts_with(folder));
    match top.ancestors().find(holds_all).filter(|needed| *needed != top) {
        Some(needed) => slashed(&relative_to(needed, top)).split('/').map(spell::in_quotes).collect(),
        None => Vec::new(),
    }
}

/// `path` with its `//` above the `missing` folders.
fn widened(path: &str, missing: &[String]) -> String {
    let (top, below) = path.split_once("//").unwrap_or((path, ""));
    let mut top = top.trim_end_matches('/').to_owned();
    for name in missing.iter().rev() {
        top = top.strip_suffix(&format!("/{name}")).map_or_else(|| format!("{top}/.."), str::to_owned);
    }
    format!("{top}//{}/{below}", missing.join("/")).trim_end_matches('/').to_owned()
}

#[cfg(test)]
mod tests {
    use super::widened;

    #[test]
    fn the_path_names_the_same_module_with_a_higher_top() {
        let missing = ["code".to_owned(), "modules".to_owned()];
        assert_eq!(widened("../code/modules//app", &missing), "..//code/modules/app");
        assert_eq!(widened("../modules/", &missing), "../..//code/modules");
        assert_eq!(widened("${here()}//${unit()}", &missing), "${here()}/../..//code/modules/${unit()}");
    }
}
