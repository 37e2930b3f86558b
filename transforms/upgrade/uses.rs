//! Follows a value forward, to see whether a change to it can reach the plan.

use crate::analysis::flow::Hop;
use crate::analysis::{Address, Context};
use crate::schema::Type;
use crate::syntax::{Kind, Node, Part};

const IGNORE_ORDER: [&str; 7] =
    ["contains", "length", "setintersection", "setsubtract", "setunion", "sort", "toset"];
const PASS_ON_ELEMENTS: [&str; 5] = ["compact", "concat", "distinct", "flatten", "tolist"];

/// Whether it can matter if the collection `node` is a set or a list.
pub(super) fn depends_on_order<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    let mut matters = false;
    cx.trace(node, |from, hop| {
        let function = if let Hop::Into(outer) = hop { outer.function().unwrap_or_default() } else { "" };
        match hop {
            Hop::Read(_) => return true,
            Hop::Into(outer) if is_container(outer) || PASS_ON_ELEMENTS.contains(&function) => return true,
            Hop::Into(_) if IGNORE_ORDER.contains(&function) => {}
            Hop::Argument(_) if matches!(cx.expected_type(from), Some(Type::Set(_))) => {}
            _ => matters = true,
        }
        false
    });
    matters
}

/// Whether every use of the string `node` removes `suffix` from it, or gives it to an argument in `except`.
pub(super) fn ignores_suffix<'a>(cx: &Context<'a>, node: Node<'a>, suffix: &str, except: &[&str]) -> bool {
    let mut is_ignored = true;
    cx.trace(node, |from, hop| {
        match hop {
            Hop::Read(_) => return true,
            Hop::Into(outer) if is_container(outer) || ends_with(outer, from) => return true,
            Hop::Into(outer) if removes(outer, suffix) => {}
            Hop::Argument(item) => {
                let type_name = item.parent().and_then(Address::of).map_or("", |address| address.type_name);
                is_ignored &= except.iter().any(|it| it.split_once('.') == Some((type_name, item.name())));
            }
            _ => is_ignored = false,
        }
        false
    });
    is_ignored
}

fn is_container(node: Node<'_>) -> bool {
    matches!(node.kind(), Kind::List(_) | Kind::Parentheses(_) | Kind::Conditional(..))
}

fn ends_with(string: Node<'_>, last: Node<'_>) -> bool {
    matches!(string.parts(), [.., Part::Interpolation { expression, .. }] if *expression == last.id())
}

fn removes(call: Node<'_>, suffix: &str) -> bool {
    let texts: Vec<_> = call.children().into_iter().skip(1).map(Node::literal).collect();
    match (call.function(), &texts[..]) {
        (Some("trimsuffix"), [Some(removed)]) | (Some("replace"), [Some(removed), Some("")]) => {
            *removed == suffix
        }
        _ => false,
    }
}
