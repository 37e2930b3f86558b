//! Gives types to the flat attributes of 0.11, such as `"rule.#": "1"` and `"rule.4711.port": "80"`.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Number, Value};

use crate::schema::{Block, Field, Type};
use crate::state::file::Fields;

/// A list whose count exceeds its keys by more than this is damaged, and is cut short.
const MAX_EMPTY_ELEMENTS: usize = 1024;

/// Decodes `flat` by the schema of the provider that wrote it.
pub(super) fn decode(flat: &Fields, schema: &Block) -> Fields {
    let texts = flat.iter().filter_map(|(key, value)| Some((&**key, value.as_str()?)));
    Flat(texts.collect()).object("", schema)
}

struct Flat<'a>(BTreeMap<&'a str, &'a str>);

impl Flat<'_> {
    /// `prefix` is empty or ends with a dot.
    fn object(&self, prefix: &str, schema: &Block) -> Fields {
        let decode = |field: &Field| match self.value(&format!("{prefix}{}", field.name), &field.ty) {
            Value::Null if field.is_block && field.ty.is_sequence() => Value::Array(Vec::new()),
            value => value,
        };
        schema.fields.iter().map(|field| (field.name.to_string(), decode(field))).collect()
    }

    fn value(&self, key: &str, ty: &Type) -> Value {
        let text = self.0.get(key).copied();
        let prefix = format!("{key}.");
        let count = ["#", "%"].iter().find_map(|mark| self.0.get(&*format!("{prefix}{mark}")));
        let element = |place: &str, ty: &Type| match ty {
            Type::Object(schema) => self.object(&format!("{prefix}{place}."), schema).into(),
            _ => self.value(&format!("{prefix}{place}"), ty),
        };
        match (ty, count) {
            (Type::String | Type::Any, _) => text.into(),
            (Type::Bool, _) => text.filter(|it| !it.is_empty()).map(|it| matches!(it, "true" | "1")).into(),
            (Type::Number, _) => text.and_then(|it| it.parse::<Number>().ok()).into(),
            // Only `timeouts` is a single block, and 0.11 kept it elsewhere. One of nulls would plan an update.
            (Type::Object(_), _) | (_, None) => Value::Null,
            (Type::Map(ty), _) => self.below(&prefix).map(|name| (name, element(name, ty))).collect(),
            (Type::List(ty), Some(count)) => {
                let count = count.parse().unwrap_or(0).min(self.below(&prefix).count() + MAX_EMPTY_ELEMENTS);
                (0..count).map(|index| element(&index.to_string(), ty)).collect()
            }
            // A set has a hash where a list has an index.
            (Type::Set(ty), _) => {
                let hashes: BTreeSet<&str> =
                    self.below(&prefix).filter_map(|key| key.split('.').next()).collect();
                hashes.into_iter().map(|hash| element(hash, ty)).collect()
            }
        }
    }

    /// The rest of each key that starts with `prefix`, apart from the count.
    fn below<'s>(&'s self, prefix: &'s str) -> impl Iterator<Item = &'s str> {
        let keys = self.0.range::<str, _>((std::ops::Bound::Included(prefix), std::ops::Bound::Unbounded));
        keys.map_while(move |(key, _)| key.strip_prefix(prefix)).filter(|rest| !matches!(*rest, "#" | "%"))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::schema::upgrades::Subject;
    use crate::schema::{Era, Mode, Schemas};

    #[test]
    fn flat_attributes_get_the_types_of_the_schema() {
        let flat = json!({
            "id": "sg-1", "revoke_rules_on_delete": "0", "tags.%": "1", "tags.app.version": "3", "ingress.#": "1",
            "ingress.4711.from_port": "80", "ingress.4711.cidr_blocks.#": "1", "ingress.4711.cidr_blocks.0": "::/0",
            "ingress.4711.security_groups.#": "0", "ingress.4711.self": "true",
        });
        let schema =
            Schemas::built_in(Subject::Type(Mode::Managed, "aws_security_group"), Era::Legacy).unwrap();
        let typed = Value::from(decode(flat.as_object().unwrap(), schema));
        assert_eq!(typed["tags"], json!({ "app.version": "3" }));
        assert_eq!((&typed["revoke_rules_on_delete"], &typed["timeouts"]), (&json!(false), &Value::Null));
        let rule = &typed["ingress"][0];
        assert_eq!(
            (&rule["from_port"], &rule["self"], &rule["to_port"]),
            (&json!(80), &json!(true), &Value::Null)
        );
        assert_eq!((&rule["cidr_blocks"], &rule["security_groups"]), (&json!(["::/0"]), &json!([])));
    }
}
