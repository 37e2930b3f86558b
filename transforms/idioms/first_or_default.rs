use super::instances::Splat;
use super::{calls, whole_number};
use crate::analysis::{Context, Slice};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::syntax::Node;
use crate::text::{Piece, Precedence};

transform! {
    name: "idiom-first-or-default",
    stage: Polish,
    switch: Skippable,

    /// Writes "the first instance, or else a default" with `try`.
    ///
    /// `one()` would not do: it gives null for no instance, and fails for two.
    ///
    /// ```diff
    ///  resource "random_pet" "name" {
    ///    count = 0
    ///  }
    ///
    ///  output "name" {
    /// -  value = "${element(concat(random_pet.name.*.id, list("")), 0)}"
    /// +  value = try(random_pet.name[0].id, "")
    ///  }
    /// ```
    pub(crate) struct FirstOrDefault;
}

impl Transform for FirstOrDefault {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for (call, arguments) in calls(self, cx, slice, "element") {
            let Some(choices) = choices(cx, &arguments) else { continue };
            let text = match &choices[..] {
                [only] => only.clone(),
                _ => [pieces!["try("], choices.join(&Piece::from(", ")), pieces![")"]].concat(),
            };
            findings.safe(call, Fix::expression(call, Precedence::Term, text));
        }
    }
}

/// What `element` with these `arguments` gives: the first of the choices that exists.
pub(super) fn choices<'a>(cx: &Context<'a>, arguments: &[Node<'a>]) -> Option<Vec<Vec<Piece>>> {
    let &[list, index] = arguments else { return None };
    let lists = joined_lists(list);
    if whole_number(index) != Some(0) || lists.len() < 2 {
        return None;
    }
    let mut choices = Vec::new();
    for list in lists {
        // `try` would make a whole list or map unknown if one of its members is.
        let is_scalar = || cx.value(list).element().is_scalar();
        match (list.as_list(), Splat::of(cx, list)) {
            (Some(elements), _) if elements.is_empty() => continue,
            (Some(elements), _) if !choices.is_empty() && !elements[0].is_heredoc() => {
                choices.push(pieces![elements[0]])
            }
            (_, Some(splat)) if is_scalar() && splat.count.is_some() => {
                choices.push(splat.at("0"));
                continue;
            }
            (_, Some(splat)) if is_scalar() => choices.push(splat.at("0")),
            _ => return None,
        }
        // This one always exists.
        break;
    }
    (!choices.is_empty()).then_some(choices)
}

/// The lists that `node` takes its first element from, in order.
fn joined_lists(node: Node<'_>) -> Vec<Node<'_>> {
    let node = node.peel();
    match (node.function(), &node.children()[..]) {
        _ if node.text().ends_with("...)") => vec![node],
        (Some("concat" | "coalescelist"), lists) => lists.iter().copied().flat_map(joined_lists).collect(),
        (Some("try"), [lists, empty]) if lists.function() == Some("coalescelist") && empty.text() == "[]" => {
            joined_lists(*lists)
        }
        _ => vec![node],
    }
}
