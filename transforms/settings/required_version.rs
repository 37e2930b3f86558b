use super::terraform_block::{Place, allows, is_stamped};
use crate::Dialect;
use crate::analysis::{Context, Module};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::{Document, Item, Language};
use crate::terraform::version::{Constraint, Version};

transform! {
    name: "required-version",
    stage: Stamp,

    /// Requires Terraform 1.0 or later of a migrated module, which also marks it as done.
    ///
    /// It asks for 1.1 where the migration wrote `moved` blocks, 1.2 for preconditions, 1.6 for a backend's
    /// `assume_role`, and OpenTofu's 1.9 for `for_each` on a provider. A module with no constraint gets one in `versions.tf`. In modern code,
    /// only a constraint that shuts out 1.x is replaced.
    ///
    /// ```diff
    ///  terraform {
    /// -  required_version = "~> 0.11.7"
    /// +  required_version = ">= 1.0"
    ///  }
    /// ```
    pub(crate) struct RequiredVersion;
}

const FIRST: Version = Version(1, 0, 0);

impl Transform for RequiredVersion {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for module in cx.modules() {
            for item in module.setting("required_version").filter(|item| item.node.document().writable) {
                findings.safe(item.node, raise(cx, item));
            }
            let first = needed(module);
            let is_set = module.setting("required_version").any(|item| !item.node.document().is_override());
            if !is_set
                && (is_stamped(cx, module) || first > FIRST || has_lost_its_signs(module))
                && let Some(at) = module.documents.iter().min_by_key(|it| it.history.is_empty())
                && let Some(place) = Place::of(cx, module)
            {
                findings.safe(at.root(), place.add(&format!("required_version = \"{}\"", from(first))));
            }
        }
    }
}

/// Whether the repairs took all 1.x syntax out of a half-migrated module, so that it would pass for 0.11 next time.
fn has_lost_its_signs(module: &Module<'_>) -> bool {
    let passes = |document: &&Document| {
        Document { mixing: None, ..(*document).clone() }.read_as(Language::Legacy).is_ok()
    };
    module.folder.dialect == Dialect::HalfMigrated && module.documents.iter().all(passes)
}

fn from(first: Version) -> String {
    format!(">= {}.{}", first.0, first.1)
}

/// A linked file speaks for each of its modules.
fn raise<'a>(cx: &Context<'a>, item: Item<'a>) -> Fix {
    let first = cx.modules_of(item.node).map(needed).max().unwrap_or(FIRST);
    let text = item.value.literal().unwrap_or_default();
    let old = Constraint::parse(text).unwrap_or_default();
    let marks = old.lowest < FIRST && cx.modules_of(item.node).any(|module| is_stamped(cx, module));
    let new = match old.limit {
        _ if marks || !allows(item, first) => from(first),
        _ if first == FIRST || old.lowest >= first => return Fix::none(),
        Some(_) => format!("{text}, {}", from(first)),
        None => from(first),
    };
    Fix::text(item.value, item.value.span(), format!("\"{new}\""))
}

/// The first release that reads all that the migration wrote into `module`.
fn needed(module: &Module<'_>) -> Version {
    let changed = module.documents.iter().filter(|document| !document.history.is_empty());
    changed.map(|document| needed_by(document)).max().unwrap_or(FIRST)
}

fn needed_by(document: &Document) -> Version {
    let is_new = |word: &str| {
        let count = |text: &str| memchr::memmem::find_iter(text.as_bytes(), word).count();
        let now = count(&document.text);
        now > 0 && now > document.original.as_deref().map_or(0, count)
    };
    let has_precondition =
        |block: Item<'_>| block.all("lifecycle").any(|it| it.get("precondition").is_some());
    if document.whole().blocks("provider").any(|it| it.get("for_each").is_some()) && is_new("for_each") {
        Version(1, 9, 0)
    } else if document.may_name("backend") && is_new("assume_role =") && document.text.contains("backend") {
        Version(1, 6, 0)
    } else if document.may_name("plantimestamp") && is_new("plantimestamp(") {
        Version(1, 5, 0)
    } else if document.may_name("precondition")
        && is_new("precondition")
        && document.items().any(has_precondition)
    {
        Version(1, 2, 0)
    } else if document.whole().blocks("moved").next().is_some() && is_new("moved") {
        Version(1, 1, 0)
    } else {
        FIRST
    }
}
