use crate::analysis::flow::Hop;
use crate::analysis::values::Value;
use crate::analysis::{Context, Role, Slice};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::schema::Type;
use crate::syntax::{Kind, Node};
use crate::transforms::syntax::block_forms::holds_blocks;

transform! {
    name: "sets",
    stage: Meaning,

    /// Converts a set to a list where 1.x requires one, and reports code that depends on the order of a set.
    ///
    /// 0.11 returns a set attribute as a list, ordered by the hash codes of its elements. 1.x does not allow
    /// an index into a set, and orders its elements by value.
    ///
    /// ```diff
    ///  resource "aws_instance" "web" {
    ///    security_groups = ["web"]
    ///  }
    ///
    ///  locals {
    /// -  group = "${aws_instance.web.security_groups[0]}"
    /// +  group = tolist(aws_instance.web.security_groups)[0]
    ///  }
    /// ```
    ///
    /// ## When to review
    ///
    /// If the order affects only outputs, no resource in this configuration changes. Check whatever reads
    /// those outputs.
    ///
    /// ## When it is manual
    ///
    /// No 1.x function reproduces the old order of a set with several elements. List the elements explicitly
    /// in the order that the state has, or accept the new order and make it explicit with `sort`.
    pub(crate) struct Sets;
}

const REJECT_SETS: [&str; 6] = ["coalescelist", "concat", "element", "index", "slice", "zipmap"];
const DEPEND_ON_ORDER: [&str; 7] = ["chunklist", "element", "index", "join", "jsonencode", "slice", "zipmap"];

impl Transform for Sets {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for (call, arguments) in slice.legacy_calls(cx, &REJECT_SETS) {
            let lists =
                if call.function() == Some("zipmap") { arguments.get(1..) } else { arguments.get(..) };
            lists.unwrap_or_default().iter().for_each(|list| make_list(cx, *list, findings));
        }
        for (call, arguments) in slice.legacy_calls(cx, &DEPEND_ON_ORDER) {
            // `zipmap` of two lists from the same set gives the same pairs in any order.
            let unordered = arguments.iter().filter(|argument| is_unordered(cx, **argument)).count();
            let is_encoded =
                call.function() == Some("jsonencode") && arguments.iter().any(|it| holds_unordered(cx, *it));
            if is_encoded || unordered > 0 && (unordered, call.function()) != (2, Some("zipmap")) {
                report_order(cx, call, findings);
            }
        }
        for index in
            slice.operations().filter(|node| matches!(node.kind(), Kind::Index { .. }) && cx.is_legacy(*node))
        {
            let base = index.children()[0];
            make_list(cx, base, findings);
            if is_unordered(cx, base) {
                report_order(cx, index, findings);
            }
        }
        for list in slice.lists().filter(|list| cx.splices(*list)) {
            let elements = list.children();
            let becomes_concat =
                (elements.len() > 1 || !list.comments().is_empty()) && !holds_blocks(cx, list);
            elements
                .into_iter()
                .filter(|_| becomes_concat)
                .for_each(|element| make_list(cx, element, findings));
        }
        for item in slice
            .items()
            .filter(|item| !item.value.is_object() && !item.value.is_constant() && cx.is_legacy(item.node))
        {
            let keeps_order = match cx.role(item) {
                Role::Argument(Some(field)) | Role::Block(Some(field)) => matches!(field.ty, Type::List(_)),
                Role::Stored => {
                    is_in_final_output(cx, item.node) && cx.modules_of(item.node).any(|it| it.is_root())
                }
                _ => false,
            };
            let is_output = matches!(cx.role(item), Role::Stored);
            if keeps_order && (is_unordered(cx, item.value) || is_output && holds_unordered(cx, item.value)) {
                report_order(cx, item.value, findings);
            }
        }
    }
}

fn make_list<'a>(cx: &Context<'a>, node: Node<'a>, findings: &mut Findings) {
    if node.literal().is_none() && cx.value(node).lists().any(|list| list.is_set) {
        findings.safe(node, Fix::call(node.peel(), "tolist"));
    }
}

fn is_unordered<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    cx.value(node).lists().any(|list| list.unordered)
}

fn holds_unordered<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    cx.value(node).nested_samples().skip(1).flat_map(Value::lists).any(|list| list.unordered)
}

/// Whether `node` is in an output that none of the loaded modules reads.
fn is_in_final_output<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    let output = node.top_item().filter(|top| top.name() == "output");
    output.and_then(|output| output.get("value")).is_some_and(|value| cx.later_readers(value).is_empty())
}

fn reaches_only_outputs<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    let mut only_outputs = true;
    cx.trace(node, |_, hop| {
        only_outputs &= matches!(hop, Hop::Into(_) | Hop::Read(_) | Hop::Output(_));
        only_outputs
    });
    only_outputs
}

fn report_order<'a>(cx: &Context<'a>, at: Node<'a>, findings: &mut Findings) {
    if reaches_only_outputs(cx, at) {
        let message = "this value depends on the order of a set, which was by hash code in 0.11 and is by value \
            in 1.x. It reaches only outputs, so check that nothing which reads them depends on the \
            order";
        findings.review(at, Fix::none(), message);
    } else {
        let message = "this value depends on the order of a set, which was by hash code in 0.11 and is by value \
            in 1.x. If the set has several elements, list them explicitly in the order that the \
            state has";
        findings.manual(at, message);
    }
}
