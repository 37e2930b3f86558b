//! Writes the new form of one argument.

use crate::analysis::{Context, Reference};
use crate::rewrite::{Fix, pieces};
use crate::schema::upgrades::ValueEdit;
use crate::syntax::{Item, Kind, Node, Quoting};
use crate::text::{Piece, Precedence, Span};
use crate::transforms::upgrade::bodies::is_dynamic;
use crate::transforms::upgrade::conditions::{as_bool, may_be_empty, may_be_null};

/// Gives `item` its new name and value, in the same place.
pub(super) fn renamed<'a>(cx: &Context<'a>, item: Item<'a>, name: &str, edit: &ValueEdit) -> Fix {
    if is_dynamic(item) {
        let Some(label) = item.labels().next().filter(|_| matches!(edit, ValueEdit::Keep)) else {
            return Fix::none();
        };
        // The content still uses the old name for the iterator.
        let iterator = match item.get("iterator") {
            Some(_) => Fix::none(),
            None => Fix::add_argument(item, item.get("for_each"), "iterator", item.label(0)),
        };
        return Fix::rename(label, name).and(iterator);
    }
    let key = if name == item.name() { Fix::none() } else { Fix::rename(item.key(), name) };
    match edit {
        ValueEdit::Keep => key,
        ValueEdit::Choice { if_false: "null", .. } if as_bool(item.value) == Some(false) => {
            Fix::remove(item.node)
        }
        ValueEdit::OtherAttribute { type_name, name } => id_read(cx, item.value, type_name)
            .map_or_else(Fix::none, |id| key.and(Fix::text(item.value, id, *name))),
        _ if item.node.document().is_json || item.equals().is_none() => Fix::none(),
        _ => {
            let is_block = matches!(edit, ValueEdit::Url);
            let text = [pieces![name], after_name(cx, item, edit)].concat();
            let room = if is_block { Fix::room_for_block(item) } else { Fix::none() };
            Fix::splice(item.node, item.node.span(), text).and(room)
        }
    }
}

/// What follows the new name: `=` and the value, or the body of a block.
pub(super) fn after_name<'a>(cx: &Context<'a>, item: Item<'a>, edit: &ValueEdit) -> Vec<Piece> {
    let value = item.value;
    let new = match edit {
        ValueEdit::Keep if item.equals().is_none() => return pieces![" ", value.span()],
        ValueEdit::Url => return url_block(value),
        ValueEdit::Keep | ValueEdit::OtherAttribute { .. } => pieces![value.span()],
        ValueEdit::Template(text) => match value.as_list().as_deref() {
            Some(&[only]) if *text == "one(VALUE)" && value.comments().is_empty() => pieces![only.span()],
            _ => filled_in(text, value),
        },
        ValueEdit::Suffix(suffix) => match value.kind() {
            Kind::Template(Quoting::Quotes, _) => {
                pieces![Span::new(value.span().start(), value.span().end() - 1), *suffix, "\""]
            }
            _ => pieces!["\"${", value, format!("}}{suffix}\"")],
        },
        ValueEdit::Choice { if_true, if_false } => match as_bool(value) {
            Some(is_true) => pieces![if is_true { *if_true } else { *if_false }],
            None if may_be_null(cx, value) => {
                pieces!["coalesce(", value, format!(", false) ? {if_true} : {if_false}")]
            }
            None => pieces![value.operand(Precedence::Or), format!(" ? {if_true} : {if_false}")],
        },
    };
    [pieces![" = "], new].concat()
}

/// The span of `id`, if `value` is the `id` of one instance of a resource of `type_name`.
fn id_read<'a>(cx: &Context<'a>, value: Node<'a>, type_name: &str) -> Option<Span> {
    let read =
        value.call_to("element").and_then(|arguments| arguments.first().copied()).unwrap_or(value.peel());
    let mut resources = read.descendants().filter_map(Reference::of).filter_map(|it| cx.resource(&it));
    let resource = resources.find(|resource| resource.block.label(0) == type_name)?;
    let found =
        cx.attribute_reads(resource).found.into_iter().find(|it| it.node == read && it.name() == "id");
    found.map(|id| id.step.span)
}

/// `template` with `value` in place of each `VALUE`.
fn filled_in(template: &str, value: Node<'_>) -> Vec<Piece> {
    let operand = if value.is_heredoc() { pieces![value, "\n"] } else { pieces![value] };
    let texts: Vec<Vec<Piece>> = template.trim_end().split("VALUE").map(|text| pieces![text]).collect();
    texts.join(&operand[..])
}

