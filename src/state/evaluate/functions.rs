//! The 1.x functions that are commonly used to build names, lists and maps.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::value::{Evaluated, Map, Value, unknown, within_limit};
use super::{format, unsupported};
use crate::terraform::functions;

pub(super) fn call<'a>(name: &str, arguments: &[Value<'a>]) -> Evaluated<Value<'a>> {
    let value = match (name, arguments) {
        ("tostring", [Value::Null]) => Value::Null,
        ("tostring", [value]) => Value::Text(value.text()?),
        ("tonumber", [value]) => Value::Number(value.number()?),
        ("tobool", [value]) => Value::Bool(value.bool()?),
        ("tolist" | "tomap" | "sensitive" | "nonsensitive", [value]) => value.clone(),
        // A value that tflift cannot evaluate may be fine in Terraform, so never fall back to a later
        // argument.
        ("try", [first, ..]) => first.clone(),
        ("jsonencode", [value]) => Value::of_text(value.json()?),
        ("floor", [value]) => Value::Number(value.number()?.floor()),
        ("ceil", [value]) => Value::Number(value.number()?.ceil()),
        ("abs", [value]) => Value::Number(value.number()?.abs()),
        ("pow", [base, power]) => Value::Number(base.number()?.powf(power.number()?)),
        ("signum", [value]) => {
            Value::Number(value.number().map(|it| if it == 0.0 { it } else { it.signum() })?)
        }
        ("parseint", [digits, base]) if (2..=36).contains(&base.index()?) => {
            let number = i64::from_str_radix(&digits.text()?, base.index()? as u32);
            number.map_or_else(
                |_| unsupported("this call to `parseint`"),
                |it| Ok(Value::of_digits(&it.to_string())),
            )?
        }
        ("min" | "max", [first, rest @ ..]) => {
            let pick = if name == "min" { f64::min } else { f64::max };
            Value::Number(
                rest.iter().try_fold(first.number()?, |best, next| next.number().map(|it| pick(best, it)))?,
            )
        }
        ("format", [pattern, rest @ ..]) => Value::of_text(format::format(&pattern.text()?, rest)?),
        ("formatlist", [pattern, rest @ ..]) => format::format_list(&pattern.text()?, rest)?,
        ("split", [separator, text]) => {
            Value::of_list(functions::split(&separator.text()?, &text.text()?).map(Value::of_text))
        }
        ("coalesce", _) => {
            first_where(arguments, |it| Ok(!matches!(it, Value::Null) && !it.text()?.is_empty()))?
        }
        ("coalescelist", _) => first_where(arguments, |it| Ok(!it.list()?.is_empty()))?,
        _ => match on_texts(name, arguments)? {
            Some(text) => Value::of_text(text),
            None => on_collections(name, arguments)?,
        },
    };
    value.known()
}

fn first_where<'a>(
    arguments: &[Value<'a>],
    test: impl Fn(&Value<'a>) -> Evaluated<bool>,
) -> Evaluated<Value<'a>> {
    for argument in arguments {
        if test(argument)? {
            return Ok(argument.clone());
        }
    }
    unknown("it picks the first of several values, and all are empty")
}

