use crate::analysis::{Context, Role};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::syntax::Node;
use crate::text::{Piece, Span};

transform! {
    name: "json-maps",
    stage: Prepare,

    /// Merges a list of objects in a JSON file into one map, as 0.11 did.
    ///
    /// 0.11 reads such a list as the same key set several times, and merges the objects. A list of objects
    /// that represents nested blocks is left unchanged.
    ///
    /// ```diff
    /// @@ main.tf.json @@
    /// -{ "locals": { "tags": [{ "team": "web" }, { "stage": "live" }] } }
    /// +{ "locals": { "tags": { "team": "web", "stage": "live" } } }
    /// ```
    pub(crate) struct JsonMaps;
}

impl Transform for JsonMaps {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for document in cx.documents().filter(|document| document.is_json && cx.is_legacy(document.root())) {
            for item in document.nodes().filter_map(Node::as_item) {
                let maps = item.value.as_list().unwrap_or_default();
                let mut outer = std::iter::successors(Some(item), |inner| inner.parent());
                if maps.is_empty()
                    || !maps.iter().all(|map| map.is_object())
                    || !outer.any(|it| {
                        matches!((cx.role(it), it.name()), (Role::Stored, _) | (Role::Meta, "providers"))
                    })
                {
                    continue;
                }
                let entries =
                    maps.iter().filter(|map| map.items().next().is_some()).map(|map| pieces![entries(*map)]);
                let entries = entries.collect::<Vec<_>>().join(&Piece::from(", "));
                findings.safe(
                    item.value,
                    Fix::splice(
                        item.value,
                        item.value.span(),
                        [pieces!["{ "], entries, pieces![" }"]].concat(),
                    ),
                );
            }
        }
    }
}

fn entries(map: Node<'_>) -> Span {
    map.items().map(|item| item.node.span()).reduce(Span::through).unwrap_or_default()
}
