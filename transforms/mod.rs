//! The list of all transforms. Within a stage they run in this order. If two transforms wrap the same
//! expression in a call, the later one's call goes on the outside. The list is grouped by subject, and each
//! transform's doc names its stage.

mod collections;
mod functions;
mod idioms;
mod lifecycle;
mod modules;
mod providers;
mod provisioners;
mod scalars;
mod settings;
mod syntax;
mod templating;
mod terragrunt;
#[cfg(test)]
mod tests;
mod upgrade;

use crate::rewrite::{Described, Transform, TransformDoc};
use crate::tooling;

const TRANSFORMS: &[&dyn Transform] = &[
    // First, so that no other transform sees a `terragrunt` block among the values.
    &terragrunt::new_files::NewFiles,
    // Functions, paths and templates. They replace whole calls, which the conversions below may wrap.
    &functions::format::FormatVerbs,
    &functions::string_bytes::StringBytes,
    &functions::function_edges::FunctionEdges,
    &functions::element_types::ElementTypes,
    &collections::partial_splats::PartialSplats,
    &functions::empty_coalesce::EmptyCoalesce,
    &modules::module_paths::ModulePaths,
    &settings::terraform_env::TerraformEnv,
    &templating::template_filename::TemplateFilename,
    &functions::file_hashes::FileHashes,
    &functions::raw_bytes::RawBytes,
    &templating::templates::Templates,
    // Syntax.
    &syntax::json_control_characters::JsonControlCharacters,
    &syntax::escaped_interpolations::EscapedInterpolations,
    &syntax::nesting_labels::NestingLabels,
    &syntax::extra_labels::ExtraLabels,
    &syntax::json_literals::JsonLiterals,
    &syntax::json_maps::JsonMaps,
    &syntax::repeated_keys::RepeatedKeys,
    &collections::merged_maps::MergedMaps,
    &syntax::json_files::JsonFiles,
    &syntax::json_attribute_blocks::JsonAttributeBlocks,
    &syntax::carriage_returns::CarriageReturns,
    &syntax::block_forms::BlockForms,
    &syntax::map_keys::MapKeys,
    &syntax::number_literals::NumberLiterals,
    &syntax::string_escapes::StringEscapes,
    &syntax::variable_file_mark::VariableFileMark,
    &syntax::heredocs::Heredocs,
    &syntax::needless_interpolation::NeedlessInterpolation,
    // Types, lists, maps and references.
    &collections::variable_types::VariableTypes,
    &collections::block_or_attribute::BlockOrAttribute,
    &collections::list_and_map::ListAndMap,
    &collections::list_brackets::ListBrackets,
    &collections::map_brackets::MapBrackets,
    &collections::count_references::CountReferences,
    &collections::attribute_paths::AttributePaths,
    &settings::remote_state::RemoteState,
    &collections::interpolated_keys::InterpolatedKeys,
    &collections::sets::Sets,
    &collections::whole_attributes::WholeAttributes,
    // Numbers and bools. From the innermost wrap to the outermost.
    &scalars::integer_division::IntegerDivision,
    &scalars::integer_overflow::IntegerOverflow,
    &scalars::float_rounding::FloatRounding,
    &scalars::negative_zero::NegativeZero,
    &scalars::float_as_integer::FloatAsInteger,
    &scalars::float_exponents::FloatExponents,
    &scalars::bare_bools::BareBools,
    &scalars::bool_spellings::BoolSpellings,
    &scalars::number_spellings::NumberSpellings,
    &scalars::conditional_branches::ConditionalBranches,
    &scalars::equality::Equality,
    &scalars::string_members::StringMembers,
    &scalars::outside_values::OutsideValues,
    &settings::root_outputs::RootOutputs,
    // These move or copy code that the transforms above have rewritten.
    &collections::dynamic_blocks::DynamicBlocks,
    &provisioners::lone_commands::LoneCommands,
    &collections::splats::Splats,
    &functions::lookup_without_default::LookupWithoutDefault,
    // Idioms. Each replaces a whole call or operator, and copies its parts.
    &idioms::first_or_default::FirstOrDefault,
    &idioms::element::Element,
    &idioms::joined_splat::JoinedSplat,
    &idioms::coalesce::Coalesce,
    &idioms::flatten::Flatten,
    &idioms::format::Format,
    &idioms::bools::Bools,
    &idioms::counts::Counts,
    // These must run after `templates`, and before the transforms that trace values through templates.
    &templating::templatefile::Templatefile,
    &provisioners::time_sleep::TimeSleep,
    // Expressions that 1.x evaluates at a different time than 0.11 did.
    &functions::unevaluated_code::UnevaluatedCode,
    &lifecycle::disabled_resources::DisabledResources,
    &functions::plan_timestamps::PlanTimestamps,
    // Names and meta-arguments.
    &modules::override_files::OverrideFiles,
    &lifecycle::idle_settings::IdleSettings,
    &settings::repeated_backends::RepeatedBackends,
    &lifecycle::large_integers::LargeIntegers,
    &lifecycle::lifecycle_flags::LifecycleFlags,
    &modules::invalid_names::InvalidNames,
    &modules::reserved_variables::ReservedVariables,
    &lifecycle::assertions::Assertions,
    &modules::module_sources::ModuleSources,
    &modules::remote_modules::RemoteModules,
    &modules::unmigrated_modules::UnmigratedModules,
    &lifecycle::quoted_references::QuotedReferences,
    &lifecycle::dependency_parts::DependencyParts,
    &lifecycle::ignore_changes::IgnoreChanges,
    &modules::override_additions::OverrideAdditions,
    &provisioners::connection_scope::ConnectionScope,
    &provisioners::self_attributes::SelfAttributes,
    &provisioners::empty_ports::EmptyPorts,
    &provisioners::connection_hosts::ConnectionHosts,
    &provisioners::destroy_provisioners::DestroyProvisioners,
    &lifecycle::sensitive_outputs::SensitiveOutputs,
    &lifecycle::deferred_reads::DeferredReads,
    &lifecycle::sensitive_arguments::SensitiveArguments,
    // Providers and version constraints.
    &providers::provider_overrides::ProviderOverrides,
    &providers::dotted_providers::DottedProviders,
    &providers::reserved_provider_arguments::ReservedProviderArguments,
    &providers::provider_references::ProviderReferences,
    &providers::inherited_aliases::InheritedAliases,
    &providers::provider_hoisting::ProviderHoisting,
    &providers::regional_module::RegionalModule,
    &providers::regions::Regions,
    &providers::provider_aliases::ProviderAliases,
    &settings::repeated_requirements::RepeatedRequirements,
    &settings::required_version::RequiredVersion,
    &settings::required_providers::RequiredProviders,
    &providers::proxy_providers::ProxyProviders,
    // Terragrunt's settings, once the modules have their final names.
    &terragrunt::settings::TerragruntSettings,
    &terragrunt::flags::TerragruntFlags,
    &terragrunt::sources::TerragruntSource,
    &terragrunt::source_top::SourceTop,
    &terragrunt::working_folder::WorkingFolder,
    // Today's providers. Rules for attributes name the old types, and rules for arguments the new ones.
    &upgrade::null_data_source::NullDataSource,
    &upgrade::policy_text::PolicyText,
    &upgrade::split::SplitResources,
    &upgrade::attributes::Attributes,
    &upgrade::types::Types,
    &upgrade::arguments::Arguments,
    &upgrade::template_provider::TemplateProvider,
    &upgrade::lock_file::LockFile,
    &upgrade::reach::Reach,
    &upgrade::schema_check::SchemaCheck,
    // Repairs of code that was written for 0.12 or later.
    &collections::for_each_splat::ForEachSplat,
    &functions::flatten_arguments::FlattenArguments,
    &settings::backend_arguments::BackendArguments,
    &provisioners::sleep_hack::SleepHack,
    // Last, because it must see every file that the migration changes.
    &modules::stored_code::StoredCode,
];

pub(crate) fn all() -> impl Iterator<Item = &'static dyn Transform> {
    TRANSFORMS.iter().copied().chain(crate::advice::all())
}

/// The doc of every transform and advisory, and of the checks of what runs Terraform.
pub(crate) fn docs() -> impl Iterator<Item = &'static TransformDoc> {
    all().map(|transform| transform.doc()).chain([&tooling::PINS, &tooling::SCRIPTS])
}

/// Whether `--providers latest` switches this optional transform on.
pub(crate) fn is_implied_by_latest(doc: &TransformDoc) -> bool {
    doc.name == templating::templatefile::Templatefile.doc().name
}
