use std::collections::BTreeSet;

use crate::analysis::legacy::{Need, OldType, old_type};
use crate::analysis::{Context, Role, Slice};
use crate::rewrite::{Findings, Fix, Transform, transform, unknown_provider};
use crate::syntax::{Kind, Node};
use crate::text::spell::provider_of;

transform! {
    name: "bare-bools",
    stage: Meaning,

    /// Keeps the "1" and "0" that 0.11 stored for an unquoted `true` and `false`, wherever the value is used
    /// as a string or a number.
    ///
    /// 1.x converts a bool to the string "true" or "false", and refuses to convert it to a number. A bool
    /// that is used as a condition or as a bool argument means the same in both versions, and is left
    /// unchanged.
    ///
    /// ```diff
    ///  locals {
    ///    enabled = true
    ///  }
    ///
    ///  resource "null_resource" "node" {
    /// -  count = "${local.enabled}"
    /// +  count = local.enabled ? 1 : 0
    ///
    ///    triggers = {
    /// -    monitored = true
    /// +    monitored = "1"
    ///    }
    ///  }
    /// ```
    ///
    /// If an expression can also receive other strings, or receives a whole list or map, the bool is replaced
    /// where it is defined: in the default, the variable file or the module call. A root module's output
    /// stays "1" or "0", because other configurations may read it from the state.
    ///
    /// ## When to review
    ///
    /// If tflift has no schema for a provider, it assumes that an argument which is set to an unquoted bool
    /// has the type bool. Pass the schema with `--schema` to be sure.
    pub(crate) struct BareBools;
}

impl Transform for BareBools {
    /// 0.11's `map()` stored even a computed bool as "1" or "0".
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        let values = slice
            .legacy_calls(cx, &["map"])
            .flat_map(|(_, arguments)| arguments.into_iter().skip(1).step_by(2));
        for value in values.filter(|value| old_type(*value) == OldType::Bool) {
            findings.safe(value, as_digit(value.peel(), Need::Text));
        }
    }

    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        let mut sources: Vec<_> = cx
            .bools_read_as_digits()
            .iter()
            .copied()
            .filter(|source| matches!(source.kind(), Kind::Bool(_)))
            .collect();
        sources.sort_by_key(|literal| (literal.document().id, literal.span()));
        for literal in sources {
            findings.safe(literal, Fix::replace(literal, digit(literal, Need::Text)));
        }
        let mut reported_providers = BTreeSet::new();
        for used in cx.uses().filter(|used| used.value.has_bare_bool()) {
            match used.need {
                // `equality` handles comparisons.
                Need::Compared => {}
                need if need.reads_digit() && cx.may_stay_bool(&used.value) => {
                    findings.safe(used.node, as_digit(used.node, need))
                }
                Need::Unknown => report_guess(cx, used.node, &mut reported_providers, findings),
                _ => {}
            }
        }
        for module in cx.modules().filter(|module| module.was_legacy() && module.is_root()) {
            for value in module.outputs.values().filter_map(|output| Some(output.get("value")?.value.peel()))
            {
                if cx.is_legacy(value) && cx.may_stay_bool(&cx.value(value)) {
                    findings.safe(value, as_digit(value, Need::Text));
                }
            }
        }
    }
}

fn digit(literal: Node<'_>, need: Need<'_>) -> &'static str {
    digits(need)[usize::from(literal.text() != "true")]
}

fn digits(need: Need<'_>) -> [&'static str; 2] {
    if need.is_number() { ["1", "0"] } else { ["\"1\"", "\"0\""] }
}

fn as_digit(node: Node<'_>, need: Need<'_>) -> Fix {
    let [one, zero] = digits(need);
    match node.kind() {
        Kind::Bool(_) => Fix::replace(node, digit(node, need)),
        _ => Fix::choose(node, one, zero),
    }
}

fn report_guess<'a>(
    cx: &Context<'a>,
    node: Node<'a>,
    reported: &mut BTreeSet<&'a str>,
    findings: &mut Findings,
) {
    let block =
        node.top_item().filter(|top| matches!(top.name(), "resource" | "data") && cx.schema(*top).is_none());
    let is_argument = node.enclosing_item().is_some_and(|item| matches!(cx.role(item), Role::Argument(None)));
    let Some(provider) = block.filter(|_| is_argument).map(|block| provider_of(block.label(0))) else {
        return;
    };
    if reported.insert(provider) {
        let guess = "an argument that is set to an unquoted `true` or `false` is a bool, and not a string that \
                     would change from \"1\" to \"true\"";
        let message = unknown_provider(provider, guess);
        findings.review(node, Fix::none(), message);
    }
}
