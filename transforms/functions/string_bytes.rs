use unicode_segmentation::UnicodeSegmentation;

use crate::analysis::legacy::OldType;
use crate::analysis::legacy::convert::to_int;
use crate::analysis::values::{Characters, Value, byte_range};
use crate::analysis::{Context, Slice};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::syntax::{BinaryOperator, Node};
use crate::text::{Piece, Precedence};

transform! {
    name: "string-bytes",
    stage: Meaning,

    /// Keeps `length` and `substr` counting bytes for strings that are known to contain non-ASCII characters.
    ///
    /// 0.11 counts bytes, and 1.x counts characters. A string whose value is not in the code is assumed to be
    /// ASCII, for which both counts are the same.
    ///
    /// ```diff
    ///  locals {
    /// -  width = "${length("Zürich-West")}"
    /// -  city  = "${substr("Zürich-West", 0, 7)}"
    /// +  width = length(replace(urlencode("Zürich-West"), "/%../", "."))
    /// +  city  = substr("Zürich-West", 0, 6)
    ///  }
    /// ```
    ///
    /// If the string can have several values, the rewrite pads each multi-byte character to its size in
    /// bytes, calls `substr`, and removes the padding.
    ///
    /// ## When to review
    ///
    /// The new offset and length are correct for the value in the code. Check any other value that the
    /// variable gets. Where the offset or the length is not known, check that it never splits a character.
    ///
    /// ## When it is manual
    ///
    /// In 0.11, `substr` split a multi-byte character. A 1.x string cannot contain part of a character, so
    /// change the offset or the length.
    pub(crate) struct StringBytes;
}

/// The last character that UTF-8 encodes in one, two and three bytes, each with its regular expression
/// escape.
const WIDER: [(char, &str); 3] = [('\u{7f}', r"\\x7f"), ('\u{7ff}', r"\\x{7ff}"), ('\u{ffff}', r"\\x{ffff}")];

impl Transform for StringBytes {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for (call, arguments) in slice.legacy_calls(cx, &["length", "substr"]) {
            let Some(&text) = arguments.first() else { continue };
            let value = cx.value(text);
            if value.may_be_collection() || !has_wide_characters(&value) {
                continue;
            }
            match arguments[..] {
                [_] if !tests_emptiness(cx, call) => {
                    let bytes = pieces!["length(replace(urlencode(", text, r#"), "/%../", "."))"#];
                    findings.safe(call, Fix::expression(call, Precedence::Term, bytes));
                }
                [_, offset, length] => substr(cx, call, [text, offset, length], findings),
                _ => {}
            }
        }
    }
}

/// Whether the string is known to have what 1.x counts as one character of several bytes.
fn has_wide_characters(value: &Value<'_>) -> bool {
    value.may_hold(Characters::NotAscii) || value.may_hold(Characters::CrLf)
}

fn tests_emptiness<'a>(cx: &Context<'a>, length: Node<'a>) -> bool {
    use BinaryOperator::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
    let length = length.with_wrappers();
    let Some((operator, left, right)) = length.parent().and_then(Node::as_binary) else { return false };
    match (operator, cx.value(if left == length { right } else { left }).constant()) {
        (Equal | NotEqual | Greater | GreaterOrEqual | Less | LessOrEqual, Some("0")) => true,
        (GreaterOrEqual | Less, Some("1")) => left == length,
        _ => false,
    }
}

