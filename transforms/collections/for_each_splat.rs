use smallvec::smallvec;

use crate::analysis::{Context, Declaration, Reference, Referent, Slice};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::schema::Type;
use crate::syntax::{Item, Kind, Node, Step, StepKind};

transform! {
    name: "for-each-splat",
    stage: Repair,

    /// Adds `values()` where a splat is applied to a resource or module that uses `for_each`.
    ///
    /// Such a resource is a map of instances, and a splat treats a map as a single element. `terraform
    /// validate` passes, but the plan fails. If the splat is an element of a list of strings, that list is
    /// also flattened. The result is ordered by key.
    ///
    /// ```diff modern
    ///  resource "random_pet" "site" {
    ///    for_each = toset(["shop", "blog"])
    ///  }
    ///
    ///  resource "random_shuffle" "order" {
    /// -  input = ["spare", random_pet.site[*].id]
    /// +  input = flatten(["spare", values(random_pet.site)[*].id])
    ///  }
    /// ```
    ///
    /// Valid code is left unchanged: `[*]` on its own or followed by an index, an attribute name that is also
    /// an instance key, and a splat inside `try` or `can`.
    ///
    /// ## When to review
    ///
    /// The keys are computed from a string that equals the attribute's name. The splat is left unchanged.
    pub(crate) struct ForEachSplat;
}

impl Transform for ForEachSplat {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for reference in slice.references() {
            let [
                Step { kind: StepKind::Splat | StepKind::FullSplat, .. },
                step @ Step { kind: StepKind::Name, .. },
                ..,
            ] = reference.rest
            else {
                continue;
            };
            let Some(block) = repeated(cx, &reference) else { continue };
            let node = reference.node;
            let attribute = reference.name(step);
            if may_be_key(cx, block, attribute) || node.error_is_caught() {
                continue;
            }
            if mentions_key(cx, block, attribute) {
                let message = format!(
                    "this splat is valid only if \"{attribute}\" is a key of the `for_each`, and tflift assumes that \
                     it is. To read `{attribute}` from each instance instead, apply the splat to `values(...)`"
                );
                findings.review(node, Fix::none(), message);
                continue;
            }
            let head =
                reference.head.iter().fold(reference.head[0].span, |head, step| head.through(step.span));
            let values = Fix::text(node, head, format!("values({})", node.source(head)));
            let list = node.with_wrappers().parent().filter(|list| holds_strings(cx, *list, attribute));
            findings.safe(node, values.and(list.map_or_else(Fix::none, |list| Fix::call(list, "flatten"))));
        }
    }
}

fn repeated<'c, 'a>(cx: &'c Context<'a>, reference: &Reference<'a>) -> Option<&'c Declaration<'a>> {
    let block = match reference.target {
        Referent::Call(name) => cx.modules_of(reference.node).find_map(|module| module.calls.get(name)),
        Referent::Resource(_) => cx.resource(reference),
        _ => None,
    };
    block.filter(|block| block.get("for_each").is_some())
}

/// Whether `name` may be an instance key, in which case the splat is valid as it is.
fn may_be_key<'a>(cx: &Context<'a>, repeated: &Declaration<'a>, name: &str) -> bool {
    let Some(for_each) = repeated.get("for_each") else { return false };
    let is_attribute = match cx.called_module(repeated.block.node) {
        Some(callee) => Some(callee.outputs.contains_key(name)),
        None if repeated.block.name() == "module" => None,
        None => cx.schema(repeated.block).map(|schema| name == "id" || schema.field(name).is_some()),
    };
    let collection = for_each.value.peel();
    let instances = cx.value(collection.call_to("toset").and_then(|mut it| it.pop()).unwrap_or(collection));
    let members = || instances.lists().flat_map(|list| &list.items).flat_map(|member| member.texts());
    let are_keys_known = instances.inputs().next().is_none()
        && (instances.is_list() || instances.is_map())
        && instances.maps().all(|map| map.others.is_none())
        && instances.lists().flat_map(|list| &list.items).all(|member| member.is_known());
    instances.maps().any(|map| map.entries.contains_key(name))
        || members().any(|member| member == name)
        || !are_keys_known && is_attribute == Some(false)
}

/// Whether the keys are computed, and the string `name` is among the values that they are computed from.
fn mentions_key<'a>(cx: &Context<'a>, repeated: &Declaration<'a>, name: &str) -> bool {
    let Some(for_each) = repeated.get("for_each") else { return false };
    let operands = |node: Node<'a>| match node.kind() {
        // The values of a map do not become keys, and neither does a string that selects an element.
        Kind::Object(_) => Some(node.items().map(Item::key).filter(|key| key.literal().is_none()).collect()),
        Kind::Index { base, .. } => Some(smallvec![node.at(base)]),
        _ if node.function() == Some("lookup") => Some(node.children().into_iter().step_by(2).collect()),
        _ => Some(node.children()).filter(|children| !children.is_empty()),
    };
    cx.origins(for_each.value, operands).iter().any(|origin| origin.literal() == Some(name))
}

fn holds_strings<'a>(cx: &Context<'a>, list: Node<'a>, attribute: &str) -> bool {
    // `list-brackets` handles a list whose only element is the splat.
    let Some(elements) = list.as_list().filter(|elements| elements.len() > 1) else { return false };
    let mut outer =
        list.ancestors().skip_while(|node| node.as_list().is_some() || node.function() == Some("concat"));
    if outer.next().is_some_and(|outer| outer.function() == Some("flatten")) {
        return false;
    }
    let is_single = |element: &Node<'a>| {
        let value = cx.value(*element);
        let reads_one =
            || element.text().ends_with(&format!(".{attribute}")) && !element.text().contains('*');
        value.is_scalar() || !value.may_be_collection() && reads_one()
    };
    match cx.expected_type(list).and_then(Type::element) {
        Some(element) => element.is_scalar(),
        None => elements.iter().any(is_single),
    }
}
