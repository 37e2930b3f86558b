use super::{calls, was_legacy};
use crate::analysis::values::{Case, NewType, Value};
use crate::analysis::{Context, Reference, Referent, Slice};
use crate::migration::{Detail, Message};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::syntax::{Kind, Node};
use crate::text::Precedence;

transform! {
    name: "idiom-coalesce",
    stage: Polish,
    switch: Skippable,

    /// Writes a choice between two values that may both be empty as a conditional.
    ///
    /// It replaces the `try` that [`empty-coalesce`](#empty-coalesce) adds, which would also hide real errors. The first
    /// value must be a short reference, and neither may be null.
    ///
    /// ```diff
    ///  variable "name" { default = "" }
    ///  variable "alias" { default = "" }
    ///
    ///  locals {
    /// -  shown = "${coalesce(var.alias, var.name)}"
    /// +  shown = var.alias != "" ? var.alias : var.name
    ///  }
    /// ```
    ///
    /// ## When to review
    ///
    /// If the last value is a required variable that nothing in the tree leaves empty, the plain `coalesce` stays. One
    /// finding lists those variables. A wrong guess fails the plan, and changes no value.
    pub(crate) struct Coalesce;
}

/// The conditional repeats its first value, so that must be short.
const MAX_REPEATED: usize = 48;

impl Transform for Coalesce {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for (guard, arguments) in calls(self, cx, slice, "try") {
            let &[call, default] = &arguments[..] else { continue };
            let values = call.children();
            match (call.function(), default.text()) {
                _ if matches!(call.kind(), Kind::Call { expands: true, .. }) => {}
                (Some("coalesce"), "\"\"") => match values
                    .last()
                    .and_then(|last| required_variable(cx, *last))
                {
                    Some(subject) => {
                        let message = Message::from("`coalesce` in 1.x fails if all its values are empty, and this assumes that these required variables never are")
                            .with(Detail::Help, "if one is, write `a != \"\" ? a : b` where the plan fails")
                            .about(subject);
                        findings.review(call, Fix::hoist(guard, call), message);
                    }
                    None => findings.safe(guard, choice_of_strings(cx, guard, &values).unwrap_or_default()),
                },
                (Some("coalescelist"), "[]") => {
                    findings.safe(guard, choice_of_lists(cx, guard, &values).unwrap_or_default());
                }
                _ => {}
            }
        }
    }
}

/// How a message names `node`, if it is a variable of 0.11 code with no default and no visible empty value.
fn required_variable<'a>(cx: &Context<'a>, node: Node<'a>) -> Option<String> {
    let Reference { target: Referent::Variable(name), rest: [], .. } = Reference::of(node)? else {
        return None;
    };
    let module = cx.modules_of(node).next()?;
    let is_required =
        cx.modules_of(node).all(|it| it.variables.get(name).is_some_and(|it| it.get("default").is_none()));
    // What a caller computes may be empty, and its user cannot tell.
    let is_given_in_full = |origin: Node<'a>| {
        origin.as_reference().is_some_and(|_| origin.text().starts_with("var."))
            || cx.value(origin).is_never_empty()
    };
    let is_visible_empty = cx.value(node).texts().any(str::is_empty);
    (was_legacy(cx, node)
        && is_required
        && !is_visible_empty
        && cx.origins(node, |_| None).into_iter().all(is_given_in_full))
    .then(|| format!("`{name}` in {}", cx.shown_folder(&module.folder.path)))
}

/// The two values, if a conditional of them reads no worse than the call.
fn short_pair<'a>(guard: Node<'a>, values: &[Node<'a>]) -> Option<(Node<'a>, Node<'a>)> {
    let &[first, second] = values else { return None };
    let is_short = first.as_reference().is_some() && first.text().len() <= MAX_REPEATED;
    let is_branch = guard.branch_of().is_some() || matches!(second.kind(), Kind::Conditional(..));
    let is_nested = guard.parent().and_then(Node::function).is_some_and(|name| name.starts_with("coalesce"));
    let stands_alone = guard.needs() <= Precedence::Conditional && !is_branch && !is_nested;
    (is_short && stands_alone && !guard.text().contains('\n')).then_some((first, second))
}

fn choice_of_strings<'a>(cx: &Context<'a>, guard: Node<'a>, values: &[Node<'a>]) -> Option<Fix> {
    let (first, second) = short_pair(guard, values)?;
    let shows = |ty| [first, second].iter().any(|node| cx.value(*node).shows_type(ty));
    if shows(NewType::Number) && shows(NewType::Bool)
        || !is_never_null(cx, first)
        || !is_never_null(cx, second)
    {
        return None;
    }
    let text = pieces![first, " != \"\" ? ", first, " : ", second.operand(Precedence::Or)];
    Some(Fix::expression(guard, Precedence::Conditional, text))
}

fn choice_of_lists<'a>(cx: &Context<'a>, guard: Node<'a>, values: &[Node<'a>]) -> Option<Fix> {
    let (first, second) = short_pair(guard, values)?;
    // A conditional converts the members of both lists to one type.
    let holds_strings = |node: Node<'a>| {
        let value = cx.value(node);
        let is_string = |member: &Value<'a>| member.is_surely(NewType::String);
        value.is_list()
            && value.lists().all(|list| !list.is_set)
            && value.members().all(is_string)
            && is_never_null(cx, node)
    };
    let text = pieces!["length(", first, ") > 0 ? ", first, " : ", second.operand(Precedence::Or)];
    (holds_strings(first) && holds_strings(second))
        .then(|| Fix::expression(guard, Precedence::Conditional, text))
}

/// `coalesce` skips a null, and a conditional would return it.
fn is_never_null<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    let is_legacy = was_legacy(cx, node);
    let has_value = |origin: Node<'a>| match (origin.kind(), Reference::of(origin)) {
        (Kind::Null, _) => false,
        (_, Some(Reference { target: Referent::Variable(_) | Referent::Builtin(..), .. })) => is_legacy,
        (_, Some(Reference { target: Referent::Resource(address), .. })) if address.is_remote_state() => {
            is_legacy
        }
        // A resource's attribute is null where it is not set.
        (Kind::Traversal { .. }, _) => cx.value(origin).is_never_empty() || origin.text().contains('*'),
        // 0.11 had no null, so only an attribute can bring one.
        (Kind::Call { .. }, _) if matches!(origin.function(), Some("element" | "try")) => {
            cx.value(origin).is_never_empty()
        }
        (Kind::Call { .. } | Kind::Index { .. }, _) => is_legacy,
        _ => true,
    };
    let value = cx.value(node);
    (is_legacy || value.inputs().next().is_none())
        && !value.cases().iter().any(|case| matches!(case, Case::Null))
        && cx.origins(node, |_| None).into_iter().all(has_value)
}
