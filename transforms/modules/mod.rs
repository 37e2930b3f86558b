//! Module calls, sources, names and override files.

pub(super) mod invalid_names;
pub(super) mod module_paths;
pub(super) mod module_sources;
pub(super) mod override_additions;
pub(super) mod override_files;
pub(super) mod remote_modules;
pub(super) mod reserved_variables;
pub(super) mod stored_code;
pub(super) mod unmigrated_modules;
