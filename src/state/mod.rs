//! `tflift state`: repairs a 0.11 state so that it fits the migrated configuration.
