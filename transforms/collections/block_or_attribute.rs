use rustc_hash::FxHashSet;

use crate::analysis::values::Shape;
use crate::analysis::{Context, Role, Slice};
use crate::migration::{Detail, Message};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform, unknown_provider};
use crate::syntax::{Item, Language, Node, line_break};
use crate::text::Span;
use crate::text::spell::provider_of;

transform! {
    name: "block-or-attribute",
    stage: Repair,

    /// Adds `=` before a map argument, and removes it before a nested block.
    ///
    /// 0.11 accepts both forms for both. In 1.x, the provider's schema decides which form is valid. A list of
    /// maps that is assigned to a nested block becomes one block for each map.
    ///
    /// ```diff
    ///  resource "aws_s3_bucket" "site" {
    /// -  tags {
    /// +  tags = {
    ///      Team = "web"
    ///    }
    ///
    /// -  versioning = {
    /// +  versioning {
    ///      enabled = true
    ///    }
    ///  }
    /// ```
    ///
    /// ## When to review
    ///
    /// If tflift has no schema for the provider, it has to guess. Pass the output of `terraform providers
    /// schema -json` with `--schema` to be sure.
    pub(crate) struct BlockOrAttribute;
}

impl Transform for BlockOrAttribute {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for item in slice.items().filter(|item| !item.node.document().is_json) {
            let role = cx.role(item);
            let fix = match role {
                Role::Section(_) | Role::MetaBlock | Role::Block(_) if item.equals().is_some() => {
                    as_blocks(item)
                }
                Role::Argument(_) | Role::Meta | Role::Stored | Role::Entry if item.equals().is_none() => {
                    as_attribute(cx, item)
                }
                Role::Block(None) | Role::Argument(None) => Fix::none(),
                _ => continue,
            };
            let is_guess = matches!(role, Role::Block(None) | Role::Argument(None))
                && cx.is_legacy(item.node)
                && has_body(item);
            let top = is_guess.then(|| item.node.top_item()).flatten();
            match top.filter(|top| top.name() != "terraform" && item.parent() == Some(*top)) {
                Some(top) => drop(findings.review(item.key(), fix, guess_message(cx, top, item))),
                None => findings.safe(item.key(), fix),
            }
        }
    }
}

fn has_body(item: Item<'_>) -> bool {
    item.value.is_object()
        || item.value.as_list().is_some_and(|elements| elements.iter().any(|element| element.is_object()))
}

fn guess_message<'a>(cx: &Context<'a>, top: Item<'a>, item: Item<'a>) -> Message {
    let type_name = top.label(0);
    if cx.schema(top).is_none() {
        let guess = format!("which items of `{type_name}` are nested blocks, and which are maps");
        return unknown_provider(provider_of(type_name), guess);
    }
    Message::from(
        "tflift's schemas lack some items, so it guessed which are nested blocks and which are maps",
    )
    .with(Detail::Help, "pass the output of `terraform providers schema -json` with `--schema` to be sure")
    .about(format!("`{}` in `{type_name}`", item.name()))
}

/// Whether `block` is repeated or has labels, or holds such a block.
fn is_ambiguous(block: Item<'_>) -> bool {
    let namesakes =
        block.node.parent().into_iter().flat_map(Node::items).filter(|it| it.name() == block.name());
    block.labels().len() > 0
        || namesakes.count() > 1
        || block.items().filter(|it| it.equals().is_none()).any(is_ambiguous)
}

fn as_attribute<'a>(cx: &Context<'a>, item: Item<'a>) -> Fix {
    // In modern code, repeated or labelled blocks in place of a map have no single correct repair.
    let outermost = || {
        let outer = std::iter::successors(Some(item), |it| it.parent());
        outer
            .take_while(|it| {
                matches!(cx.role(*it), Role::Argument(_) | Role::Meta | Role::Stored | Role::Entry)
            })
            .last()
    };
    if item.node.document().language == Language::Modern && outermost().is_some_and(is_ambiguous) {
        return Fix::none();
    }
    let after_key = item.key().span().end();
    let gap = if item.node.source(Span::new(after_key, after_key + 1)).trim().is_empty() { "" } else { " " };
    let mut fix = Fix::insert(item.node, after_key, format!(" ={gap}"));
    // `a "b" { }` is `a = { "b" = { } }`.
    for label in item.labels() {
        fix = fix.and(Fix::insert(item.node, label.span().start(), "{ ")).and(Fix::insert(
            item.node,
            label.span().end(),
            " =",
        ));
    }
    if item.labels().len() > 0 {
        fix = fix.and(Fix::insert(item.node, item.node.span().end(), " }".repeat(item.labels().len())));
    }
    match cx.wanted_shape(item.value) {
        Shape::List if item.labels().len() == 0 => fix.and(Fix::wrap(item.value, "[", "]")),
        _ => fix,
    }
}

fn as_blocks(item: Item<'_>) -> Fix {
    let Some(equals) = item.equals() else { return Fix::none() };
    let is_modern = item.node.document().language == Language::Modern;
    let bodies = item.value.elements_or_self();
    // 1.x allows no commas or quoted names in a block. `block-forms` removes them, but only from 0.11 code.
    let is_plain = |body: &Node<'_>| body.is_object() && (!is_modern || is_valid_body(*body));
    if !bodies.iter().all(is_plain) {
        return Fix::none();
    }
    match bodies.as_slice() {
        [] => Fix::remove(item.node),
        _ if item.value.is_object() => {
            let key_end = item.node.span().start()
                + item.node.source(Span::new(item.node.span().start(), equals.start())).trim_end().len();
            let has_break = item.node.source(item.key().span().until(equals)).contains('\n');
            let gap =
                if item.node.source(Span::new(equals.end(), equals.end() + 1)) == "{" { " " } else { "" };
            Fix::text(
                item.node,
                Span::new(if has_break { equals.start() } else { key_end }, equals.end()),
                gap,
            )
            .and(Fix::room_for_block(item))
        }
        _ => Fix::one_block_each(
            item,
            bodies.iter().map(|body| (*body, pieces![format!("{} ", item.name()), body.span()])).collect(),
        ),
    }
}

/// Whether the text of this map is also valid as the body of a block.
fn is_valid_body(body: Node<'_>) -> bool {
    let text = &body.document().text;
    let ends_plainly = |item: Item<'_>| {
        text[item.node.span().end()..].trim_start_matches([' ', '\t']).starts_with(['\n', '#', '/'])
    };
    let starts_below = body.items().next().is_none_or(|first| {
        line_break(text, Span::new(body.span().start(), first.node.span().start())).is_some()
    });
    let mut names = FxHashSet::default();
    starts_below
        && body.items().all(|item| {
            item.key().text() == item.name()
                && item.equals().is_some_and(|it| it.of(text) == "=")
                && ends_plainly(item)
                && names.insert(item.name())
        })
}
