use crate::analysis::{Context, Role, Section, Slice};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::{Item, Kind, Language, Node, comments};
use crate::text::{Span, spare_commas, spell};

transform! {
    name: "block-forms",
    stage: Syntax,

    /// Adds and removes the commas, quotes and line breaks of blocks and maps, as 1.x requires.
    ///
    /// 0.11 allows commas between arguments, no commas between map entries, a line break anywhere, and any
    /// name with or without quotes. 1.x requires one argument per line. Block labels get quotes, and argument
    /// names lose them.
    ///
    /// ```diff
    /// -variable region { default = "east", "description" = "Where to run" }
    /// +variable "region" {
    /// +  default     = "east"
    /// +  description = "Where to run"
    /// +}
    /// ```
    pub(crate) struct BlockForms;
}

impl Transform for BlockForms {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for stretch in slice.stretches().filter(|it| it.document.language == Language::Legacy) {
            for node in stretch.nodes() {
                let fix = match (node.kind(), node.as_item()) {
                    _ if stretch.document.is_json && node.parent().is_none() => strict_json(node),
                    _ if stretch.document.is_json => continue,
                    (Kind::Object(_), _) if has_one_item_per_line(node) => continue,
                    (_, Some(item)) if has_plain_header(item) => continue,
                    (_, Some(item)) => requote_names(cx, item).and(one_line_header(item)),
                    (Kind::Object(_), _) if is_body(cx, node) => body(cx, node),
                    (Kind::Object(_), _) => map(node),
                    (Kind::List(_), _) if !holds_blocks(cx, node) => list(node),
                    _ => continue,
                };
                findings.safe(node, fix);
            }
        }
    }
}

/// Whether only line breaks and indentation separate the items. Most bodies are like this and need no fix.
fn has_one_item_per_line(object: Node<'_>) -> bool {
    let span = object.span();
    // The top level of a file has no braces.
    let inset = usize::from(object.parent().is_some());
    let mut done = span.start() + inset;
    object.items().map(|item| item.node.span()).chain([Span::at(span.end() - inset)]).all(|next| {
        let gap = object.source(Span::new(std::mem::replace(&mut done, next.end()), next.start()));
        gap.starts_with('\n') && gap.bytes().all(|byte| byte.is_ascii_whitespace())
    })
}

/// Whether the item has a bare name and quoted labels, on the line where its value starts.
fn has_plain_header(item: Item<'_>) -> bool {
    let is_bare = |key: Node<'_>| matches!(key.kind(), Kind::Name);
    let after_name = item.node.source(item.key().span().until(item.value.span()));
    is_bare(item.key()) && !item.labels().any(is_bare) && !after_name.bytes().any(|byte| byte == b'\n')
}

fn is_block(role: Role<'_>) -> bool {
    matches!(role, Role::Section(_) | Role::MetaBlock | Role::Block(_))
}

/// Whether `list` is the value of a block that is written like an argument, as in `ingress = [...]`.
pub(crate) fn holds_blocks<'a>(cx: &Context<'a>, list: Node<'a>) -> bool {
    list.parent().and_then(Node::as_item).is_some_and(|item| is_block(cx.role(item)))
}

/// Whether `object` is the body of a file or a block, as opposed to a map.
fn is_body<'a>(cx: &Context<'a>, object: Node<'a>) -> bool {
    object.parent().is_none_or(|parent| {
        holds_blocks(cx, if matches!(parent.kind(), Kind::List(_)) { parent } else { object })
    })
}

/// Removes the quotes from the name of an argument or block, and adds them to a block's labels.
fn requote_names<'a>(cx: &Context<'a>, item: Item<'a>) -> Fix {
    let role = cx.role(item);
    let is_bare = |key: &Node<'_>| matches!(key.kind(), Kind::Name);
    let mut fix = Fix::none();
    if !matches!(role, Role::Entry) && !is_bare(&item.key()) && spell::is_identifier(item.name()) {
        fix = Fix::text(item.node, item.key().span(), item.name());
    }
    let bare_labels = item
        .labels()
        .filter(is_bare)
        .filter(|_| is_block(role) && !matches!(role, Role::Section(Section::Other)));
    bare_labels.map(|label| Fix::text(label, label.span(), spell::quoted(label.text()))).fold(fix, Fix::and)
}

