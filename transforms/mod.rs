//! The transforms. Within a stage they run in the order of this list, and where two wrap the same
//! expression, the later one's call is the outer.

mod block_forms;
mod block_or_attribute;
mod heredocs;
mod map_keys;
mod needless_interpolation;
mod number_literals;
mod string_escapes;

use crate::rewrite::{Manual, Transform};

const TRANSFORMS: &[&dyn Transform] = &[
    &block_forms::BlockForms,
    &map_keys::MapKeys,
    &number_literals::NumberLiterals,
    &string_escapes::StringEscapes,
    &heredocs::Heredocs,
    &needless_interpolation::NeedlessInterpolation,
    &block_or_attribute::BlockOrAttribute,
];

include!("list_texts.rs");
include!("list_meta.rs");
include!("list_providers.rs");
include!("list_modern.rs");

pub(crate) fn all() -> impl Iterator<Item = &'static dyn Transform> {
    [TRANSFORMS, TEXTS, META, PROVIDERS, MODERN].into_iter().flatten().copied()
}

/// The manual of every transform and advisory.
pub(crate) fn manuals() -> impl Iterator<Item = &'static Manual> {
    all().map(|transform| transform.manual())
}
