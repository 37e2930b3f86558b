mod flat_keys;

use rustc_hash::FxHashSet;

use flat_keys::{Coverage, Inexact, coverage};

use crate::analysis::{Context, Declaration, Slice};
use crate::migration::{Detail, Message};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::syntax::{Item, Node};
use crate::text::spell;

transform! {
    name: "ignore-changes",
    stage: Repair,

    /// Turns the strings of `ignore_changes` into the paths that cover the same arguments.
    ///
    /// In 0.11 each entry is a prefix: `"name"` also covers `name_prefix`, and `"tags.a"` covers `tags.ab`.
    /// tflift lists each argument and each known key that an entry matches, and removes an entry that
    /// matches nothing. `["*"]` becomes `all`. In modern code an entry only loses its quotes.
    ///
    /// ```diff
    ///  resource "aws_security_group" "build" {
    ///    tags = {
    ///      Name = "build"
    ///    }
    ///
    ///    lifecycle {
    /// -    ignore_changes = ["name", "ingress.#", "tags.%", "tags.Name"]
    /// +    ignore_changes = [name, name_prefix, ingress, tags["Name"]]
    ///    }
    ///  }
    /// ```
    ///
    /// ## When to review
    ///
    /// 1.x cannot ignore map keys by prefix. If other tools set keys that start with the entry, such as
    /// `kubernetes.io/cluster/...`, list each of them. If the entry is clearly such a prefix, the whole map
    /// is ignored until you do. 1.x also cannot ignore one element of a set, so the whole set is ignored.
    pub(crate) struct IgnoreChanges;
}

impl Transform for IgnoreChanges {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for block in slice.blocks("resource") {
            for list in block.all("lifecycle").flat_map(|lifecycle| lifecycle.all("ignore_changes")) {
                if let Some(resource) = cx.enclosing_resource(block.node) {
                    rewrite(cx, findings, resource, list);
                }
            }
        }
    }
}

fn rewrite<'a>(cx: &Context<'a>, findings: &mut Findings, resource: &Declaration<'a>, list: Item<'a>) {
    let value = list.value;
    let is_json = list.node.document().is_json;
    if value.literal() == Some("all") && !cx.is_legacy(value) {
        return findings.safe(value, if is_json { Fix::none() } else { Fix::replace(value, "all") });
    }
    let entries = value.elements_or_self();
    if entries.iter().any(|entry| matches!(entry.literal(), Some("*" | ""))) {
        let comments = value.comments().into_iter().flat_map(|comment| pieces![comment, "\n"]);
        let all = if is_json { r#""ignore_changes": "all""# } else { "ignore_changes = all" };
        let all = comments.chain(pieces![all]).collect();
        return findings.safe(value, Fix::splice(list.node, list.node.span(), all));
    }
    let covered: Vec<_> =
        entries.iter().filter_map(|entry| Some((*entry, covered(cx, resource, *entry)?))).collect();
    let whole: FxHashSet<&str> = covered.iter().flat_map(|(_, it)| &it.paths).map(String::as_str).collect();
    let is_inside_another = |path: &str| {
        cx.is_legacy(value) && path.match_indices(['.', '[']).any(|(end, _)| whole.contains(&path[..end]))
    };
    let mut seen = FxHashSet::default();
    let mut redundant = Vec::new();
    for (entry, coverage) in &covered {
        let paths = coverage.paths.iter().filter(|path| !is_inside_another(path) && seen.insert(*path));
        let paths: Vec<_> =
            paths.map(|path| if is_json { spell::quoted(path) } else { path.clone() }).collect();
        if paths.is_empty() {
            redundant.push(*entry);
            continue;
        }
        let before = &entry.document().text[..entry.span().start()];
        let on_own_line = before.trim_end_matches([' ', '\t']).ends_with('\n');
        let text = paths.join(if on_own_line { ",\n" } else { ", " });
        let text = if *entry == value { format!("[{text}]") } else { text };
        let fix = if text == entry.text() { Fix::none() } else { Fix::text(*entry, entry.span(), text) };
        match coverage.inexact {
            Some(inexact) => drop(findings.review(*entry, fix, review_message(inexact, *entry, coverage))),
            None => findings.safe(*entry, fix),
        }
    }
    let fix = match list.parent() {
        _ if redundant.len() < entries.len() || redundant.is_empty() => Fix::remove_all(&redundant),
        Some(lifecycle) if lifecycle.items().count() == 1 && !is_json => Fix::remove(lifecycle.node),
        _ => Fix::remove(list.node),
    };
    findings.safe(value, fix);
}

/// The paths that `entry` covers, or `None` if it is not a string.
fn covered<'a>(cx: &Context<'a>, resource: &Declaration<'a>, entry: Node<'a>) -> Option<Coverage> {
    let text = entry.literal()?;
    let is_path =
        |it: hcl_edit::expr::Expression| it.is_variable() || it.is_traversal() && !text.contains('*');
    if !cx.is_legacy(entry) && hcl_edit::parser::parse_expr(text).is_ok_and(is_path) {
        return Some(Coverage { paths: vec![text.to_owned()], inexact: None });
    }
    Some(coverage(cx, resource, text))
}

fn review_message(inexact: Inexact, entry: Node<'_>, coverage: &Coverage) -> Message {
    let entry = entry.text();
    let paths = coverage.paths.join("`, `");
    let text = match inexact {
        Inexact::OtherKeys => {
            return Message::from("0.11 ignored every key with a given prefix, but 1.x needs exact keys")
                .with(Detail::Help, "if more keys start that way, add them to `ignore_changes`")
                .about(format!("{entry} is now `{paths}`"));
        }
        Inexact::WholeMap => format!(
            "1.x cannot ignore keys by the prefix {entry}, so all of `{paths}` is now ignored; list \
             the exact keys instead, or your later changes to this map will not be applied"
        ),
        Inexact::WholeSet => format!(
            "1.x cannot ignore one element of a set as {entry} did, so all of `{paths}` is now \
             ignored; remove the entry when you want a change to this set to be applied"
        ),
        Inexact::NoSchema => format!(
            "tflift has no schema for this argument, so `{paths}` is a guess at what {entry} ignored; \
             pass the output of `terraform providers schema -json` with `--schema`"
        ),
    };
    text.into()
}
