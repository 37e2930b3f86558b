//! Runs `init` and `plan` for the copy of a Terragrunt unit, through the user's Terragrunt.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::mirror::Mirror;
use super::{Configuration, Error, Sandbox, paths};
use crate::analysis::terragrunt::{Settings, is_known, setting};
use crate::runner::Program;
use crate::syntax::{Document, Item, Kind};
use crate::system::paths::normalize;
use crate::terraform::terragrunt::{CACHE, UNIT_FILE};

/// The blocks that lead Terragrunt out of the copy: to the real backend, and to other units.
const OUTSIDE: [&str; 2] = ["remote_state", "dependencies"];

/// Copies what Terragrunt reads for `unit`: its settings, its source, and each path that the settings name.
pub(super) fn copy(
    unit: Settings<'_>,
    configuration: &Configuration,
    mirror: &mut Mirror,
) -> Result<(), Error> {
    let module = configuration.root();
    // A module that `--vendor` is going to copy comes with the migration.
    if !module.documents.is_empty() {
        mirror.add(unit.source_top(&module.folder.path))?;
    }
    for path in configuration.paths() {
        mirror.add(&path)?;
    }
    for block in [unit.named_blocks("extra_arguments"), unit.hooks()].concat() {
        let values = block
            .value
            .descendants()
            .filter(|it| matches!(it.kind(), Kind::Template(..) | Kind::Call { .. }));
        for text in
            values.filter(|it| !it.is_interpolated()).map(|it| unit.text(it)).filter(|it| is_known(it))
        {
            let named = text.split([' ', '=']).filter(|word| word.contains('/'));
            for path in
                named.map(|word| normalize(&unit.folder.join(word))).filter(|path| unit.disk.exists(path))
            {
                // A program such as /bin/sh is run where it is.
                if path.iter().zip(unit.folder).take_while(|(left, right)| left == right).count() > 1 {
                    mirror.add_if_small(&path)?;
                }
            }
        }
    }
    Ok(())
}

/// Makes the copied settings stay inside the copy. The migration must be in the copy already.
pub(super) fn confine(sandbox: &Sandbox<'_>) -> Result<(), Error> {
    let copy = Configuration::read_unit(&paths::real(&sandbox.folder())?, &sandbox.options)?;
    let Some(unit) = copy.unit() else { return Ok(()) };
    let module = copy.root();
    for document in unit.parent.into_iter().chain([unit.own]) {
        let blocks = OUTSIDE.iter().filter_map(|name| setting(document, name));
        let mut edits: Vec<(Item<'_>, String)> = blocks.map(|block| (block, String::new())).collect();
        if let Some(source) = unit.source().filter(|it| it.node.document().id == document.id) {
            let top = unit.source_top(&module.folder.path).to_owned();
            let below = module.folder.path.strip_prefix(&top).unwrap_or(Path::new("")).to_owned();
            let top = if sandbox.holds(&top) { top } else { sandbox.mirror.copy_of(&top) };
            let path = format!("{}//{}", top.display(), below.display());
            edits.push((source, format!("source = {}", crate::text::spell::quoted(&path))));
        }
        if !sandbox.holds(&document.path) {
            return Err(Error::SettingsOutsideCopy(document.path.clone()));
        }
        fs::write(&document.path, edited(document, edits)).map_err(Error::io("write", &document.path))?;
    }
    Ok(())
}

fn edited(document: &Document, mut edits: Vec<(Item<'_>, String)>) -> String {
    edits.sort_by_key(|(item, _)| item.node.span());
    let mut text = document.text.to_string();
    for (item, new) in edits.into_iter().rev() {
        text.replace_range(item.node.span().range(), &new);
    }
    text
}

/// The arguments with which Terragrunt runs `program` with `arguments`. The flags overrule the user's `TG_` variables.
pub(super) fn arguments(sandbox: &Sandbox<'_>, program: &Program, arguments: &[OsString]) -> Vec<OsString> {
    let unit = sandbox.folder();
    let switches = ["run", "--no-auto-init", "--non-interactive", "--no-color", "--log-level=error"];
    let mut all = switches.map(OsString::from).to_vec();
    for (flag, path) in [
        ("--tf-path", program.path.clone()),
        ("--config", unit.join(UNIT_FILE)),
        ("--download-dir", unit.join(CACHE)),
        ("--working-dir", unit),
    ] {
        all.extend([flag.into(), path.into()]);
    }
    all.push("--".into());
    all.extend_from_slice(arguments);
    all
}

/// The folder in which Terragrunt has run `init` for the unit in `folder`.
pub(super) fn working_folder(folder: &Path) -> Option<PathBuf> {
    let mut pending = vec![folder.join(CACHE)];
    while let Some(candidate) = pending.pop() {
        if candidate.join(".terraform").join(crate::state::locate::STATE).is_file() {
            return Some(candidate);
        }
        pending.extend(paths::entries(&candidate).into_iter().filter(|it| it.is_dir() && !it.is_symlink()));
    }
    None
}
