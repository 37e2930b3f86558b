//! Fixes that add, remove or rename whole items. None of them loses a comment.

use super::{Fix, pieces};
use crate::syntax::{Item, Kind, Node, comma_after, comments, line_break};
use crate::text::{Piece, Span, line_end, line_start, spell};

impl Item<'_> {
    /// The span of the item together with the comment lines directly above it.
    pub(crate) fn span_with_comments(self) -> Span {
        let text = &self.node.document().text;
        let before = previous_end(self.node);
        let mut start = self.node.span().start();
        for comment in comments(text, Span::new(before, start)).into_iter().rev() {
            let own_line = text[line_start(text, comment.start())..comment.start()].trim().is_empty();
            if !own_line || text[comment.end()..start].matches('\n').count() > 1 {
                break;
            }
            start = comment.start();
        }
        Span::new(start, self.node.span().end())
    }
}

impl Fix {
    /// Removes an item or a list element, with its comma and its line. Comments inside it are kept.
    pub(crate) fn remove(node: Node<'_>) -> Self {
        let kept: Vec<Piece> =
            node.comments().into_iter().flat_map(|comment| pieces![comment, "\n"]).collect();
        if kept.is_empty() {
            return Self::cut(node, node.span());
        }
        let text = &node.document().text;
        let end = end_with_comma(text, node.span().end());
        let end = if text[end..line_end(text, end)].trim().is_empty() {
            (line_end(text, end) + 1).min(text.len())
        } else {
            end
        };
        Self::splice(node, Span::new(node.span().start(), end), kept).and(far_comma(node))
    }

    /// Removes `span`, which ends with `node`. The caller must write any comments in it somewhere else.
    pub(crate) fn cut(node: Node<'_>, span: Span) -> Self {
        let text = &*node.document().text;
        if node.document().is_json {
            // The last member has no comma after it. The pipeline removes the one left over before it.
            let end = comma_after(text, span.end()).map_or(span.end(), Span::end);
            return Self::text(node, Span::new(text[..span.start()].trim_end().len(), end), "");
        }
        let end = end_with_comma(text, span.end());
        let first = line_start(text, span.start());
        let last = line_end(text, end);
        if !text[first..span.start()].trim().is_empty() || !text[end..last].trim().is_empty() {
            // Keep the space before a closing brace, because `spread` may edit it.
            let rest = text[end..last].trim_start();
            let gap = if rest.starts_with('}') { 0 } else { last - end - rest.len() };
            return Self::text(node, Span::new(span.start(), end + gap), "").and(far_comma(node));
        }
        // The pipeline later removes any extra blank lines that this leaves.
        Self::text(node, Span::new(first, (last + 1).min(text.len())), "").and(far_comma(node))
    }

    /// Adds items to a body or a map, as its first lines.
    pub(crate) fn prepend(body: Node<'_>, items: Vec<Piece>) -> Self {
        let text = &body.document().text;
        let open = body.span().start() + 1;
        if body.document().is_json {
            let comma = if body.items().next().is_some() { "," } else { "" };
            return Self::splice(body, Span::at(open), [items, pieces![comma]].concat());
        }
        let Some(first) = body.items().next() else { return Self::append(body, items) };
        match line_break(text, Span::new(open, first.node.span().start())) {
            Some(at) => Self::splice(body, Span::at(at + 1), [items, pieces!["\n"]].concat()),
            // `spread` inserts its line break at this same offset, and another fix may have called it
            // already.
            None if first.node.span().start() == open => {
                Self::spread(body).and(Self::splice(body, Span::at(open), [items, pieces!["\n"]].concat()))
            }
            None => {
                Self::splice(body, Span::at(open), [pieces!["\n"], items].concat()).and(Self::spread(body))
            }
        }
    }

    /// Adds items to a body or a map, as its last lines.
    pub(crate) fn append(body: Node<'_>, items: Vec<Piece>) -> Self {
        let text = &body.document().text;
        let close = body.span().end() - 1;
        if body.document().is_json {
            let comma = if body.items().next().is_some() { ", " } else { "" };
            let end = Span::at(text[..close].trim_end().len());
            return Self::splice(body, end, [pieces![comma], items].concat());
        }
        // The body of a whole file has no closing brace.
        if let Some(last) = body.items().next_back().filter(|_| body.parent().is_none()) {
            return Self::add_after(last, items);
        }
        let line = line_start(text, close);
        if text[line..close].trim().is_empty() {
            return Self::splice(body, Span::at(line), [items, pieces!["\n"]].concat());
        }
        let last = Span::at(text[..close].trim_end().len());
        Self::splice(body, last, [pieces!["\n"], items].concat()).and(Self::spread(body))
    }

    /// Adds items on the lines after `item`.
    pub(crate) fn add_after(item: Item<'_>, items: Vec<Piece>) -> Self {
        let text = &item.node.document().text;
        let end = item.node.span().end();
        match item.node.parent() {
            Some(body)
                if item.node.document().is_json
                    || body.parent().is_some() && line_end(text, end) >= body.span().end() =>
            {
                Self::append(body, items)
            }
            _ => {
                let comment = comments(text, Span::new(end, line_end(text, end))).pop();
                let end = line_end(text, comment.map_or(end, Span::end));
                Self::splice(item.node, Span::at(end), [pieces!["\n"], items].concat())
            }
        }
    }

