//! Rewrites blocks, maps and lists in today's syntax, with one item a line.

use super::strings;
use crate::rewrite::Fix;
use crate::syntax::{Document, Item, Kind, Node, comments};
use crate::terraform::terragrunt::{Form, form, lists_commands};
use crate::text::{Span, spell};

/// Reduces the file to the settings in `body` and to the comments in `outer`, which lie around them.
pub(super) fn convert_file(settings: &Document, body: Span, outer: Vec<Span>) -> Fix {
    let root = settings.root();
    let mut comments = outer;
    comments.extend(comments_between_items(root, body));
    items(root, Some(""), Span::new(0, settings.text.len()), comments)
}

fn comments_between_items(object: Node<'_>, inside: Span) -> Vec<Span> {
    let mut found = Vec::new();
    let mut start = inside.start();
    for next in object.items().map(|item| item.node.span()).chain([Span::at(inside.end())]) {
        found.extend(comments(&object.document().text, Span::new(start, next.start())));
        start = next.end();
    }
    found
}

/// `block` is the name of the block that `object` is the body of, or `None` for a map.
fn body(object: Node<'_>, block: Option<&str>) -> Fix {
    let inside = Span::new(object.span().start() + 1, object.span().end() - 1);
    items(object, block, inside, comments_between_items(object, inside))
}

/// Converts the items of `object`, and replaces all other text of `inside` with `comments` and line breaks.
fn items(object: Node<'_>, block: Option<&str>, inside: Span, mut comments: Vec<Span>) -> Fix {
    let has_effect = |item: &Item<'_>| match block.map(|block| form(block, item.name())) {
        Some(None) => false,
        Some(Some(Form::Scalar)) => object.items().rfind(|it| it.name() == item.name()) == Some(*item),
        _ => true,
    };
    let (kept, ignored): (Vec<_>, Vec<_>) = object.items().partition(has_effect);
    comments.extend(ignored.iter().flat_map(|item| item.node.comments()));
    comments.sort();

    let mut fixes = Vec::new();
    let mut start = inside.start();
    for next in kept.iter().map(Some).chain([None]) {
        let span = Span::new(start, next.map_or(inside.end(), |item| item.node.span().start()));
        let gap = Gap {
            span,
            comments: comments.iter().copied().filter(|comment| span.contains(*comment)).collect(),
            is_first: start == inside.start(),
            is_last: next.is_none(),
        };
        fixes.push(Fix::text(object, span, gap.rewritten(object)));
        if let Some(item) = next {
            fixes.push(convert_item(*item, block.and_then(|block| form(block, item.name()))));
            start = item.node.span().end();
        }
    }
    fixes.into_iter().collect()
}

/// The text between two items, or between an item and the edge of its body.
struct Gap {
    span: Span,
    comments: Vec<Span>,
    is_first: bool,
    is_last: bool,
}

impl Gap {
    /// The comments and the blank lines of the gap, ending in a line break.
    fn rewritten(&self, object: Node<'_>) -> String {
        let starts_file = self.is_first && object.parent().is_none();
        let mut text = String::new();
        let mut from = self.span.start();
        for comment in self.comments.iter().map(Some).chain([None]) {
            let before = object.source(Span::new(from, comment.map_or(self.span.end(), |it| it.start())));
            let has_blank_line = before.replace([' ', '\t'], "").contains("\n\n");
            let opens = self.is_first && text.is_empty();
            let closes = self.is_last && comment.is_none();
            text += match comment {
                _ if opens && (starts_file || closes) => "",
                Some(_) if !before.contains('\n') => " ",
                _ if has_blank_line && !opens && !closes => "\n\n",
                _ => "\n",
            };
            if let Some(comment) = comment {
                text += object.source(*comment);
                from = comment.end();
            }
        }
        text
    }
}

/// `form` is `None` for an entry of a map.
fn convert_item(item: Item<'_>, form: Option<Form>) -> Fix {
    let is_block = matches!(form, Some(Form::Block | Form::NamedBlock));
    let name = item.name();
    let labels: Vec<&str> = item.labels().map(|label| label.literal().unwrap_or(label.text())).collect();
    let mut head = match form {
        Some(Form::Block) if name == "include" => "include \"root\" ".to_owned(),
        Some(Form::NamedBlock) => format!("{name} {} ", spell::quoted(&labels.concat())),
        Some(Form::Block) => format!("{name} "),
        _ if name.is_empty() => format!("({}) = ", strings::convert(item.key())),
        _ => format!("{} = ", spell::key(name)),
    };
    // In a map, `a "b" { }` is short for `a = { b = { } }`.
    let mut tail = String::new();
    for label in labels.iter().filter(|_| !is_block) {
        head += &format!("{{\n{} = ", spell::key(label));
        tail += "\n}";
    }
    let head_span = Span::new(item.node.span().start(), item.value.span().start());
    let inner_comments = item.node.comments().into_iter().filter(|comment| head_span.contains(*comment));
    let above: String = inner_comments.map(|comment| format!("{}\n", item.node.source(comment))).collect();
    let mut fix = Fix::text(item.node, head_span, above + &head);
    if !tail.is_empty() {
        let closing_brace = Span::new(item.node.span().end() - 1, item.node.span().end());
        fix = fix.and(Fix::text(item.node, closing_brace, format!("}}{tail}")));
    }
    fix.and(if is_block { body(item.value, Some(name)) } else { value(item.value) })
}

fn value(node: Node<'_>) -> Fix {
    match node.kind() {
        Kind::Object(_) => body(node, None),
        Kind::List(_) if node.children().into_iter().any(is_list_of_commands) => {
            Fix::text(node, node.span(), spliced(node))
        }
        Kind::List(_) => node.children().into_iter().map(value).collect(),
        _ => Fix::text(node, node.span(), strings::convert(node)),
    }
}

fn is_list_of_commands(element: Node<'_>) -> bool {
    element.peel().function().is_some_and(lists_commands)
}

/// 0.18 spliced a list of commands into the list around it.
fn spliced(list: Node<'_>) -> String {
    let elements = list.children();
    let mut lists = Vec::new();
    for run in elements.chunk_by(|left, right| !is_list_of_commands(*left) && !is_list_of_commands(*right)) {
        let words = run.iter().map(|element| strings::convert(*element)).collect::<Vec<_>>().join(", ");
        lists.push(if is_list_of_commands(run[0]) { words } else { format!("[{words}]") });
    }
    let comments: String = list.comments().into_iter().map(|it| format!("{}\n", list.source(it))).collect();
    match &lists[..] {
        [only] if comments.is_empty() => only.clone(),
        _ if comments.is_empty() => format!("concat({})", lists.join(", ")),
        _ => format!("concat(\n{comments}{},\n)", lists.join(",\n")),
    }
}
