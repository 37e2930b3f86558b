use std::collections::BTreeSet;

use crate::analysis::legacy::convert::{is_misread, is_modern_bool, to_bool, to_int};
use crate::analysis::values::Value;
use crate::analysis::{Context, Role, Slice};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::schema::{Block, Field, Type};
use crate::syntax::{Item, Node};
use crate::text::{Piece, Precedence, spell};

transform! {
    name: "dynamic-blocks",
    stage: Repair,

    /// Turns an expression that is assigned to a nested block into a `dynamic` block.
    ///
    /// The `content` block sets the keys that the maps contain. If the maps can come from outside the
    /// migrated code, it sets every argument that the block supports. A bool or a number in a spelling that
    /// only 0.11 understood, such as "True" or "010", is converted there.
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
    /// Without the provider's schema, tflift assumes that a list of maps is an argument and leaves it
    /// unchanged. Pass the schema with `--schema` to be sure.
    pub(crate) struct DynamicBlocks;
}

/// Some schemas nest very deeply. A block below this depth is written only if it is required or a known value
/// contains it.
const MAX_UNSEEN_DEPTH: usize = 3;

impl Transform for DynamicBlocks {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for item in slice.items().filter(|item| !item.value.is_object() && item.value.literal().is_none()) {
            match cx.role(item) {
                Role::Block(Some(field)) => {
                    let sources = item.value.elements_or_self();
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
                        "tflift has no schema for `{}` and assumes that it is an argument. If it is a nested \
                         block, it needs a `dynamic` block. Pass the provider's schema with `--schema` and tflift \
                         will write one",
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
    let writer = BlockWriter { is_json: item.node.document().is_json, is_legacy: cx.is_legacy(item.node) };
    let name = item.name();
    // In JSON, 1.x reads a plain object for such a field as an argument, which excludes `dynamic` blocks.
    let must_all_be_dynamic =
        writer.is_json && matches!(cx.role(item), Role::Block(Some(field)) if !field.is_block);
    let mut wraps = Fix::none();
    let mut block = |source: Node<'a>| {
        if source.is_object() && must_all_be_dynamic {
            let opening = format!("\"dynamic\": {{ \"{name}\": {{ \"for_each\": [1], \"content\": ");
            return pieces![opening, source.span(), " } }"];
        }
        if source.is_object() {
            return pieces![writer.opening(name), source.span()];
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
        writer.dynamic(
            name,
            source.operand(Precedence::Conditional),
            writer.content(name, body, &maps, is_open, 0),
        )
    };
    let each: Vec<_> = sources.iter().map(|source| (*source, block(*source))).collect();
    if !writer.is_json {
        return wraps.and(Fix::one_block_each(item, each)).and(Fix::set_apart(item));
    }
    let each: Vec<_> = each.into_iter().map(|(_, block)| block).collect();
    wraps.and(Fix::splice(item.node, item.node.span(), each.join(&Piece::from(", "))))
}

#[derive(Clone, Copy)]
struct BlockWriter {
    is_json: bool,
    /// Whether the maps were written for 0.11, which accepted more spellings of bools and numbers.
    is_legacy: bool,
}

impl BlockWriter {
    fn opening(self, name: &str) -> String {
        if self.is_json { format!("\"{name}\": ") } else { format!("{name} ") }
    }

    fn expression(self, text: String) -> String {
        if self.is_json { serde_json::Value::from(format!("${{{text}}}")).to_string() } else { text }
    }

    fn dynamic(self, name: &str, collection: Piece, content: String) -> Vec<Piece> {
        if self.is_json {
            let opening = format!("\"dynamic\": {{ \"{name}\": {{ \"for_each\": ");
            return pieces![opening, collection, format!(", \"content\": {{ {content} }} }} }}")];
        }
        let body = if content.is_empty() { content } else { format!("\n{content}\n") };
        pieces![
            format!("dynamic \"{name}\" {{\nfor_each = "),
            collection,
            format!("\n\ncontent {{{body}}}\n}}")
        ]
    }

    /// The body of a `content` block: arguments that are always set, then optional ones, then nested blocks.
    /// `is_open` means that the maps may have keys which the code does not show.
    fn content(self, iterator: &str, body: &Block, maps: &Value<'_>, is_open: bool, depth: usize) -> String {
        let is_open = is_open || maps.may_be_anything() || maps.maps().any(|map| map.others.is_some());
        let entries = |field: &Field| {
            maps.maps().filter_map(|map| map.entries.get(&field.name).cloned()).collect::<Vec<_>>()
        };
        let is_wanted = |field: &&Field| {
            let may_be_passed = is_open && (field.body().is_none() || depth < MAX_UNSEEN_DEPTH);
            (field.settable || field.is_block)
                && (field.required || may_be_passed || !entries(field).is_empty())
        };
        let is_always_set =
            |field: &Field| field.required || !is_open && entries(field).len() == maps.maps().count();
        let (nested, mut arguments): (Vec<_>, Vec<_>) =
            body.fields.iter().filter(is_wanted).partition(|it| it.body().is_some());
        arguments.sort_by_key(|field| !is_always_set(field));
        let argument = |field: &Field| {
            let read = format!("{iterator}.value{}", spell::attribute(&field.name));
            let table = respellings(&field.ty, &entries(field)).filter(|_| self.is_legacy);
            let fallback = if is_always_set(field) { "" } else { ", null" };
            let value = self.expression(match table {
                Some(table) if field.ty.is_scalar() => format!("try({table}[{read}], {read}{fallback})"),
                Some(table) => {
                    let each = format!("try({table}[item], item)");
                    let all = if field.ty.is_sequence() {
                        format!("[for item in {read} : {each}]")
                    } else {
                        format!("{{ for key, item in {read} : key => {each} }}")
                    };
                    if is_always_set(field) { all } else { format!("try({all}, null)") }
                }
                None if is_always_set(field) => read,
                None => format!("lookup({iterator}.value, \"{}\", null)", field.name),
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
            if !is_always_set(field) {
                collection = format!("try({collection}, [])");
            }
            // 0.11 accepts a single map in place of a list of maps.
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

/// A map from each text in `values` that 1.x does not read as 0.11 did, to the bool or number that it meant.
fn respellings(ty: &Type, values: &[Value<'_>]) -> Option<String> {
    let meaning = |text: &str| match ty.element().unwrap_or(ty) {
        Type::Bool if text.is_empty() => Some(false.to_string()),
        Type::Bool if !is_modern_bool(text) => Some(to_bool(text)?.to_string()),
        Type::Number if text.is_empty() => Some(0.to_string()),
        Type::Number if is_misread(text) => Some(to_int(text)?.to_string()),
        _ => None,
    };
    let texts = values.iter().flat_map(|value| value.members().chain([value])).flat_map(Value::texts);
    let entries: BTreeSet<_> =
        texts.filter_map(|text| Some(format!("{} = {}", spell::quoted(text), meaning(text)?))).collect();
    (!entries.is_empty()).then(|| format!("{{ {} }}", Vec::from_iter(entries).join(", ")))
}
