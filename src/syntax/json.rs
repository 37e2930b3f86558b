//! Parses Terraform's JSON syntax. JSON writes block labels as nested objects, which become an item's keys.

use jsonc_parser::ast::{ObjectProp, Value};
use jsonc_parser::common::Ranged;
use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::{CollectOptions, ParseOptions};

use super::decode::Decoded;
use super::tree::{Ids, NodeId};
use super::verbatim::is_verbatim;
use super::{FileKind, Kind, Language, MAX_NESTING, Parsed, Quoting, SyntaxError, Tree, hcl2, hil};
use crate::text::Span;

pub(super) fn parse(text: &str, kind: FileKind, language: Language) -> Parsed<Tree> {
    if text.trim_ascii().is_empty() && language == Language::Legacy {
        return Ok(Tree::empty());
    }
    let options = ParseOptions {
        allow_comments: false,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        // 0.11 accepts a trailing comma, which the `block-forms` transform removes.
        allow_trailing_commas: language == Language::Legacy,
        ..ParseOptions::default()
    };
    let parsed =
        jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &options).map_err(
            |error| match error.kind() {
                ParseErrorKind::NestingDepthExceeded => SyntaxError::too_deep(error.range().start),
                kind => SyntaxError::at(error.range().start, format!("this is not valid JSON: {kind}")),
            },
        )?;
    let Some(root @ Value::Object(_)) = &parsed.value else {
        return Err(SyntaxError::at(0, "a JSON file for Terraform must hold one object, in `{ }`"));
    };
    let mut reader = Reader { text, language, tree: Tree::default(), keys: Vec::new(), depth: 0 };
    reader.value(root, kind != FileKind::Configuration)?;
    Ok(reader.tree)
}

/// The number of labels that a `key` block has inside the blocks `outer`; `None` if `key` may be an argument.
fn labels(outer: &[&str], key: &str) -> Option<usize> {
    match (outer, key) {
        ([], "resource" | "data") => Some(2),
        ([], "variable" | "output" | "module" | "provider")
        | (["resource"], "provisioner")
        | (["terraform"], "backend") => Some(1),
        ([], "locals" | "terraform")
        | (["resource" | "data"], "lifecycle")
        | (["resource"] | ["resource", "provisioner"], "connection")
        | (["terraform"], "required_providers") => Some(0),
        _ => None,
    }
}

fn span_of(ranged: &impl Ranged) -> Span {
    Span::new(ranged.start(), ranged.end())
}

struct Reader<'a> {
    text: &'a str,
    language: Language,
    tree: Tree,
    keys: Vec<&'a str>,
    depth: usize,
}

impl<'a> Reader<'a> {
    fn string(&mut self, span: Span, verbatim: bool) -> Parsed<NodeId> {
        let decoded = Decoded::json(self.text, Span::new(span.start() + 1, span.end() - 1))?;
        let parts = match self.language {
            Language::Modern if !verbatim && decoded.text.contains('{') => {
                hcl2::parts(self.text, &decoded, &mut self.tree)?
            }
            Language::Modern => hil::parts(self.text, &decoded, &mut self.tree, true, self.depth)?,
            Language::Legacy => hil::parts(self.text, &decoded, &mut self.tree, verbatim, self.depth)?,
        };
        Ok(self.tree.push(span, Kind::Template(Quoting::Json, &parts)))
    }

    fn value(&mut self, value: &'a Value<'a>, verbatim: bool) -> Parsed<NodeId> {
        if self.depth >= MAX_NESTING {
            return Err(SyntaxError::too_deep(value.start()));
        }
        self.depth += 1;
        let mut children = Vec::new();
        let kind = match value {
            Value::StringLit(_) => {
                self.depth -= 1;
                return self.string(span_of(value), verbatim);
            }
            Value::NumberLit(_) => Kind::Number,
            Value::BooleanLit(literal) => Kind::Bool(literal.value),
            Value::NullKeyword(_) => Kind::Null,
            Value::Array(array) => {
                for element in &array.elements {
                    children.push(self.value(element, verbatim)?);
                }
                Kind::List(&children)
            }
            Value::Object(object) => {
                for property in object.properties.iter().filter(|property| property.name.as_str() != "//") {
                    self.property(property, verbatim, &mut children)?;
                }
                Kind::Object(&children)
            }
        };
        self.depth -= 1;
        Ok(self.tree.push(span_of(value), kind))
    }

    fn property(
        &mut self,
        property: &'a ObjectProp<'a>,
        verbatim: bool,
        items: &mut Vec<NodeId>,
    ) -> Parsed<()> {
        let name = property.name.as_str();
        let labels = labels(&self.keys, name).filter(|_| !(verbatim && self.keys.is_empty()));
        let inner_verbatim = verbatim || is_verbatim(&self.keys, name);
        let key = span_of(&property.name);
        self.keys.push(name);
        match labels {
            Some(labels) => {
                self.blocks(&mut vec![key], labels, property, &property.value, inner_verbatim, items)?
            }
            None => {
                let keys = &[self.string(key, verbatim)?];
                let value = self.value(&property.value, inner_verbatim)?;
                let equals = Some(key.until(span_of(&property.value)));
                items.push(self.tree.push(span_of(property), Kind::Item { keys, equals, value }));
            }
        }
        self.keys.pop();
        Ok(())
    }

    /// Adds an item for each block body under `value`. Terraform allows an array at every level of labels.
    fn blocks(
        &mut self,
        keys: &mut Vec<Span>,
        labels: usize,
        property: &'a ObjectProp<'a>,
        value: &'a Value<'a>,
        verbatim: bool,
        items: &mut Vec<NodeId>,
    ) -> Parsed<()> {
        match value {
            Value::Array(array) => {
                for element in array.elements.iter().filter(|element| matches!(element, Value::Object(_))) {
                    self.blocks(keys, labels, property, element, verbatim, items)?;
                }
            }
            Value::Object(object) if labels > 0 => {
                for inner in object.properties.iter().filter(|inner| inner.name.as_str() != "//") {
                    keys.push(span_of(&inner.name));
                    self.blocks(keys, labels - 1, inner, &inner.value, verbatim, items)?;
                    keys.pop();
                }
            }
            Value::Object(_) => {
                let keys = &keys.iter().map(|key| self.string(*key, true)).collect::<Parsed<Ids>>()?;
                let span =
                    if std::ptr::eq(value, &property.value) { span_of(property) } else { span_of(value) };
                let value = self.value(value, verbatim)?;
                items.push(self.tree.push(span, Kind::Item { keys, equals: None, value }));
            }
            _ => return Err(SyntaxError::new(span_of(value), "expected a JSON object for this block")),
        }
        Ok(())
    }
}
