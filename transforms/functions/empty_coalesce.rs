use crate::analysis::flow::Hop;
use crate::analysis::values::{NewType, Value};
use crate::analysis::{Context, Reference, Referent, Slice};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::schema::TypeFacts;
use crate::syntax::{FileKind, Kind, Node};
use crate::text::{Precedence, Span};

transform! {
    name: "empty-coalesce",
    stage: Meaning,

    /// Keeps `coalesce` and `coalescelist` from failing when all their arguments are empty.
    ///
    /// 0.11 then gave `""` or `[]`. A call stays as it is if one argument is never empty, or if its result
    /// goes straight to `element`, which already failed on an empty list.
    ///
    /// ```diff
    ///  variable "key" {}
    ///  variable "fallback" {}
    ///
    ///  locals {
    /// -  key  = "${coalesce(var.key, var.fallback)}"
    /// -  user = "${coalesce(var.key, "admin")}"
    /// +  key  = try(coalesce(var.key, var.fallback), "")
    /// +  user = coalesce(var.key, "admin")
    ///  }
    /// ```
    pub(crate) struct EmptyCoalesce;
}

impl Transform for EmptyCoalesce {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for (call, arguments) in slice.legacy_calls(cx, &["coalesce"]) {
            let values: Vec<_> = arguments.iter().map(|argument| cx.value(*argument)).collect();
            // 1.x finds no one type for a number and a bool, unless a string is among them.
            let shows = |ty| values.iter().any(|value| value.shows_type(ty));
            let has_string = values.iter().any(|value| value.is_surely(NewType::String));
            if let (Some(first), true) =
                (arguments.first(), shows(NewType::Number) && shows(NewType::Bool) && !has_string)
            {
                let rest = Span::new(first.span().end(), call.span().end());
                findings.safe(
                    call,
                    Fix::expression(call, Precedence::Term, pieces!["coalesce(tostring(", *first, ")", rest]),
                );
            }
            if !values.iter().any(Value::is_never_empty)
                && !arguments.iter().any(|it| is_filled_attribute(cx, *it))
            {
                findings.safe(call, or_empty(call, "\"\"", ("compact([", "])")));
            }
        }
        for (call, arguments) in slice.legacy_calls(cx, &["coalescelist"]) {
            if !arguments
                .iter()
                .any(|argument| cx.value(*argument).has_elements() || is_filled_attribute(cx, *argument))
                && !needs_elements(cx, call)
            {
                findings
                    .safe(call, or_empty(call, "[]", ("[for list in [", "] : list if length(list) > 0]")));
            }
        }
    }
}

fn is_filled_attribute<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    let Some(reference @ Reference { target: Referent::Resource(address), rest: [attribute], .. }) =
        Reference::of(node.peel())
    else {
        return false;
    };
    let has_text = |template: Node<'a>| match cx.template_texts(template).as_deref() {
        Some([text])
            if cx.template_sources(template).len() == 1 && cx.value(template).inputs().next().is_none() =>
        {
            !text.contains("%{") && (text.starts_with(|first| first != '$') || text.ends_with('\n'))
        }
        _ => false,
    };
    match (address.type_name, reference.name(attribute)) {
        ("template_file", "rendered") => {
            cx.resource(&reference).and_then(|it| it.get("template")).is_some_and(|it| has_text(it.value))
        }
        (type_name, attribute) => TypeFacts::of(type_name).never_empty == Some(attribute),
    }
}

/// The template provider has no `try`. There, `filled` goes around the arguments and drops the empty ones.
fn or_empty(call: Node<'_>, empty: &str, filled: (&str, &str)) -> Fix {
    let arguments = call.children();
    match arguments.first().zip(arguments.last()) {
        Some((first, last)) if call.document().kind == FileKind::Template => {
            let (all, rest) = (Span::through(first.span(), last.span()), format!(", [{empty}])[0]"));
            Fix::expression(call, Precedence::Term, pieces!["concat(", filled.0, all, filled.1, rest])
        }
        _ => Fix::wrap(call, "try(", &format!(", {empty})")),
    }
}

/// Whether 0.11 failed on an empty list here. It evaluated both branches of a conditional.
fn needs_elements<'a>(cx: &Context<'a>, list: Node<'a>) -> bool {
    let list = list.with_wrappers();
    let picks =
        |outer: Node<'_>| matches!(outer.kind(), Kind::Index { .. }) || outer.function() == Some("element");
    matches!(cx.hops(list)[..], [Hop::Into(outer)] if picks(outer) && outer.children().first() == Some(&list))
}
