//! Lists, maps and sets, and the references that read them.

pub(super) mod attribute_paths;
pub(super) mod block_or_attribute;
pub(super) mod count_references;
pub(super) mod dynamic_blocks;
pub(super) mod for_each_splat;
pub(super) mod interpolated_keys;
pub(super) mod list_and_map;
pub(super) mod list_brackets;
pub(super) mod map_brackets;
pub(super) mod merged_maps;
pub(super) mod partial_splats;
pub(super) mod sets;
pub(super) mod splats;
pub(super) mod variable_types;
pub(super) mod whole_attributes;
