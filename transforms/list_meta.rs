mod assertions;
mod connection_hosts;
mod connection_scope;
mod destroy_provisioners;
mod idle_settings;
mod ignore_changes;
mod invalid_names;
mod lifecycle_flags;
mod module_sources;
mod override_additions;
mod override_files;
mod quoted_references;
mod reserved_variables;
mod sensitive_arguments;
mod sensitive_outputs;

const META: &[&dyn Transform] = &[
    &override_files::OverrideFiles,
    &idle_settings::IdleSettings,
    &lifecycle_flags::LifecycleFlags,
    &invalid_names::InvalidNames,
    &reserved_variables::ReservedVariables,
    &assertions::Assertions,
    &module_sources::ModuleSources,
    &quoted_references::QuotedReferences,
    &ignore_changes::IgnoreChanges,
    &override_additions::OverrideAdditions,
    &connection_scope::ConnectionScope,
    &connection_hosts::ConnectionHosts,
    &destroy_provisioners::DestroyProvisioners,
    &sensitive_outputs::SensitiveOutputs,
    &sensitive_arguments::SensitiveArguments,
];
