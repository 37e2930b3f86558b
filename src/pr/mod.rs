//! Opens a pull request with the migration of a repository.
