//! What a module's state, lock file, version files and `.terraform` folder say about it.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use rustc_hash::FxHashMap;

use super::Scope;
use crate::Dialect;
use crate::analysis::InitEvidence;
use crate::system::files;
use crate::terraform::file_names::is_for_opentofu;
use crate::terraform::version::Version;

const LOCK_FILE: &str = ".terraform.lock.hcl";

/// Reads the evidence in `folder`, whose entries are `names`.
pub(super) fn read(folder: &Path, names: &[String], scope: &Scope) -> InitEvidence {
    let has = |name: &str| names.iter().any(|entry| entry == name);
    let lock = has(LOCK_FILE).then(|| files::read_to_string(folder.join(LOCK_FILE)).ok()).flatten();
    let state = has("terraform.tfstate").then(|| state_dialect(folder)).flatten();
    let dialect = (lock.as_ref().map(|_| (Dialect::Modern, LOCK_FILE.to_owned())))
        .or(state.map(|dialect| (dialect, "terraform.tfstate".to_owned())))
        .or_else(|| {
            names.iter().find(|name| is_modern_file(name)).map(|name| (Dialect::Modern, name.clone()))
        })
        .or_else(|| has("tests").then(|| test_file(folder)).flatten().map(|name| (Dialect::Modern, name)))
        .or_else(|| scope.pins.at(folder, scope, has));
    let providers = match lock {
        Some(lock) => locked_providers(&lock),
        None if has(".terraform") => plugins(folder),
        None => Vec::new(),
    };
    let initialized =
        [LOCK_FILE, ".terraform", "terraform.tfstate", "terraform.tfstate.d"].into_iter().any(has);
    let has_tofu_files = names.iter().any(|name| is_for_opentofu(name));
    InitEvidence { initialized, dialect, has_tofu_files, providers }
}

fn is_modern_file(name: &str) -> bool {
    is_for_opentofu(name) || is_test_file(name)
}

fn is_test_file(name: &str) -> bool {
    [".tftest.hcl", ".tftest.json", ".tofutest.hcl", ".tofutest.json"]
        .iter()
        .any(|ending| name.ends_with(ending))
}

/// The first file in the module's `tests` folder that `terraform test` would run.
fn test_file(folder: &Path) -> Option<String> {
    let names = fs::read_dir(folder.join("tests")).ok()?.flatten().map(|entry| entry.file_name());
    let first = names.filter_map(|name| name.into_string().ok()).filter(|name| is_test_file(name)).min()?;
    Some(format!("tests/{first}"))
}

/// Both state formats start with their version number, so only the start of the file is read.
fn state_dialect(folder: &Path) -> Option<Dialect> {
    let mut head = Vec::new();
    files::open(&folder.join("terraform.tfstate")).ok()?.take(256).read_to_end(&mut head).ok()?;
    let head = String::from_utf8_lossy(&head);
    let version = head.split_once("\"version\":")?.1.trim_start().chars().next()?.to_digit(10)?;
    Some(if version <= 3 { Dialect::Legacy } else { Dialect::Modern })
}

/// A cache of the Terraform version that tfenv or asdf selects in each folder.
#[derive(Default)]
pub(super) struct Pins(Mutex<FxHashMap<PathBuf, Option<(Dialect, String)>>>);

impl Pins {
    /// Version managers search each folder up to the repository's root. `has` says whether `folder` has an
    /// entry of a given name.
    fn at(&self, folder: &Path, scope: &Scope, has: impl Fn(&str) -> bool) -> Option<(Dialect, String)> {
        let own = |(name, prefix): (&str, &str)| {
            let text = has(name).then(|| files::read_to_string(folder.join(name)))?.ok()?;
            let version = text.lines().find_map(|line| Version::parse(line.strip_prefix(prefix)?))?;
            Some((
                if version < Version::FIRST_MODERN { Dialect::Legacy } else { Dialect::Modern },
                name.to_owned(),
            ))
        };
        ([(".terraform-version", ""), (".tool-versions", "terraform ")].into_iter().find_map(own))
            .or_else(|| self.above(folder.parent().filter(|_| !has(".git"))?, scope))
    }

    fn above(&self, folder: &Path, scope: &Scope) -> Option<(Dialect, String)> {
        if let Some(known) = self.0.lock().ok()?.get(folder) {
            return known.clone();
        }
        let pin = self.at(folder, scope, |name| scope.may_list(folder, name) && folder.join(name).exists());
        self.0.lock().ok()?.insert(folder.to_owned(), pin.clone());
        pin
    }
}

fn locked_providers(lock: &str) -> Vec<(String, String)> {
    let entry = |block: &str| {
        let name = block.split('"').next()?.rsplit('/').next()?;
        let version =
            block.lines().find(|line| line.trim_start().starts_with("version"))?.split('"').nth(1)?;
        Some((name.to_owned(), version.to_owned()))
    };
    lock.split("provider \"").skip(1).filter_map(entry).collect()
}

/// 0.11 keeps each provider as `.terraform/plugins/PLATFORM/terraform-provider-NAME_vVERSION_x4`.
fn plugins(folder: &Path) -> Vec<(String, String)> {
    let entries = |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().flatten();
    let files = entries(folder.join(".terraform/plugins")).flat_map(|platform| entries(platform.path()));
    let plugin = |name: &str| {
        let (name, version) = name.strip_prefix("terraform-provider-")?.split_once("_v")?;
        Some((name.to_owned(), version.split('_').next()?.trim_end_matches(".exe").to_owned()))
    };
    files.filter_map(|file| plugin(file.file_name().to_str()?)).collect()
}
