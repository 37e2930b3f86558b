//! How the arguments of backends changed after 0.11.
//!
//! The migration reads these tables forwards. To reach a state with 0.11 from migrated code, read them
//! backwards: give each [`NewForm`] its `old` name, and leave out the [`ADDED`] arguments. Values need no
//! translation back, because 0.11 accepts every value that the migration writes.

use super::version::Version;

/// An argument that 1.x rejects or deprecates.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Change {
    pub(crate) backend: &'static str,
    pub(crate) old: &'static str,
    pub(crate) new: NewForm,
    /// The first version of 1.x that accepts the new form.
    pub(crate) since: Version,
}

/// What an outdated argument becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NewForm {
    /// The argument had no effect, and is deleted.
    Removed,
    /// `name = value`
    Renamed(&'static str),
    /// `name = [value]`
    List(&'static str),
    /// `object = { key = value }`
    Member { object: &'static str, key: &'static str },
}

/// An argument that the migration adds to an `s3` backend, set to `true`, to turn off a request that 0.11 never made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Addition {
    pub(crate) name: &'static str,
    /// The first version of 1.x that accepts the argument.
    pub(crate) since: Version,
}

const ALL_OF_1_X: Version = Version(1, 0, 0);
/// The version that rewrote the `s3` backend, and began to validate its values.
pub(crate) const NEW_S3: Version = Version(1, 6, 0);
/// The version of Terraform that removed the members of [`ASSUME_ROLE`] from the top level. OpenTofu has them still.
pub(crate) const NO_TOP_LEVEL_ROLE: Version = Version(1, 10, 0);

pub(crate) const ASSUME_ROLE: &str = "assume_role";
pub(crate) const ENDPOINTS: &str = "endpoints";

pub(crate) const CHANGES: &[Change] = &[
    change("azurerm", "arm_client_id", NewForm::Renamed("client_id")),
    change("azurerm", "arm_client_secret", NewForm::Renamed("client_secret")),
    change("azurerm", "arm_subscription_id", NewForm::Renamed("subscription_id")),
    change("azurerm", "arm_tenant_id", NewForm::Renamed("tenant_id")),
    change("gcs", "project", NewForm::Removed),
    change("gcs", "region", NewForm::Removed),
    // 0.11 also accepts `dynamodb_table`.
    change("s3", "lock_table", NewForm::Renamed("dynamodb_table")),
    change("s3", "skip_get_ec2_platforms", NewForm::Removed),
    in_new_s3("force_path_style", NewForm::Renamed("use_path_style")),
    in_new_s3("shared_credentials_file", NewForm::List("shared_credentials_files")),
    endpoint("endpoint", "s3"),
    endpoint("dynamodb_endpoint", "dynamodb"),
    endpoint("iam_endpoint", "iam"),
    endpoint("sts_endpoint", "sts"),
    role("role_arn", "role_arn"),
    role("session_name", "session_name"),
    role("external_id", "external_id"),
    role("assume_role_policy", "policy"),
    // These four came after 0.11. The number of seconds becomes a duration, such as "900s".
    role("assume_role_duration_seconds", "duration"),
    role("assume_role_policy_arns", "policy_arns"),
    role("assume_role_tags", "tags"),
    role("assume_role_transitive_tag_keys", "transitive_tag_keys"),
];

/// Without this, `init` asks AWS for the account's ID. 0.11 accepts the argument, and ignores it.
pub(crate) const SKIP_ACCOUNT_ID: Addition =
    Addition { name: "skip_requesting_account_id", since: Version(1, 6, 1) };
/// Without this, a state is uploaded with a checksum that many S3-compatible stores reject.
pub(crate) const SKIP_CHECKSUM: Addition = Addition { name: "skip_s3_checksum", since: Version(1, 6, 3) };

pub(crate) const ADDED: &[Addition] = &[SKIP_ACCOUNT_ID, SKIP_CHECKSUM];

/// The arguments of the `s3` backend for which "" meant "not set" in 0.11, but does not in 1.x.
pub(crate) const S3_NOT_EMPTY: &[&str] = &[
    "assume_role_policy",
    "dynamodb_endpoint",
    "encrypt",
    "endpoint",
    "external_id",
    "force_path_style",
    "iam_endpoint",
    "kms_key_id",
    "max_retries",
    "session_name",
    "shared_credentials_file",
    "skip_credentials_validation",
    "skip_metadata_api_check",
    "skip_region_validation",
    "sts_endpoint",
];

/// The arguments that the `http` backend accepts in 1.x. 0.11 ignored any other.
pub(crate) const HTTP_ARGUMENTS: &[&str] = &[
    "address",
    "client_ca_certificate_pem",
    "client_certificate_pem",
    "client_private_key_pem",
    "lock_address",
    "lock_method",
    "password",
    "retry_max",
    "retry_wait_max",
    "retry_wait_min",
    "skip_cert_verification",
    "unlock_address",
    "unlock_method",
    "update_method",
    "username",
];

/// The name that 1.x has for the backend `kind`. 0.11 accepts that name too.
pub(crate) fn current_name(kind: &str) -> &str {
    if kind == "azure" { "azurerm" } else { kind }
}

/// The changes to the arguments of the backend `kind`.
pub(crate) fn changes(kind: &str) -> impl Iterator<Item = &'static Change> {
    CHANGES.iter().filter(move |change| change.backend == current_name(kind))
}

/// The value that 1.x needs in place of `value`, for the argument `name` of the backend `kind`.
pub(crate) fn current_value(kind: &str, name: &str, value: &str) -> Option<String> {
    let current = match (current_name(kind), name) {
        // `AzureUSGovernmentCloud` is now only known as `usgovernment`.
        ("azurerm", "environment") => {
            value.to_lowercase().strip_prefix("azure")?.strip_suffix("cloud")?.to_owned()
        }
        // The AWS client of 0.11 dropped empty and `.` segments from the path, so the state is stored without them.
        ("s3", "key" | "workspace_key_prefix") => {
            value.split('/').filter(|segment| !matches!(*segment, "" | ".")).collect::<Vec<_>>().join("/")
        }
        _ => return None,
    };
    (current != value).then_some(current)
}

const fn change(backend: &'static str, old: &'static str, new: NewForm) -> Change {
    Change { backend, old, new, since: ALL_OF_1_X }
}

const fn in_new_s3(old: &'static str, new: NewForm) -> Change {
    Change { backend: "s3", old, new, since: NEW_S3 }
}

const fn endpoint(old: &'static str, key: &'static str) -> Change {
    in_new_s3(old, NewForm::Member { object: ENDPOINTS, key })
}

const fn role(old: &'static str, key: &'static str) -> Change {
    in_new_s3(old, NewForm::Member { object: ASSUME_ROLE, key })
}
