//! Reads format version 4: resources, each with its module and its instances.

use std::collections::BTreeMap;

use super::{Entry, Json, Object, Reader, StoredModule};
use crate::schema::Mode;
use crate::state::Malformed;
use crate::state::address::{ResourceName, split_modules};

pub(super) fn modules<'a>(reader: Reader<'a>, list: Json<'a>) -> Result<Vec<StoredModule<'a>>, Malformed> {
    let mut modules: BTreeMap<Vec<String>, Vec<Entry<'a>>> = BTreeMap::new();
    for body in reader.array(list, "`resources`")? {
        let members = reader.object(body, "a resource")?;
        let resource = ResourceName {
            mode: if reader.field(&members, "mode")? == "data" { Mode::Data } else { Mode::Managed },
            type_name: reader.field(&members, "type")?,
            name: reader.field(&members, "name")?,
        };
        let instances =
            members.get("instances").map_or(Ok(Vec::new()), |it| reader.array(it, "`instances`"))?;
        let objects = instances.into_iter().map(|json| object(reader, json)).collect::<Result<_, _>>()?;
        let entry =
            Entry { resource, provider: reader.field(&members, "provider")?, objects, key: None, body };
        modules.entry(split_modules(&reader.field(&members, "module")?).0).or_default().push(entry);
    }
    let module = |(path, entries)| StoredModule { path, entries, ..StoredModule::default() };
    Ok(modules.into_iter().map(module).collect())
}

fn object<'a>(reader: Reader<'a>, json: Json<'a>) -> Result<Object<'a>, Malformed> {
    let members = reader.object(json, "an instance")?;
    let flat = reader.attributes(&members, "attributes_flat")?;
    Ok(Object {
        key: members.get("index_key").map(|key| key.string().unwrap_or_else(|| key.text().to_owned())),
        tainted: reader.field(&members, "status")? == "tainted",
        deposed: members.get("deposed").is_some(),
        attributes: flat.or(reader.attributes(&members, "attributes")?),
        is_flat: flat.is_some(),
        body: json,
    })
}
