//! Provider configurations, and which of them each resource uses.
