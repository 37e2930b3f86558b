use super::instances::{Splat, enclosing_count, is_bounded};
use super::{calls, first_or_default, is_same, whole_number};
use crate::analysis::{Context, Reference, Referent, Slice};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::syntax::{Kind, Node, StepKind};
use crate::text::Precedence;

transform! {
    name: "idiom-element",
    stage: Polish,
    switch: Skippable,

    /// Writes `element` as an index where it cannot wrap around.
    ///
    /// That holds at 0, in a list whose length is written out, and at `count.index` if each branch of the `count` is
    /// 0, 1 or the length of the list. A default does not fix a length, because a variable file can replace it.
    ///
    /// ```diff
    ///  variable "names" {
    /// -  type = "list"
    /// +  type = list(string)
    ///  }
    ///
    ///  resource "random_pet" "server" {
    /// -  count     = "${length(var.names)}"
    /// -  prefix    = "${element(var.names, count.index)}"
    /// -  separator = "${element(var.names, count.index + 1)}"
    /// +  count     = length(var.names)
    /// +  prefix    = var.names[count.index]
    /// +  separator = element(var.names, count.index + 1)
    ///  }
    /// ```
    pub(crate) struct Element;
}

impl Transform for Element {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for (call, arguments) in calls(self, cx, slice, "element") {
            let &[list, index] = &arguments[..] else { continue };
            let (list, index) = (list.peel(), index.peel());
            let splat = Splat::of(cx, list);
            if !is_in_range(cx, list, splat.as_ref(), index)
                || first_or_default::choices(cx, &arguments).is_some()
            {
                continue;
            }
            let key =
                whole_number(index).map_or_else(|| index.text().to_owned(), |number| number.to_string());
            let text = match splat {
                Some(splat) => splat.at(key),
                None if takes_index(list) => pieces![list.operand(Precedence::Term), format!("[{key}]")],
                None => continue,
            };
            findings.safe(call, Fix::expression(call, Precedence::Term, text));
        }
    }
}

/// Whether an index can follow `list` and read well. After a splat, it would apply to each element.
fn takes_index(list: Node<'_>) -> bool {
    match list.kind() {
        Kind::Traversal { base, steps } => {
            steps.iter().all(|step| matches!(step.kind, StepKind::Name | StepKind::Digits))
                && base.is_none_or(|base| takes_index(list.at(base)))
        }
        Kind::Index { base, .. } => takes_index(list.at(base)),
        // These may become a conditional.
        Kind::Call { .. } => {
            !list.text().contains('\n') && !matches!(list.function(), Some("try" | "element"))
        }
        _ => false,
    }
}

fn is_in_range<'a>(cx: &Context<'a>, list: Node<'a>, splat: Option<&Splat<'a>>, index: Node<'a>) -> bool {
    if let Some(position) = whole_number(index) {
        let length = match splat {
            Some(splat) => splat.count.and_then(whole_number),
            None => cx.local(list).map_or(list, |local| local.value).as_list().map(|elements| elements.len()),
        };
        return position == 0 || length.is_some_and(|length| position < length);
    }
    let is_own_index =
        Reference::of(index).is_some_and(|it| it.target == Referent::Builtin("count", "index"));
    let is_length = |count: Node<'a>| {
        let measured = count.call_to("length").and_then(|arguments| arguments.first().copied());
        measured.is_some_and(|measured| has_same_length(cx, measured, list))
            || splat.and_then(|splat| splat.count).is_some_and(|own| is_same(own, count))
    };
    is_own_index && enclosing_count(cx, index).is_some_and(|count| is_bounded(cx, count, &is_length))
}

fn has_same_length<'a>(cx: &Context<'a>, left: Node<'a>, right: Node<'a>) -> bool {
    let collection = |node: Node<'a>| {
        let is_view = matches!(node.peel().function(), Some("keys" | "values"));
        node.peel().children().first().copied().filter(|_| is_view).unwrap_or(node)
    };
    let resource = |node| Splat::of(cx, node).map(|splat| splat.reference.target);
    is_same(collection(left), collection(right))
        || resource(left).is_some_and(|it| Some(it) == resource(right))
}
