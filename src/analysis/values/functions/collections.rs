//! Evaluates the functions that return a list or a map, or select from one.

use crate::analysis::Context;
use crate::analysis::legacy::convert::to_float;
use crate::analysis::legacy::{OldType, old_type};
use crate::analysis::values::collections::{concat, flatten, merge};
use crate::analysis::values::{Case, List, Map, Mark, NewType, Scalar, Value};
use crate::syntax::Node;

/// Lists nested more deeply than this flatten to unknown elements.
const FLATTEN_DEPTH: usize = 4;

impl<'a> Context<'a> {
    pub(super) fn collection_function(
        &self,
        call: Node<'a>,
        nodes: &[Node<'a>],
        arguments: &[Value<'a>],
    ) -> Option<Value<'a>> {
        Some(match (call.function()?, arguments) {
            ("list", _) => List::of(nodes.iter().map(|node| self.element(*node)).collect()).into(),
            ("map", _) => {
                let mut map = Map::default();
                for pair in nodes.chunks_exact(2) {
                    map.insert(&self.value(pair[0]), self.map_argument(pair[1]));
                }
                map.into()
            }
            ("concat", _) => concat(arguments),
            ("merge", _) => merge(arguments),
            ("flatten", [list]) => list.map_lists(|list| flatten(list, FLATTEN_DEPTH)),
            ("coalescelist", _) => {
                let never_empty = arguments.iter().any(Value::has_elements);
                let first =
                    arguments.iter().position(Value::has_elements).map_or(arguments.len(), |first| first + 1);
                Value::union(arguments[..first].to_vec())
                    .map_lists(|list| List { never_empty, is_set: false, ..list.clone() }.into())
            }
            ("element", [list, index]) => list.member(index).or_text(self.is_legacy(call)),
            ("lookup", [map, key, default @ ..]) => {
                let always_found = map.is_map()
                    && key.inputs().next().is_none()
                    && map.maps().all(|map| map.others.is_none() && map.has(key));
                // 1.x converts the default to the type of a map's values.
                let default = default.iter().filter(|_| !always_found).map(|default| {
                    default.map_scalars(|scalar| Scalar {
                        loose: !scalar.is_surely(NewType::String),
                        ..scalar.clone()
                    })
                });
                Value::union(default.chain([map.member(key)])).or_text(self.is_legacy(call))
            }
            ("slice", [list, from, to]) => list.map_lists(|list| {
                let sliced =
                    || list.items.get(from.constant()?.parse::<usize>().ok()?..to.constant()?.parse().ok()?);
                match sliced().filter(|_| list.exact && !list.unordered) {
                    Some(items) => List::of(items.to_vec()).into(),
                    None => list.any_subset().into(),
                }
            }),
            ("chunklist", [list, _]) => list.map_lists(|list| List::any_of(list.any_subset().into()).into()),
            ("distinct" | "matchkeys", [list, ..]) => {
                list.read_as_text().map_lists(|list| list.any_subset().into())
            }
            ("compact", [list]) => list.read_as_text().with_strings().map_lists(|list| {
                let non_empty = |item: &Value<'a>| {
                    let non_empty = item
                        .scalars()
                        .filter(|it| it.text() != Some(""))
                        .map(|it| Scalar { never_empty: true, ..it.clone() });
                    Value::of(non_empty.map(Case::Scalar)).or_text(true).marked(item.marks().iter().copied())
                };
                let items =
                    list.items.iter().filter(|item| item.constant() != Some("")).map(non_empty).collect();
                let is_constant =
                    list.exact && !list.unordered && list.items.iter().all(|item| item.constant().is_some());
                if is_constant { List::of(items) } else { List { items, ..list.any_subset() } }.into()
            }),
            ("sort", [list]) => list.read_as_text().with_strings().map_lists(|list| {
                let mut items: Vec<_> = list.items.iter().map(|item| item.clone().or_text(true)).collect();
                items.sort_by(|left, right| left.constant().cmp(&right.constant()));
                let exact = list.exact && items.iter().all(|item| item.constant().is_some());
                List { items, exact, never_empty: list.never_empty, ..List::default() }.into()
            }),
            ("keys", [map]) => map.map_maps(|map| match map.others {
                None => List::of(map.entries.keys().map(|key| Value::string(key)).collect()).into(),
                Some(_) => List::any_of(map.any_key()).into(),
            }),
            ("values", [map]) => map.map_maps(|map| {
                let list = List::of(map.values().map(|(_, value)| value.clone()).collect());
                if map.others.is_none() { list } else { list.any_subset() }.into()
            }),
            ("zipmap", [keys, values]) => Map::any_of(&keys.element(), values.element()).into(),
            ("transpose", [map]) => {
                let lists = List::any_of(map.map_maps(Map::any_key));
                let keys = Value::union(map.members().map(Value::element));
                Value::from(Map::any_of(&keys, lists.into())).derived_from([map])
            }
            ("tolist", [list]) => list.map_lists(|list| List { is_set: false, ..list.clone() }.into()),
            ("toset", [list]) => list.map_lists(|list| List { is_set: true, ..list.any_subset() }.into()),
            ("tomap", [value]) => value.clone(),
            ("sensitive", [value]) => value.clone().marked([Mark::Sensitive]),
            ("nonsensitive", [value]) => value.clone().without(|mark| *mark == Mark::Sensitive),
            ("try", _) => Value::union(arguments.to_vec()),
            ("one", [list]) => list.element(),
            _ => return None,
        })
    }

    /// Evaluates a value argument of `map()`. 0.11 stores a bool there as a digit, and an empty list as a map.
    fn map_argument(&self, node: Node<'a>) -> Value<'a> {
        let value = self.element(node);
        match old_type(node) {
            _ if !self.is_legacy(node) => value,
            OldType::Bool => value.map_scalars(|scalar| match scalar.text() {
                Some(text) => Scalar::known(NewType::String, if text == "true" { "1" } else { "0" }),
                None => Scalar { never_empty: true, ..Scalar::unknown(NewType::String) },
            }),
            OldType::Float => value.map_scalars(|scalar| Scalar {
                text: scalar.text().and_then(to_float).map(|number| number.to_string().into()),
                ..scalar.clone()
            }),
            _ if node.peel().call_to("list").is_some_and(|elements| elements.is_empty()) => {
                Map::default().into()
            }
            _ => value,
        }
    }
}
