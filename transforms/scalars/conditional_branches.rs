use crate::analysis::legacy::convert::{is_misread, is_number_text, to_int};
use crate::analysis::legacy::{Need, OldType, old_type};
use crate::analysis::values::{NewType, Scalar};
use crate::analysis::{Context, Slice};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::{Kind, Node};

transform! {
    name: "conditional-branches",
    stage: Meaning,

    /// Converts a string in one branch of a conditional to the type of the other branch, a number or a bool.
    ///
    /// 0.11 did this conversion itself, so "07" became 7 and "1" became true. 1.x converts the number or bool
    /// to a string instead.
    ///
    /// ```diff
    ///  locals {
    ///    shard = "07"
    /// -  label = "shard-${path.cwd == "/live" ? local.shard : 0}"
    /// +  label = "shard-${path.cwd == "/live" ? tonumber(local.shard) : 0}"
    ///  }
    /// ```
    pub(crate) struct ConditionalBranches;
}

impl Transform for ConditionalBranches {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for node in slice.operations().filter(|node| cx.is_legacy(*node)) {
            let Kind::Conditional(_, yes, no) = node.kind() else { continue };
            let branches = [yes, no].map(|branch| node.at(branch));
            let fix = match old_type(node) {
                OldType::Text => unify_types(cx, branches),
                old => {
                    let texts = branches.into_iter().filter(|branch| old_type(*branch) == OldType::Text);
                    texts.map(|branch| converted(cx, node, branch, old)).collect()
                }
            };
            findings.safe(node, fix);
        }
    }
}

/// 1.x rejects a conditional with a bool in one branch and a number in the other, so the number becomes a
/// string.
fn unify_types<'a>(cx: &Context<'a>, branches: [Node<'a>; 2]) -> Fix {
    let shows = |side: usize, ty| cx.value(branches[side]).shows_type(ty);
    let numbers = (0..2).filter(|side| shows(*side, NewType::Number) && shows(1 - side, NewType::Bool));
    numbers.map(|side| Fix::call(branches[side].peel(), "tostring")).collect()
}

/// The outermost of several nested conditionals. Its use decides how the result of an inner one is read.
fn outermost(conditional: Node<'_>) -> Node<'_> {
    conditional.branch_of().map_or(conditional, outermost)
}

fn converted<'a>(cx: &Context<'a>, conditional: Node<'a>, branch: Node<'a>, old: OldType) -> Fix {
    let value = cx.value(branch);
    let (need, exact) = cx.need(outermost(conditional));
    let keeps_text = |scalar: &Scalar<'a>| match (old, scalar.text()) {
        (OldType::Bool, _) if let Some(literal) = scalar.bare_bool => {
            !cx.bools_read_as_digits().contains(&literal)
        }
        (OldType::Bool, Some(text)) => matches!(text, "true" | "false"),
        (OldType::Bool, None) => scalar.ty == NewType::Bool || scalar.loose,
        (_, Some(text)) => {
            is_number_text(text) || old == OldType::Int && (is_misread(text) || to_int(text).is_none())
        }
        (_, None) => true,
    };
    let is_converted_anyway =
        !exact && if old == OldType::Bool { need == Need::Bool } else { need.is_number() };
    if is_converted_anyway || value.scalars().all(keeps_text) {
        return Fix::none();
    }
    Fix::coerce(cx, branch, if old == OldType::Bool { NewType::Bool } else { NewType::Number })
}
