//! Applies the `state` rules of `data/upgrades.hcl` to the typed attributes of one object.

use serde_json::Value;

use crate::analysis::Declaration;
use crate::schema::upgrades::StateEdit;
use crate::schema::{Block, Field};
use crate::state::Cause;
use crate::state::evaluate::{Evaluator, Scope};
use crate::state::file::Fields;
use crate::syntax::Item;

/// The code of the object's resource.
pub(super) struct Code<'c, 'e, 'a> {
    pub(super) resource: &'a Declaration<'a>,
    pub(super) scope: Scope<'a>,
    pub(super) evaluator: &'c Evaluator<'e, 'a>,
}

impl<'a> Code<'_, '_, 'a> {
    /// `schema` is today's. `stored_texts` gives the texts in the state that a hash may stand for.
    pub(super) fn repair(
        &self,
        attributes: &mut Fields,
        edit: &StateEdit,
        schema: &Block,
        stored_texts: &[String],
    ) -> Result<(), Cause> {
        for (to, from) in &edit.copies {
            if let Some(value) = attributes.remove(*from).filter(|value| !is_empty(value)) {
                attributes.insert((*to).to_owned(), value);
            }
        }
        for default in &edit.defaults {
            let value = attributes.entry(default.name()).or_insert(Value::Null);
            if value.is_null() {
                *value = serde_json::from_str(default.value.text()).unwrap_or_default();
            }
        }
        if edit.matches_empty {
            self.match_empty(attributes, schema, &|name| {
                self.resource.blocks().flat_map(|it| it.all(name)).collect()
            });
        }
        for argument in &edit.hashed {
            if let Some(Value::String(hash)) = attributes.get_mut(*argument).filter(|value| is_hash(value)) {
                *hash = self.text_with_hash(argument, hash, stored_texts)?;
            }
        }
        Ok(())
    }

    /// 0.11 kept the timeouts outside the attributes. Today's provider would plan an update to add them.
    pub(super) fn add_timeouts(&self, attributes: &mut Fields) -> Result<(), Cause> {
        let is_missing = attributes.get("timeouts").is_none_or(Value::is_null);
        let Some(block) = self.resource.get("timeouts").filter(|_| is_missing) else { return Ok(()) };
        let entry = |item: Item<'a>| {
            let name = item.name().to_owned();
            match self.evaluator.text(item.value, &self.scope) {
                Ok(text) => Ok((name, Value::from(text.to_string()))),
                Err(unknown) => Err(Cause::UnknownTimeout { name, reason: unknown.to_string() }),
            }
        };
        let timeouts: Fields = block.items().map(entry).collect::<Result<_, _>>()?;
        attributes.insert("timeouts".into(), timeouts.into());
        Ok(())
    }

    /// The old providers did not tell null from an empty value. Today's replace the resource for that difference.
    fn match_empty(&self, attributes: &mut Fields, schema: &Block, items: &dyn Fn(&str) -> Vec<Item<'a>>) {
        for (name, value) in attributes {
            let Some(field) = schema.field(name).filter(|field| field.settable && !field.computed) else {
                continue;
            };
            let written = items(name);
            match (value, Field::body(field).filter(|_| field.is_block)) {
                (Value::Array(stored), Some(body)) => {
                    for (stored, block) in stored.iter_mut().filter_map(Value::as_object_mut).zip(written) {
                        self.match_empty(stored, body, &|name| block.all(name).collect());
                    }
                }
                (value, None) if is_empty(value) => match written.last() {
                    None => *value = Value::Null,
                    Some(item) => {
                        if let Some(empty) = self.evaluator.empty_value(item.value, &self.scope) {
                            *value = empty;
                        }
                    }
                },
                _ => {}
            }
        }
    }

    fn text_with_hash(&self, argument: &str, hash: &str, stored_texts: &[String]) -> Result<String, Cause> {
        let written = self.resource.get(argument).map(|item| self.evaluator.text(item.value, &self.scope));
        let reason = match written {
            Some(Ok(text)) if hash_of(&text) == hash => return Ok(text.to_string()),
            Some(Err(unknown)) => unknown.to_string(),
            _ => "the code now gives another text. Apply that change with the old provider first".to_owned(),
        };
        let stored = stored_texts.iter().find(|text| hash_of(text) == hash);
        stored.cloned().ok_or_else(|| Cause::OnlyHashStored { argument: argument.to_owned(), reason })
    }
}

pub(super) fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::Array(elements) => elements.is_empty(),
        Value::Object(members) => members.is_empty(),
        Value::Bool(_) | Value::Number(_) => false,
    }
}

fn is_hash(value: &Value) -> bool {
    value.as_str().is_some_and(|text| text.len() == 40 && text.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

fn hash_of(text: &str) -> String {
    sha1_smol::Sha1::from(text.trim()).digest().to_string()
}
