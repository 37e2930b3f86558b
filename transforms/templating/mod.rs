//! Templates: the `template` provider and the `templatefile` function.

pub(super) mod template_filename;
pub(super) mod templatefile;
pub(super) mod templates;
