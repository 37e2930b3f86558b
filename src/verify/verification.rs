//! The result of a verification, from which every report format is made. Secrets are already masked.

use std::path::PathBuf;

use serde_json::Value;

use super::Error;
use crate::{Finding, Level};

/// Filled in step by step, so that a run which fails still reports what it had learned.
#[derive(Default)]
pub(crate) struct Verification {
    pub(super) folder: PathBuf,
    /// The name and version of the program that ran, such as `Terraform v1.15.5`.
    pub(super) program: Option<String>,
    pub(super) state: Option<PathBuf>,
    pub(super) workspace: Option<String>,
    pub(super) refreshed: bool,
    /// How many of the configuration's files were migrated in the copy.
    pub(crate) migrated_files: usize,
    /// The PATH arguments with which `tflift --write` makes the same migration.
    pub(super) migrated_paths: Vec<PathBuf>,
    /// The changes made to the copied state, and the problems that prevent its repair.
    pub(super) repairs: Vec<String>,
    pub(super) obstacles: Vec<String>,
    /// The findings that need manual work, and the headline findings.
    pub(super) findings: Vec<Finding>,
    /// The result of the plan, or `None` if no plan was made.
    pub(super) comparison: Option<Comparison>,
    pub(crate) notes: Vec<String>,
    pub(super) error: Option<Error>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Unchanged,
    /// There is no state, and the configuration is valid.
    Validated,
    Changes,
    Manual,
    Error,
}

#[derive(Default)]
pub(super) struct Comparison {
    pub(super) resources: usize,
    pub(super) outputs: usize,
    pub(super) changes: Vec<Changed>,
    pub(super) harmless: Vec<Harmless>,
}

/// A resource or an output that the plan changes.
pub(super) struct Changed {
    pub(super) address: String,
    pub(super) is_output: bool,
    pub(super) action: String,
    pub(super) reason: Option<&'static str>,
    pub(super) origin: Origin,
    pub(super) attributes: Vec<Attribute>,
}

pub(super) struct Attribute {
    pub(super) path: String,
    pub(super) before: ShownValue,
    pub(super) after: ShownValue,
    pub(super) forces_replacement: bool,
    pub(super) origin: Origin,
}

#[derive(Debug, PartialEq)]
pub(super) enum ShownValue {
    Value(Value),
    Sensitive,
    Unknown,
}

/// A step of the plan that changes no resource and no value.
pub(super) struct Harmless {
    pub(super) address: String,
    pub(super) kind: &'static str,
    pub(super) detail: String,
}

/// Where a value comes from.
#[derive(Default)]
pub(super) struct Origin {
    pub(super) place: Option<SourceLine>,
    pub(super) causes: Vec<Cause>,
    /// Whether the value uses the absolute path of the folder that Terraform runs in.
    pub(super) uses_folder: bool,
}

#[derive(Clone)]
pub(super) struct SourceLine {
    pub(super) path: PathBuf,
    pub(super) line: u32,
}

/// A finding, or a rewrite if its level is safe.
#[derive(Clone)]
pub(super) struct Cause {
    pub(super) name: String,
    pub(super) level: Level,
    pub(super) place: SourceLine,
}

impl Verification {
    pub(crate) fn verdict(&self) -> Verdict {
        let is_manual = self.findings.iter().any(|finding| finding.level == Level::Manual);
        match &self.comparison {
            _ if self.error.is_some() => Verdict::Error,
            Some(comparison) if !comparison.changes.is_empty() => Verdict::Changes,
            _ if is_manual || !self.obstacles.is_empty() => Verdict::Manual,
            Some(_) => Verdict::Unchanged,
            None => Verdict::Validated,
        }
    }
}

impl Verdict {
    pub(crate) fn exit_code(self) -> u8 {
        match self {
            Self::Unchanged | Self::Validated => 0,
            Self::Changes | Self::Manual => 1,
            Self::Error => 2,
        }
    }
}
