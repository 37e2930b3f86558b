//! The transforms. Within a stage they run in the order of this list, and where two wrap the same
//! expression, the later one's call is the outer.

mod attribute_paths;
mod bare_bools;
mod block_forms;
mod block_or_attribute;
mod bool_spellings;
mod conditional_branches;
mod count_references;
mod dynamic_blocks;
mod equality;
mod float_as_integer;
mod float_exponents;
mod float_rounding;
mod heredocs;
mod integer_division;
mod interpolated_keys;
mod json_files;
mod json_maps;
mod list_and_map;
mod list_brackets;
mod lookup_without_default;
mod map_brackets;
mod map_keys;
mod merged_maps;
mod needless_interpolation;
mod negative_zero;
mod number_literals;
mod number_spellings;
mod outside_values;
mod remote_state;
mod repeated_keys;
mod sets;
mod splats;
mod string_escapes;
mod string_members;
mod variable_types;

use crate::rewrite::{Manual, Transform};

const TRANSFORMS: &[&dyn Transform] = &[
    &json_maps::JsonMaps,
    &repeated_keys::RepeatedKeys,
    &merged_maps::MergedMaps,
    &json_files::JsonFiles,
    &block_forms::BlockForms,
    &map_keys::MapKeys,
    &number_literals::NumberLiterals,
    &string_escapes::StringEscapes,
    &heredocs::Heredocs,
    &needless_interpolation::NeedlessInterpolation,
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
    &dynamic_blocks::DynamicBlocks,
    &splats::Splats,
    &lookup_without_default::LookupWithoutDefault,
];

include!("list_texts.rs");
include!("list_meta.rs");
include!("list_providers.rs");
include!("list_modern.rs");

pub(crate) fn all() -> impl Iterator<Item = &'static dyn Transform> {
    [TEXTS, TRANSFORMS, OPTIONAL, META, PROVIDERS, MODERN]
        .into_iter()
        .flatten()
        .copied()
        .chain(crate::advice::all())
}

/// The manual of every transform and advisory.
pub(crate) fn manuals() -> impl Iterator<Item = &'static Manual> {
    all().map(|transform| transform.manual())
}
