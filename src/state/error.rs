//! Why a state or its configuration cannot be used. No message quotes a value from the state.

use std::path::PathBuf;

use crate::terraform::version::Version;

/// What is wrong with the bytes of a state.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Malformed {
    #[error("the file is empty; `state pull` prints nothing when the workspace has no state")]
    Empty,
    #[error("the file is UTF-16, as PowerShell's `>` writes it; save it as UTF-8")]
    Utf16,
    #[error("the file starts with a byte order mark, which Terraform rejects; save it without one")]
    ByteOrderMark,
    #[error("the file is not UTF-8 text, from byte {0} on")]
    NotText(usize),
    #[error("the file is truncated: its JSON breaks off at line {0}")]
    Truncated(usize),
    #[error("the file is not valid JSON: {0}")]
    Syntax(String),
    #[error("this JSON is not a Terraform state: {0}")]
    NotAState(&'static str),
    #[error(
        "this state has format version {0}, which is older than Terraform 0.7; \
         run `terraform refresh` with 0.11 to bring it to version 3"
    )]
    TooOld(u64),
    #[error("this state has format version {0}, which is unknown; tflift reads versions 3 and 4")]
    UnknownVersion(u64),
    /// Holds the version of Terraform or OpenTofu that wrote the state.
    #[error(
        "version {0} has already written this state, and Terraform 0.11 dropped all its resources when it pulled \
         this copy. Do not push the copy: that would erase the state. The state needs 0.11 no more, so delete \
         the copy and go on with 1.x"
    )]
    EmptiedByLegacyPull(Version),
    #[error("the state is damaged at line {line}: {cause}")]
    Damaged { line: usize, cause: String },
}

/// What is wrong with a configuration.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(transparent)]
    Options(#[from] crate::Error),
    #[error("{} holds no Terraform configuration; --config takes the root module's folder", .0.display())]
    NoConfiguration(PathBuf),
    #[error(
        "the `source` of the Terragrunt unit {} is not a folder on this machine; point it at a copy of the module, \
         or map its path with `terragrunt-sources` in tflift.toml",
        .0.display()
    )]
    NoModule(PathBuf),
    /// `position` is `:LINE:COLUMN`, or empty if the whole file is at fault.
    #[error("{}{position}: {cause}", path.display())]
    Configuration { path: PathBuf, position: String, cause: String },
    #[error("{} is not migrated yet: {evidence}. Run `tflift --write` on it first", folder.display())]
    NotMigrated { folder: PathBuf, evidence: String },
}

impl Error {
    /// The file or folder of the configuration that the error is about.
    pub(crate) fn path_mut(&mut self) -> Option<&mut PathBuf> {
        match self {
            Self::Options(_) => None,
            Self::NoConfiguration(path)
            | Self::NoModule(path)
            | Self::Configuration { path, .. }
            | Self::NotMigrated { folder: path, .. } => Some(path),
        }
    }
}
