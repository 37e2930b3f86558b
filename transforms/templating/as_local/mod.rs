//! Replaces a data source that only computes a value with a local.

mod readers;

pub(in crate::transforms) use readers::redirect;
use rustc_hash::FxHashSet;

use super::templatefile::text::{copied_span, ends_in_heredoc};
use crate::analysis::{Context, Declaration, Reference, Referent};
use crate::rewrite::{Fix, pieces};
use crate::syntax::{Item, Kind, Node};
use crate::text::{Piece, spell};

/// The error is the reason that a data source is kept. It completes "... was not converted, because".
pub(in crate::transforms) type Converted<T> = Result<T, &'static str>;

/// The attributes that the local can stand in for.
pub(in crate::transforms) struct Attributes {
    /// Those that are the local's value.
    pub(in crate::transforms) value: &'static [&'static str],
    /// The one that is the SHA-256 of that value.
    pub(in crate::transforms) hash: Option<&'static str>,
}

/// A name for the local: `name`, or else `name_SUFFIX` with a number if that is taken too.
pub(in crate::transforms) fn free_name(name: &str, suffix: &str, taken: &mut FxHashSet<String>) -> String {
    let others =
        (1..).map(|n| if n == 1 { format!("{name}_{suffix}") } else { format!("{name}_{suffix}_{n}") });
    std::iter::once(name.to_owned()).chain(others).find(|name| taken.insert(name.clone())).unwrap_or_default()
}

/// Checks what any data source needs to become the local `name`.
pub(in crate::transforms) fn check<'a>(
    cx: &Context<'a>,
    data: &Declaration<'a>,
    name: &str,
) -> Converted<()> {
    let block = data.block;
    if block.node.document().is_json || !data.overrides.is_empty() || cx.modules_of(block.node).count() > 1 {
        return Err("it is in JSON, overridden, or in a file that several modules share");
    }
    if block.labels().len() != 2 || !spell::is_identifier(name) {
        return Err("its name is not a valid name for a local");
    }
    Ok(())
}

/// Replaces `block` with the local `name`. `value` is that of one instance, and binds `bound_names` itself.
pub(in crate::transforms) fn replace(
    block: Item<'_>,
    name: &str,
    value: Vec<Piece>,
    bound_names: &[String],
) -> Fix {
    let (value, iteration) = repeat(block, value, bound_names);
    // Comments inside copied code move with that code. The others go above the local.
    let copied: Vec<_> = value.iter().filter_map(copied_span).collect();
    let comments =
        block.node.comments().into_iter().filter(|it| !copied.iter().any(|span| span.contains(*it)));
    let comments = comments.flat_map(|comment| pieces![comment, "\n"]).collect();
    let local =
        [pieces!["locals {\n"], comments, pieces![format!("{name} = ")], value, pieces!["\n}"]].concat();
    Fix::splice(block.node, block.node.span(), local).and(iteration)
}

/// A literal number or bool, quoted as the string that a provider receives.
pub(in crate::transforms) fn quoted_literal(node: Node<'_>) -> Option<String> {
    let is_plain = matches!(node.kind(), Kind::Bool(_))
        || node.text().parse::<i64>().is_ok_and(|it| it.to_string() == node.text());
    is_plain.then(|| spell::quoted(node.text()))
}

/// Converts `node` to the string that a provider receives.
pub(in crate::transforms) fn stringified(node: Node<'_>) -> Fix {
    quoted_literal(node).map_or_else(|| Fix::call(node, "tostring"), |text| Fix::replace(node, text))
}

/// Wraps `text` in a `for` expression if the block has `count` or `for_each`. The fix renames `count.index`
/// and `each` to the loop variables.
fn repeat(block: Item<'_>, text: Vec<Piece>, bound_in_template: &[String]) -> (Vec<Piece>, Fix) {
    let is_free = |name: &String| {
        let binds = |node: Node<'_>| matches!(node.kind(), Kind::Control { names, .. } if names.iter().any(|it| node.source(*it) == name));
        !bound_in_template.contains(name) && !block.node.descendants().any(binds)
    };
    let free =
        |name: &str| std::iter::successors(Some(name.to_owned()), |it| Some(format!("{it}_"))).find(is_free);
    let [index, key, value] = ["index", "key", "value"].map(|name| free(name).unwrap_or_default());
    let rename = |reference: Reference<'_>| {
        let name = match reference.target {
            Referent::Builtin("count", "index") => &index,
            Referent::Builtin("each", "key") => &key,
            Referent::Builtin("each", "value") => &value,
            _ => return Fix::none(),
        };
        Fix::text(reference.node, reference.head_span(), name)
    };
    let renames = block.node.descendants().filter_map(Reference::of).map(rename).collect();
    let line_end = if ends_in_heredoc(&text) { "\n" } else { "" };
    let all = match (block.get("count"), block.get("for_each")) {
        (Some(count), _) => {
            [pieces![format!("[for {index} in range("), count.value, ") : "], text, pieces![line_end, "]"]]
                .concat()
        }
        (_, Some(each)) => {
            let opening = pieces![format!("{{ for {key}, {value} in "), each.value, format!(" : {key} => ")];
            [opening, text, pieces![line_end, " }"]].concat()
        }
        _ => text,
    };
    (all, renames)
}
