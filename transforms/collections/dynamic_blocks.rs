use crate::analysis::values::Value;
use crate::analysis::{Context, Role, Slice};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::schema::{Block, Field};
use crate::syntax::{Item, Node};
use crate::text::{Piece, Precedence, spell};

transform! {
    name: "dynamic-blocks",
    stage: Repair,

    /// Turns an expression that stands for nested blocks into a `dynamic` block.
    ///
    /// Its content names the keys that the maps have. Where maps can come from outside the tree, it
    /// names every argument of the block.
    ///
    /// ```diff
    ///  locals {
    ///    targets = [{ key = "tag:Team", values = ["web"] }]
    ///  }
    ///
    ///  resource "aws_ssm_association" "patch" {
    /// -  targets = ["${local.targets}"]
    /// +  dynamic "targets" {
    /// +    for_each = local.targets
    /// +
    /// +    content {
    /// +      key    = targets.value.key
    /// +      values = targets.value.values
    /// +    }
    /// +  }
    ///  }
    /// ```
    ///
    /// ## When to review
    ///
    /// Without the provider's schema, a list of maps stays an argument. Pass the schema with `--schema`.
    pub(crate) struct DynamicBlocks;
}

/// Some schemas nest almost without end. Blocks deeper than this are written only where a value shows them.
const MAX_UNSEEN_DEPTH: usize = 3;

impl Transform for DynamicBlocks {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for item in slice.items().filter(|item| !item.value.is_object() && item.value.literal().is_none()) {
            match cx.role(item) {
                Role::Block(Some(field)) => {
                    let sources = item.value.as_list().unwrap_or_else(|| vec![item.value]);
                    if let Some(body) =
                        field.body().filter(|_| !sources.iter().all(|source| source.is_object()))
                    {
                        findings.safe(item.key(), blocks(cx, item, body, &sources));
                    }
                }
                Role::Argument(None)
                    if cx.is_legacy(item.node) && cx.value(item.value).element().is_map() =>
                {
                    let message = format!(
                        "without a schema, `{}` is taken for an argument; if it is a block it needs `dynamic`, \
                         which `--schema` lets tflift write",
                        item.name()
                    );
                    findings.review(item.key(), Fix::none(), message);
                }
                _ => {}
            }
        }
    }
}

fn blocks<'a>(cx: &Context<'a>, item: Item<'a>, body: &Block, sources: &[Node<'a>]) -> Fix {
    let spelling = Spelling { is_json: item.node.document().is_json };
    let (name, mut wraps) = (item.name(), Fix::none());
    let mut block = |source: Node<'a>| {
        if source.is_object() {
            return pieces![spelling.opening(name), source.span()];
        }
        let value = cx.value(source);
        let maps = Value::union([value.element(), value.clone()]);
        let is_open =
            value.deep_marks().iter().any(|mark| matches!(mark, crate::analysis::values::Mark::Input(_)));
        if value.is_map() {
            wraps = std::mem::take(&mut wraps).and(Fix::wrap(source, "[", "]"));
        } else if !value.is_list() {
            wraps = std::mem::take(&mut wraps).and(Fix::wrap(source, "flatten([", "])"));
        }
        spelling.dynamic(
            name,
            source.operand(Precedence::Conditional),
            spelling.content(name, body, &maps, is_open, 0),
        )
    };
    let each: Vec<_> = sources.iter().map(|source| (*source, block(*source))).collect();
    if !spelling.is_json {
        return wraps.and(Fix::one_block_each(item, each)).and(Fix::set_apart(item));
    }
    let each: Vec<_> = each.into_iter().map(|(_, block)| block).collect();
    wraps.and(Fix::splice(item.node, item.node.span(), each.join(&Piece::from(", "))))
}

#[derive(Clone, Copy)]
struct Spelling {
    is_json: bool,
}

impl Spelling {
    fn opening(self, name: &str) -> String {
        if self.is_json { format!("\"{name}\": ") } else { format!("{name} ") }
    }

    fn expression(self, text: String) -> String {
        if self.is_json { serde_json::Value::from(format!("${{{text}}}")).to_string() } else { text }
    }

    fn dynamic(self, name: &str, collection: Piece, content: String) -> Vec<Piece> {
        match self.is_json {
            true => pieces![
                format!("\"dynamic\": {{ \"{name}\": {{ \"for_each\": "),
                collection,
                format!(", \"content\": {{ {content} }} }} }}")
            ],
            false if content.is_empty() => {
                pieces![format!("dynamic \"{name}\" {{\nfor_each = "), collection, "\n\ncontent {}\n}"]
            }
            false => pieces![
                format!("dynamic \"{name}\" {{\nfor_each = "),
                collection,
                format!("\n\ncontent {{\n{content}\n}}\n}}")
            ],
        }
    }

    /// The required arguments, the others, then the nested blocks.
    fn content(self, iterator: &str, body: &Block, maps: &Value<'_>, is_open: bool, depth: usize) -> String {
        let is_open = is_open || maps.may_be_anything() || maps.maps().any(|map| map.others.is_some());
        let entries = |field: &Field| {
            maps.maps().filter_map(|map| map.entries.get(&*field.name).cloned()).collect::<Vec<_>>()
        };
        let is_wanted = |field: &&Field| {
            let may_come = is_open && (field.body().is_none() || depth < MAX_UNSEEN_DEPTH);
            (field.settable || field.is_block) && (field.required || may_come || !entries(field).is_empty())
        };
        let is_certain =
            |field: &Field| field.required || !is_open && entries(field).len() == maps.maps().count();
        let (nested, mut arguments): (Vec<_>, Vec<_>) =
            body.fields.iter().filter(is_wanted).partition(|it| it.body().is_some());
        arguments.sort_by_key(|field| !is_certain(field));
        let argument = |field: &Field| {
            let value = self.expression(match is_certain(field) {
                true => format!("{iterator}.value{}", spell::attribute(&field.name)),
                false => format!("lookup({iterator}.value, \"{}\", null)", field.name),
            });
            if self.is_json {
                format!("\"{}\": {value}", field.name)
            } else {
                format!("{} = {value}", field.name)
            }
        };
        let block = |field: &Field| {
            let value = Value::union(entries(field));
            let mut collection = format!("{iterator}.value{}", spell::attribute(&field.name));
            if !is_certain(field) {
                collection = format!("try({collection}, [])");
            }
            // 0.11 takes one map for a list of it.
            if is_open || !value.is_list() {
                collection = format!("flatten([{collection}])");
            }
            let maps = Value::union([value.element(), value]);
            let content = self.content(&field.name, field.body()?, &maps, is_open, depth + 1);
            let pieces = self.dynamic(&field.name, self.expression(collection).into(), content);
            Some(
                pieces
                    .iter()
                    .filter_map(|it| if let Piece::Text(text) = it { Some(&**text) } else { None })
                    .collect(),
            )
        };
        let arguments: Vec<String> = arguments.into_iter().map(argument).collect();
        let (line, paragraph) = if self.is_json { (", ", ", ") } else { ("\n", "\n\n") };
        let parts = (!arguments.is_empty())
            .then(|| arguments.join(line))
            .into_iter()
            .chain(nested.into_iter().filter_map(block));
        parts.collect::<Vec<String>>().join(paragraph)
    }
}
