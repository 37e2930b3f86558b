//! The backend settings that the last `terraform init` saved in `.terraform`.

use serde_json::Value;

use super::backend_files::Init;
use super::fold;
use super::tree::Root;
use crate::runner::secrets::is_secret_setting;
use crate::terraform::state_location::naming_arguments;

/// Saved settings often hold credentials, and the draft gets committed. So apart from bools and the arguments
/// that name a state, only these are copied.
const HARMLESS: [&str; 24] = [
    "acl",
    "address",
    "datacenter",
    "dynamodb_endpoint",
    "dynamodb_table",
    "endpoint",
    "environment",
    "hostname",
    "iam_endpoint",
    "kms_key_id",
    "lock_address",
    "lock_table",
    "profile",
    "project",
    "region",
    "resource_group_name",
    "role_arn",
    "scheme",
    "session_name",
    "sts_endpoint",
    "subscription_id",
    "unlock_address",
    "workspace_dir",
    "workspace_key_prefix",
];

/// The saved settings that neither the backend block nor a file gives.
#[derive(Default)]
pub(super) struct Saved {
    settings: Vec<(String, String)>,
    /// The environment that the root was initialized for, if its files show that.
    env: Option<String>,
}

impl Saved {
    pub(super) fn has(&self, name: &str) -> bool {
        self.settings.iter().any(|(known, _)| known == name)
    }

    /// The settings, with the name of the initialized environment replaced by `env`.
    pub(super) fn for_env(&self, env: Option<&str>) -> Vec<(String, String)> {
        let Some((old, new)) = self.env.as_deref().zip(env) else { return self.settings.clone() };
        self.settings
            .iter()
            .map(|(name, value)| (name.clone(), fold::replace_word(value, old, new)))
            .collect()
    }
}

/// Reads the saved settings of `root`, and adds the names of those that it cannot copy to `left_out`.
pub(super) fn settings(root: &Root, inits: &[Init], left_out: &mut Vec<String>) -> Saved {
    let config = root.locator.saved_settings(&root.backend);
    let agrees = |init: &&Init| {
        let mut strings = init.arguments.iter().filter(|(_, value)| !value.is_empty());
        strings.all(|(name, value)| config[name] == **value)
    };
    let mut saved =
        Saved { env: inits.iter().find(agrees).and_then(|it| it.env.clone()), ..Saved::default() };
    for (name, value) in config.as_object().into_iter().flatten() {
        let in_block = root.arguments.get(name).is_some_and(|own| own.is_empty() || value == own);
        if in_block || inits.iter().any(|init| init.arguments.contains_key(name)) {
            continue;
        }
        let names_state = naming_arguments(&root.backend).iter().any(|names| names.contains(&&**name));
        let is_harmless = names_state || HARMLESS.contains(&&**name);
        match value {
            Value::Null => {}
            Value::String(text) if text.is_empty() => {}
            Value::Bool(_) => saved.settings.push((name.clone(), value.to_string())),
            Value::String(text)
                if text == "true" || text == "false" || is_harmless && !is_secret_setting(name, text) =>
            {
                saved.settings.push((name.clone(), text.clone()));
            }
            _ => left_out.push(name.clone()),
        }
    }
    saved
}