/// Puts the keys, the `=` and the start of the value on one line. Comments between them move above it.
fn one_line_header(item: Item<'_>) -> Fix {
    let header = Span::new(item.node.span().start(), item.value.span().start());
    if !item.node.source(header).contains('\n') {
        return Fix::none();
    }
    let mut marks: Vec<Span> =
        [item.key()].into_iter().chain(item.labels()).map(Node::span).chain(item.equals()).collect();
    marks.push(item.value.span());
    let gaps = marks
        .windows(2)
        .map(|pair| pair[0].until(pair[1]))
        .filter(|gap| item.node.source(*gap).contains('\n'));
    gaps.map(|gap| {
        let kept: String = comments(&item.node.document().text, gap)
            .into_iter()
            .flat_map(|it| [item.node.source(it), "\n"])
            .collect();
        let moved = if kept.is_empty() { Fix::none() } else { Fix::insert(item.node, header.start(), kept) };
        Fix::text(item.node, gap, " ").and(moved)
    })
    .collect()
}

/// The gap after each child, up to the next child or the closing bracket, and whether it is the last gap.
fn gaps(container: Node<'_>) -> Vec<(Gap, bool)> {
    let children = container.children();
    let close = Span::at(container.span().end() - usize::from(container.parent().is_some()));
    let next = children.iter().skip(1).map(|next| (next.span(), false)).chain([(close, true)]);
    children
        .iter()
        .zip(next)
        .map(|(child, (next, last))| (Gap::new(container, child.span().until(next)), last))
        .collect()
}

struct Gap {
    span: Span,
    commas: Vec<usize>,
    /// The first line break outside a `/* */` comment.
    line_break: Option<usize>,
}

impl Gap {
    fn new(near: Node<'_>, span: Span) -> Self {
        let comments = comments(&near.document().text, span);
        let in_code = |at: &usize| !comments.iter().any(|comment| comment.range().contains(at));
        let find =
            |mark| near.source(span).match_indices(mark).map(|(at, _)| span.start() + at).filter(in_code);
        Self { span, commas: find(',').collect(), line_break: find('\n').next() }
    }

    fn without_commas(&self, near: Node<'_>, keep: usize) -> Fix {
        self.commas.iter().skip(keep).map(|at| Fix::text(near, Span::new(*at, at + 1), "")).collect()
    }
}

fn body<'a>(cx: &Context<'a>, body: Node<'a>) -> Fix {
    let mut fix = Fix::none();
    for (gap, last) in gaps(body) {
        fix = fix.and(gap.without_commas(body, 0));
        if gap.line_break.is_none() && !last {
            let end = gap.span.start() + body.source(gap.span).trim_end().len();
            fix = fix.and(Fix::text(body, Span::new(end, gap.span.end()), "\n"));
        }
    }
    // 1.x allows a block on one line only if it holds at most one argument. An argument that contains a
    // comment does not count as simple, because another rewrite may put that comment on its own line.
    let stays_on_its_line = |item: Item<'a>| {
        let may_grow = item.value.items().next().is_some() || is_block(cx.role(item));
        item.equals().is_some() && !may_grow && item.node.comments().is_empty()
    };
    let is_simple = body.items().count() <= 1 && body.items().all(stays_on_its_line);
    if body.parent().is_some() && (!is_simple || body.text().contains('\n')) {
        fix.and(Fix::spread(body))
    } else {
        fix
    }
}

fn map(map: Node<'_>) -> Fix {
    let separated = |(gap, last): (Gap, bool)| match (gap.commas.first(), gap.line_break) {
        (None, None) if !last => Fix::insert(map, gap.span.start(), ","),
        (Some(comma), Some(line_break)) if *comma > line_break => gap.without_commas(map, 0),
        _ => Fix::none(),
    };
    gaps(map).into_iter().map(separated).collect()
}

fn list(list: Node<'_>) -> Fix {
    let open = list.span().start() + 1;
    let close = list.span().end() - 1;
    let first = list.children().first().map_or(close, |first| first.span().start());
    let separated = |(gap, last): (Gap, bool)| match gap.commas.len() {
        0 if !last => Fix::insert(list, gap.span.start(), ","),
        _ => gap.without_commas(list, 1),
    };
    gaps(list)
        .into_iter()
        .map(separated)
        .fold(Gap::new(list, Span::new(open, first)).without_commas(list, 0), Fix::and)
}

/// Repairs an empty file and trailing commas, both of which 0.11's JSON parser accepts and 1.x rejects.
fn strict_json(root: Node<'_>) -> Fix {
    if root.span().is_empty() {
        return Fix::text(root, Span::new(0, root.document().text.len()), "{}\n");
    }
    let commas = spare_commas::drop_all(&root.document().text);
    commas
        .into_iter()
        .map(|comma| Fix::text(root, Span::new(comma.span.end() - 1, comma.span.end()), ""))
        .collect()
}
