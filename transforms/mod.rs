//! The transforms, in the order in which they run.

use crate::rewrite::Manual;

/// The manual of every transform and advisory.
pub(crate) fn manuals() -> impl Iterator<Item = &'static Manual> {
    std::iter::empty()
}
