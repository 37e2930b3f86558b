//! `tflift verify`: has real Terraform plan a migrated copy.
