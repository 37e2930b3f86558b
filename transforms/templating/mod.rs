//! Templates: the `template` provider and the `templatefile` function.

pub(super) mod as_local;
pub(super) mod template_filename;
pub(super) mod templatefile;
pub(super) mod templates;
pub(super) mod unused_provider;
