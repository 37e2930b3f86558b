//! Writes a whole state in format 4, one object at a time, so that a large state is never held as a tree.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::{Entry, Format, Json, Object, State};

/// The members of a JSON object.
pub(in crate::state) type Fields = serde_json::Map<String, Value>;

/// Any version from 0.12 on would do. One of 0.11 would let 0.11 overwrite the state, which it reads as empty.
const WRITER: &str = "1.0.0";

/// A resource of a state in format 4.
pub(in crate::state) struct Resource {
    /// Its fields, without `instances`.
    pub(in crate::state) head: Fields,
    /// The JSON text of each instance.
    pub(in crate::state) instances: Vec<String>,
}

/// The members of `object`, apart from the one named `except`, which may be large.
fn fields(object: Json<'_>, except: &str) -> Fields {
    let members = object.members().unwrap_or_default().0.into_iter();
    let named =
        members.filter_map(|(key, value)| Some((key.string()?, value))).filter(|(key, _)| key != except);
    named.map(|(key, value)| (key, serde_json::from_str(value.text()).unwrap_or_default())).collect()
}

impl State<'_> {
    /// This state's text in format 4, with `resources` and `serial` in place of its own.
    pub(in crate::state) fn in_format_4(&self, serial: i64, resources: Vec<Resource>) -> String {
        let list = if self.format == Format::Version3 { "modules" } else { "resources" };
        let mut top = Json::parse(self.text).map(|top| fields(top, list)).unwrap_or_default();
        if self.format == Format::Version3 {
            top.retain(|key, _| key == "lineage");
            top.extend([("version".into(), 4.into()), ("terraform_version".into(), WRITER.into())]);
            top.insert("outputs".into(), self.typed_outputs().into());
        }
        top.insert("serial".into(), serial.into());
        top.sort_keys();

        let mut text = "{\n".to_owned();
        for (key, value) in top {
            text += &format!("  {}: {value},\n", Value::from(key));
        }
        text += "  \"resources\": [";
        for (number, Resource { head, instances }) in resources.into_iter().enumerate() {
            let head = Value::from(head).to_string();
            text.extend([
                if number == 0 { "\n    " } else { ",\n    " },
                head.strip_suffix('}').unwrap_or(&head),
                ",\"instances\":[",
            ]);
            for (number, instance) in instances.into_iter().enumerate() {
                text.extend([if number == 0 { "\n      " } else { ",\n      " }, &instance]);
            }
            text += "\n    ]}";
        }
        text + "\n  ]\n}\n"
    }

    /// The root's outputs, each with the type that its value implies. Format 4 keeps no others.
    fn typed_outputs(&self) -> Fields {
        let root = self.modules.iter().find(|module| module.path.is_empty());
        let mut outputs = root.and_then(|root| root.outputs).map(|it| fields(it, "")).unwrap_or_default();
        for output in outputs.values_mut() {
            *output = json!({
                "value": output["value"],
                "type": implied_type(&output["value"]),
                "sensitive": output["sensitive"] == true,
            });
        }
        outputs
    }
}

/// The type that Terraform gives a JSON value which comes without one.
pub(crate) fn implied_type(value: &Value) -> Value {
    match value {
        Value::Null => "dynamic".into(),
        Value::Bool(_) => "bool".into(),
        Value::Number(_) => "number".into(),
        Value::String(_) => "string".into(),
        Value::Array(elements) => json!(["tuple", elements.iter().map(implied_type).collect::<Value>()]),
        Value::Object(members) => {
            json!([
                "object",
                members.iter().map(|(key, it)| (key.clone(), implied_type(it))).collect::<Fields>()
            ])
        }
    }
}

impl Entry<'_> {
    /// The fields of this resource in a state of format 4, without `instances`.
    pub(in crate::state) fn head(&self) -> Fields {
        fields(self.body, "instances")
    }
}

impl Object<'_> {
    /// The object as an instance of format 4. `number` tells the deposed objects of one instance apart.
    pub(in crate::state) fn as_instance(&self, format: Format, number: usize) -> Fields {
        let mut old = fields(self.body, "");
        if format == Format::Version4 {
            return old;
        }
        let mut take =
            |key| if let Some(Value::Object(fields)) = old.remove(key) { fields } else { Fields::new() };
        let mut attributes = take("attributes");
        let mut meta = take("meta");
        if let Some(id) = old.remove("id") {
            attributes.entry("id").or_insert(id);
        }
        let version =
            meta.remove("schema_version").and_then(|it| it.as_u64().or_else(|| it.as_str()?.parse().ok()));
        let private = (!meta.is_empty()).then(|| BASE64_STANDARD.encode(Value::from(meta).to_string()));
        let instance: [(&str, Option<Value>); 6] = [
            ("index_key", self.key.as_ref().and_then(|key| key.parse::<u64>().ok()).map(Value::from)),
            ("status", self.tainted.then(|| "tainted".into())),
            ("deposed", self.deposed.then(|| format!("{:08x}", number + 1).into())),
            ("schema_version", Some(version.unwrap_or(0).into())),
            ("attributes_flat", Some(attributes.into())),
            ("private", private.map(Value::from)),
        ];
        instance.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect()
    }
}
