//! Dependencies, `lifecycle` settings and sensitive values.

pub(super) mod assertions;
pub(super) mod deferred_reads;
pub(super) mod dependency_parts;
pub(super) mod disabled_resources;
pub(super) mod idle_settings;
pub(super) mod ignore_changes;
pub(super) mod large_integers;
pub(super) mod lifecycle_flags;
pub(super) mod quoted_references;
pub(super) mod sensitive_arguments;
pub(super) mod sensitive_outputs;
