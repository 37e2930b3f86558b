//! Reports of a migration.
