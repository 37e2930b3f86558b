use crate::analysis::{Context, Declaration, Reference, Referent, Slice};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::syntax::{Language, Node, Part, Step, StepKind};
use crate::text::{Precedence, Span};

transform! {
    name: "count-references",
    stage: Repair,

    /// Adds an index to references to a resource with `count`, and removes it if the resource has no `count`.
    ///
    /// 0.11 treats a resource without `count` like one with `count = 1`. In 1.x, a resource without `count`
    /// is an object and a resource with `count` is a list. The `.count` attribute no longer exists.
    ///
    /// ```diff
    ///  resource "random_pet" "name" {
    ///    count = 1
    ///  }
    ///
    ///  locals {
    /// -  name  = "${random_pet.name.id}"
    /// -  total = "${random_pet.name.count}"
    /// +  name  = random_pet.name[0].id
    /// +  total = length(random_pet.name)
    ///  }
    /// ```
    ///
    /// If a symlinked file is shared by modules that differ in whether the resource has `count`, the
    /// reference becomes `(random_pet.name[*])[0].id`, which works in both.
    ///
    /// ## When to review
    ///
    /// In code for 0.12 or later, tflift adds `[0]`. If the resource can have several instances, check
    /// whether `[count.index]` was intended.
    pub(crate) struct CountReferences;
}

impl Transform for CountReferences {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for reference in slice.references() {
            let node = reference.node;
            let resource = match reference.target {
                Referent::Builtin("count", "index") => {
                    let repeats = |it: &Declaration<'_>| it.get("count").or(it.get("for_each")).is_some();
                    if cx.enclosing_resource(node).is_some_and(|resource| !repeats(resource)) {
                        findings.safe(node, as_number(node, "0"));
                    }
                    continue;
                }
                Referent::Resource(_) => cx.resource(&reference),
                Referent::This if node.text() == "self.count" => cx.resource(&reference),
                _ => None,
            };
            let (Some(resource), Some(first), Some(name)) =
                (resource, reference.rest.first(), reference.head.last())
            else {
                continue;
            };
            if resource.get("for_each").is_some() || is_in_address(node) {
                continue;
            }
            let Some(counted) = cx.is_counted(&reference) else {
                findings.safe(node, with_or_without_count(cx, &reference, name, first));
                continue;
            };
            match (first.kind, reference.name(first)) {
                _ if reads_count(cx, &reference) => findings.safe(node, count(cx, &reference, resource)),
                (StepKind::Name, _) if counted => {
                    let fix = Fix::text(node, name.span.until(first.span), "[0].");
                    if cx.is_legacy(node)
                        || cx.count(resource).texts().all(|count| matches!(count, "0" | "1"))
                    {
                        findings.safe(node, fix);
                    } else {
                        findings.review(
                            node,
                            fix,
                            "this resource has `count` but the reference had no index, so tflift added `[0]` to read \
                             the first instance. Check whether you meant `[count.index]`",
                        );
                    }
                }
                (StepKind::Digits, "0") if !counted => {
                    findings.safe(node, Fix::text(node, after(name, first), ""))
                }
                (StepKind::Digits, index) if counted && node.document().language == Language::Legacy => {
                    findings.safe(node, Fix::text(node, after(name, first), format!("[{index}]")));
                }
                _ => {}
            }
        }
    }
}

/// Whether the reference reads `.count`. 0.11 also allowed an index before it, as in `.0.count`.
fn reads_count<'a>(cx: &Context<'a>, reference: &Reference<'a>) -> bool {
    match reference.rest {
        [last] => reference.name(last) == "count",
        [index, last] => {
            index.kind == StepKind::Digits && reference.name(last) == "count" && cx.is_legacy(reference.node)
        }
        _ => false,
    }
}

/// Rewrites a reference in a shared file so that it works with or without `count`. `[*]` turns a single
/// object into a list.
fn with_or_without_count<'a>(cx: &Context<'a>, reference: &Reference<'a>, name: &Step, first: &Step) -> Fix {
    let node = reference.node;
    let (span, text) = match first.kind {
        _ if reads_count(cx, reference) => {
            let head = node.span().through(name.span);
            return Fix::expression(node, Precedence::Term, pieces!["length(", head, "[*])"]);
        }
        StepKind::Name => (name.span.until(first.span), "[*])[0].".to_owned()),
        StepKind::Digits => (after(name, first), format!("[*])[{}]", reference.name(first))),
        _ => return Fix::none(),
    };
    Fix::wrap_start(node, "(").and(Fix::text(node, span, text))
}

/// `step` with the dot before it.
fn after(previous: &Step, step: &Step) -> Span {
    Span::new(previous.span.end(), step.span.end())
}

/// Whether `node` is a resource address, as in `depends_on`, where the index is optional.
fn is_in_address(node: Node<'_>) -> bool {
    let names = |name| matches!(name, "replace_triggered_by" | "depends_on" | "ignore_changes");
    node.enclosing_item().is_some_and(|item| names(item.name()))
        || node.top_item().is_some_and(|top| matches!(top.name(), "moved" | "import" | "removed"))
}

fn count<'a>(cx: &Context<'a>, reference: &Reference<'a>, resource: &Declaration<'a>) -> Fix {
    let node = reference.node;
    let Some(count) = resource.get("count").map(|item| item.value.peel()) else {
        return as_number(node, "1");
    };
    // A resource cannot refer to itself.
    if node.top_item() == count.top_item() {
        return match cx.count(resource).constant() {
            Some(count) => as_number(node, count),
            None => Fix::expression(node, Precedence::Term, pieces!["tonumber(", count, ")"]),
        };
    }
    let name = reference.head.last().map_or(node.span(), |last| node.span().through(last.span));
    Fix::expression(node, Precedence::Term, pieces!["length(", name, ")"])
}

/// Replaces `node` with a number. Inside a longer string, the surrounding `${ }` is replaced too.
fn as_number(node: Node<'_>, digits: &str) -> Fix {
    let parts = node.parent().map(Node::parts).filter(|parts| parts.len() > 1).unwrap_or_default();
    let own = parts.iter().find_map(|part| match part {
        Part::Interpolation { span, expression, strips: false } if *expression == node.id() => Some(*span),
        _ => None,
    });
    own.map_or_else(|| Fix::replace(node, digits), |span| Fix::text(node, span, digits))
}
