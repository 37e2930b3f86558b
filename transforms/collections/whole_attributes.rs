use rustc_hash::FxHashSet;

use crate::analysis::flow::Hop;
use crate::analysis::legacy::{Need, Use};
use crate::analysis::values::{Map, Value};
use crate::analysis::{Address, Context, Declaration, Reference, Referent, Slice};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::{Item, Node, StepKind};

transform! {
    name: "whole-attributes",
    stage: Meaning,

    /// Keeps 0.11's conversion of "true" and "false" to "1" and "0" in a resource's list or map attribute.
    ///
    /// 0.11 converted them whenever the whole attribute was read, including by `[ ]` or `lookup`. A dotted
    /// path, such as `tags.Backup`, returned the string unchanged.
    ///
    /// ```diff
    ///  resource "aws_vpc" "main" {
    ///    tags = {
    ///      Backup = "true"
    ///    }
    ///  }
    ///
    ///  resource "aws_subnet" "web" {
    /// -  tags = "${aws_vpc.main.tags}"
    /// +  tags = { for key, value in aws_vpc.main.tags : key => try({ true = "1", false = "0" }[value], value) }
    ///  }
    /// ```
    ///
    /// An element whose value is not in the code is converted if it is compared with "true", "false", "1" or
    /// "0", or if it is the result of an `external` data source and is used as a `count`. Such a result is
    /// also converted if the data source's program or query contains "true" or "false".
    ///
    /// ## When to review
    ///
    /// A map whose values are not in the code, or one of its values, is used as text. Check that none is
    /// "true" or "false".
    ///
    /// ## When it is manual
    ///
    /// 0.11 also split a key that contains dots into nested maps. That changed the result of `jsonencode`,
    /// `keys` and `length`, and `lookup` did not find the key. Rewrite the call to give the value in your
    /// state, or accept the change.
    pub(crate) struct WholeAttributes;
}

impl Transform for WholeAttributes {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for call in slice.legacy_calls(cx, &["lookup"]).map(|(call, _)| call) {
            if call.children().first().is_some_and(|map| whole_attribute(cx, map.peel()).is_some()) {
                report_dotted_key(cx, call, findings);
            }
        }
        let attributes = slice.references().filter(|it| matches!(it.target, Referent::Resource(_)));
        for reference in attributes.filter(|it| whole_attribute(cx, it.node).is_some()) {
            if cx.value(reference.node).nested().flat_map(keys).any(|key| key.contains('.')) {
                follow_dotted_keys(cx, reference.node, findings);
            }
        }
    }

    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        let mut sources: Vec<_> =
            cx.bools_read_as_digits().iter().copied().filter(|it| it.as_reference().is_some()).collect();
        sources.sort_by_key(|source| (source.document().id, source.span()));
        for source in sources {
            findings.safe(source, with_digits(cx, source));
        }
        let mut seen = FxHashSet::default();
        for used in cx.uses() {
            if is_used_as_bool(cx, used) {
                let members = cx.origins(used.node, |_| None).into_iter();
                for member in members.filter(|it| is_unknown_member(cx, *it, used) && seen.insert(*it)) {
                    let whole = member.children().first().copied().unwrap_or(member);
                    findings.safe(member, with_digits(cx, whole));
                }
            } else if used.need == Need::Text && has_unknown_keys(&used.value) {
                let maps = cx.origins(used.node, |node| node.call_to("merge")).into_iter();
                for map in maps.filter(|it| is_unknown_map(cx, *it) && seen.insert(*it)) {
                    let message = format!(
                        "this assumes that no value in `{}` is \"true\" or \"false\", which 0.11 read as \"1\" and \"0\"",
                        map.text()
                    );
                    findings.review(map, Fix::none(), message);
                }
            }
        }
        for used in cx.uses().filter(|used| used.need == Need::Text && !used.value.is_known()) {
            for member in cx.origins(used.node, |_| None) {
                if !seen.contains(&member) && check_map_member(cx, member, findings) {
                    seen.insert(member);
                }
            }
        }
    }
}

