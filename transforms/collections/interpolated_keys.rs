use crate::analysis::{Context, Slice};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::text::spell;

transform! {
    name: "interpolated-keys",
    stage: Meaning,

    /// Keeps a map key in a resource unexpanded, as 0.11 stored it.
    ///
    /// In a map that is spelled out in a resource or a data source, 0.11 stores a key with `${ }` as
    /// it is written, and loses its value. 1.x would expand it, and so change the resource.
    ///
    /// ```diff
    ///  resource "null_resource" "node" {
    ///    triggers = {
    /// -    "cluster/${path.cwd}" = "owned"
    /// +    "cluster/$${path.cwd}" = ""
    ///    }
    ///  }
    /// ```
    ///
    /// ## When to review
    ///
    /// This is hardly what the author meant. Put the entry back once you want the resource to change.
    pub(crate) struct InterpolatedKeys;
}

impl Transform for InterpolatedKeys {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for item in slice.items().filter(|item| cx.keeps_key_unexpanded(*item)) {
            let key = item.key().text();
            let stored = key.get(1..key.len() - 1).unwrap_or(key);
            let entry = match item.node.document().is_json {
                true => format!("\"{}\": \"\"", spell::in_template(stored)),
                false => format!("{} = \"\"", spell::quoted(stored)),
            };
            let message = format!(
                "0.11 stored the key {key} unexpanded and with an empty value, and the rewrite keeps that; \
                 restore the entry when you want the resource to change"
            );
            findings.review(item.key(), Fix::splice(item.node, item.node.span(), pieces![entry]), message);
        }
    }
}
