//! Moves arguments into other blocks, and writes the blocks that do not exist yet.

use crate::rewrite::{Fix, pieces};
use crate::syntax::{Item, Node};
use crate::text::Piece;
use crate::transforms::upgrade::bodies::Body;

struct Move<'a> {
    item: Item<'a>,
    /// The innermost existing body on the way to the item's new place.
    destination: Node<'a>,
    /// The names of the blocks to write there, and then the item's new name.
    path: &'static [&'static str],
    /// What follows the name.
    rest: Vec<Piece>,
}

#[derive(Default)]
pub(super) struct Moves<'a>(Vec<Move<'a>>);

impl<'a> Moves<'a> {
    /// Moves `item` from the path `from` to the path `to`. `chain` has the bodies around it, outermost first.
    pub(super) fn add(
        &mut self,
        chain: &[Body<'a>],
        from: &[&str],
        to: &'static [&'static str],
        item: Item<'a>,
        rest: Vec<Piece>,
    ) {
        let blocks_of = |path: &[&str]| path.len().saturating_sub(1);
        let shared =
            from.iter().zip(to).take(blocks_of(from).min(blocks_of(to))).take_while(|(a, b)| a == b).count();
        let Some((&start, left)) = chain.get(shared..).and_then(<[_]>::split_first) else { return };
        // Outside a `dynamic` block, its iterator does not exist.
        if left.iter().any(|body| body.is_dynamic) {
            return;
        }
        let mut destination = start;
        let mut path = &to[shared..];
        while let [name, inner @ ..] = path {
            let mut present = destination.named(name);
            present.retain(|other| *other != item);
            match present.iter().flat_map(|block| Body::all_of(*block)).collect::<Vec<_>>()[..] {
                _ if present.is_empty() => break,
                [body] if !inner.is_empty() && !body.is_dynamic => (destination, path) = (body, inner),
                // The new place is taken, or it is not clear which block is meant.
                _ => return,
            }
        }
        self.0.push(Move { item, destination: destination.node, path, rest });
    }

    pub(super) fn into_fix(self) -> Fix {
        let moves: Vec<&Move<'a>> = self.0.iter().collect();
        let mut fixes = Vec::new();
        for group in grouped(&moves, |it| (it.destination, it.path.first())) {
            let text = nested(&group, 0);
            let destination = group[0].destination;
            let replaced =
                group.iter().map(|it| it.item).find(|item| item.node.parent() == Some(destination));
            fixes.push(match replaced {
                Some(item) => {
                    let replacement = Fix::splice(item.node, item.node.span(), text);
                    replacement.and(Fix::room_for_block(item)).and(Fix::set_apart(item))
                }
                None => Fix::append(destination, text),
            });
            fixes.extend(group.iter().filter(|it| Some(it.item) != replaced).map(|it| self.removal(it)));
        }
        fixes.into_iter().collect()
    }

    /// Removes the item, or its block if all of that block's items leave it.
    fn removal(&self, moved: &Move<'a>) -> Fix {
        let leaves = |item: Item<'a>| {
            self.0.iter().any(|it| it.item == item && item.node.parent() != Some(it.destination))
        };
        match moved.item.parent().filter(|block| block.parent().is_some() && block.items().all(leaves)) {
            Some(emptied) => Fix::remove(emptied.node),
            None => Fix::cut(moved.item.node, moved.item.node.span()),
        }
    }
}

/// The moves in groups with the same key, in the order of each group's first.
fn grouped<'m, 'a, K: PartialEq>(
    moves: &[&'m Move<'a>],
    key: impl Fn(&Move<'a>) -> K,
) -> Vec<Vec<&'m Move<'a>>> {
    let mut groups: Vec<Vec<&Move<'a>>> = Vec::new();
    for next in moves {
        match groups.iter_mut().find(|group| key(group[0]) == key(next)) {
            Some(group) => group.push(next),
            None => groups.push(vec![next]),
        }
    }
    groups
}

/// The text of `moves`, whose paths agree up to and including `depth`.
fn nested(moves: &[&Move<'_>], depth: usize) -> Vec<Piece> {
    let first = moves[0];
    let name = first.path.get(depth).copied().unwrap_or_default();
    if first.path.len() <= depth + 1 {
        return [pieces![name], first.rest.clone()].concat();
    }
    let inner = grouped(moves, |it| it.path.get(depth + 1));
    let lines = inner.iter().flat_map(|group| [nested(group, depth + 1), pieces!["\n"]].concat());
    [pieces![format!("{name} {{\n")], lines.collect(), pieces!["}"]].concat()
}
