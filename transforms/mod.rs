//! The transforms. Within a stage they run in the order of this list, and where two wrap the same
//! expression, the later one's call is the outer. The list is grouped by subject; each manual names its stage.

mod assertions;
mod attribute_paths;
mod backend_arguments;
mod bare_bools;
mod block_forms;
mod block_or_attribute;
mod bool_spellings;
mod carriage_returns;
mod conditional_branches;
mod connection_hosts;
mod connection_scope;
mod count_references;
mod deferred_reads;
mod destroy_provisioners;
mod dynamic_blocks;
mod empty_coalesce;
mod equality;
mod extra_labels;
mod file_hashes;
mod flatten_arguments;
mod float_as_integer;
mod float_exponents;
mod float_rounding;
mod for_each_splat;
mod format;
mod function_edges;
mod heredocs;
mod idle_settings;
mod ignore_changes;
mod inherited_aliases;
mod integer_division;
mod interpolated_keys;
mod invalid_names;
mod json_files;
mod json_literals;
mod json_maps;
mod lifecycle_flags;
mod list_and_map;
mod list_brackets;
mod lone_commands;
mod lookup_without_default;
mod map_brackets;
mod map_keys;
mod merged_maps;
mod module_paths;
mod module_sources;
mod needless_interpolation;
mod negative_zero;
mod number_literals;
mod number_spellings;
mod outside_values;
mod override_additions;
mod override_files;
mod plan_timestamps;
mod provider_aliases;
mod provider_hoisting;
mod provider_maps;
mod provider_overrides;
mod provider_references;
mod proxy_providers;
mod quoted_references;
mod raw_bytes;
mod regional_module;
mod regions;
mod relocation;
mod remote_modules;
mod remote_state;
mod repeated_keys;
mod required_providers;
mod required_version;
mod reserved_variables;
mod sensitive_arguments;
mod sensitive_outputs;
mod sets;
mod settings;
mod sleep_hack;
mod splats;
mod stored_code;
mod string_bytes;
mod string_escapes;
mod string_members;
mod template_filename;
mod templatefile;
mod templates;
mod terraform_env;
mod time_sleep;
mod unevaluated_code;
mod unmigrated_modules;
mod variable_file_mark;
mod variable_types;
mod whole_attributes;

use crate::rewrite::{Manual, Transform};

const TRANSFORMS: &[&dyn Transform] = &[
    // Functions, paths and templates. They replace whole calls, which the conversions below may wrap.
    &format::FormatVerbs,
    &string_bytes::StringBytes,
    &function_edges::FunctionEdges,
    &empty_coalesce::EmptyCoalesce,
    &module_paths::ModulePaths,
    &terraform_env::TerraformEnv,
    &template_filename::TemplateFilename,
    &file_hashes::FileHashes,
    &raw_bytes::RawBytes,
    &templates::Templates,
    // Syntax.
    &extra_labels::ExtraLabels,
    &json_literals::JsonLiterals,
    &json_maps::JsonMaps,
    &repeated_keys::RepeatedKeys,
    &merged_maps::MergedMaps,
    &json_files::JsonFiles,
    &carriage_returns::CarriageReturns,
    &block_forms::BlockForms,
    &map_keys::MapKeys,
    &number_literals::NumberLiterals,
    &string_escapes::StringEscapes,
    &variable_file_mark::VariableFileMark,
    &heredocs::Heredocs,
    &needless_interpolation::NeedlessInterpolation,
    // Types, lists, maps and references.
    &variable_types::VariableTypes,
    &block_or_attribute::BlockOrAttribute,
    &list_and_map::ListAndMap,
    &list_brackets::ListBrackets,
    &map_brackets::MapBrackets,
    &count_references::CountReferences,
    &attribute_paths::AttributePaths,
    &remote_state::RemoteState,
    &interpolated_keys::InterpolatedKeys,
    &sets::Sets,
    &whole_attributes::WholeAttributes,
    // Numbers and bools. From the innermost wrap to the outermost.
    &integer_division::IntegerDivision,
    &float_rounding::FloatRounding,
    &negative_zero::NegativeZero,
    &float_as_integer::FloatAsInteger,
    &float_exponents::FloatExponents,
    &bare_bools::BareBools,
    &bool_spellings::BoolSpellings,
    &number_spellings::NumberSpellings,
    &conditional_branches::ConditionalBranches,
    &equality::Equality,
    &string_members::StringMembers,
    &outside_values::OutsideValues,
    // These move or copy what the ones above have rewritten.
    &dynamic_blocks::DynamicBlocks,
    &lone_commands::LoneCommands,
    &splats::Splats,
    &lookup_without_default::LookupWithoutDefault,
    // These follow the translation of templates, and precede what follows values through them.
    &templatefile::Templatefile,
    &time_sleep::TimeSleep,
    // What 1.x evaluates at another time.
    &unevaluated_code::UnevaluatedCode,
    &plan_timestamps::PlanTimestamps,
    // Names and meta-arguments.
    &override_files::OverrideFiles,
    &idle_settings::IdleSettings,
    &lifecycle_flags::LifecycleFlags,
    &invalid_names::InvalidNames,
    &reserved_variables::ReservedVariables,
    &assertions::Assertions,
    &module_sources::ModuleSources,
    &remote_modules::RemoteModules,
    &unmigrated_modules::UnmigratedModules,
    &quoted_references::QuotedReferences,
    &ignore_changes::IgnoreChanges,
    &override_additions::OverrideAdditions,
    &connection_scope::ConnectionScope,
    &connection_hosts::ConnectionHosts,
    &destroy_provisioners::DestroyProvisioners,
    &sensitive_outputs::SensitiveOutputs,
    &deferred_reads::DeferredReads,
    &sensitive_arguments::SensitiveArguments,
    // Providers and version constraints.
    &provider_overrides::ProviderOverrides,
    &provider_references::ProviderReferences,
    &inherited_aliases::InheritedAliases,
    &provider_hoisting::ProviderHoisting,
    &regional_module::RegionalModule,
    &regions::Regions,
    &provider_aliases::ProviderAliases,
    &required_version::RequiredVersion,
    &required_providers::RequiredProviders,
    &proxy_providers::ProxyProviders,
    // Later releases.
    &for_each_splat::ForEachSplat,
    &flatten_arguments::FlattenArguments,
    &backend_arguments::BackendArguments,
    &sleep_hack::SleepHack,
    // This must see every file that changes.
    &stored_code::StoredCode,
];

pub(crate) fn all() -> impl Iterator<Item = &'static dyn Transform> {
    TRANSFORMS.iter().copied().chain(crate::advice::all())
}

/// The manual of every transform and advisory.
pub(crate) fn manuals() -> impl Iterator<Item = &'static Manual> {
    all().map(|transform| transform.manual())
}
