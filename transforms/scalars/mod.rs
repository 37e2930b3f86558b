//! Numbers and bools, which 0.11 converted and printed differently.

pub(super) mod bare_bools;
pub(super) mod bool_spellings;
pub(super) mod conditional_branches;
pub(super) mod equality;
pub(super) mod float_as_integer;
pub(super) mod float_exponents;
pub(super) mod float_rounding;
pub(super) mod integer_division;
pub(super) mod integer_overflow;
pub(super) mod negative_zero;
pub(super) mod number_spellings;
pub(super) mod outside_values;
pub(super) mod string_members;
