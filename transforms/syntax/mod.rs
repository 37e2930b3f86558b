//! Spellings that Terraform 0.11 accepts and HCL 2 rejects or reads differently.

pub(super) mod block_forms;
pub(super) mod carriage_returns;
pub(super) mod escaped_interpolations;
pub(super) mod extra_labels;
pub(super) mod heredocs;
pub(super) mod json_attribute_blocks;
pub(super) mod json_control_characters;
pub(super) mod json_files;
pub(super) mod json_literals;
pub(super) mod json_maps;
pub(super) mod map_keys;
pub(super) mod needless_interpolation;
pub(super) mod nesting_labels;
pub(super) mod number_literals;
pub(super) mod repeated_keys;
pub(super) mod string_escapes;
pub(super) mod variable_file_mark;
