use crate::analysis::{Address, Context, Role, Slice};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::schema::{Block, Era, Field, Type};
use crate::syntax::Item;

transform! {
    name: "disabled-resources",
    stage: Structure,

    /// Completes a resource with a `count` of 0 that lacks a required argument or block.
    ///
    /// 0.11 did not check such a resource against its schema, but 1.x does. The added value is unknown during
    /// that check. If the resource is ever enabled, the value is null, and the plan fails as it did in 0.11.
    ///
    /// ```diff
    ///  resource "random_id" "suffix" {
    ///    count = 0
    /// +
    /// +  # Required, but not set. Set this before you raise the count above 0.
    /// +  byte_length = count.index < 0 ? 0 : null
    ///  }
    /// ```
    ///
    /// ## When it is manual
    ///
    /// The resource has an argument that its provider does not accept, or a single value in place of a list
    /// or a map. Correct the argument, or remove the resource.
    pub(crate) struct DisabledResources;
}

impl Transform for DisabledResources {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for block in slice.blocks("resource").chain(slice.blocks("data")) {
            let Some(resource) = cx.enclosing_resource(block.node) else { continue };
            let Some(address) = Address::of(block) else { continue };
            let was_legacy = cx.modules_of(block.node).all(|module| module.was_legacy());
            if !was_legacy || resource.block != block || !cx.is_disabled(resource) {
                continue;
            }
            // A schema from long after 0.11 does not show what the provider in use requires.
            if cx.schemas.version(address.provider(), Era::Legacy).is_none() {
                continue;
            }
            if let Some(schema) = cx.schema(block) {
                check(cx, block, schema, findings);
            }
        }
    }
}

/// Checks `block` and its nested blocks. 1.x wants each required argument here, even if an override sets it.
fn check<'a>(cx: &Context<'a>, block: Item<'a>, schema: &Block, findings: &mut Findings) {
    for item in block.items() {
        if let Some(mistake) = mistake(cx, item) {
            let message = format!(
                "{mistake}. 0.11 did not check this resource because its count is 0, but 1.x does. Correct \
                 `{}`, or remove the resource",
                item.name()
            );
            findings.manual(item.key(), message);
        } else if let Some(body) = cx.body_schema(item).filter(|_| item.value.is_object()) {
            check(cx, item, body, findings);
        }
    }
    let name = |item: Item<'a>| if item.name() == "dynamic" { item.label(0) } else { item.name() };
    let is_set = |field: &Field| block.items().any(|item| name(item) == &*field.name);
    let missing: Vec<_> = schema.fields.iter().filter(|field| field.required && !is_set(field)).collect();
    if !missing.is_empty() {
        findings.safe(block.key(), add_placeholders(block, &missing));
    }
}

fn mistake<'a>(cx: &Context<'a>, item: Item<'a>) -> Option<&'static str> {
    match cx.role(item) {
        Role::Argument(None) | Role::Block(None) => Some("the provider has no argument with this name"),
        Role::Argument(Some(field)) if !field.settable => Some("only the provider can set this attribute"),
        Role::Argument(Some(field)) if field.ty.element().is_some() && item.value.is_constant() => {
            Some("this argument takes a list or a map")
        }
        _ => None,
    }
}

fn add_placeholders(block: Item<'_>, missing: &[&Field]) -> Fix {
    if block.node.document().is_json {
        return Fix::append(block.value, pieces![json_placeholders(missing)]);
    }
    let gap = if block.items().next().is_some() { "\n" } else { "" };
    let pronoun = if missing.len() == 1 { "this" } else { "these" };
    let comment =
        format!("{gap}# Required, but not set. Set {pronoun} before you raise the count above 0.\n");
    Fix::append(block.value, pieces![comment, placeholders(missing)])
}

/// The `for_each` of a placeholder block: unknown during validation, and empty for each instance.
const NO_BLOCKS: &str = "count.index < 0 ? [1] : []";

fn placeholders(fields: &[&Field]) -> String {
    let mut arguments = Vec::new();
    let mut paragraphs = Vec::new();
    for field in fields {
        let name = &field.name;
        let Some(body) = field.body().filter(|_| field.is_block) else {
            arguments.push(format!("{name} = {}", no_value(&field.ty)));
            continue;
        };
        let content = placeholders(&required_fields(body));
        let content = if content.is_empty() { content } else { format!("\n{content}\n") };
        paragraphs
            .push(format!("dynamic \"{name}\" {{\nfor_each = {NO_BLOCKS}\n\ncontent {{{content}}}\n}}"));
    }
    if !arguments.is_empty() {
        paragraphs.insert(0, arguments.join("\n"));
    }
    paragraphs.join("\n\n")
}

fn json_placeholders(fields: &[&Field]) -> String {
    let placeholder = |field: &&Field| match field.body().filter(|_| field.is_block) {
        Some(body) => format!(
            r#""dynamic": {{ "{}": {{ "for_each": "${{{NO_BLOCKS}}}", "content": {{ {} }} }} }}"#,
            field.name,
            json_placeholders(&required_fields(body))
        ),
        None => {
            format!(
                "\"{}\": {}",
                field.name,
                serde_json::Value::from(format!("${{{}}}", no_value(&field.ty)))
            )
        }
    };
    fields.iter().map(placeholder).collect::<Vec<_>>().join(", ")
}

fn required_fields(body: &Block) -> Vec<&Field> {
    body.fields.iter().filter(|field| field.required).collect()
}

/// An expression of type `ty` that is unknown during validation, and null for each instance.
fn no_value(ty: &Type) -> String {
    let example = match ty {
        Type::String | Type::Any => "\"\"",
        Type::Number => "0",
        Type::Bool => "false",
        Type::List(_) | Type::Set(_) => "[]",
        Type::Map(_) | Type::Object(_) => "{}",
    };
    format!("count.index < 0 ? {example} : null")
}
