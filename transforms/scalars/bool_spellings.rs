use crate::analysis::legacy::convert::{is_modern_bool, to_bool};
use crate::analysis::legacy::{Need, OldType, Use, old_type};
use crate::analysis::values::{NewType, Scalar};
use crate::analysis::{Context, Slice};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::syntax::{Kind, Node};
use crate::text::Precedence;

transform! {
    name: "bool-spellings",
    stage: Meaning,

    /// Converts values that only 0.11 accepts as a bool, such as a number, "True", "t" or an empty string.
    ///
    /// ```diff
    ///  locals {
    ///    versioning = "True"
    /// -  status     = "${local.versioning ? "Enabled" : "Suspended"}"
    /// +  status     = lower(local.versioning) ? "Enabled" : "Suspended"
    ///  }
    ///
    ///  resource "random_string" "name" {
    /// -  upper  = 0
    /// -  number = "${local.status == "Enabled" ? 1 : 0}"
    /// +  upper  = false
    /// +  number = local.status == "Enabled"
    ///  }
    /// ```
    pub(crate) struct BoolSpellings;
}

impl Transform for BoolSpellings {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for used in slice.uses(cx) {
            if used.value.may_be_collection() {
                in_members(cx, used, findings);
            } else if used.need == Need::Bool && old_type(used.node) != OldType::Bool {
                findings.safe(used.node, as_bool(cx, used));
            }
        }
    }
}

/// Whether this is a string that 0.11 accepts as a bool and 1.x does not.
fn is_legacy_spelling(scalar: &Scalar<'_>) -> bool {
    scalar.text().is_some_and(|text| !is_modern_bool(text) && (text.is_empty() || to_bool(text).is_some()))
}

fn is_number(scalar: &Scalar<'_>) -> bool {
    scalar.ty == NewType::Number
}

fn as_bool<'a>(cx: &Context<'a>, used: &Use<'a>) -> Fix {
    let Use { node, ref value, .. } = *used;
    let spellings: Vec<&str> =
        value.scalars().filter(|scalar| is_legacy_spelling(scalar)).filter_map(Scalar::text).collect();
    if spellings.is_empty() && !value.scalars().any(is_number) {
        return Fix::none();
    }
    if let Some(text) = value.constant().filter(|_| node.is_constant()) {
        return Fix::replace(node, to_bool(text).unwrap_or(!text.is_empty()).to_string());
    }
    if let Some(fix) = without_digits(node) {
        return fix;
    }
    if spellings.iter().any(|text| text.len() == 1) {
        return Fix::wrap(node, "contains([\"1\", \"t\", \"true\"], lower(", "))");
    }
    let mut fix = if spellings.iter().any(|text| !text.is_empty()) {
        Fix::call(node, "lower")
    } else if cx.always_ends_as(value, NewType::Number) {
        Fix::expression(node, Precedence::Equality, pieces![node.operand(Precedence::Comparison), " != 0"])
    } else if value.scalars().any(is_number) {
        Fix::call(node, "tostring")
    } else {
        Fix::none()
    };
    // 0.11 accepted an empty string as a bool argument, but not as an operand.
    if spellings.contains(&"") && node.with_wrappers().parent().is_some_and(|outer| !is_operator(outer)) {
        fix = fix.and(Fix::wrap(node, "coalesce(", ", false)"));
    }
    fix
}

fn is_operator(node: Node<'_>) -> bool {
    matches!(node.kind(), Kind::Unary(..) | Kind::Binary(..))
}

/// Simplifies `c ? 1 : 0` to `c`, and `c ? 0 : 1` to `!c`.
fn without_digits(node: Node<'_>) -> Option<Fix> {
    let Kind::Conditional(condition, yes, no) = node.kind() else { return None };
    match (node.at(yes).text(), node.at(no).text()) {
        ("1", "0") => Some(Fix::reduce(node, node.at(condition))),
        ("0", "1") => Some(Fix::negate(node, node.at(condition))),
        _ => None,
    }
}

/// Handles bool arguments inside maps that are used as nested blocks. Each is fixed where it is defined.
fn in_members<'a>(cx: &Context<'a>, used: &Use<'a>, findings: &mut Findings) {
    for leaf in used.leaves(|need| need == Need::Bool) {
        match leaf.element {
            Some(source) if is_number(leaf) && cx.is_legacy(source) => {
                findings.safe(source, Fix::coerce(cx, source, NewType::String));
            }
            // `dynamic-blocks` converts the values that set a block.
            _ if is_legacy_spelling(leaf) && !used.sets_blocks(cx) => {
                let text = leaf.text().unwrap_or_default();
                findings.manual(
                    used.node,
                    format!("this value contains \"{text}\" where a bool is required, which 1.x rejects. Change it to \
                        `true` or `false`"),
                );
            }
            _ => {}
        }
    }
}
