//! Writes a migration to disk.

/// The settings of a write.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct WriteOptions {
    /// Overwrite files that hold changes which git has not committed.
    pub allow_dirty: bool,
}

/// Why a migration was not written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {}
