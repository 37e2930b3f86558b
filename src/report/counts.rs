//! How much a migration does, and how much it leaves to a person.

use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::{Level, Migration};

/// The totals of a migration, or of a part of it. The field names are those of the JSON report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct Counts {
    pub(crate) modules: usize,
    pub(crate) changed_files: usize,
    #[serde(flatten)]
    pub(crate) levels: Levels,
    pub(crate) errors: usize,
}

/// Safe rewrites, and findings by level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct Levels {
    pub(crate) safe: usize,
    pub(crate) review: usize,
    pub(crate) manual: usize,
    pub(crate) advice: usize,
}

/// The most that a migration asks of a person.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Verdict {
    Ready,
    Review,
    Manual,
    Error,
}

impl Counts {
    /// Counts what lies at the paths that `includes` accepts.
    pub(crate) fn of(migration: &Migration, includes: impl Fn(&Path) -> bool) -> Self {
        let mut levels = Levels::default();
        visit(migration, &includes, |_, level| levels.add(level));
        Self {
            modules: migration.modules.iter().filter(|module| includes(&module.path)).count(),
            changed_files: migration.changes.iter().filter(|change| includes(&change.path)).count(),
            levels,
            errors: migration.failures.iter().filter(|failure| includes(&failure.path)).count(),
        }
    }

    pub(crate) fn verdict(&self) -> Verdict {
        if self.errors > 0 {
            Verdict::Error
        } else if self.levels.manual > 0 {
            Verdict::Manual
        } else if self.levels.review > 0 {
            Verdict::Review
        } else {
            Verdict::Ready
        }
    }
}

impl Levels {
    fn add(&mut self, level: Level) {
        *match level {
            Level::Safe => &mut self.safe,
            Level::Review => &mut self.review,
            Level::Manual => &mut self.manual,
            Level::Advice => &mut self.advice,
        } += 1;
    }
}

impl Verdict {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Ready => "ready",
            Self::Review => "review",
            Self::Manual => "manual",
            Self::Error => "error",
        }
    }

    pub(crate) fn exit_code(self) -> u8 {
        match self {
            Self::Ready | Self::Review => 0,
            Self::Manual => 1,
            Self::Error => 2,
        }
    }
}

/// The counts of each transform that did or found something.
pub(super) fn by_transform(migration: &Migration) -> BTreeMap<&str, Levels> {
    let mut transforms = BTreeMap::<&str, Levels>::new();
    visit(migration, &|_| true, |name, level| transforms.entry(name).or_default().add(level));
    transforms
}

/// Calls `each` with the name and level of every finding and every safe rewrite.
fn visit<'a>(
    migration: &'a Migration,
    includes: &impl Fn(&Path) -> bool,
    mut each: impl FnMut(&'a str, Level),
) {
    let mut reported = FxHashMap::<&Path, Vec<(u32, &str)>>::default();
    for finding in migration.findings.iter().filter(|finding| includes(&finding.path)) {
        each(&finding.name, finding.level);
        reported.entry(&finding.path).or_default().push((finding.line, &finding.name));
    }
    for change in migration.changes.iter().filter(|change| includes(&change.path)) {
        let mut places = reported.remove(change.path.as_path()).unwrap_or_default();
        places.sort_unstable();
        for rewrite in &change.rewrites {
            if places.binary_search(&(rewrite.line, rewrite.name)).is_err() {
                each(rewrite.name, Level::Safe);
            }
        }
    }
}
