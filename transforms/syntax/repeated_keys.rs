use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::seen::Seen;
use crate::analysis::values::Shape;
use crate::analysis::{Context, Role};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::syntax::{FileKind, Item, Kind, Language, Node};
use crate::text::{Piece, Span, line_end, line_start};

transform! {
    name: "repeated-keys",
    stage: Prepare,

    /// Combines the definitions of an argument that is set more than once, which 1.x rejects.
    ///
    /// In 0.11 the last string wins, lists are concatenated and maps are merged. For meta-arguments such as
    /// `count` and `source`, the first definition wins. Inside a variable's default map, the last entry
    /// always wins.
    ///
    /// ```diff
    ///  resource "random_shuffle" "zones" {
    /// -  seed  = "old"
    ///    seed  = "new"
    /// -  input = ["a"]
    /// -  input = ["b"]
    /// +  input = ["a", "b"]
    ///  }
    /// ```
    pub(crate) struct RepeatedKeys;
}

impl Transform for RepeatedKeys {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for document in cx.documents().filter(|document| document.language == Language::Legacy) {
            let mut removed = FxHashSet::default();
            // Visit outer bodies first, so that nothing is merged into an item that has been removed.
            for body in document
                .nodes()
                .rev()
                .filter(|node| matches!(node.kind(), Kind::Object(items) if items.len() > 1))
            {
                for items in repeats(cx, body) {
                    if items[0].node.ancestors().any(|outer| removed.contains(&outer)) {
                        continue;
                    }
                    if items.iter().any(|item| item.labels().len() > 0) {
                        findings.manual(
                            items[1].node,
                            "this key is set more than once. 0.11 merged the maps, but 1.x does not. Combine them \
                             into one map",
                        );
                        continue;
                    }
                    findings.safe(items[1].key(), combine(cx, &items, &mut removed));
                }
            }
        }
    }
}

/// Groups of items in `body` that share a name which 1.x allows only once.
fn repeats<'a>(cx: &Context<'a>, body: Node<'a>) -> Vec<Vec<Item<'a>>> {
    let mut seen = Seen::default();
    let must_be_unique = |item: &Item<'a>| match cx.role(*item) {
        Role::Section(_) => false,
        // In JSON, 1.x reads only a real block several times.
        Role::Block(field) => field
            .is_some_and(|field| field.ty.object().is_some() || !field.is_block && body.document().is_json),
        Role::MetaBlock => item.name() == "connection",
        _ => item.key().literal().is_some_and(|name| name != "//"),
    };
    if body.parent().is_none() && body.document().kind == FileKind::Configuration
        || body.items().all(|item| seen.insert(item.name()))
    {
        return Vec::new();
    }
    let mut by_name: FxHashMap<&str, Vec<Item<'a>>> = FxHashMap::default();
    body.items().filter(must_be_unique).for_each(|item| by_name.entry(item.name()).or_default().push(item));
    let mut sets: Vec<_> = by_name.into_values().filter(|items| items.len() > 1).collect();
    sets.sort_by_key(|items| items[0].node.span());
    sets
}

fn combine<'a>(cx: &Context<'a>, items: &[Item<'a>], removed: &mut FxHashSet<Node<'a>>) -> Fix {
    let first = items[0];
    let later = &items[1..];
    let mut remove = |items: &[Item<'a>]| {
        removed.extend(items.iter().map(|item| item.node));
        items.iter().map(|item| Fix::remove(item.node)).collect::<Fix>()
    };
    let is_in = |kinds: &[&str]| first.parent().is_some_and(|block| kinds.contains(&block.name()));
    let is_collection = |item: &Item<'_>| item.value.is_object() || item.value.as_list().is_some();
    match cx.role(first) {
        Role::MetaBlock => return remove(later),
        Role::Meta
            if is_in(&["resource", "data", "module", "provider", "output"])
                && first.name() != "sensitive" =>
        {
            return remove(later);
        }
        _ if !items.iter().all(is_collection) || is_entry_of_default(first) => {
            return remove(&items[..items.len() - 1]);
        }
        _ => {}
    }
    let cuts = later.iter().map(|item| Fix::cut(item.node, item.span_with_comments())).collect::<Fix>();
    if !items.iter().all(|item| item.value.is_object()) || cx.wanted_shape(first.value) == Shape::List {
        return cuts.and(joined(items));
    }
    let mut keys = FxHashSet::default();
    let mut overridden = Vec::new();
    for item in items.iter().rev() {
        overridden.extend(item.items().filter(|entry| keys.contains(entry.name())));
        keys.extend(item.items().map(Item::name).filter(|name| !name.is_empty()));
    }
    let moved: Vec<_> = later.iter().filter_map(|item| contents(*item)).collect();
    cuts.and(remove(&overridden)).and(merged(first.value, moved))
}