fn url_block(url: Node<'_>) -> Vec<Piece> {
    let scheme = ["https", "http"].into_iter().find(|it| url.text().starts_with(&format!("\"{it}://")));
    let arguments = match scheme {
        Some(scheme) => {
            let host = Span::new(url.span().start() + format!("\"{scheme}://").len(), url.span().end());
            pieces!["\"", host, format!("\nprotocol = \"{scheme}\"")]
        }
        None if url.literal().is_some() => pieces![url],
        None => filled_in(
            "replace(VALUE, \"/^https?:///\", \"\")\nprotocol = try(regex(\"^(https?)://\", VALUE)[0], null)",
            url,
        ),
    };
    [pieces![" {\nhost_name = "], arguments, pieces!["\n}"]].concat()
}

/// Replaces the argument with the text of a rule.
pub(super) fn written(item: Item<'_>, text: &str) -> Fix {
    let replacement = Fix::splice(item.node, item.node.span(), filled_in(text, item.value));
    if text.contains('{') {
        replacement.and(Fix::room_for_block(item)).and(Fix::set_apart(item))
    } else {
        replacement
    }
}

/// Turns a list of maps into blocks named `name`, which are written out if the list is.
pub(super) fn blocks(item: Item<'_>, name: &str, arguments: &[&str]) -> Fix {
    let is_body = |map: &Node<'_>| {
        let is_argument = |entry: Item<'_>| {
            let rest = map.source(Span::new(entry.node.span().end(), map.span().end()));
            matches!(entry.key().kind(), Kind::Name) && !rest.trim_start().starts_with(',')
        };
        map.text().contains('\n') && map.items().count() == arguments.len() && map.items().all(is_argument)
    };
    if let Some(maps) = item.value.as_list().filter(|maps| maps.iter().all(is_body)) {
        let blocks = maps.into_iter().map(|map| (map, pieces![format!("{name} "), map.span()])).collect();
        return Fix::one_block_each(item, blocks).and(Fix::set_apart(item));
    }
    let content: String = arguments.iter().map(|it| format!("{it} = {name}.value.{it}\n")).collect();
    written(item, &format!("dynamic \"{name}\" {{\nfor_each = VALUE\n\ncontent {{\n{content}}}\n}}"))
}

/// Replaces the empty strings that the argument can be with null.
pub(super) fn null_for_empty<'a>(cx: &Context<'a>, item: Item<'a>) -> Fix {
    let is_block_argument = item.parent().is_some_and(|block| block.equals().is_none());
    if item.value.literal() == Some("") && is_block_argument {
        return Fix::remove(item.node);
    }
    without_empty(cx, item.value.peel())
}

fn without_empty<'a>(cx: &Context<'a>, value: Node<'a>) -> Fix {
    match value.kind() {
        _ if !may_be_empty(cx, value) => Fix::none(),
        _ if value.literal() == Some("") => Fix::replace(value, "null"),
        Kind::Conditional(_, yes, no) => {
            [yes, no].into_iter().map(|branch| without_empty(cx, value.at(branch).peel())).collect()
        }
        _ => {
            let text = pieces![value.operand(Precedence::Comparison), " != \"\" ? ", value, " : null"];
            Fix::expression(value, Precedence::Conditional, text)
        }
    }
}

/// Replaces the "1" and "0" that `value` can be with true and false.
pub(super) fn bool_for_digit<'a>(cx: &Context<'a>, value: Node<'a>) -> Fix {
    const LOOKUP: &str = "try({ \"1\" = true, \"0\" = false }[";
    let is_digit = |text: &str| matches!(text, "0" | "1");
    let text = value.literal().unwrap_or(value.text());
    match value.kind() {
        _ if is_digit(text) => Fix::replace(value, if text == "1" { "true" } else { "false" }),
        Kind::Conditional(_, yes, no) => {
            [yes, no].into_iter().map(|branch| bool_for_digit(cx, value.at(branch).peel())).collect()
        }
        _ if text.starts_with(LOOKUP) || !cx.value(value).texts().any(is_digit) => Fix::none(),
        _ => Fix::expression(value, Precedence::Term, pieces![LOOKUP, value, "], ", value, ")"]),
    }
}
