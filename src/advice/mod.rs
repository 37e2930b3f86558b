//! The facts behind advisories.
