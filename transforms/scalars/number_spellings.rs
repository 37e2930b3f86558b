use crate::analysis::Context;
use crate::analysis::legacy::convert::{is_misread, to_int};
use crate::analysis::legacy::{Need, OldType, Use, old_type};
use crate::analysis::values::NewType;
use crate::rewrite::{Assumed, Findings, Fix, Transform, transform};
use crate::syntax::Node;

transform! {
    name: "number-spellings",
    stage: Meaning,

    /// Keeps the value of a numeric string that 0.11 read as octal (leading `0`) or hexadecimal (leading
    /// `0x`).
    ///
    /// ```diff
    ///  locals {
    ///    site = "012"
    /// -  vlan = "${local.site + 100}"
    /// +  vlan = parseint(local.site, 8) + 100
    ///  }
    /// ```
    ///
    /// ## When to review
    ///
    /// The rewrite assumes that values from outside the migrated code use the same base as those in it.
    pub(crate) struct NumberSpellings;
}

impl Transform for NumberSpellings {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        let mut assumed = Assumed::default();
        let candidates = cx.uses().filter(|used| used.need == Need::Int || used.value.may_be_collection());
        for used in candidates.filter(|used| old_type(used.node) == OldType::Text) {
            if used.value.may_be_collection() {
                // `dynamic-blocks` converts the values that set a block.
                if !used.sets_blocks(cx) {
                    report_members(used, findings);
                }
                continue;
            }
            let Use { node, ref value, .. } = *used;
            let Some(number) =
                value.texts().find(|text| used.need == Need::Int && is_misread(text)).and_then(to_int)
            else {
                continue;
            };
            if node.literal().is_some() {
                findings.safe(node, Fix::replace(node, number.to_string()));
                continue;
            }
            // 1.x checks the type of an alternative that is never taken too.
            let is_string = value.is_known()
                && cx.always_ends_as(value, NewType::String)
                && cx
                    .origins(node, |_| None)
                    .iter()
                    .all(|it| cx.always_ends_as(&cx.value(*it), NewType::String));
            let all_in = |prefix: &str, radix| {
                let read =
                    |text: &str| i64::from_str_radix(text.strip_prefix(prefix).unwrap_or(text), radix).ok();
                is_string && value.texts().all(|text| read(text) == to_int(text))
            };
            let (before, after) = if all_in("", 8) {
                ("parseint(", ", 8)")
            } else if all_in("0x", 16) {
                ("parseint(trimprefix(", ", \"0x\"), 16)")
            } else {
                findings.safe(node, in_any_base(node));
                continue;
            };
            findings.safe(node, Fix::wrap(node, before, after));
            assumed.about(value);
        }
        assumed.report(
 cx, findings,
 "to a decimal number",
 "the values in the code start with `0`, so the rewrite parses them as octal or hexadecimal, as 0.11 did. Check the values that you pass in",
);
    }
}

fn in_any_base(node: Node<'_>) -> Fix {
    let hexadecimal = r#"parseint(join("", regex("^([-+]?)0[xX](.+)", text)), 16)"#;
    let octal = r#"parseint(regex("^[-+]?0.+", text), 8)"#;
    Fix::wrap(node, "[for text in [", &format!("] : try({hexadecimal}, {octal}, tonumber(text))][0]"))
}

fn report_members(used: &Use<'_>, findings: &mut Findings) {
    let numbers = used.leaves(|need| need == Need::Int).into_iter();
    if let Some(text) = numbers.filter_map(|leaf| leaf.text()).find(|text| is_misread(text)) {
        let number = to_int(text).unwrap_or_default();
        findings.manual(
            used.node,
            format!(
                "this value contains \"{text}\", which 0.11 read as the number {number} but 1.x does not. \
                 Change it to {number}"
            ),
        );
    }
}
