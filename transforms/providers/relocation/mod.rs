//! Copies code to another module or region, rewriting its references to keep their values.

mod draft;
mod locals;
mod restated;

pub(super) use draft::Draft;
pub(super) use locals::UnreadLocals;
pub(super) use restated::Restated;
use restated::{Chunk, Shape};

use crate::analysis::Reference;
use crate::analysis::providers::Obstacle;
use crate::syntax::{BinaryOperator, Item, Kind, Node, Part, Quoting};
use crate::text::Precedence;

/// The replacement for a reference in the copy, or `None` if it needs no change.
pub(super) type Resolved = Result<Option<Restated>, Obstacle>;

/// Limits inlining, in case locals refer to each other in a cycle or expand exponentially.
pub(super) struct Budget(std::cell::Cell<u32>);

impl Budget {
    pub(super) fn new() -> Self {
        Self(500.into())
    }

    pub(super) fn spend(&self) -> Result<(), Obstacle> {
        self.0.set(self.0.get().checked_sub(1).ok_or("it depends on too many locals and variables")?);
        Ok(())
    }
}

/// The arguments of `block`, those of its nested blocks too.
pub(super) fn arguments(block: Item<'_>) -> Vec<Item<'_>> {
    block
        .items()
        .flat_map(|item| if item.equals().is_some() { vec![item] } else { arguments(item) })
        .collect()
}

/// Whether `node` stands in a `depends_on`, which takes only plain references.
pub(super) fn is_dependency(node: Node<'_>) -> bool {
    node.enclosing_item().is_some_and(|item| item.name() == "depends_on" && item.parent() == node.top_item())
}

/// Whether `outer` holds `node`, or is it.
pub(super) fn holds(outer: Item<'_>, node: Node<'_>) -> bool {
    outer.node.document().id == node.document().id && outer.node.span().contains(node.span())
}

/// Rewrites the references in `node` with `resolve`, and simplifies the parts that become constant.
pub(super) fn restate<'a>(
    node: Node<'a>,
    resolve: &dyn Fn(&Reference<'a>) -> Resolved,
) -> Result<Restated, Obstacle> {
    if node.document().is_json {
        return match (node.literal(), node.kind()) {
            (Some(text), _) => Ok(Restated::string(text)),
            (None, Kind::Number | Kind::Bool(_)) => Ok(Restated::code(node.text(), node.binds())),
            _ => Err("it reads an expression in a JSON file".to_owned()),
        };
    }
    if let Some(resolved) = Reference::of(node).map(|reference| resolve(&reference)).transpose()?.flatten() {
        return Ok(Restated { is_changed: true, ..resolved });
    }
    let nodes = node.children();
    let children = nodes.iter().map(|child| restate(*child, resolve)).collect::<Result<Vec<_>, _>>()?;
    let is_changed = children.iter().any(|child| child.is_changed);
    let shape = shape_of(node, &children);
    if is_changed && let Some(simpler) = fold(node, &children, &shape) {
        return Ok(Restated { is_changed, ..simpler });
    }
    let mut draft = Draft::of(node, node.span());
    nodes.iter().zip(&children).for_each(|(child, new)| draft.restate(*child, new));
    // A heredoc ends with its line, so anything that follows it needs brackets.
    if node.is_heredoc() {
        return Ok(Restated { text: draft.text() + "\n", binds: Precedence::Multiline, shape, is_changed });
    }
    Ok(Restated { text: draft.text(), binds: node.binds(), shape, is_changed })
}

fn shape_of(node: Node<'_>, children: &[Restated]) -> Shape {
    match node.kind() {
        Kind::Template(Quoting::Quotes, parts) if node.lone_interpolation().is_none() => {
            let mut inner = children.iter();
            let chunks = parts.iter().map(|part| match part {
                Part::Text(run) => Some(vec![Chunk::Text(node.meaning(run).into())]),
                Part::Interpolation { strips: false, .. } => inner.next().map(Restated::chunks),
                _ => None,
            });
            chunks.collect::<Option<Vec<_>>>().map_or(Shape::Other, |chunks| Shape::Template(chunks.concat()))
        }
        Kind::List(_) => Shape::List(children.to_vec()),
        Kind::Item { .. } => match (node.as_item().and_then(|item| item.key().literal()), children) {
            (Some(key), [_, value]) => Shape::Map(vec![(key.to_owned(), value.clone())]),
            _ => Shape::Other,
        },
        Kind::Object(_) => {
            let entries = children
                .iter()
                .map(|it| if let Shape::Map(entry) = &it.shape { Some(entry.clone()) } else { None });
            entries.collect::<Option<Vec<_>>>().map_or(Shape::Other, |entries| Shape::Map(entries.concat()))
        }
        _ => Shape::Other,
    }
}

/// A simpler form of `node`, if its rewritten operands allow one.
fn fold(node: Node<'_>, children: &[Restated], shape: &Shape) -> Option<Restated> {
    if !node.comments().is_empty() {
        return None;
    }
    if let Shape::Template(chunks) = shape {
        return Some(Restated::template(chunks.clone()));
    }
    match (node.kind(), node.function().unwrap_or_default(), children) {
        (Kind::Parentheses(_), _, [inner]) if inner.binds >= Precedence::Term && !node.is_key() => {
            Some(inner.clone())
        }
        (_, _, [inner]) if node.lone_interpolation().is_some() => Some(inner.clone()),
        (Kind::Index { .. }, _, [base, key]) | (_, "lookup" | "element", [base, key, ..]) => {
            base.member(&key.constant()?)
        }
        (
            Kind::Binary(operator @ (BinaryOperator::Equal | BinaryOperator::NotEqual), ..),
            _,
            [left, right],
        ) if left.is_string() && right.is_string() => {
            let holds = (left.constant()? == right.constant()?) == (operator == BinaryOperator::Equal);
            Some(Restated::term(holds.to_string()))
        }
        // Branches of different types would be converted.
        (Kind::Conditional(..), _, [condition, yes, no]) if yes.is_string() && no.is_string() => {
            Some(if condition.constant()?.parse().ok()? { yes } else { no }.clone())
        }
        (_, "lower", [text]) => {
            text.constant().filter(|it| it.is_ascii()).map(|it| Restated::string(&it.to_lowercase()))
        }
        _ => None,
    }
}