    /// Adds an argument to `block`, after `neighbour` or else at the top. `value` must also be valid JSON.
    pub(crate) fn add_argument(
        block: Item<'_>,
        neighbour: Option<Item<'_>>,
        name: &str,
        value: &str,
    ) -> Self {
        let is_json = block.node.document().is_json;
        let item = if is_json { format!("\"{name}\": {value}") } else { format!("{name} = {value}") };
        match neighbour {
            Some(neighbour) => Self::add_after(neighbour, pieces![item]),
            None => Self::prepend(block.value, pieces![item]),
        }
    }

    /// Moves a body's first item and its closing brace onto lines of their own.
    pub(crate) fn spread(body: Node<'_>) -> Self {
        let text = &body.document().text;
        let span = body.span();
        let close = span.end() - 1;
        let mut fix = Self::none();
        if let Some(first) = body.items().next().map(|first| first.node.span().start())
            && line_break(text, Span::new(span.start() + 1, first)).is_none()
        {
            fix = Self::text(body, Span::new(text[..first].trim_end().len(), first), "\n");
        }
        if !text[line_start(text, close)..close].trim().is_empty() {
            // Replacing the brace puts the line break after anything that other fixes add to the body.
            fix = fix.and(Self::text(body, Span::new(text[..close].trim_end().len(), span.end()), "\n}"));
        }
        fix
    }

    /// Replaces `item` with `blocks`, each made from one node of its value. Comments between the nodes are
    /// kept.
    pub(crate) fn one_block_each(item: Item<'_>, blocks: Vec<(Node<'_>, Vec<Piece>)>) -> Self {
        let text = &item.node.document().text;
        let mut all = Vec::new();
        let mut done = item.value.span().start();
        let count = blocks.len();
        for (index, (source, block)) in blocks.into_iter().enumerate() {
            let mut between = comments(text, Span::new(done, source.span().start())).into_iter().peekable();
            if index > 0 {
                if let Some(comment) = between.next_if(|it| !text[done..it.start()].contains('\n')) {
                    all.extend(pieces![" ", comment]);
                }
                all.push("\n\n".into());
            }
            all.extend(between.flat_map(|comment| pieces![comment, "\n"]).chain(block));
            done = source.span().end();
        }
        for comment in comments(text, Span::new(done, item.value.span().end())) {
            let starts_line = count == 0 || text[done..comment.start()].contains('\n');
            all.extend(pieces![if starts_line { "\n" } else { " " }, comment]);
        }
        // Replace the whole item, so that other transforms' edits to its key and `=` nest inside this edit.
        Self::splice(item.node, item.node.span(), all).and(Self::room_for_block(item))
    }

    /// Spreads the body around `item` over several lines, because a one-line block cannot contain a block.
    pub(crate) fn room_for_block(item: Item<'_>) -> Self {
        item.node.parent().filter(|body| body.parent().is_some()).map_or_else(Self::none, Self::spread)
    }

    /// Puts blank lines between `item` and the items next to it.
    pub(crate) fn set_apart(item: Item<'_>) -> Self {
        let text = &item.node.document().text;
        let span = item.span_with_comments();
        let start = line_start(text, span.start());
        let end = line_end(text, span.end());
        let above = text[..start].lines().next_back().unwrap_or_default().trim();
        let below = text[end..].lines().nth(1).unwrap_or_default().trim();
        let needs_above =
            !above.is_empty() && !above.ends_with('{') && text[start..span.start()].trim().is_empty();
        let rest = text[end_with_comma(text, span.end())..end].trim_start();
        let ends_line = rest.is_empty() || rest.starts_with('#') || rest.starts_with("//");
        let needs_below = !below.is_empty() && !below.starts_with('}') && ends_line;
        let lines = [needs_above.then_some(start), needs_below.then_some(end + 1)];
        lines.into_iter().flatten().map(|at| Self::insert(item.node, at, "\n")).collect()
    }

    /// Renames a key or a label. A label is always written with quotes.
    pub(crate) fn rename(key: Node<'_>, name: &str) -> Self {
        let is_label = key.parent().and_then(Node::as_item).is_some_and(|item| item.key() != key);
        let text = if is_label || key.document().is_json { spell::quoted(name) } else { spell::key(name) };
        Self::text(key, key.span(), text)
    }
}

/// The end of the sibling before `node`. For a first child, the offset after the opening bracket.
fn previous_end(node: Node<'_>) -> usize {
    let Some(parent) = node.parent() else { return 0 };
    let (Kind::Object(siblings) | Kind::List(siblings)) = parent.kind() else { return node.span().start() };
    match siblings.partition_point(|sibling| *sibling < node.id()).checked_sub(1) {
        Some(before) => node.at(siblings[before]).span().end(),
        None => parent.span().start() + usize::from(parent.parent().is_some()),
    }
}

fn end_with_comma(text: &str, end: usize) -> usize {
    let rest = text[end..].trim_start_matches([' ', '\t']);
    if rest.starts_with(',') { text.len() - rest.len() + 1 } else { end }
}

/// Removes the comma after `node` if a comment or a line break separates the two, as after a heredoc.
fn far_comma(node: Node<'_>) -> Fix {
    let text = &node.document().text;
    let end = node.span().end();
    let comma = comma_after(text, end).filter(|_| end_with_comma(text, end) == end);
    comma.map_or_else(Fix::none, |comma| Fix::text(node, comma, ""))
}
