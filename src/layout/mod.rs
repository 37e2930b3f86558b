//! Lays out rewritten text as `terraform fmt` would, and leaves the rest as it is.
