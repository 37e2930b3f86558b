use super::{calls, was_legacy};
use crate::analysis::{Context, Reference, Slice};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::Node;

transform! {
    name: "idiom-flatten",
    stage: Polish,
    switch: Skippable,

    /// Drops the `flatten` around values of unknown shape, where another use in the module shows their shape.
    ///
    /// [`list-brackets`](#list-brackets) writes no `flatten` where the root that writes an output is known. An output of the
    /// same name in some other root proves nothing, so that is not used.
    ///
    /// ```diff
    ///  data "terraform_remote_state" "partner" {
    ///    backend = "local"
    ///  }
    ///
    ///  resource "random_shuffle" "topics" {
    /// -  input = ["${data.terraform_remote_state.partner.topic}"]
    /// -  seed  = "arn:${data.terraform_remote_state.partner.topic}"
    /// +  input = [data.terraform_remote_state.partner.outputs.topic]
    /// +  seed  = "arn:${data.terraform_remote_state.partner.outputs.topic}"
    ///  }
    /// ```
    pub(crate) struct Flatten;
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    Single,
    FlatList,
}

impl Transform for Flatten {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for (call, arguments) in calls(self, cx, slice, "flatten") {
            let &[list] = &arguments[..] else { continue };
            let Some(elements) = list.as_list() else { continue };
            let shapes: Option<Vec<Shape>> = elements.iter().map(|element| shape(cx, *element)).collect();
            match (&elements[..], shapes.as_deref()) {
                // In modern code it may be a set, of which `flatten` makes a list.
                ([only], Some([Shape::FlatList])) if was_legacy(cx, call) => {
                    findings.safe(call, Fix::hoist(call, *only))
                }
                (_, Some(shapes)) if !shapes.contains(&Shape::FlatList) => {
                    findings.safe(call, Fix::hoist(call, list))
                }
                _ => {}
            }
        }
    }
}

fn shape<'a>(cx: &Context<'a>, element: Node<'a>) -> Option<Shape> {
    let value = cx.value(element);
    if value.is_scalar() {
        return Some(Shape::Single);
    }
    let reference =
        Reference::of(element).filter(|_| value.may_be_anything() && cx.modules_of(element).count() == 1)?;
    let uses = cx.modules_of(element).flat_map(|module| module.references_to(reference.target));
    // A block with a `count` of 0 may hold a mistake that nobody has seen.
    let always_runs = |node: &&Node<'a>| {
        node.top_item().is_some_and(|top| top.get("count").is_none()) && !node.error_is_caught()
    };
    uses.filter(|other| other.text() == element.text())
        .filter(always_runs)
        .find_map(|other| shape_shown_by(*other))
}

fn shape_shown_by(node: Node<'_>) -> Option<Shape> {
    let outer = node.parent()?;
    if outer.parts().len() > 1 {
        return Some(Shape::Single);
    }
    outer.call_to("join").filter(|arguments| arguments[1..].contains(&node)).map(|_| Shape::FlatList)
}
