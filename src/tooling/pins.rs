//! Rewrites the files that tell a version manager or Atlantis which Terraform to run.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::versions::{FIRST_MODERN_TERRAGRUNT, TERRAGRUNT};
use super::{Tree, Versions};
use crate::analysis::Disk;
use crate::migration::{PathNote, Rewrite};
use crate::rewrite::{Stage, Switch, TransformDoc};
use crate::syntax::{Document, FileKind};
use crate::system::{git, paths};
use crate::terraform::version::Version;
use crate::text::{Edit, LineIndex, Span};
use crate::{Change, Migration, Target};

pub(crate) static PINS: TransformDoc = TransformDoc {
    name: "version-pins",
    stage: Stage::Stamp,
    switch: Switch::Skippable,
    lines: &[
        " Raises the version in `.terraform-version`, `.terragrunt-version`, `.tool-versions` and `atlantis.yaml`.",
        "",
        " The rest of each file stays. `--terraform-version`, or that key in `tflift.toml`, names the new version. A pin",
        " stays as it is while a module below it is still 0.11 code.",
        "",
        " ```diff",
        " @@ main.tf @@",
        "  variable \"name\" {}",
        " @@ .tool-versions @@",
        " -terraform 0.11.14 # as in CI",
        " +terraform 1.15.5 # as in CI",
        "  tflint 0.11.2",
        " ```",
        "",
        " For OpenTofu, `.terraform-version` becomes `.opentofu-version`, the tool in `.tool-versions` becomes `opentofu`,",
        " and an Atlantis project gets `terraform_distribution: opentofu`.",
    ],
};

const TFENV: &str = ".terraform-version";
const TGENV: &str = ".terragrunt-version";
const ASDF: &str = ".tool-versions";
pub(super) const ATLANTIS: [&str; 2] = ["atlantis.yaml", "atlantis.yml"];

pub(super) fn update(migration: &mut Migration, tree: &Tree<'_>, versions: &Versions) {
    for folder in folders_above_modules(tree) {
        for name in
            [TFENV, TGENV, ASDF].into_iter().chain(ATLANTIS).filter(|it| tree.scope.may_list(folder, it))
        {
            let Some((path, before)) = tree.scope.read(&folder.join(name)) else { continue };
            let Some(first) = tree.first_version(folder) else { continue };
            let document = Document::new(path.clone(), FileKind::Template, &before);
            let edits = edits(name, &document.text, first, versions);
            let shown = tree.scope.display(&path);
            if edits.is_empty()
                || migration.changes.iter().any(|it| it.renamed_from.as_ref().unwrap_or(&it.path) == &shown)
            {
                continue;
            }
            if !tree.scope.is_writable(&path) {
                let remark = "names a version that cannot run the migrated code. It is outside the paths, so update it yourself";
                migration.notes.push(PathNote::new(shown, remark));
                continue;
            }
            let lines = LineIndex::new(&document.text);
            let rewrites =
                edits.iter().map(|edit| Rewrite { name: PINS.name, line: lines.line(edit.span.start()) });
            let mut change = Change {
                before: Some(before.into()),
                rewrites: rewrites.collect(),
                ..Change::create(
                    shown.clone(),
                    document.clone().saved_with(&edits),
                    group_below(migration, &shown),
                )
            };
            let for_opentofu = path.with_file_name(".opentofu-version");
            if name == TFENV && versions.target == Target::OpenTofu && !tree.scope.exists(&for_opentofu) {
                change.renamed_from =
                    Some(std::mem::replace(&mut change.path, tree.scope.display(&for_opentofu)));
            }
            migration.changes.push(change);
        }
    }
    migration.changes.sort_by(|left, right| paths::compare(&left.path, &right.path));
}

