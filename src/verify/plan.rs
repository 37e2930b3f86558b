//! The parts of `terraform show -json PLAN` that are used. Terraform's "JSON Output Format" describes them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Error;
use crate::runner::secrets::{Secrets, is_secret_name};

#[derive(Deserialize)]
pub(crate) struct Plan {
    format_version: String,
    #[serde(default)]
    errored: bool,
    /// False if Terraform deferred some changes to a later plan. Older releases omit this field.
    complete: Option<bool>,
    /// Every resource instance, including those that do not change.
    #[serde(default)]
    pub(super) resource_changes: Vec<Resource>,
    /// Terraform's documentation nests each entry under `change`, but the real output does not.
    #[serde(default)]
    pub(super) output_changes: BTreeMap<String, Change>,
    #[serde(default)]
    pub(super) variables: BTreeMap<String, Variable>,
    #[serde(default)]
    pub(super) configuration: Configuration,
    #[serde(default)]
    planned_values: PlannedValues,
}

#[derive(Default, Deserialize)]
struct PlannedValues {
    #[serde(default)]
    outputs: BTreeMap<String, Output>,
}

/// A root module's output. A plan and a version 4 state spell it the same way.
#[derive(Clone, PartialEq, Deserialize, Serialize)]
pub(crate) struct Output {
    /// Null if the value is unknown.
    #[serde(default)]
    pub(crate) value: Value,
    /// Null in the plans of early 1.x releases.
    #[serde(default, rename = "type")]
    pub(crate) value_type: Value,
    #[serde(default)]
    pub(crate) sensitive: bool,
}

#[derive(Deserialize)]
pub(super) struct Resource {
    pub(super) address: String,
    pub(super) previous_address: Option<String>,
    pub(super) mode: String,
    pub(super) deposed: Option<String>,
    pub(super) action_reason: Option<String>,
    pub(super) change: Change,
}

/// Each mask has the shape of its value, with `true` at the parts that it marks.
#[derive(Deserialize)]
pub(super) struct Change {
    pub(super) actions: Vec<String>,
    #[serde(default)]
    pub(super) before: Value,
    /// The planned value, without the parts that are unknown.
    #[serde(default)]
    pub(super) after: Value,
    #[serde(default)]
    pub(super) after_unknown: Value,
    #[serde(default)]
    pub(super) before_sensitive: Value,
    #[serde(default)]
    pub(super) after_sensitive: Value,
    #[serde(default)]
    pub(super) replace_paths: Vec<Vec<Value>>,
    pub(super) importing: Option<Value>,
}

#[derive(Deserialize)]
pub(super) struct Variable {
    #[serde(default)]
    pub(super) value: Value,
}

#[derive(Default, Deserialize)]
pub(super) struct Configuration {
    #[serde(default)]
    pub(super) root_module: RootModule,
}

#[derive(Default, Deserialize)]
pub(super) struct RootModule {
    #[serde(default)]
    pub(super) variables: BTreeMap<String, Declaration>,
}

#[derive(Deserialize)]
pub(super) struct Declaration {
    #[serde(default)]
    pub(super) sensitive: bool,
}

impl Plan {
    pub(super) fn parse(json: &[u8]) -> Result<Self, Error> {
        // Leave out the parser's message, because it could quote a secret value.
        let plan: Self = serde_json::from_slice(json)
            .map_err(|error| Error::UnreadablePlan { line: error.line(), column: error.column() })?;
        // Terraform 1.0 says 0.2. Only a new major version may change what a field means.
        if !matches!(plan.format_version.split('.').next(), Some("0" | "1")) {
            return Err(Error::PlanFormat(plan.format_version));
        }
        if plan.errored || plan.complete == Some(false) {
            return Err(Error::IncompletePlan);
        }
        Ok(plan)
    }

    /// The outputs that an apply or a refresh would store.
    pub(crate) fn outputs(&self) -> &BTreeMap<String, Output> {
        &self.planned_values.outputs
    }

    /// Adds the sensitive values in this plan to `secrets`.
    pub(super) fn collect_secrets(&self, secrets: &mut Secrets) {
        let resources = self.resource_changes.iter().map(|resource| ("", &resource.change));
        for (name, change) in resources.chain(self.output_changes.iter().map(|(name, it)| (&**name, it))) {
            // A 0.11 state marks nothing as sensitive, so apply the new marks to the old value too.
            for mask in [&change.before_sensitive, &change.after_sensitive] {
                secrets.collect(&change.before, mask, is_secret_name(name));
                secrets.collect(&change.after, mask, is_secret_name(name));
            }
        }
        let declared = &self.configuration.root_module.variables;
        for (name, variable) in &self.variables {
            let is_secret = is_secret_name(name) || declared.get(name).is_some_and(|it| it.sensitive);
            secrets.collect(&variable.value, &Value::Null, is_secret);
        }
    }
}

/// Whether a mask marks any part.
pub(super) fn marks(mask: &Value) -> bool {
    match mask {
        Value::Bool(marked) => *marked,
        Value::Array(masks) => masks.iter().any(marks),
        Value::Object(masks) => masks.values().any(marks),
        _ => false,
    }
}

/// The names in an address: `module.a["x.y"].t.n[0]` gives `module`, `a`, `t` and `n`.
pub(super) fn names(address: &str) -> Vec<String> {
    let mut plain = String::new();
    let mut in_key = false;
    let mut in_string = false;
    let mut characters = address.chars();
    while let Some(next) = characters.next() {
        match next {
            '\\' if in_string => drop(characters.next()),
            '"' => in_string = !in_string,
            '[' | ']' if !in_string => in_key = next == '[',
            _ if !in_key => plain.push(next),
            _ => {}
        }
    }
    plain.split('.').map(str::to_owned).collect()
}