fn substr<'a>(
    cx: &Context<'a>,
    call: Node<'a>,
    [text, offset, length]: [Node<'a>; 3],
    findings: &mut Findings,
) {
    let value = cx.value(text);
    let offsets = cx.converted(offset, OldType::Int);
    let lengths = cx.converted(length, OldType::Int);
    let numbers = |value: &Value<'_>| value.texts().filter_map(to_int).collect::<Vec<_>>();
    let mut cuts = Vec::new();
    let mut splits_character = false;
    for (text, from) in value.texts().flat_map(|text| numbers(&offsets).into_iter().map(move |it| (text, it)))
    {
        for size in numbers(&lengths) {
            let Some(bytes) = byte_range(text, from, size) else { continue };
            splits_character |= text.get(bytes.clone()).is_none();
            cuts.push(((from, size), in_characters(text, bytes, (from, size))));
        }
    }
    // If two arguments vary, the combination that splits a character may never occur.
    let varying = [&value, &offsets, &lengths].iter().filter(|it| it.texts().count() > 1).count();
    if splits_character && varying <= 1 {
        return findings.manual(
            call,
            "in 0.11 this `substr` split a multi-byte character, which 1.x cannot do. Change the offset or the \
             length",
        );
    }
    if splits_character || !offsets.is_known() || !lengths.is_known() {
        let message = "`substr` counted bytes in 0.11. The rewrite assumes that it never splits a multi-byte \
            character";
        findings.review(call, padded(call, [text, offset, length], &value), message);
        return;
    }
    let all_known = value.is_known() && offsets.is_known() && lengths.is_known();
    if all_known && cuts.iter().all(|(old, new)| Some(*old) == *new) {
        return;
    }
    let is_fixed = all_known && offsets.constant().is_some() && lengths.constant().is_some();
    match cuts.first() {
        Some(&(old, Some(new))) if is_fixed && cuts.iter().all(|cut| cut.1 == Some(new)) => {
            let moved = |node: Node<'_>, old: i64, new: i64| {
                if old == new { Piece::from(node) } else { new.to_string().into() }
            };
            let cut = pieces![
                "substr(",
                text,
                ", ",
                moved(offset, old.0, new.0),
                ", ",
                moved(length, old.1, new.1),
                ")"
            ];
            let fix = Fix::expression(call, Precedence::Term, cut);
            match value.inputs().next() {
                None => findings.safe(call, fix),
                Some(variable) => {
                    let message = format!(
                        "`substr` counted bytes in 0.11 and counts characters in 1.x. The new offset and length \
                         assume that `var.{}` has the value given in the code",
                        variable.label(0)
                    );
                    findings.review(call, fix, message);
                }
            }
        }
        _ => findings.safe(call, padded(call, [text, offset, length], &value)),
    }
}

/// The offset and length in characters that select `bytes`. A negative offset or length stays negative.
fn in_characters(
    text: &str,
    bytes: std::ops::Range<usize>,
    (offset, length): (i64, i64),
) -> Option<(i64, i64)> {
    let edges: Vec<_> = text.grapheme_indices(true).map(|(at, _)| at).chain([text.len()]).collect();
    let place = |byte| i64::try_from(edges.binary_search(&byte).ok()?).ok();
    let start = place(bytes.start)?;
    let end = place(bytes.end)?;
    let all = place(text.len())?;
    Some((if offset < 0 { start - all } else { start }, if length < 0 { length } else { end - start }))
}

/// Pads each character with NULs to its length in bytes, calls `substr`, and removes the NULs.
fn padded<'a>(call: Node<'a>, [text, offset, length]: [Node<'a>; 3], value: &Value<'a>) -> Fix {
    let occurs = |limit: char| !value.is_known() || value.texts().any(|text| text.contains(|it| it > limit));
    let wider = WIDER.iter().filter(|(limit, _)| occurs(*limit));
    let mut paddings: Vec<_> =
        wider.map(|(_, limit)| format!(r#", "/[^\\x00-{limit}]/", "\u0000$0")"#)).collect();
    let mut restorings = vec![r#", "\u0000", "")"#];
    // 1.x cannot cut between a CR and its LF, so another control character stands in for the CR.
    if value.texts().any(|text| text.contains("\r\n")) {
        paddings.push(r#", "\r", "\u0001")"#.to_owned());
        restorings.push(r#", "\u0001", "\r")"#);
    }
    let start = pieces!["replace(".repeat(restorings.len()), "substr("];
    let padded = pieces!["replace(".repeat(paddings.len()), text, paddings.concat()];
    let rest = pieces![", ", offset, ", ", length, ")", restorings.concat()];
    Fix::expression(call, Precedence::Term, [start, padded, rest].concat())
}