fn is_entry_of_default(item: Item<'_>) -> bool {
    let default = item.parent().filter(|outer| outer.name() == "default" && outer.value.is_object());
    default.and_then(Item::parent).is_some_and(|block| block.name() == "variable" && block.parent().is_none())
}

/// Appends the `moved` entries, each a series of whole lines, to `map`.
fn merged(map: Node<'_>, moved: Vec<Vec<Piece>>) -> Fix {
    let text = &map.document().text;
    let close = map.span().end() - 1;
    let line = line_start(text, close);
    match text[line..close].trim() {
        _ if moved.is_empty() => Fix::none(),
        _ if map.document().is_json => Fix::append(map, moved.join(&Piece::from(","))),
        "" => Fix::splice(map, Span::at(line), moved.concat()),
        _ => Fix::splice(map, Span::at(close), [pieces!["\n"], moved.concat()].concat()),
    }
}

/// The comments above `item`, as lines.
fn comments_above(item: Item<'_>) -> Vec<Piece> {
    let span = Span::new(item.span_with_comments().start(), item.node.span().start());
    if span.is_empty() { Vec::new() } else { pieces![item.node.source(span).trim_end(), "\n"] }
}

/// The comments above `item`, followed by the text between its braces.
fn contents(item: Item<'_>) -> Option<Vec<Piece>> {
    let text = &item.node.document().text;
    let mut start = item.value.span().start() + 1;
    let mut end = item.value.span().end() - 1;
    if text[start..line_end(text, start)].trim().is_empty() {
        start = line_end(text, start) + 1;
    }
    // Copy whole lines, so that a fix which removes an entry's line still lies inside the copied range.
    let last_line = line_start(text, end);
    let ends_line = last_line >= start && text[last_line..end].trim().is_empty();
    end = if ends_line { last_line } else { end };
    let mut all = comments_above(item);
    if !text[start..end.max(start)].trim().is_empty() {
        all.extend(pieces![Span::new(start, end), if ends_line { "" } else { "\n" }]);
    }
    (!all.is_empty()).then_some(all)
}

/// Replaces the value of the first item with one list of the elements of all `items`.
fn joined(items: &[Item<'_>]) -> Fix {
    let first = items[0];
    let is_multiline = items.iter().any(|item| item.node.source(item.span_with_comments()).contains('\n'));
    let mut elements: Vec<Vec<Piece>> = Vec::new();
    for (index, item) in items.iter().enumerate() {
        let mut before = if index > 0 { comments_above(*item) } else { Vec::new() };
        let members = item.value.elements_or_self();
        let between = item
            .value
            .comments()
            .into_iter()
            .filter(|it| members.iter().all(|member| !member.span().contains(*it)));
        let mut between = between.peekable();
        for member in &members {
            while let Some(comment) = between.next_if(|comment| comment.start() < member.span().start()) {
                before.extend(pieces![comment, "\n"]);
            }
            before.extend(pieces![member.span(), if member.is_heredoc() { "\n," } else { "," }]);
            elements.push(std::mem::take(&mut before));
        }
        elements.extend(between.map(|comment| pieces![comment]));
        elements.extend((!before.is_empty()).then_some(before));
    }
    let is_multiline = is_multiline && !first.node.document().is_json;
    let mut all = elements.join(&Piece::from(if is_multiline { "\n" } else { " " }));
    all.pop_if(|last| !is_multiline && *last == Piece::from(","));
    let equals = if first.equals().is_none() { "= " } else { "" };
    let (open, close) = if is_multiline { ("[\n", "\n]") } else { ("[", "]") };
    Fix::splice(first.node, first.value.span(), [pieces![equals, open], all, pieces![close]].concat())
}
