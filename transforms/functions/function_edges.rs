use crate::analysis::legacy::OldType;
use crate::analysis::values::{Characters, Scalar, Value};
use crate::analysis::{Context, Slice};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::syntax::{FileKind, Node};
use crate::text::Precedence;

transform! {
    name: "function-edges",
    stage: Meaning,

    /// Keeps the results of functions that changed in 1.x only for unusual arguments, if the code has such an
    /// argument.
    ///
    /// `substr` with a negative offset and a length of 0 returned `""`, and now returns the rest of the
    /// string. `chunklist` of an empty list with size 0 returned one empty chunk, and now returns none. `map`
    /// turned an empty list into an empty map, which affects `jsonencode`.
    ///
    /// ```diff
    ///  variable "size" {
    ///    default = 0
    ///  }
    ///
    ///  locals {
    /// -  suffix = "${substr("production", -3, var.size)}"
    /// +  suffix = substr(substr("production", -3, -1), 0, var.size)
    ///  }
    /// ```
    ///
    /// ## When it is manual
    ///
    /// - `cidrnetmask` of an IPv6 network, and `timeadd` of a time whose hour has one digit: 1.x rejects both.
    /// - `upper` and `lower` of Georgian letters, which had no case in 0.11.
    pub(crate) struct FunctionEdges;
}

impl Transform for FunctionEdges {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        let functions = ["substr", "chunklist", "cidrnetmask", "timeadd", "upper", "lower", "map"];
        for (call, arguments) in slice.legacy_calls(cx, &functions) {
            let shows = |node, test: fn(&str) -> bool| cx.value(node).texts().any(test);
            let message = match (call.function().unwrap_or_default(), &arguments[..]) {
                ("substr", &[text, offset, length]) => {
                    findings.safe(call, zero_length_substr(cx, call, [text, offset, length]));
                    continue;
                }
                ("chunklist", &[list, size]) => {
                    findings.safe(call, zero_size_chunklist(cx, call, list, size));
                    continue;
                }
                ("map", entries) => {
                    findings.safe(call, empty_as_map(cx, call, entries));
                    continue;
                }
                ("cidrnetmask", &[network]) if shows(network, |text| text.contains(':')) => {
                    "`cidrnetmask` rejects an IPv6 network in 1.x. Replace the call with the mask itself"
                }
                ("timeadd", &[time, _]) if shows(time, has_short_hour) => {
                    "`timeadd` rejects a one-digit hour in 1.x. Add a leading zero to the hour"
                }
                ("upper", &[text]) if cx.value(text).may_hold(Characters::GeorgianSmall) => {
                    "`upper` changes Georgian letters in 1.x, but did not in 0.11. Keep those letters out of \
                     the call, or accept the change"
                }
                ("lower", &[text]) if cx.value(text).may_hold(Characters::GeorgianCapital) => {
                    "`lower` changes Georgian letters in 1.x, but did not in 0.11. Keep those letters out of \
                     the call, or accept the change"
                }
                _ => continue,
            };
            findings.manual(call, message);
        }
    }
}

/// Keeps 0.11's `map()` turning an empty list into an empty map. Its values had to share a type, so either
/// all lists were empty or none was.
fn empty_as_map<'a>(cx: &Context<'a>, call: Node<'a>, entries: &[Node<'a>]) -> Fix {
    let lists = entries.iter().copied().skip(1).step_by(2);
    let may_be_empty = |list: Node<'a>| {
        let value = cx.value(list);
        value.is_list()
            && value.lists().any(|it| if it.exact { it.items.is_empty() } else { !it.never_empty })
    };
    if entries.is_empty() || !lists.clone().all(may_be_empty) || !cx.is_encoded(call) {
        return Fix::none();
    }
    // `list-and-map` handles `list()`. The others use an index, because both branches of a conditional must
    // have the same type.
    let unseen = lists.filter(|list| list.peel().function() != Some("list"));
    let pick = |list: Node<'a>| match list.peel().as_reference() {
        Some(_) => {
            Fix::expression(list, Precedence::Term, pieces!["[{}, ", list, "][min(length(", list, "), 1)]"])
        }
        None => Fix::wrap(list, "[for list in [", "] : [{}, list][min(length(list), 1)]][0]"),
    };
    unseen.map(pick).collect()
}

fn has_short_hour(time: &str) -> bool {
    time.split_once('T').is_some_and(|(_, clock)| clock.find(':') == Some(1))
}

fn may_be_zero(number: &Value<'_>) -> bool {
    number.texts().any(|text| text == "0")
}

fn zero_length_substr<'a>(cx: &Context<'a>, call: Node<'a>, [text, offset, length]: [Node<'a>; 3]) -> Fix {
    if !may_be_zero(&cx.converted(length, OldType::Int)) {
        return Fix::none();
    }
    // With a length of 0, the template provider's `substr` returns the rest of the string for any offset.
    if call.document().kind == FileKind::Template {
        if cx.value(length).constant().is_some() {
            return Fix::replace(call, "\"\"");
        }
        return Fix::expression(
            call,
            Precedence::Conditional,
            pieces!["tonumber(", length, ") == 0 ? \"\" : ", call],
        );
    }
    if !cx.converted(offset, OldType::Int).scalars().any(Scalar::may_be_negative) {
        return Fix::none();
    }
    let cut = pieces!["substr(substr(", text, ", ", offset, ", -1), 0, ", length, ")"];
    Fix::expression(call, Precedence::Term, cut)
}

fn zero_size_chunklist<'a>(cx: &Context<'a>, call: Node<'a>, list: Node<'a>, size: Node<'a>) -> Fix {
    match cx.converted(size, OldType::Int) {
        sizes if !may_be_zero(&sizes) || cx.value(list).has_elements() => Fix::none(),
        sizes if sizes.constant().is_some() => {
            Fix::expression(call, Precedence::Term, pieces!["[", list, "]"])
        }
        _ => {
            let whole = pieces!["tonumber(", size, ") == 0 ? [", list, "] : ", call];
            Fix::expression(call, Precedence::Conditional, whole)
        }
    }
}
