mod flat_keys;

use rustc_hash::FxHashSet;

use flat_keys::{Coverage, Doubt, coverage};

use crate::analysis::{Context, Declaration, Slice};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::syntax::{Item, Node};
use crate::text::spell;

transform! {
    name: "ignore-changes",
    stage: Repair,

    /// Turns the strings of `ignore_changes` into the paths that cover the same arguments.
    ///
    /// In 0.11 each entry is a prefix of flat keys: `"name"` also covers `name_prefix`, and `"tags.a"` covers
    /// `tags.ab`. Each argument and each known key that an entry matches is listed, and an entry that
    /// matches nothing is removed. `["*"]` becomes `all`. In modern code an entry only loses its quotes.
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
    /// 1.x cannot ignore keys by a prefix. If other tools set keys that start with the entry, such as
    /// `kubernetes.io/cluster/...`, list each of them; where the entry is plainly such a prefix, the whole
    /// map is ignored until you do. Nor can 1.x name one member of a set.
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
    let (value, is_json) = (list.value, list.node.document().is_json);
    if value.literal() == Some("all") && !cx.is_legacy(value) {
        return findings.safe(value, if is_json { Fix::none() } else { Fix::replace(value, "all") });
    }
    let entries = value.as_list().unwrap_or_else(|| vec![value]);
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
    let (mut seen, mut idle) = (FxHashSet::default(), Vec::new());
    for (entry, coverage) in &covered {
        let paths = coverage.paths.iter().filter(|path| !is_inside_another(path) && seen.insert(*path));
        let paths: Vec<_> =
            paths.map(|path| if is_json { spell::quoted(path) } else { path.clone() }).collect();
        if paths.is_empty() {
            idle.push(*entry);
            continue;
        }
        let before = &entry.document().text[..entry.span().start()];
        let on_own_line = before.trim_end_matches([' ', '\t']).ends_with('\n');
        let text = paths.join(if on_own_line { ",\n" } else { ", " });
        let text = if *entry == value { format!("[{text}]") } else { text };
        let fix = if text == entry.text() { Fix::none() } else { Fix::text(*entry, entry.span(), text) };
        match coverage.doubt {
            Some(doubt) => drop(findings.review(*entry, fix, doubted(doubt, *entry, coverage))),
            None => findings.safe(*entry, fix),
        }
    }
    let fix = match list.parent() {
        _ if idle.len() < entries.len() || idle.is_empty() => Fix::remove_all(&idle),
        Some(lifecycle) if lifecycle.items().count() == 1 && !is_json => Fix::remove(lifecycle.node),
        _ => Fix::remove(list.node),
    };
    findings.safe(value, fix);
}

/// `None` for an entry that is no string.
fn covered<'a>(cx: &Context<'a>, resource: &Declaration<'a>, entry: Node<'a>) -> Option<Coverage> {
    let text = entry.literal()?;
    let is_path =
        |it: hcl_edit::expr::Expression| it.is_variable() || it.is_traversal() && !text.contains('*');
    if !cx.is_legacy(entry) && hcl_edit::parser::parse_expr(text).is_ok_and(is_path) {
        return Some(Coverage { paths: vec![text.to_owned()], doubt: None });
    }
    Some(coverage(cx, resource, text))
}

fn doubted(doubt: Doubt, entry: Node<'_>, coverage: &Coverage) -> String {
    let (entry, paths) = (entry.text(), coverage.paths.join("`, `"));
    match doubt {
        Doubt::OtherKeys => format!(
            "{entry} covered every key that starts with it, and 1.x needs whole keys; this is right if there is none but `{paths}`"
        ),
        Doubt::WholeMap => format!(
            "{entry} covered every key that starts with it, which 1.x cannot say, so all of `{paths}` is ignored now; \
             list those keys instead, or later edits to it will not be applied"
        ),
        Doubt::WholeSet => format!(
            "1.x cannot name one member of a set as {entry} did, so all of `{paths}` is ignored now, later edits too"
        ),
        Doubt::NoSchema => format!(
            "without the provider's schema, `{paths}` is a guess at what {entry} covered; pass the output of \
             `terraform providers schema -json` with `--schema`"
        ),
    }
}
