//! Reads format version 3: modules, each with an entry for every instance of a resource.

use rustc_hash::FxHashSet;

use super::{Entry, Json, Object, Reader, StoredModule};
use crate::state::Malformed;
use crate::state::address::{ResourceName, module_address};

pub(super) fn modules<'a>(reader: Reader<'a>, list: Json<'a>) -> Result<Vec<StoredModule<'a>>, Malformed> {
    let mut seen = FxHashSet::default();
    let read = |json| {
        let module = module(reader, json)?;
        if !seen.insert(module.path.clone()) {
            return Err(reader.damaged(json, format!("{} is listed twice", module_address(&module.path))));
        }
        Ok(module)
    };
    reader.array(list, "`modules`")?.into_iter().map(read).collect()
}

fn module<'a>(reader: Reader<'a>, json: Json<'a>) -> Result<StoredModule<'a>, Malformed> {
    let members = reader.object(json, "a module")?;
    let steps = members.get("path").map_or(Ok(Vec::new()), |path| reader.array(path, "`path`"))?;
    let mut steps = steps.into_iter().map(|step| reader.string(step, "a step of `path`"));
    if steps.next().transpose()?.as_deref() != Some("root") {
        return Err(reader.damaged(json, "a module's `path` must start with \"root\"".to_owned()));
    }
    let resources = members.get("resources").map(|it| reader.object(it, "`resources`")).transpose()?;
    let entries = resources.unwrap_or_default().0.into_iter().map(|(key, body)| entry(reader, key, body));
    Ok(StoredModule {
        path: steps.collect::<Result<_, _>>()?,
        entries: entries.collect::<Result<_, _>>()?,
        outputs: members.get("outputs"),
        json: Some(json),
    })
}

fn entry<'a>(reader: Reader<'a>, key: Json<'a>, body: Json<'a>) -> Result<Entry<'a>, Malformed> {
    let text = reader.string(key, "a resource's key")?;
    let is_index = |rest: &str| rest.strip_prefix('.').is_none_or(|index| index.parse::<u64>().is_ok());
    let Some((resource, index)) = ResourceName::parse(&text).filter(|(_, rest)| is_index(rest)) else {
        return Err(reader.damaged(key, "a resource's key must be TYPE.NAME or TYPE.NAME.INDEX".to_owned()));
    };
    let members = reader.object(body, "a resource")?;
    let deposed = members.get("deposed").map_or(Ok(Vec::new()), |list| reader.array(list, "`deposed`"))?;
    let object = |(json, deposed)| {
        let members = reader.object(json, "an instance")?;
        Ok(Object {
            key: index.strip_prefix('.').map(str::to_owned),
            tainted: members.get("tainted").is_some_and(|flag| flag.text() == "true"),
            deposed,
            attributes: reader.attributes(&members, "attributes")?,
            is_flat: true,
            body: json,
        })
    };
    let primary = members.get("primary").map(|json| (json, false));
    let deposed = deposed.into_iter().filter(|json| !json.is_null()).map(|json| (json, true));
    let objects = primary.into_iter().chain(deposed).map(object).collect::<Result<_, Malformed>>()?;
    Ok(Entry { resource, provider: reader.field(&members, "provider")?, objects, key: Some(key), body })
}
