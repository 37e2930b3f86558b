//! The values that a state holds.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::value::{Map, Value};
use crate::state::file::{Json, Object};

/// The deepest level to which dotted keys are split.
const MAX_DEPTH: usize = 32;

pub(super) fn json<'a>(json: Json<'_>) -> Option<Value<'a>> {
    serde_json::from_str(json.text()).ok().map(Value::of_json)
}

/// The attributes of an object, as a configuration reads them.
pub(super) fn attributes<'a>(object: &Object<'_>, is_remote_state: bool) -> Option<Value<'a>> {
    let attributes = object.attributes?;
    if !object.is_flat {
        // An attribute of a dynamic type is stored together with its type.
        let mut all = json(attributes)?.map().ok()?.clone();
        let outputs = all
            .get("outputs")
            .filter(|_| is_remote_state)
            .and_then(|it| it.map().ok()?.get("value").cloned());
        all.extend(outputs.map(|outputs| ("outputs".into(), outputs)));
        return Some(Value::Map(all.into()));
    }
    let texts: Vec<_> =
        attributes.members()?.0.into_iter().filter_map(|(key, it)| key.string().zip(it.string())).collect();
    let mut all = fields(&texts.iter().map(|(key, text)| (&**key, &**text)).collect::<Vec<_>>(), 0);
    if is_remote_state {
        let renamed = |(name, value): (&Rc<str>, &Value<'a>)| {
            (crate::terraform::names::valid(name).map_or(name.clone(), Rc::from), value.clone())
        };
        let outputs = Value::of_map(all.iter().map(renamed).chain(all.clone()));
        all.insert("outputs".into(), outputs);
    }
    Some(Value::Map(all.into()))
}

/// Groups dotted keys by their first step.
fn fields<'a>(flat: &[(&str, &str)], depth: usize) -> Map<'a> {
    let (mut plain, mut nested) = (Map::new(), BTreeMap::<&str, Vec<_>>::new());
    for &(key, text) in flat {
        match key.split_once('.').filter(|_| depth < MAX_DEPTH) {
            Some((name, rest)) => nested.entry(name).or_default().push((rest, text)),
            None => drop(plain.insert(key.into(), Value::of_text(text))),
        }
    }
    plain.extend(nested.into_iter().map(|(name, flat)| (Rc::from(name), collection(flat, depth + 1))));
    plain
}

/// `#` counts the members of a list, and `%` those of a map, whose keys may hold dots.
fn collection<'a>(mut flat: Vec<(&str, &str)>, depth: usize) -> Value<'a> {
    let has = |mark| flat.iter().any(|(key, _)| *key == mark);
    let is_list = has("#");
    let is_map = has("%");
    flat.retain(|(key, _)| !matches!(*key, "#" | "%"));
    if is_map && !flat.iter().any(|(key, _)| key.ends_with(".#") || key.ends_with(".%")) {
        return Value::of_map(flat.into_iter().map(|(key, text)| (key.into(), Value::of_text(text))));
    }
    let fields = fields(&flat, depth);
    if !is_list {
        return Value::Map(fields.into());
    }
    let mut members: Vec<_> = fields.into_iter().collect();
    members.sort_by_key(|(index, _)| index.parse::<u64>().ok());
    Value::of_list(members.into_iter().map(|(_, member)| member))
}
