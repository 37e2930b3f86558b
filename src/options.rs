//! What a caller can choose about a migration.

use std::path::PathBuf;

/// The language that a module is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dialect {
    /// Terraform 0.11 or earlier.
    Legacy,
    /// Terraform 0.12 or later.
    Modern,
    /// Modern code that still holds syntax which only 0.11 accepts.
    HalfMigrated,
}

/// The program that will run the migrated code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// Terraform 1.x.
    #[default]
    Terraform,
    /// OpenTofu.
    OpenTofu,
}

impl Target {
    /// The host that the program assumes for a provider's source that names none.
    pub(crate) fn default_host(self) -> &'static str {
        match self {
            Self::Terraform => "registry.terraform.io",
            Self::OpenTofu => "registry.opentofu.org",
        }
    }
}

/// Which versions of the providers the migrated code requires.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Providers {
    /// The major versions that the code runs on now.
    #[default]
    Keep,
    /// Today's major versions of aws and of the utility providers, such as random and tls.
    Latest,
}

/// The settings of a migration. Each field matches a command-line flag.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The language to assume for modules that fit both. With `None`, tflift guesses.
    pub from: Option<Dialect>,
    /// The program that will run the migrated code.
    pub target: Target,
    /// Which versions of the providers the migrated code requires.
    pub providers: Providers,
    /// The version to write into files such as `.terraform-version`. With `None`, it is the version of the target
    /// that tflift was tested with.
    pub terraform_version: Option<String>,
    /// Regions that each get a provider block and a conditional module call.
    pub regions: Vec<String>,
    /// Values of root variables that are set with `-var`, as name and value.
    pub vars: Vec<(String, String)>,
    /// Variable files that are kept outside the tree. They are read, never written.
    pub var_files: Vec<PathBuf>,
    /// Files that hold the output of `terraform providers schema -json`.
    pub schemas: Vec<PathBuf>,
    /// Optional transforms to switch on.
    pub enable: Vec<String>,
    /// Clean-ups and advisories to switch off.
    pub skip: Vec<String>,
    /// Globs of files and folders to leave alone.
    pub exclude: Vec<String>,
    /// The folder into which remote 0.11 modules are copied, to be migrated with their callers. With this
    /// option, planning may run `git` to fetch them.
    pub vendor: Option<PathBuf>,
    /// The `exclude` globs of each `tflift.toml`, with the folder that they start from.
    pub(crate) exclude_below: Vec<(PathBuf, Vec<String>)>,
    /// The `terragrunt-sources` of `tflift.toml`: a path in a container, and the folder that is mounted there.
    pub(crate) terragrunt_sources: Vec<(PathBuf, PathBuf)>,
}
