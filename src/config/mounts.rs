//! `[terragrunt-sources]`: the folders that Terragrunt sees at other paths, because it runs in a container.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use toml::Spanned;
use toml::de::DeValue;

use super::source::Source;
use crate::Error;

pub(super) const KEY: &str = "terragrunt-sources";

/// Each path in the container, with the real path of its folder. Folders are written from `top`.
pub(super) fn read(
    table: Spanned<DeValue<'_>>,
    top: &Path,
    source: &Source,
) -> Result<Vec<(PathBuf, PathBuf)>, Error> {
    let table: BTreeMap<String, Spanned<PathBuf>> = source.deserialize(table)?;
    let mut mounts = Vec::new();
    for (prefix, folder) in table {
        if !prefix.starts_with('/') {
            let reason = format!("`{prefix}` must be an absolute path, as the `source` of a unit has it");
            return Err(source.error(folder.span(), reason));
        }
        let real = top.join(folder.get_ref()).canonicalize().ok().filter(|real| real.is_dir());
        let missing =
            || source.error(folder.span(), format!("there is no folder `{}`", folder.get_ref().display()));
        mounts.push((prefix.into(), real.ok_or_else(missing)?));
    }
    Ok(mounts)
}