fn on_texts(name: &str, arguments: &[Value<'_>]) -> Evaluated<Option<String>> {
    let text = match (name, arguments) {
        ("title", [text]) if !text.text()?.is_ascii() => return Ok(None),
        ("lower" | "upper" | "trimspace" | "chomp" | "title" | "basename", [text]) => {
            return Ok(functions::on_strings(name, &[&text.text()?]));
        }
        ("trimprefix", [text, prefix]) => {
            let text = text.text()?;
            text.strip_prefix(&*prefix.text()?).unwrap_or(&text).to_owned()
        }
        ("trimsuffix", [text, suffix]) => {
            let text = text.text()?;
            text.strip_suffix(&*suffix.text()?).unwrap_or(&text).to_owned()
        }
        ("join", [separator, lists @ ..]) => {
            let texts = concat(lists)?.iter().map(Value::text).collect::<Evaluated<Vec<_>>>()?;
            let separator = separator.text()?;
            within_limit(texts.iter().map(|text| text.len() + separator.len()).sum())?;
            texts.join(&*separator)
        }
        ("replace", [text, old, new]) => {
            let [text, old, new] = [text.text()?, old.text()?, new.text()?];
            within_limit(text.len().saturating_mul(new.len()))?;
            return Ok(functions::on_strings(name, &[&text, &old, &new]));
        }
        // Only ASCII is supported, because 1.x counts grapheme clusters.
        ("substr", [text, offset, length]) if text.text()?.is_ascii() => {
            let text = text.text()?;
            let offset = offset.number()?;
            let length = length.number()?;
            let start = if offset < 0.0 { text.len() as f64 + offset } else { offset } as usize;
            text.chars().skip(start).take(if length < 0.0 { usize::MAX } else { length as usize }).collect()
        }
        _ => return Ok(None),
    };
    Ok(Some(text))
}

fn on_collections<'a>(name: &str, arguments: &[Value<'a>]) -> Evaluated<Value<'a>> {
    let absent = || Rc::from(format!("it calls `{name}` for a member that is not there"));
    Ok(match (name, arguments) {
        ("length", [Value::Text(text)]) if text.is_ascii() => Value::Number(text.len() as f64),
        ("length", [Value::Map(map)]) => Value::Number(map.len() as f64),
        ("length", [list]) => Value::Number(list.list()?.len() as f64),
        ("element", [list, index]) => {
            let list = list.list()?;
            list[index.index()?.checked_rem(list.len()).ok_or_else(absent)?].clone()
        }
        ("one", [list]) if list.list()?.len() < 2 => list.list()?.first().cloned().unwrap_or(Value::Null),
        ("lookup", [map, key, default @ ..]) => {
            map.map()?.get(&key.text()?).or(default.first()).ok_or_else(absent)?.clone()
        }
        ("contains", [list, value]) => Value::Bool(position(list.list()?, value)?.is_some()),
        ("index", [list, value]) => Value::Number(position(list.list()?, value)?.ok_or_else(absent)? as f64),
        ("slice", [list, start, end]) => {
            Value::List(list.list()?.get(start.index()?..end.index()?).ok_or_else(absent)?.into())
        }
        ("concat", _) => Value::of_list(concat(arguments)?),
        ("toset" | "setunion", _) => Value::of_set(&concat(arguments)?)?,
        ("flatten", [list]) => Value::of_list(flatten(list.list()?)?),
        ("sort" | "compact" | "distinct", [list]) => {
            let mut texts: Vec<Rc<str>> = list.list()?.iter().map(Value::text).collect::<Evaluated<_>>()?;
            let mut seen = BTreeSet::new();
            match name {
                "sort" => texts.sort(),
                "compact" => texts.retain(|text| !text.is_empty()),
                _ => texts.retain(|text| seen.insert(text.clone())),
            }
            Value::of_list(texts.into_iter().map(Value::Text))
        }
        ("keys", [map]) => Value::of_list(map.map()?.keys().cloned().map(Value::Text)),
        ("values", [map]) => Value::of_list(map.map()?.values().cloned()),
        ("zipmap", [keys, values]) => {
            let keys: Vec<_> = keys.list()?.iter().map(Value::text).collect::<Evaluated<_>>()?;
            Value::of_map(keys.into_iter().zip(values.list()?.iter().cloned()))
        }
        ("merge", _) => {
            let maps = arguments.iter().filter(|map| !matches!(map, Value::Null)).map(Value::map);
            Value::of_map(maps.collect::<Evaluated<Vec<_>>>()?.into_iter().flat_map(Map::clone))
        }
        _ => return unsupported(&format!("this call to `{name}`")),
    })
}

fn concat<'a>(lists: &[Value<'a>]) -> Evaluated<Vec<Value<'a>>> {
    let lists: Vec<_> = lists.iter().map(Value::list).collect::<Evaluated<_>>()?;
    within_limit(lists.iter().map(|list| list.len()).sum())?;
    Ok(lists.concat())
}

fn flatten<'a>(members: &[Value<'a>]) -> Evaluated<Vec<Value<'a>>> {
    let mut flat = Vec::new();
    for member in members {
        match member.known()? {
            Value::List(inner) => flat.extend(flatten(&inner)?),
            other => flat.push(other),
        }
        within_limit(flat.len())?;
    }
    Ok(flat)
}

fn position<'a>(members: &[Value<'a>], value: &Value<'a>) -> Evaluated<Option<usize>> {
    for (at, member) in members.iter().enumerate() {
        if member.equals(value)? {
            return Ok(Some(at));
        }
    }
    Ok(None)
}
