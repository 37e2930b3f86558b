use crate::analysis::values::{NewType, Value};
use crate::analysis::{Context, Reference, Referent, Slice};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::syntax::Node;
use crate::text::Precedence;

transform! {
    name: "element-types",
    stage: Meaning,

    /// Rewrites calls that fail in 1.x because the elements of a list or a map must all have one type.
    ///
    /// In 1.x, the default of `lookup` must have the type of the map's values, so a string does not fit a map
    /// of lists.
    ///
    /// ```diff
    ///  variable "settings" {
    /// +  type    = map(list(string))
    ///    default = { zones = ["a", "b"] }
    ///  }
    ///
    ///  locals {
    /// -  name = "${lookup(var.settings, "name", "web")}"
    /// +  name = try(var.settings["name"], "web")
    ///  }
    /// ```
    ///
    /// `chunklist` and `matchkeys` reject a list whose elements differ in structure, or are bools and numbers.
    /// The elements are passed through the function as JSON strings. For `distinct` they become plain strings.
    pub(crate) struct ElementTypes;
}

/// Structure that is nested more deeply than this is not compared.
const MAX_DEPTH: usize = 6;

impl Transform for ElementTypes {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for (call, arguments) in slice.legacy_calls(cx, &["chunklist", "distinct", "lookup", "matchkeys"]) {
            let fix = match (call.function().unwrap_or_default(), &arguments[..]) {
                ("lookup", &[map, key, default])
                    if is_map_of_collections(cx, map) || misfits(cx, map, default) =>
                {
                    let read = pieces!["try(", map.operand(Precedence::Term), "[", key, "], ", default, ")"];
                    Fix::expression(call, Precedence::Term, read)
                }
                ("chunklist", &[list, _]) if has_mixed_elements(cx, list) => {
                    let decode = " : [for item in chunk : jsondecode(item)]]";
                    encoded(list).and(Fix::wrap(call, "[for chunk in ", decode))
                }
                ("matchkeys", &[list, _, _]) if has_mixed_elements(cx, list) => {
                    encoded(list).and(Fix::wrap(call, "[for item in ", " : jsondecode(item)]"))
                }
                ("distinct", &[list])
                    if mixes_bools_and_numbers(&cx.value(list).members().collect::<Vec<_>>()) =>
                {
                    Fix::convert_members(list, &cx.value(list), "item", "tostring(item)")
                }
                _ => continue,
            };
            findings.safe(call, fix);
        }
    }
}

fn is_map_of_collections<'a>(cx: &Context<'a>, map: Node<'a>) -> bool {
    // 1.x makes a map in braces an object, whose attributes need not share a type.
    if cx.local(map.peel()).is_some_and(|local| local.value.is_object()) {
        return false;
    }
    let value = cx.value(map);
    value.members().any(Value::may_be_collection) && !value.members().any(Value::is_scalar)
}

/// Whether the map may have the type `map(bool)`, which `default` cannot be converted to. 1.x gives that type to
/// an output that 0.11 stored, if all its values are bare bools.
fn misfits<'a>(cx: &Context<'a>, map: Node<'a>, default: Node<'a>) -> bool {
    let is_remote = |origin: Node<'a>| {
        Reference::of(origin)
            .is_some_and(|it| matches!(it.target, Referent::Resource(address) if address.is_remote_state()))
    };
    let value = cx.value(map);
    value.members().next().is_some()
        && value.members().all(|member| member.shows_type(NewType::Bool))
        && !cx.always_ends_as(&cx.value(default), NewType::Bool)
        && cx.origins(map, |_| None).into_iter().any(is_remote)
}

fn encoded(list: Node<'_>) -> Fix {
    Fix::wrap(list, "[for item in ", " : jsonencode(item)]")
}

fn has_mixed_elements<'a>(cx: &Context<'a>, list: Node<'a>) -> bool {
    !have_one_type(&cx.value(list).members().collect::<Vec<_>>(), 0)
}

/// 1.x converts bools and numbers to one type only if a string is among them.
fn mixes_bools_and_numbers(values: &[&Value<'_>]) -> bool {
    let shows = |ty| values.iter().any(|value| value.shows_type(ty));
    values.len() > 1 && shows(NewType::Bool) && shows(NewType::Number)
}

/// Whether 1.x can convert all of `values` to one type.
fn have_one_type(values: &[&Value<'_>], depth: usize) -> bool {
    let has_scalars = values.iter().any(|value| value.scalars().next().is_some());
    let has_lists = values.iter().any(|value| value.lists().next().is_some());
    let maps: Vec<_> = values.iter().flat_map(|value| value.maps()).collect();
    if has_scalars || depth == MAX_DEPTH {
        return !has_scalars || !has_lists && maps.is_empty() && !mixes_bools_and_numbers(values);
    }
    match maps.first() {
        Some(_) if has_lists => false,
        // Maps with the same keys become objects, in which each key has a type of its own.
        Some(first) if maps.iter().all(|map| map.entries.keys().eq(first.entries.keys())) => {
            first.entries.keys().all(|key| {
                let entries: Vec<_> = maps.iter().filter_map(|map| map.entries.get(key)).collect();
                have_one_type(&entries, depth + 1)
            })
        }
        _ => {
            let members: Vec<_> = values.iter().flat_map(|value| value.members()).collect();
            members.is_empty() || have_one_type(&members, depth + 1)
        }
    }
}
