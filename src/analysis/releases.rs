//! The Terraform and provider versions that a module can run on, and the provider schema that follows.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Context, Module, ModuleId};
use crate::schema::{Block, Era, Field};
use crate::syntax::Item;
use crate::terraform::names::META_ARGUMENTS;
use crate::terraform::version::{Constraint, Version};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Versioned<'a> {
    Terraform,
    Provider(&'a str),
}

impl std::fmt::Display for Versioned<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(if let Self::Provider(name) = self { name } else { "Terraform" })
    }
}

/// The versions that a module can run on, with one constraint for each root that uses it.
#[derive(Clone)]
pub(crate) struct Releases(Rc<[Constraint]>);

impl Releases {
    /// Whether any version in `range` is allowed.
    pub(crate) fn include(&self, range: &Constraint) -> bool {
        self.0.iter().any(|allowed| allowed.clone().and(range.clone()).allows_from(Version::default()))
    }

    pub(crate) fn include_from(&self, first: Version) -> bool {
        self.0.iter().any(|allowed| allowed.allows_from(first))
    }

    /// Whether some root that uses the module allows nothing before `first`.
    pub(crate) fn are_some_from(&self, first: Version) -> bool {
        self.0.iter().any(|allowed| allowed.lowest >= first)
    }

    /// Whether some root that uses the module allows only versions before `first`.
    pub(crate) fn are_some_before(&self, first: Version) -> bool {
        self.0.iter().any(|allowed| !allowed.allows_from(first))
    }

    pub(crate) fn are_all_from(&self, first: Version) -> bool {
        self.0.iter().all(|allowed| allowed.lowest >= first)
    }
}

/// One module's cached answers, keyed by the name of the program.
#[derive(Default)]
pub(super) struct VersionCache {
    releases: RefCell<FxHashMap<String, Releases>>,
    eras: RefCell<FxHashMap<String, Era>>,
}

impl<'a> Context<'a> {
    /// Combines the constraints of the module, its callers and its callees with the lock files of its roots.
    pub(crate) fn releases(&self, module: &Module<'a>, program: Versioned<'_>) -> Releases {
        if let Some(known) = module.versions.releases.borrow().get(&program.to_string()) {
            return known.clone();
        }
        let mut pending = vec![(module.id, self.constraint_from_callees(module, program))];
        let mut seen = Vec::new();
        let mut allowed = Vec::new();
        while let Some((id, below)) = pending.pop() {
            let module = self.module(id);
            let constraint = below.and(own_constraint(module, program));
            let step = (id, constraint.lowest, constraint.limit);
            if let Err(at) = seen.binary_search(&step) {
                seen.insert(at, step);
                pending.extend(module.callers.iter().map(|(caller, _)| (*caller, constraint.clone())));
                allowed.extend(module.callers.is_empty().then(|| locked(module, program, constraint)));
            }
        }
        let releases = Releases(allowed.into());
        module.versions.releases.borrow_mut().insert(program.to_string(), releases.clone());
        releases
    }

    /// The combined constraints of `module` and of all modules that it calls, at any depth.
    fn constraint_from_callees(&self, module: &Module<'a>, program: Versioned<'_>) -> Constraint {
        let mut pending = vec![module.id];
        let mut seen = FxHashSet::<ModuleId>::default();
        let mut all = Constraint::default();
        while let Some(module) = pending.pop().map(|id| self.module(id)) {
            all = all.and(own_constraint(module, program));
            pending.extend(module.folder.sources.values().filter(|id| seen.insert(**id)));
        }
        all
    }

    /// Which of the two bundled schemas of `provider` the module is written for. If its constraints allow
    /// both, the schema that matches its code better wins.
    pub(super) fn era_of(&self, module: &Module<'a>, provider: &str) -> Era {
        if module.was_legacy() {
            return Era::Legacy;
        }
        if let Some(known) = module.versions.eras.borrow().get(provider) {
            return *known;
        }
        let old = self.schemas.version(provider, Era::Legacy).and_then(Version::parse);
        let is_current = old.is_none_or(|old| {
            let allowed = self.releases(module, Versioned::Provider(provider));
            let next_major = Version(old.0 + 1, 0, 0);
            let fits_better = || {
                let in_legacy = self.mismatches(module, provider, Era::Legacy);
                in_legacy > 0 && self.mismatches(module, provider, Era::Current) < in_legacy
            };
            allowed.include_from(next_major) && (allowed.are_all_from(next_major) || fits_better())
        });
        let era = if is_current { Era::Current } else { Era::Legacy };
        module.versions.eras.borrow_mut().insert(provider.to_owned(), era);
        era
    }

    fn mismatches(&self, module: &Module<'a>, provider: &str, era: Era) -> usize {
        let resources = module.resources.iter().filter(|(address, _)| address.provider() == provider);
        let resources = resources
            .map(|(address, it)| (it.block, self.schemas.resource(address.mode, address.type_name, era)));
        let settings = module.providers.iter().filter(|block| block.label(0) == provider);
        let blocks = resources.chain(settings.map(|block| (*block, self.schemas.provider(provider, era))));
        blocks.filter_map(|(block, schema)| Some(mismatches(block, schema?))).sum()
    }
}

/// Scores how badly `block` matches `schema`: 1 for each item that confuses block and argument syntax, and 2
/// for each item that the schema lacks.
fn mismatches(block: Item<'_>, schema: &Block) -> usize {
    let of_item = |item: Item<'_>| {
        let (name, content) = match item.name() {
            "dynamic" => (item.label(0), item.get("content").unwrap_or(item)),
            name => (name, item),
        };
        match (schema.field(name), item.equals()) {
            (None, _) => 2 * usize::from(!META_ARGUMENTS.contains(&name)),
            (Some(field), Some(_)) => usize::from(field.is_block),
            (field, None) => field.and_then(Field::body).map_or(1, |body| mismatches(content, body)),
        }
    };
    block.items().map(of_item).sum()
}

fn own_constraint(module: &Module<'_>, program: Versioned<'_>) -> Constraint {
    if let Versioned::Provider(provider) = program {
        return module.provider_constraint(provider);
    }
    // Ignore a `required_version` that excludes 1.x, because the migration replaces it.
    let constraints =
        module.setting("required_version").filter_map(|it| Constraint::parse(it.value.literal()?));
    let mut all = constraints
        .filter(|it| it.allows_from(Version(1, 0, 0)))
        .fold(Constraint::default(), Constraint::and);
    all.lowest = all.lowest.max(Version(1, 0, 0));
    all
}

/// Narrows `constraint` to the version that `root` has installed, if it allows that version. A 0.11 root is
/// not narrowed, because 1.x installs its providers again.
fn locked(root: &Module<'_>, program: Versioned<'_>, constraint: Constraint) -> Constraint {
    let installed = match program {
        Versioned::Provider(provider) if !root.was_legacy() => root.installed_provider(provider),
        _ => None,
    };
    let exact = installed.and_then(|version| Constraint::parse(&version.to_string()));
    let exact = exact.map(|exact| exact.and(constraint.clone()));
    exact.filter(|exact| exact.allows_from(Version::default())).unwrap_or(constraint)
}