/// Handles `member` if it is read from a map that a provider fills in, and returns whether it is.
fn check_map_member<'a>(cx: &Context<'a>, member: Node<'a>, findings: &mut Findings) -> bool {
    let Some(whole) = member.children().first().copied().filter(|it| it.member_read() == Some(member)) else {
        return false;
    };
    let maps = cx.origins(whole, |_| None);
    if !maps.iter().all(|map| is_unknown_map(cx, *map)) || names_text(member) {
        return false;
    }
    let sources: Vec<_> = maps.iter().filter_map(|map| cx.resource(&Reference::of(*map)?)).collect();
    // The outputs of a remote state are checked where their root is migrated.
    if sources.iter().any(|source| Address::of(source.block).is_some_and(Address::is_remote_state)) {
        return false;
    }
    if sources.iter().any(|source| may_print_bool(cx, source)) {
        findings.safe(member, with_digits(cx, whole));
    } else {
        let message = "this assumes that the values read from a provider's map are not \"true\" or \"false\", \
            which 0.11 read as \"1\" and \"0\"";
        findings.review(member, Fix::none(), message);
    }
    true
}

/// Whether the key that `member` reads shows that the value is no bool, as `Name` and `REDIS_URL` do.
fn names_text(member: Node<'_>) -> bool {
    const NOUNS: [&str; 13] = [
        "address", "arn", "command", "filename", "host", "hostname", "id", "ip", "name", "owner", "path",
        "url", "version",
    ];
    const FLAG_WORDS: [&str; 6] = ["allow", "enable", "has", "is", "use", "with"];
    let key = member.children().get(1).and_then(|key| key.literal()).unwrap_or_default().to_lowercase();
    let words: Vec<_> = key.split(['_', '-']).collect();
    words.last().is_some_and(|word| NOUNS.contains(word))
        && !words.iter().any(|word| FLAG_WORDS.contains(word))
}

/// Whether `source` runs a program whose command, script or query contains "true" or "false" in quotes.
fn may_print_bool<'a>(cx: &Context<'a>, source: &Declaration<'a>) -> bool {
    let Some(program) = source.get("program") else { return false };
    let has_bool =
        |text: &str| ["\"true", "\"false", "'true", "'false"].iter().any(|word| text.contains(word));
    let is_in_word = |word: Node<'a>| {
        cx.spellings(word).iter().any(|text| has_bool(text))
            || cx.contents(word).any(|(_, script)| has_bool(&String::from_utf8_lossy(&script)))
    };
    let is_in_query = |query: Item<'a>| {
        cx.value(query.value).members().flat_map(Value::texts).any(|text| matches!(text, "true" | "false"))
    };
    program.value.children().into_iter().any(is_in_word) || source.get("query").is_some_and(is_in_query)
}

/// Reports each call that sees the keys of the attribute `whole`, also through locals, modules and functions.
fn follow_dotted_keys<'a>(cx: &Context<'a>, whole: Node<'a>, findings: &mut Findings) {
    cx.trace(whole, |from, hop| {
        let (Hop::Into(next) | Hop::Read(next)) = hop else { return false };
        let is_reported = next.function() == Some("lookup") && from == whole;
        let sees_keys =
            matches!(next.function(), Some("jsonencode" | "keys" | "length" | "lookup" | "values"));
        if sees_keys && !is_reported && cx.is_legacy(next) && next.children().first() == Some(&from) {
            report_dotted_key(cx, next, findings);
        }
        cx.value(next).may_be_collection()
    });
}

fn report_dotted_key<'a>(cx: &Context<'a>, call: Node<'a>, findings: &mut Findings) {
    let arguments: Vec<_> = call.children().into_iter().map(|argument| cx.value(argument)).collect();
    let keys: Vec<&str> = match &arguments[..] {
        [map] if call.function() == Some("jsonencode") => map.nested().flat_map(keys).collect(),
        [map] => keys(map),
        [_, wanted, ..] => wanted.texts().collect(),
        [] => return,
    };
    // `length` differs only if two keys match up to their first dot. The keys are sorted.
    let shares_prefix = || keys.windows(2).any(|pair| pair[0].split('.').next() == pair[1].split('.').next());
    let dotted = keys.iter().find(|key| key.contains('.'));
    if let Some(key) = dotted.filter(|_| call.function() != Some("length") || shares_prefix()) {
        let message = format!(
            "0.11 split the key \"{key}\" at its dots into nested maps, but 1.x does not, so this call can return \
             a different value. Rewrite it to give the old value, or accept the change"
        );
        findings.manual(call, message);
    }
}

