use crate::analysis::legacy::{Need, Use};
use crate::analysis::values::{Case, Characters, NewType, Value};
use crate::analysis::{Context, Slice};
use crate::rewrite::{Findings, Fix, Transform, transform};

transform! {
    name: "string-members",
    stage: Meaning,

    /// Converts numbers and bools to strings for the functions whose result depends on the type in 1.x:
    /// `jsonencode`, `contains`, `index`, `matchkeys`, and `length` of a single value.
    ///
    /// In 0.11 these functions received only strings, so `jsonencode` wrote "80" with quotes.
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
    /// A value that tflift cannot see, such as the output of a root in another repository, is assumed to
    /// contain only strings.
    pub(crate) struct StringMembers;
}

impl Transform for StringMembers {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for used in slice.uses(cx).filter(|used| used.need == Need::Text && used.exact) {
            if is_encoded(used) && used.value.may_hold_inside(Characters::ShortEscape) {
                findings.manual(
                    used.node,
                    "`jsonencode` escapes a backspace or a form feed differently in 1.x. Replace the call \
                     with the JSON text that 0.11 produced",
                );
            }
            if used.value.is_scalar() {
                // `bare-bools` already turns such a bool into "1" or "0".
                let fix = if cx.may_stay_bool(&used.value) {
                    Fix::none()
                } else {
                    Fix::coerce(cx, used.node, NewType::String)
                };
                findings.safe(used.node, fix);
                continue;
            }
            if used.value.sample_scalars().any(|leaf| !cx.ends_as(leaf, NewType::String)) {
                in_members(cx, used, findings);
            }
            if has_unknown_members(&used.value, 0) && is_encoded(used) {
                let message = "this assumes that the value contains only strings, as it did in 0.11. In 1.x, \
                    `jsonencode` writes numbers and bools without quotes";
                findings.review(used.node, Fix::none(), message);
            }
        }
    }
}

/// Converts each element to a string where it is defined. If one cannot be edited there, converts them all at
/// the use.
fn in_members<'a>(cx: &Context<'a>, used: &Use<'a>, findings: &mut Findings) {
    let mut convert_at_use = false;
    for leaf in
        used.leaves(|need| need == Need::Text).into_iter().filter(|leaf| !cx.ends_as(leaf, NewType::String))
    {
        match leaf.element.filter(|source| cx.is_legacy(*source) && source.document().writable) {
            Some(source) => findings.safe(source, Fix::coerce(cx, source, NewType::String)),
            None => convert_at_use |= leaf.ty != NewType::String,
        }
    }
    if !convert_at_use {
        return;
    }
    if used.value.may_be_collection() && has_one_shape(&used.value) {
        findings.safe(used.node, Fix::convert_members(used.node, &used.value, "item", "tostring(item)"));
    } else if used.value.is_list() || used.value.is_map() {
        let (before, after) = mixed_loop(&used.value, 1);
        findings.safe(used.node, Fix::wrap(used.node, &before, &after));
    } else {
        findings.manual(
            used.node,
            "this value contains numbers or bools, which were strings in 0.11. Apply `tostring` to \
             each of them",
        );
    }
}

/// Whether each level of the value holds only lists, only maps, or neither.
fn has_one_shape(value: &Value<'_>) -> bool {
    !value.may_be_collection()
        || (value.is_list() || value.is_map()) && has_one_shape(&Value::union(value.members().cloned()))
}

/// The text before and after a list or a map whose members differ in shape, to convert each scalar in it.
fn mixed_loop(collection: &Value<'_>, depth: usize) -> (String, String) {
    let name = if depth == 1 { "item".to_owned() } else { format!("item{depth}") };
    let members = Value::union(collection.members().cloned());
    let mut attempts = Vec::new();
    // Maps come first, because a `for` expression for a list accepts a map too. `merge` accepts only maps.
    let maps = Value::of(members.cases().iter().filter(|case| matches!(case, Case::Map(_))).cloned());
    let lists = Value::of(members.cases().iter().filter(|case| matches!(case, Case::List(_))).cloned());
    for (inner, source) in [(maps, format!("merge({name})")), (lists, name.clone())] {
        if inner.may_be_collection() {
            let (before, after) = mixed_loop(&inner, depth + 1);
            attempts.push(format!("{before}{source}{after}"));
        }
    }
    attempts.push(format!("tostring({name})"));
    if members.cases().iter().any(|case| matches!(case, Case::Unknown)) {
        attempts.push(name.clone());
    }
    let result =
        if attempts.len() == 1 { attempts.concat() } else { format!("try({})", attempts.join(", ")) };
    if collection.is_list() {
        (format!("[for {name} in "), format!(" : {result}]"))
    } else {
        (format!("{{ for key, {name} in "), format!(" : key => {result} }}"))
    }
}

fn has_unknown_members(value: &Value<'_>, depth: usize) -> bool {
    let is_unknown = !value.cases().is_empty() && value.may_be_anything();
    is_unknown || depth < 3 && value.sample_members().any(|member| has_unknown_members(member, depth + 1))
}

fn is_encoded(used: &Use<'_>) -> bool {
    used.node.ancestors().skip(1).any(|outer| outer.function() == Some("jsonencode"))
}
