mod ignore_changes;
mod invalid_names;
mod module_sources;
mod quoted_references;
mod reserved_variables;

const META: &[&dyn Transform] = &[
    &invalid_names::InvalidNames,
    &reserved_variables::ReservedVariables,
    &module_sources::ModuleSources,
    &quoted_references::QuotedReferences,
    &ignore_changes::IgnoreChanges,
];
