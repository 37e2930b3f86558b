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
    /// In that case 0.11 returned `""` or `[]`. A call is left unchanged if one argument is never empty, or
    /// if its result is passed directly to `element`, which already failed on an empty list.
    /// [`idiom-coalesce`](#idiom-coalesce) writes most calls with two arguments more plainly.
    ///
    /// ```diff
    ///  variable "key" { default = "" }
    ///  variable "old" { default = "" }
    ///
    ///  locals {
    /// -  key  = "${coalesce(var.key, var.old, "")}"
    /// -  user = "${coalesce(var.key, "admin")}"
    /// +  key  = try(coalesce(var.key, var.old, ""), "")
    /// +  user = coalesce(var.key, "admin")
    ///  }
    /// ```
    pub(crate) struct EmptyCoalesce;
}

impl Transform for EmptyCoalesce {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for (call, arguments) in slice.legacy_calls(cx, &["coalesce"]) {
            let values: Vec<_> = arguments.iter().map(|argument| cx.value(*argument)).collect();
            // 1.x rejects a mix of numbers and bools, unless one of the arguments is a string.
            let shows = |ty| values.iter().any(|value| value.shows_type(ty));
            let has_string = values.iter().any(|value| value.is_surely(NewType::String));
            if let Some(first) = arguments.first()
                && shows(NewType::Number)
                && shows(NewType::Bool)
                && !has_string
            {
                let rest = Span::new(first.span().end(), call.span().end());
                findings.safe(
                    call,
                    Fix::expression(call, Precedence::Term, pieces!["coalesce(tostring(", *first, ")", rest]),
                );
            }
            if !values.iter().any(Value::is_never_empty)
                && !arguments.iter().any(|it| is_never_empty_attribute(cx, *it))
            {
                findings.safe(call, or_empty(call, "\"\"", ("compact([", "])")));
            }
        }
        for (call, arguments) in slice.legacy_calls(cx, &["coalescelist"]) {
            if !arguments
                .iter()
                .any(|argument| cx.value(*argument).has_elements() || is_never_empty_attribute(cx, *argument))
                && !needs_elements(cx, call)
            {
                findings
                    .safe(call, or_empty(call, "[]", ("[for list in [", "] : list if length(list) > 0]")));
            }
        }
    }
}

fn is_never_empty_attribute<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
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

/// Makes `call` return `empty` instead of failing. The template provider has no `try`, so in a template file
/// the arguments are wrapped in `drop_empty`, which filters out the empty ones.
fn or_empty(call: Node<'_>, empty: &str, drop_empty: (&str, &str)) -> Fix {
    let arguments = call.children();
    match arguments.first().zip(arguments.last()) {
        Some((first, last)) if call.document().kind == FileKind::Template => {
            let all = Span::through(first.span(), last.span());
            let rest = format!(", [{empty}])[0]");
            Fix::expression(call, Precedence::Term, pieces!["concat(", drop_empty.0, all, drop_empty.1, rest])
        }
        _ => Fix::wrap(call, "try(", &format!(", {empty})")),
    }
}

/// Whether an empty list already failed here in 0.11, which evaluated both branches of a conditional.
fn needs_elements<'a>(cx: &Context<'a>, list: Node<'a>) -> bool {
    let list = list.with_wrappers();
    let picks =
        |outer: Node<'_>| matches!(outer.kind(), Kind::Index { .. }) || outer.function() == Some("element");
    matches!(cx.hops(list)[..], [Hop::Into(outer)] if picks(outer) && outer.children().first() == Some(&list))
}
