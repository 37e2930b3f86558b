mod empty_coalesce;
mod file_hashes;
mod format;
mod function_edges;
mod module_paths;
mod raw_bytes;
mod remote_modules;
mod string_bytes;
mod template_filename;
mod templates;
mod terraform_env;

/// These come first: they replace whole calls, and what converts a call's result must wrap the new one.
const TEXTS: &[&dyn Transform] = &[
    &format::FormatVerbs,
    &string_bytes::StringBytes,
    &function_edges::FunctionEdges,
    &empty_coalesce::EmptyCoalesce,
    &module_paths::ModulePaths,
    &terraform_env::TerraformEnv,
    &remote_modules::RemoteModules,
    &template_filename::TemplateFilename,
    &file_hashes::FileHashes,
    &raw_bytes::RawBytes,
    &templates::Templates,
];
