//! Finds code that parses in both languages, but is only valid in 0.11.

use crate::analysis::{Context, Reference, Referent, Role};
use crate::syntax::{Document, Item, Kind, Node, StepKind};

/// The first 0.11-only construct in `document`, with a description. Quoted types and references do not count,
/// because 0.12 accepted them.
pub(in crate::analysis) fn legacy_only_usage<'a>(
    cx: &Context<'a>,
    document: &'a Document,
) -> Option<(Node<'a>, &'static str)> {
    document.nodes().find_map(|node| {
        let what = match node.kind() {
            Kind::Item { .. } if !document.is_json => in_item(cx, node.as_item()?),
            Kind::Traversal { .. } => in_reference(cx, &Reference::of(node)?),
            Kind::List(_) => in_list(cx, node),
            _ => None,
        };
        Some((node, what?))
    })
}

fn in_item<'a>(cx: &Context<'a>, item: Item<'a>) -> Option<&'static str> {
    match cx.role(item) {
        Role::Argument(Some(_)) | Role::Stored | Role::Meta if item.equals().is_none() => {
            Some("a map in block syntax")
        }
        Role::Block(Some(field)) if field.is_block && item.equals().is_some() => Some("a block with `=`"),
        Role::MetaBlock | Role::Section(_) if item.equals().is_some() => Some("a block with `=`"),
        Role::Meta if item.name() == "description" && is_unescaped(item.value) => {
            Some("`${` in a description")
        }
        Role::Meta
            if item.name() == "alias"
                && item.value.literal()?.contains("${")
                && !item.value.text().contains("$${") =>
        {
            Some("an interpolated alias")
        }
        Role::Section(_)
            if item
                .labels()
                .any(|label| label.literal().is_some_and(|it| it.starts_with(char::is_numeric))) =>
        {
            Some("a name that starts with a digit")
        }
        Role::Section(_)
            if item.name() == "variable"
                && matches!(item.label(0), "count" | "version" | "source" | "depends_on") =>
        {
            Some("a variable with a reserved name")
        }
        _ => None,
    }
}

/// Whether a string that 0.11 takes literally contains a `${` that 1.x would interpolate.
fn is_unescaped(text: Node<'_>) -> bool {
    text.literal().is_some() && text.text().replace("$${", "").contains("${")
}

fn in_reference<'a>(cx: &Context<'a>, reference: &Reference<'a>) -> Option<&'static str> {
    let Referent::Resource(address) = reference.target else {
        return (reference.target == Referent::Builtin("terraform", "env")).then_some("`terraform.env`");
    };
    let first = reference.rest.first().filter(|step| step.kind == StepKind::Name)?;
    let resource = cx.resource(reference)?;
    if resource.get("count").is_some() {
        return Some("a reference without an index to a resource with `count`");
    }
    let is_output =
        address.is_remote_state() && cx.schema(resource.block)?.field(reference.name(first)).is_none();
    is_output.then_some("a remote state reference without `.outputs`")
}

fn in_list<'a>(cx: &Context<'a>, list: Node<'a>) -> Option<&'static str> {
    let is_splat = |element: &Node<'_>| {
        element.peel().as_reference().is_some_and(|steps| steps.iter().any(|it| it.kind == StepKind::Splat))
    };
    let is_list =
        |element: &Node<'a>| is_splat(element) || element.literal().is_none() && cx.value(*element).is_list();
    if list.text().contains("[*]") {
        return None;
    }
    let wants_strings = cx.expected_type(list)?.element().is_some_and(|element| element.is_scalar());
    (wants_strings && list.children().iter().any(is_list)).then_some("a list in redundant brackets")
}
