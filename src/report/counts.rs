//! Counts what a migration changes, and what it leaves for the user to do.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::Path;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::{Change, Level, Migration};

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

/// The most serious result of a migration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Verdict {
    Ready,
    Review,
    Manual,
    Error,
}

impl Counts {
    pub(crate) fn of(migration: &Migration) -> Self {
        Self::of_parts(migration, 1, |_| [0]).pop().unwrap_or_default()
    }

    /// The totals of `count` parts, which may overlap. `parts_of` gives those that hold a path.
    pub(crate) fn of_parts<P: IntoIterator<Item = usize>>(
        migration: &Migration,
        count: usize,
        parts_of: impl Fn(&Path) -> P,
    ) -> Vec<Self> {
        let mut parts = vec![Self::default(); count];
        let mut add = |path: &Path, change: &dyn Fn(&mut Self)| {
            parts_of(path).into_iter().for_each(|part| change(&mut parts[part]));
        };
        for module in &migration.modules {
            add(&module.path, &|counts| counts.modules += 1);
        }
        for failure in &migration.failures {
            add(&failure.path, &|counts| counts.errors += 1);
        }
        for finding in &migration.findings {
            add(&finding.path, &|counts| counts.levels.add(finding.level));
        }
        for (change, names) in safe_rewrites(migration) {
            let safe = names.count();
            add(&change.path, &|counts| {
                counts.changed_files += 1;
                counts.levels.safe += safe;
            });
        }
        parts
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
    let findings = migration.findings.iter().map(|finding| (finding.name.as_str(), finding.level));
    let safe = safe_rewrites(migration).flat_map(|(_, names)| names).map(|name| (name, Level::Safe));
    for (name, level) in findings.chain(safe) {
        transforms.entry(name).or_default().add(level);
    }
    transforms
}

/// Each change, with the transform names of its safe rewrites, which are those without a finding.
fn safe_rewrites(migration: &Migration) -> impl Iterator<Item = (&Change, impl Iterator<Item = &str>)> {
    let mut reported = FxHashMap::<&OsStr, Vec<(u32, &str)>>::default();
    for finding in &migration.findings {
        reported.entry(finding.path.as_os_str()).or_default().push((finding.line, &finding.name));
    }
    migration.changes.iter().map(move |change| {
        let mut places = reported.remove(change.path.as_os_str()).unwrap_or_default();
        places.sort_unstable();
        let safe =
            change.rewrites.iter().filter(move |it| places.binary_search(&(it.line, it.name)).is_err());
        (change, safe.map(|rewrite| rewrite.name))
    })
}
