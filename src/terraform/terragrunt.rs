//! Terragrunt's files, keys and functions, in 0.18 and today.

/// The settings of a unit, which is a folder in which Terragrunt runs.
pub(crate) const UNIT_FILE: &str = "terragrunt.hcl";
/// The settings that units include. Under the name [`UNIT_FILE`], the file would count as a unit.
pub(crate) const PARENT_FILE: &str = "root.hcl";
/// The oldest form of the settings. It has no `terragrunt = { }` around them.
pub(crate) const DOT_FILE: &str = ".terragrunt";
/// The variable file in which 0.18 looked for a `terragrunt` block.
pub(crate) const VALUES_FILE: &str = "terraform.tfvars";
/// The folder below a unit in which Terraform runs.
pub(crate) const CACHE: &str = ".terragrunt-cache";

/// The transform that moves the settings. Users' `--skip` flags and `TFLIFT-TODO` comments hold this name.
pub(crate) const MOVE_TRANSFORM: &str = "terragrunt-in-variable-file";
/// The transform that reports a unit whose module could not be migrated with it.
pub(crate) const SOURCE_TRANSFORM: &str = "terragrunt-source";

/// Turns a unit off, as `skip = true` did. Without `no_run`, a direct `apply` would still run.
pub(crate) const EXCLUDE: &str = "exclude {\n  if      = true\n  actions = [\"all\"]\n  no_run  = true\n}";

/// The form that a setting has today. 0.18 accepted blocks and maps alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Block,
    NamedBlock,
    Map,
    List,
    Scalar,
}

/// The form of the setting `name` in the block `outer`, which is empty at the top. `None` if 0.18 ignored it.
pub(crate) fn form(outer: &str, name: &str) -> Option<Form> {
    Some(match (outer, name) {
        ("", "terraform" | "include" | "remote_state" | "dependencies") => Form::Block,
        ("terraform", "extra_arguments" | "before_hook" | "after_hook") => Form::NamedBlock,
        ("remote_state", "config") | ("extra_arguments", "env_vars") => Form::Map,
        ("dependencies", "paths")
        | ("extra_arguments", "commands" | "arguments" | "required_var_files" | "optional_var_files")
        | ("before_hook" | "after_hook", "commands" | "execute") => Form::List,
        ("", "prevent_destroy" | "skip" | "iam_role")
        | ("terraform", "source")
        | ("include", "path")
        | ("remote_state", "backend")
        | ("before_hook" | "after_hook", "run_on_error") => Form::Scalar,
        _ => return None,
    })
}

/// Today's name for a function of 0.18, or `None` if 0.18 had no such function.
pub(crate) fn function(name: &str) -> Option<&str> {
    match name {
        "get_tfvars_dir" => Some("get_terragrunt_dir"),
        "get_parent_tfvars_dir" => Some("get_parent_terragrunt_dir"),
        "find_in_parent_folders"
        | "path_relative_to_include"
        | "path_relative_from_include"
        | "get_env"
        | "get_aws_account_id"
        | "run_cmd" => Some(name),
        _ => lists_commands(name).then_some(name),
    }
}

/// Whether the function gives a list of Terraform commands. Each of these lists has `plan` and `apply`.
pub(crate) fn lists_commands(function: &str) -> bool {
    let need = function.strip_prefix("get_terraform_commands_that_need_");
    matches!(need, Some("vars" | "locking" | "input" | "parallelism"))
}

/// The name of the file that takes the settings from the file `old`.
pub(crate) fn new_file_name(old: &str, is_parent: bool) -> String {
    match old {
        DOT_FILE | VALUES_FILE if is_parent => PARENT_FILE.to_owned(),
        DOT_FILE | VALUES_FILE => UNIT_FILE.to_owned(),
        other => format!("{}.hcl", other.trim_end_matches(".tfvars")),
    }
}

/// Whether Terragrunt keeps this entry of a backend's `config` for itself, to create the bucket or the lock table.
pub(crate) fn is_own_backend_setting(name: &str) -> bool {
    let prefixes =
        ["skip_bucket_", "accesslogging_", "skip_accesslogging_", "bucket_sse_", "enable_", "disable_"];
    prefixes.iter().any(|prefix| name.starts_with(prefix))
        || matches!(
            name,
            "s3_bucket_tags" | "dynamodb_table_tags" | "gcs_bucket_labels" | "location" | "project"
        )
}
