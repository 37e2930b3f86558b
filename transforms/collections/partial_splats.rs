use crate::analysis::{Context, Reference, Referent, Role, Slice};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::schema::Type;
use crate::syntax::{Node, Step, StepKind};
use crate::text::spell;

transform! {
    name: "partial-splats",
    stage: Meaning,

    /// Keeps a splat from failing on an instance that lacks the attribute.
    ///
    /// 0.11 left such instances out of the result. 1.x fails on a missing key or element, and gives null for
    /// an argument that is not set. The rewrite applies if `count.index` decides which instances have the
    /// attribute.
    ///
    /// ```diff
    ///  resource "random_pet" "name" {
    ///    count  = 2
    /// -  prefix = "${count.index == 0 ? "" : "spare"}"
    /// +  prefix = count.index == 0 ? "" : "spare"
    ///  }
    ///
    ///  locals {
    /// -  prefixes = "${random_pet.name.*.prefix}"
    /// +  prefixes = [for item in random_pet.name : item.prefix if item.prefix != null]
    ///  }
    /// ```
    pub(crate) struct PartialSplats;
}

impl Transform for PartialSplats {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for reference in slice.references() {
            let node = reference.node;
            let [Step { kind: StepKind::Splat, .. }, attribute, path @ ..] = reference.rest else { continue };
            let Referent::Resource(address) = reference.target else { continue };
            if !cx.is_legacy(node) {
                continue;
            }
            let Some(steps) = steps_that_may_fail(cx, &reference, attribute, path) else { continue };
            let read = format!("item{}{steps}", spell::attribute(reference.name(attribute)));
            let condition = if path.is_empty() { format!("{read} != null") } else { format!("can({read})") };
            findings
                .safe(node, Fix::replace(node, format!("[for item in {address} : {read} if {condition}]")));
        }
    }
}

/// The `path` after `attribute`, written for 1.x. `None` unless the code shows that only some instances have it.
fn steps_that_may_fail<'a>(
    cx: &Context<'a>,
    reference: &Reference<'a>,
    attribute: &Step,
    path: &[Step],
) -> Option<String> {
    let argument = cx.resource(reference)?.get(reference.name(attribute))?;
    let Role::Argument(Some(field)) = cx.role(argument) else { return None };
    if !varies_by_instance(argument.value) {
        return None;
    }
    let value = cx.value(argument.value);
    match (&field.ty, path) {
        (Type::String, []) if !field.required && !field.computed => {
            value.texts().any(str::is_empty).then(String::new)
        }
        (Type::Map(_), [first, ..]) => {
            // In 0.11, all remaining steps together are one key.
            let key = reference.node.source(first.span.through(path.last()?.span));
            let all_have_it = value.is_map() && value.maps().all(|map| map.entries.contains_key(key));
            (!all_have_it).then(|| spell::attribute(key))
        }
        (Type::List(_), [index]) => {
            let index: usize = reference.name(index).parse().ok()?;
            let all_have_it = index == 0 && value.has_elements()
                || value.is_list() && value.lists().all(|list| list.exact && index < list.items.len());
            (!all_have_it).then(|| format!("[{index}]"))
        }
        _ => None,
    }
}

/// Whether `argument` uses `count.index` anywhere but in the value of a map's entry, where it adds no key.
fn varies_by_instance(argument: Node<'_>) -> bool {
    let is_map_value = |node: Node<'_>| match node.parent() {
        Some(call) if call.function() == Some("map") => {
            call.children().into_iter().skip(1).step_by(2).any(|value| value == node)
        }
        Some(parent) => parent.as_item().is_some_and(|entry| entry.value == node),
        None => false,
    };
    let mut indexes = argument.descendants().filter(|node| node.text() == "count.index");
    indexes.any(|index| !index.ancestors().take_while(|outer| *outer != argument).any(is_map_value))
}