fn keys<'v>(value: &'v Value<'_>) -> Vec<&'v str> {
    let mut keys: Vec<_> = value.maps().flat_map(Map::likely_keys).collect();
    keys.sort_unstable();
    keys.dedup();
    keys
}

/// Converts "true" and "false" to "1" and "0" in all elements of `whole`, or in the one that is read from it.
fn with_digits<'a>(cx: &Context<'a>, whole: Node<'a>) -> Fix {
    let is_unaffected = |default: &Node<'a>| {
        cx.value(*default).constant().is_some_and(|text| !matches!(text, "true" | "false"))
    };
    let member = whole.member_read().filter(|member| {
        !cx.value(*member).may_be_collection() && member.children().get(2).is_none_or(is_unaffected)
    });
    if let Some(member) = member {
        return Fix::wrap(member, "replace(replace(", r#", "/^true$/", "1"), "/^false$/", "0")"#);
    }
    Fix::convert_members(
        whole,
        &cx.value(whole),
        "value",
        r#"try({ true = "1", false = "0" }[value], value)"#,
    )
}

/// The reference, if `node` reads a list or a map from a resource in 0.11 code.
fn whole_attribute<'a>(cx: &Context<'a>, node: Node<'a>) -> Option<Reference<'a>> {
    let reference = Reference::of(node).filter(|_| cx.is_legacy(node))?;
    let Referent::Resource(address) = reference.target else { return None };
    let is_splat = reference.rest.first().is_some_and(|step| step.kind == StepKind::Splat);
    (address.is_remote_state() && !is_splat || reference.reads_collection(&cx.value(node)))
        .then_some(reference)
}

fn has_unknown_keys(value: &Value<'_>) -> bool {
    value.maps().filter_map(|map| map.others.as_ref()).any(|others| !others.cases().is_empty())
}

fn is_count(used: &Use<'_>) -> bool {
    used.need == Need::Int
        && used.node.with_wrappers().parent().and_then(Node::as_item).is_some_and(|it| it.name() == "count")
}

fn is_used_as_bool<'a>(cx: &Context<'a>, used: &Use<'a>) -> bool {
    let is_compared = used.need == Need::Compared || used.need == Need::Int && used.exact;
    let other = || used.node.other_operand().map(|other| cx.value(other));
    let is_spelling = |other: Value<'_>| matches!(other.constant(), Some("true" | "false" | "1" | "0"));
    !used.value.is_known() && (is_compared && other().is_some_and(is_spelling) || is_count(used))
}

/// Whether `node` reads an element of unknown value from an attribute that is not converted as a whole.
fn is_unknown_member<'a>(cx: &Context<'a>, node: Node<'a>, used: &Use<'a>) -> bool {
    let is_unknown = |whole: Node<'a>| {
        let Some(Referent::Resource(address)) = whole_attribute(cx, whole).map(|it| it.target) else {
            return false;
        };
        is_set_by_provider(cx, whole) && (!is_count(used) || address.type_name == "external")
    };
    let whole = node.children().first().copied().filter(|whole| whole.member_read() == Some(node));
    whole.is_some_and(|whole| cx.origins(whole, |_| None).into_iter().all(is_unknown))
}

fn is_unknown_map<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    let value = cx.value(node);
    value.is_map() && value.members().all(Value::is_scalar) && is_set_by_provider(cx, node)
}

/// Whether `node` reads a whole attribute that the provider computes, and that no other fix converts.
fn is_set_by_provider<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    let Some(reference) = whole_attribute(cx, node) else { return false };
    let Some(resource) = cx.resource(&reference) else { return false };
    let name = reference.attribute_steps().first().map_or("", |step| reference.name(step));
    let argument = if resource.block.label(0) == "null_data_source" { "inputs" } else { name };
    resource.get(argument).is_none() && !cx.bools_read_as_digits().contains(&node)
}