/// A version manager looks in each folder up to the top of the repository.
fn folders_above_modules<'t>(tree: &'t Tree<'_>) -> Vec<&'t Path> {
    let tops: Vec<&Path> =
        tree.scope.folders().map(|it| git::enclosing_repository(it).unwrap_or(it)).collect();
    let is_inside = |folder: &&Path| tops.iter().any(|top| folder.starts_with(top));
    let mut seen = FxHashSet::default();
    let mut folders = Vec::new();
    for (module, _) in &tree.modules {
        let new = module.ancestors().take_while(is_inside).take_while(|it| seen.insert(it.as_os_str()));
        folders.extend(new);
    }
    folders
}

/// The pin is written together with the first change that it is for.
fn group_below(migration: &Migration, pin: &Path) -> usize {
    let folder: PathBuf = pin.with_file_name("");
    let below = migration.changes.iter().find(|change| change.path.starts_with(&folder));
    below.map_or(usize::MAX, |change| change.group)
}

/// `first` is the first version of Terraform that can run the code.
fn edits(name: &str, text: &str, first: Version, versions: &Versions) -> Vec<Edit> {
    let is_opentofu = versions.target == Target::OpenTofu;
    let new = versions.program;
    let mut edits = Vec::new();
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let code = line.split('#').next().unwrap_or_default().trim_end();
        // The span of the code from `word` on.
        let from = |word: &str| Span::new(start + code.len() - word.len(), start + code.len());
        let is_before = |first: Version, pin: &str| version_in(pin).is_some_and(|version| version < first);
        let (key, value) = code.trim_start().split_once([' ', '\t']).unwrap_or((code, ""));
        let value = value.trim_start();
        match (name, key) {
            (TFENV, _) if is_before(first, code) => edits.push(Edit::text(from(code), new.to_string())),
            (TGENV, _) if is_before(FIRST_MODERN_TERRAGRUNT, code) => {
                edits.push(Edit::text(from(code), TERRAGRUNT.to_string()));
            }
            (ASDF, "terraform") if is_before(first, value) && is_opentofu => {
                edits.push(Edit::text(from(code.trim_start()), format!("opentofu {new}")));
            }
            (ASDF, "terraform") if is_before(first, value) => {
                edits.push(Edit::text(from(value), new.to_string()))
            }
            (ASDF, "terragrunt") if is_before(FIRST_MODERN_TERRAGRUNT, value) => {
                edits.push(Edit::text(from(value), TERRAGRUNT.to_string()));
            }
            _ if ATLANTIS.contains(&name) => edits.extend(atlantis_edits(line, start, first, versions)),
            _ => {}
        }
        start += line.len();
    }
    edits
}

/// `line` starts at the offset `start`.
fn atlantis_edits(line: &str, start: usize, first: Version, versions: &Versions) -> Vec<Edit> {
    const KEY: &str = "terraform_version:";
    let code = line.split('#').next().unwrap_or_default();
    let Some((before, after)) = code.split_once(KEY) else { return Vec::new() };
    let pin = after.trim_start_matches([' ', '"', '\'', 'v']);
    let pin_length = pin.find(|it: char| !it.is_ascii_digit() && it != '.').unwrap_or(pin.len());
    if !before.ends_with([' ', '{', ',']) || Version::parse(&pin[..pin_length]).is_none_or(|it| it >= first) {
        return Vec::new();
    }
    let at = start + code.len() - pin.len();
    let mut edits = vec![Edit::text(Span::new(at, at + pin_length), versions.program.to_string())];
    if versions.target == Target::OpenTofu {
        let gap =
            if before.contains('{') { ", ".to_owned() } else { format!("\n{}", " ".repeat(before.len())) };
        edits.insert(
            0,
            Edit::text(Span::at(start + before.len()), format!("terraform_distribution: opentofu{gap}")),
        );
    }
    edits
}

/// The version that a pin names, as in `0.11.14`, `v0.11.14 0.11.13` or tfenv's `latest:^0.11`.
fn version_in(pin: &str) -> Option<Version> {
    let first = pin.split_whitespace().next()?.replace('\\', "");
    Version::parse(
        first.trim_start_matches("latest:").trim_start_matches('^').trim_end_matches(['.', '*', '$']),
    )
}
