use crate::analysis::{Context, Slice};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::text::spell;

transform! {
    name: "interpolated-keys",
    stage: Meaning,

    /// Escapes `${ }` in a resource's map key, because 0.11 never evaluated it.
    ///
    /// In a literal map in a resource or data source, 0.11 stores a key that contains `${ }` exactly as
    /// written, with an empty value. 1.x would evaluate the key, and so change the resource.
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
    /// The author almost certainly wanted the key evaluated. Restore the original entry when you are ready
    /// for the resource to change.
    pub(crate) struct InterpolatedKeys;
}

impl Transform for InterpolatedKeys {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for item in slice.items().filter(|item| cx.keeps_key_unexpanded(*item)) {
            let key = item.key().text();
            let stored = key.get(1..key.len() - 1).unwrap_or(key);
            let entry = if item.node.document().is_json {
                format!("\"{}\": \"\"", spell::in_template(stored))
            } else {
                format!("{} = \"\"", spell::quoted(stored))
            };
            let message = format!(
                "0.11 did not evaluate the key {key} and stored it with an empty value. The rewrite keeps \
                 that. Restore the original entry when you are ready for the resource to change"
            );
            findings.review(item.key(), Fix::splice(item.node, item.node.span(), pieces![entry]), message);
        }
    }
}
