use crate::analysis::values::Shape;
use crate::analysis::{Context, Role, Slice};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::syntax::{Item, Kind, Node};
use crate::text::{Precedence, Span};

transform! {
    name: "map-brackets",
    stage: Meaning,

    /// Removes the brackets around a map where 1.x requires a map, and adds them where it requires a list.
    ///
    /// 0.11 reads every map as a list of maps, so it accepts either form in both places.
    ///
    /// ```diff
    ///  resource "null_resource" "deploy" {
    /// -  triggers = [{ version = "3" }]
    /// +  triggers = { version = "3" }
    ///  }
    /// ```
    pub(crate) struct MapBrackets;
}

impl Transform for MapBrackets {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for item in slice.items().filter(|item| item.labels().len() == 0) {
            let value = item.value;

            let is_value = || matches!(cx.role(item), Role::Argument(_) | Role::Stored | Role::Entry);
            let may_need_fix = || {
                value.is_object()
                    || matches!(value.kind(), Kind::List(_))
                    || matches!(cx.role(item), Role::Stored)
            };
            if value.is_constant() || !may_need_fix() || !is_value() || !cx.is_legacy(value) {
                continue;
            }
            match (cx.wanted_shape(value), value.as_list()) {
                (Shape::Map, Some(maps)) => findings.safe(value, as_one_map(cx, value, &maps)),
                (Shape::Map, None) if cx.variable_set_by(item).is_some() && cx.value(value).is_list() => {
                    findings.safe(value, Fix::wrap(value.peel(), "merge(", "...)"));
                }
                (Shape::List, None) if value.is_object() => findings.safe(value, Fix::wrap(value, "[", "]")),
                _ if value.is_object() && is_nested_in_root_output(cx, item) => {
                    let message = "0.11 stored a nested map in a root module's output as a list of one map. The added \
                        brackets keep that shape for configurations that read this output";
                    findings.review(value, Fix::wrap(value, "[", "]"), message);
                }
                _ => {}
            }
        }
    }
}

fn is_nested_in_root_output<'a>(cx: &Context<'a>, item: Item<'a>) -> bool {
    matches!(cx.role(item), Role::Entry)
        && item.node.top_item().is_some_and(|top| top.name() == "output")
        && cx.modules_of(item.node).all(|module| module.is_root())
}

fn as_one_map<'a>(cx: &Context<'a>, list: Node<'a>, maps: &[Node<'a>]) -> Fix {
    let inside = Span::new(list.span().start() + 1, list.span().end() - 1);
    let outer_comments =
        || list.comments().into_iter().filter(|it| maps.iter().all(|map| !map.span().contains(*it)));
    let in_one_literal = || {
        let mut all = pieces!["{"];
        all.extend(outer_comments().flat_map(|comment| pieces!["\n", comment]));
        let bodies = maps.iter().map(|map| Span::new(map.span().start() + 1, map.span().end() - 1));
        for (index, body) in bodies.filter(|body| !list.source(*body).trim().is_empty()).enumerate() {
            let gap = if list.document().is_json && index > 0 { "," } else { "\n" };
            all.extend(pieces![gap, trimmed(list, body)]);
        }
        all.push(if all.len() == 1 { "}" } else { "\n}" }.into());
        Fix::splice(list, list.span(), all)
    };
    match maps {
        _ if maps.iter().any(|map| cx.value(*map).is_list()) => {
            Fix::expression(list, Precedence::Term, pieces!["merge(flatten([", inside, "])...)"])
        }
        [only] if outer_comments().next().is_none() => Fix::hoist(list, *only),
        // A default or a variable file cannot call a function.
        _ if !cx.splices(list) && !maps.iter().all(|map| map.is_object()) => Fix::none(),
        _ if maps.is_empty() || !cx.splices(list) => in_one_literal(),
        _ => Fix::expression(list, Precedence::Term, pieces!["merge(", inside, ")"]),
    }
}

fn trimmed(near: Node<'_>, span: Span) -> Span {
    let text = near.source(span);
    Span::new(span.end() - text.trim_start().len(), span.start() + text.trim_end().len())
}
