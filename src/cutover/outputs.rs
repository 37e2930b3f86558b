//! The outputs of a state, which are all that its readers see.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use super::snapshot::Snapshot;
use crate::state::implied_type;
use crate::verify::Output;

#[derive(Clone, Default, PartialEq)]
pub(super) struct Outputs(BTreeMap<String, Output>);

impl Outputs {
    /// Leaves out null outputs, which Terraform does not store, and gives a type to those that have none.
    pub(super) fn new(mut outputs: BTreeMap<String, Output>) -> Self {
        outputs.retain(|_, output| !output.value.is_null());
        for output in outputs.values_mut().filter(|output| output.value_type.is_null()) {
            output.value_type = implied_type(&output.value);
        }
        Self(outputs)
    }

    /// The outputs as 1.x reads them from `snapshot`.
    pub(super) fn stored_in(snapshot: &Snapshot) -> Self {
        let json = snapshot.json();
        let read = |outputs: &Value| BTreeMap::<String, Output>::deserialize(outputs).unwrap_or_default();
        let Some(modules) = json["modules"].as_array() else { return Self::new(read(&json["outputs"])) };
        let root = modules.iter().find(|module| module["path"] == json!(["root"]));
        let mut outputs = root.map(|root| read(&root["outputs"])).unwrap_or_default();
        // 0.11's types are not those of 1.x.
        outputs.values_mut().for_each(|output| output.value_type = Value::Null);
        Self::new(outputs)
    }

    /// A state that holds only these outputs.
    pub(super) fn to_state(&self) -> Vec<u8> {
        let state = json!({
            "version": 4,
            "terraform_version": "1.0.0",
            "serial": 1,
            "lineage": "tflift-copy",
            "outputs": self.0,
            "resources": [],
        });
        state.to_string().into_bytes()
    }
}
