//! Built-in functions whose name, arguments or result changed after 0.11.

pub(super) mod element_types;
pub(super) mod empty_coalesce;
pub(super) mod file_hashes;
pub(super) mod flatten_arguments;
pub(super) mod format;
pub(super) mod function_edges;
pub(super) mod lookup_without_default;
pub(super) mod plan_timestamps;
pub(super) mod raw_bytes;
pub(super) mod string_bytes;
pub(super) mod unevaluated_code;
