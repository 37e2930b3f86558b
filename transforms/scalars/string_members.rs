use crate::analysis::legacy::{Need, Use};
use crate::analysis::values::{NewType, Value};
use crate::analysis::{Context, Slice};
use crate::rewrite::{Findings, Fix, Transform, transform};

transform! {
    name: "string-members",
    stage: Meaning,

    /// Keeps numbers and bools as strings for the functions that go by type in 1.x: `jsonencode`,
    /// `contains`, `index`, `matchkeys`, and `length` of a scalar.
    ///
    /// In 0.11 they only ever saw strings, so `jsonencode` wrote "80" with quotes.
    ///
    /// ```diff
    ///  locals {
    /// -  task = { port = 80 }
    /// -  json = "${jsonencode(local.task)}"
    /// -  open = "${contains(split(",", "22,443"), 22)}"
    /// +  task = { port = "80" }
    /// +  json = jsonencode(local.task)
    /// +  open = contains(split(",", "22,443"), "22")
    ///  }
    /// ```
    ///
    /// ## When to review
    ///
    /// What the code does not show, such as the output of a remote state, is taken to hold only strings.
    pub(crate) struct StringMembers;
}

impl Transform for StringMembers {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for used in slice.uses(cx).filter(|used| used.need == Need::Text && used.exact) {
            let has_short_escape = |text: &str| text.contains(['\u{8}', '\u{c}']);
            if used.leaves().iter().filter_map(|(leaf, _)| leaf.text()).any(has_short_escape)
                && is_encoded(used)
            {
                findings.manual(
                    used.node,
                    "1.x's `jsonencode` spells a backspace or a form feed differently; write this JSON out",
                );
            }
            if used.value.is_scalar() {
                // `bare-bools` makes a string of a switch.
                let fix = if cx.stays_switch(&used.value) {
                    Fix::none()
                } else {
                    Fix::coerce(cx, used.node, NewType::String)
                };
                findings.safe(used.node, fix);
                continue;
            }
            in_members(cx, used, findings);
            if hides_members(&used.value, 0) && is_encoded(used) {
                let message = "this assumes that the value holds only strings, as in 0.11; \
                               `jsonencode` writes a number or a bool without quotes in 1.x";
                findings.review(used.node, Fix::none(), message);
            }
        }
    }
}

/// Each member becomes a string where it is put into its list or map, or else all of them here.
fn in_members<'a>(cx: &Context<'a>, used: &Use<'a>, findings: &mut Findings) {
    let mut has_unreachable = false;
    for (leaf, _) in used.leaves().into_iter().filter(|(leaf, _)| !cx.ends_as(leaf, NewType::String)) {
        match leaf.element.filter(|source| cx.is_legacy(*source) && source.document().writable) {
            Some(source) => findings.safe(source, Fix::coerce(cx, source, NewType::String)),
            None => has_unreachable |= leaf.ty != NewType::String,
        }
    }
    let (node, value) = (used.node, &used.value);
    let is_flat = !value.members().any(Value::may_be_collection);
    match (value.is_list(), value.is_map()) {
        _ if !has_unreachable => {}
        (true, _) if is_flat => findings.safe(node, Fix::wrap(node, "[for item in ", " : tostring(item)]")),
        (_, true) if is_flat => {
            findings.safe(node, Fix::wrap(node, "{ for key, item in ", " : key => tostring(item) }"))
        }
        _ => findings.manual(
            node,
            "this holds numbers or bools, which were strings in 0.11; apply `tostring` to each",
        ),
    }
}

fn hides_members(value: &Value<'_>, depth: usize) -> bool {
    let is_unknown = !value.cases().is_empty() && value.may_be_anything();
    is_unknown || depth < 3 && value.members().any(|member| hides_members(member, depth + 1))
}

fn is_encoded(used: &Use<'_>) -> bool {
    used.node.ancestors().skip(1).any(|outer| outer.function() == Some("jsonencode"))
}
