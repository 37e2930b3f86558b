//! Flags that several commands share. Those of the migration are in `config`, because `tflift.toml` has them too.

use clap::ValueEnum;

pub(super) use crate::config::MigrationFlags;

pub(super) const OUTPUT: &str = "Output";

/// The values of `--format`.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    Diff,
    Json,
    Sarif,
    Markdown,
}
