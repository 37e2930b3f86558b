use crate::analysis::{Context, Role, Slice};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::syntax::{BinaryOperator, Item, Kind, Language, Node};
use crate::terraform::version::Version;
use crate::text::{Piece, Precedence, spell};

transform! {
    name: "assertions",
    stage: Syntax,

    /// Replaces an assertion that relies on an invalid argument with a precondition.
    ///
    /// 0.11 checks the arguments of a resource only when its count is above 0, so an invalid one served as
    /// an error message. 1.x always checks them. The precondition fails in the same cases, with the same
    /// text, and needs Terraform 1.2.
    ///
    /// ```diff
    ///  variable "zone" {}
    ///
    ///  resource "null_resource" "check" {
    /// -  count = "${var.zone == "" ? 1 : 0}"
    /// +  count = var.zone == "" ? 1 : 0
    ///
    /// -  "ERROR: set a zone" = true
    /// +  lifecycle {
    /// +    precondition {
    /// +      condition     = var.zone != ""
    /// +      error_message = "ERROR: set a zone"
    /// +    }
    /// +  }
    ///  }
    /// ```
    pub(crate) struct Assertions;
}

/// The first Terraform version with `precondition` blocks.
const PRECONDITIONS: Version = Version(1, 2, 0);

impl Transform for Assertions {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for block in slice.blocks("resource").chain(slice.blocks("data")) {
            let Some(count) = block.get("count") else { continue };
            let messages: Vec<_> = block.items().filter(|item| is_message(cx, block, *item)).collect();
            if let Some(first) = messages.first() {
                findings.safe(
                    first.key(),
                    as_preconditions(block, count.value, &messages).requiring(PRECONDITIONS),
                );
            }
        }
    }
}

fn is_message<'a>(cx: &Context<'a>, block: Item<'a>, item: Item<'a>) -> bool {
    // In other resource types, an unknown argument may belong to another version of the provider.
    let is_null_type = matches!(block.label(0), "null_resource" | "null_data_source");
    matches!(cx.role(item), Role::Argument(None))
        && item.node.document().language == Language::Legacy
        && (!spell::is_identifier(item.name())
            || is_null_type && cx.is_legacy(item.node) && !item.value.is_object())
}

fn as_preconditions(block: Item<'_>, count: Node<'_>, messages: &[Item<'_>]) -> Fix {
    let is_json = block.node.document().is_json;
    let mut checks = Vec::new();
    for item in messages {
        if is_json {
            checks.extend(pieces![", ", "{\"condition\": \"${count.index < 0}\", \"error_message\": "]);
            checks.extend(message(*item));
            checks.push("}".into());
        } else {
            checks.extend(pieces!["\n", "precondition {\ncondition = "]);
            checks.extend(condition(count));
            checks.push("\nerror_message = ".into());
            checks.extend(message(*item));
            checks.push("\n}".into());
        }
    }
    checks.remove(0);
    if is_json {
        checks = [pieces!["\"precondition\": ["], checks, pieces!["]"]].concat();
    }
    let nodes: Vec<_> = messages.iter().map(|item| item.node).collect();
    if let Some(lifecycle) = block.get("lifecycle") {
        let gap = if is_json || lifecycle.items().next().is_none() { "" } else { "\n" };
        return Fix::append(lifecycle.value, [pieces![gap], checks].concat()).and(Fix::remove_all(&nodes));
    }
    let (open, close) = if is_json { ("\"lifecycle\": {", "}") } else { ("lifecycle {\n", "\n}") };
    let Some((last, others)) = nodes.split_last() else { return Fix::none() };
    let follows_argument = || {
        let before = &last.document().text[..last.span().start()];
        !is_json
            && others.is_empty()
            && before[before.trim_end().len()..].matches('\n').count() == 1
            && block.items().next().is_some_and(|first| first.node != *last)
            && messages[0].span_with_comments() == last.span()
    };
    let gap = if follows_argument() { "\n" } else { "" };
    Fix::splice(*last, last.span(), [pieces![gap, open], checks, pieces![close]].concat())
        .and(Fix::remove_all(others))
}

/// A condition that is true only when `count` is 0. 1.x does not accept a plain `false` as a condition.
fn condition(count: Node<'_>) -> Vec<Piece> {
    let count = count.peel();
    let never = pieces!["count.index < 0"];
    let Kind::Conditional(test, yes, no) = count.kind() else { return never };
    let test = count.at(test).peel();
    if !test.descendants().any(|node| node.as_reference().is_some()) {
        return never;
    }
    match (count.at(yes).text(), count.at(no).text(), test.as_binary()) {
        ("0", "1", _) => pieces![test.operand(Precedence::Conditional)],
        // A comparison with an empty string involves no type conversion, so it can be negated in place.
        ("1", "0", Some((BinaryOperator::Equal, left, right))) if right.literal() == Some("") => {
            pieces![left.operand(Precedence::Comparison), " != \"\""]
        }
        ("1", "0", _) => pieces!["!", test.operand(Precedence::Unary)],
        _ => never,
    }
}

/// The error message: the argument's name, or its value if only the value reads as a sentence.
fn message(item: Item<'_>) -> Vec<Piece> {
    let has_text = matches!(item.value.kind(), Kind::Template(..))
        && !item.value.is_heredoc()
        && item.value.texts().any(|(_, text)| text.contains(' '));
    match item.key().literal() {
        Some(name) if has_text && !name.contains(' ') => pieces![item.value],
        Some(name) if !item.node.document().is_json => pieces![spell::quoted(name.trim())],
        _ => pieces![item.key().span()],
    }
}
