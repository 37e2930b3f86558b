//! The attributes of resources: their types from the schema, their likely values from the configuration.

use super::collections::merge;
use super::{Case, List, Map, Mark, NewType, Scalar, Value};
use crate::analysis::legacy::convert;
use crate::analysis::{Address, Context};
use crate::schema::{Block, Field, Type};
use crate::syntax::{Item, Node};

/// Objects nested more deeply than this are unknown, since some schemas are vast.
const MAX_DEPTH: usize = 4;

impl<'a> Context<'a> {
    /// The attribute `name` of one instance of the resource with this block.
    pub(super) fn attribute(&self, block: Item<'a>, name: &str) -> Value<'a> {
        let Some(address) = Address::of(block) else { return Value::unknown() };
        if address.is_remote_state()
            && let Some(output) = self.remote_output(block, name)
        {
            return output;
        }
        let Some(field) = self.schema(block).and_then(|schema| schema.field(name)) else {
            return if name == "id" { identifier() } else { Value::unknown() };
        };
        let argument = self.enclosing_resource(block.node).and_then(|resource| resource.get(name));
        let configured =
            argument.filter(|_| field.body().is_none()).map(|argument| self.item_value(argument));
        let blocks =
            block.all(name).map(|item| item.value.as_list().map_or(1, |list| list.len())).sum::<usize>();
        let value = match &configured {
            None if matches!(name, "id" | "arn") && field.ty == Type::String => identifier(),
            None if field.body().is_some() && blocks == 1 => of_field(field, None, 0).map_lists(in_order),
            _ => of_field(field, configured.as_ref(), 0),
        };
        let derived = match (address.type_name, name) {
            ("template_file" | "template_cloudinit_config", "rendered") | ("null_data_source", "outputs") => {
                self.value(block.value)
                    .deep_marks()
                    .iter()
                    .copied()
                    .filter(|mark| matches!(mark, Mark::Path(_)))
                    .collect()
            }
            ("random_id", "b64" | "b64_std" | "b64_url") => vec![Mark::Binary],
            _ => Vec::new(),
        };
        match (address.type_name, name) {
            ("null_data_source", "outputs") => {
                self.attribute(block, "inputs").without(|mark| *mark == Mark::Sensitive)
            }
            _ => value.marked(derived),
        }
    }
}

impl<'a> Value<'a> {
    /// Models 0.11 reading a whole list or map attribute, which turns "true" and "false" into "1" and "0".
    pub(super) fn read_whole(&self, reference: Node<'a>) -> Self {
        self.map_leaves(&|scalar| {
            let text = match scalar.text() {
                Some("true") => Some("1".into()),
                Some("false") => Some("0".into()),
                None if scalar.ty == NewType::Bool => None,
                _ => return scalar.clone(),
            };
            Scalar { text, bare_bool: Some(reference), loose: scalar.ty == NewType::Bool, ..scalar.clone() }
        })
    }
}

fn identifier<'a>() -> Value<'a> {
    Scalar { never_empty: true, ..Scalar::unknown(NewType::String) }.into()
}

fn in_order<'a>(list: &List<'a>) -> Value<'a> {
    List { unordered: false, ..list.clone() }.into()
}

fn of_field<'a>(field: &Field, configured: Option<&Value<'a>>, depth: usize) -> Value<'a> {
    let value = of_type(&field.ty, configured, depth).marked(field.sensitive.then_some(Mark::Sensitive));
    if field.at_most_one && value.is_list() { value.map_lists(in_order) } else { value }
}

fn of_type<'a>(ty: &Type, configured: Option<&Value<'a>>, depth: usize) -> Value<'a> {
    let value = match ty {
        Type::String => scalar(NewType::String, configured, |text| Some(text.to_owned())),
        Type::Bool => scalar(NewType::Bool, configured, |text| Some(convert::to_bool(text)?.to_string())),
        Type::Number => scalar(NewType::Number, configured, |text| {
            convert::to_int(text)
                .map(|int| int.to_string())
                .or_else(|| Some(convert::to_float(text)?.to_string()))
        }),
        Type::List(element) | Type::Set(element) => {
            let is_set = matches!(ty, Type::Set(_));
            let known = configured.filter(|value| value.is_list());
            let single =
                known.is_some_and(|value| value.lists().all(|list| list.exact && list.items.len() <= 1));
            let elements = of_type(element, configured.map(Value::element).as_ref(), depth);
            let never_empty = known.is_some_and(Value::has_elements);
            List { is_set, unordered: is_set && !single, never_empty, ..List::any_of(elements) }.into()
        }
        Type::Map(element) => {
            let given = merge(configured.map_or(&[], std::slice::from_ref));
            let entries = given.maps().flat_map(|map| &map.entries);
            let entries =
                entries.map(|(key, value)| (key.clone(), of_type(element, Some(value), depth))).collect();
            let others = given.maps().filter_map(|map| map.others.as_ref()).map(Some).chain([None]);
            let others = Some(Value::union(others.map(|it| of_type(element, it, depth))));
            Map { entries, others, other_keys: given.maps().find_map(|map| map.other_keys.clone()) }.into()
        }
        Type::Object(block) if depth < MAX_DEPTH => object(block, depth + 1),
        Type::Object(_) | Type::Any => Value::unknown(),
    };
    match configured {
        Some(map) if matches!(ty, Type::Map(_)) => value.marked(map.marks().iter().copied()),
        _ => value.derived_from(configured),
    }
}

fn object<'a>(block: &Block, depth: usize) -> Value<'a> {
    let entries = block.fields.iter().map(|field| ((*field.name).into(), of_field(field, None, depth)));
    Map { entries: entries.collect(), ..Map::default() }.into()
}

fn scalar<'a>(
    ty: NewType,
    configured: Option<&Value<'a>>,
    stored: impl Fn(&str) -> Option<String>,
) -> Value<'a> {
    let Some(configured) = configured else { return Value::some(ty) };
    let unseen = (!configured.is_scalar()).then(|| Case::Scalar(Scalar::unknown(ty)));
    let seen = configured.scalars().flat_map(|given| {
        let unknown =
            Scalar { never_empty: given.never_empty || ty != NewType::String, ..Scalar::unknown(ty) };
        let is_computed_bool = given.ty == NewType::Bool && given.text.is_none() && given.bare_bool.is_none();
        let texts = if is_computed_bool { vec![Some("true"), Some("false")] } else { vec![given.text()] };
        let texts = texts.into_iter().map(|text| text.and_then(&stored).map(Into::into));
        texts.map(move |text| Case::Scalar(Scalar { text, ..unknown.clone() }))
    });
    Value::of(seen.chain(unseen))
}
