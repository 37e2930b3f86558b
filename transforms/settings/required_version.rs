use super::terraform_block::{InsertionPoint, allows, is_marked_migrated};
use crate::Dialect;
use crate::analysis::{Context, Module};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::{Document, Item, Language};
use crate::terraform::version::{Constraint, Version};

transform! {
    name: "required-version",
    stage: Stamp,

    /// Sets `required_version` to 1.0 or later, which also marks the module as migrated.
    ///
    /// The version is higher if the migration writes code that needs it: 1.1 for `moved` blocks, 1.2 for
    /// preconditions, 1.5 for `plantimestamp()`, up to 1.6.3 for the arguments of an `s3` backend, and OpenTofu 1.9 for
    /// `for_each` on a provider. A module with no constraint gets one in `versions.tf`. In modern code,
    /// only a constraint that excludes the needed version is replaced.
    ///
    /// ```diff
    ///  terraform {
    /// -  required_version = "~> 0.11.7"
    /// +  required_version = ">= 1.0"
    ///  }
    /// ```
    pub(crate) struct RequiredVersion;
}

const TERRAFORM_1: Version = Version(1, 0, 0);

impl Transform for RequiredVersion {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for module in cx.modules() {
            for item in module.setting("required_version").filter(|item| item.node.document().writable) {
                findings.safe(item.node, raise(cx, item));
            }
            let first = needed(cx, module);
            let is_set = module.setting("required_version").any(|item| !item.node.document().is_override());
            if !is_set
                && (is_marked_migrated(cx, module) || first > TERRAFORM_1 || would_pass_for_legacy(module))
                && let Some(at) = module.documents.iter().min_by_key(|it| it.history.is_empty())
                && let Some(place) = InsertionPoint::of(cx, module)
            {
                findings.safe(at.root(), place.add(&format!("required_version = \"{}\"", at_least(first))));
            }
        }
    }
}

/// Whether the fixes removed all 1.x syntax from a half-migrated module, so that the next run would mistake
/// it for 0.11 code.
fn would_pass_for_legacy(module: &Module<'_>) -> bool {
    let passes = |document: &&Document| {
        Document { mixing: None, ..(*document).clone() }.read_as(Language::Legacy).is_ok()
    };
    module.folder.dialect == Dialect::HalfMigrated && module.documents.iter().all(passes)
}

fn at_least(first: Version) -> String {
    match first {
        Version(major, minor, 0) => format!(">= {major}.{minor}"),
        _ => format!(">= {first}"),
    }
}

/// Raises the constraint in `item`. In a symlinked file, it must suit every module that uses the file.
fn raise<'a>(cx: &Context<'a>, item: Item<'a>) -> Fix {
    let first = cx.modules_of(item.node).map(|module| needed(cx, module)).max().unwrap_or(TERRAFORM_1);
    let text = item.value.literal().unwrap_or_default();
    let old = Constraint::parse(text).unwrap_or_default();
    let must_mark =
        old.lowest < TERRAFORM_1 && cx.modules_of(item.node).any(|module| is_marked_migrated(cx, module));
    let new = match old.limit {
        _ if must_mark || !allows(item, first) => at_least(first),
        _ if first == TERRAFORM_1 || old.lowest >= first => return Fix::none(),
        Some(_) => format!("{text}, {}", at_least(first)),
        None => at_least(first),
    };
    Fix::text(item.value, item.value.span(), format!("\"{new}\""))
}

/// The first Terraform version that accepts everything the migration wrote into `module`.
fn needed(cx: &Context<'_>, module: &Module<'_>) -> Version {
    module
        .folder
        .all_files()
        .filter_map(|file| cx.estate.documents[file.0].required_version)
        .max()
        .unwrap_or(TERRAFORM_1)
}
