//! Reads the output of `terraform providers schema -json`, from Terraform 0.12 on or from OpenTofu.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::index::Section;
use super::{Block, Field, Type};

/// Returns every block schema in `json`. An error message gives the line and the cause.
pub(super) fn read(json: &[u8]) -> Result<Vec<(Section, String, Block)>, String> {
    // PowerShell puts a byte order mark before redirected output.
    let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
    let document: Document = serde_json::from_slice(json)
        .map_err(|error| format!("not the output of `terraform providers schema -json`: {error}"))?;
    if document.provider_schemas.is_empty() {
        return Err("line 1: it describes no provider; run `terraform providers schema -json` in a module \
                    that uses one, after `terraform init`"
            .to_owned());
    }
    let mut blocks = Vec::new();
    for (address, provider) in document.provider_schemas {
        // 0.12 gives the bare name, and later releases `host/namespace/name`.
        let name = address.rsplit('/').next().unwrap_or(&address).to_owned();
        blocks.push((Section::Provider, name, provider.provider.block.into()));
        for (section, schemas) in
            [(Section::Resource, provider.resource_schemas), (Section::Data, provider.data_source_schemas)]
        {
            blocks.extend(schemas.into_iter().map(|(name, schema)| (section, name, schema.block.into())));
        }
    }
    Ok(blocks)
}

#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct Document {
    #[serde(rename = "format_version")]
    _format: KnownFormat,
    #[serde(default)]
    provider_schemas: BTreeMap<String, Provider>,
}

/// A supported `format_version`. Minor versions only add fields, so only a new major version is rejected.
#[derive(Deserialize)]
#[serde(try_from = "String")]
struct KnownFormat;

impl TryFrom<String> for KnownFormat {
    type Error = String;

    fn try_from(version: String) -> Result<Self, String> {
        match version.split_once('.') {
            Some(("0" | "1", _)) => Ok(Self),
            _ => Err(format!("unknown format_version {version:?}")),
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a provider's schemas")]
struct Provider {
    provider: Schema,
    resource_schemas: BTreeMap<String, Schema>,
    data_source_schemas: BTreeMap<String, Schema>,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a schema")]
struct Schema {
    block: Body,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a block")]
struct Body {
    attributes: BTreeMap<String, Attribute>,
    block_types: BTreeMap<String, NestedBlock>,
}

#[derive(Deserialize)]
#[serde(expecting = "a nested block")]
struct NestedBlock {
    nesting_mode: Nesting,
    #[serde(default)]
    block: Body,
    #[serde(default)]
    min_items: u64,
    #[serde(default)]
    max_items: u64,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Nesting {
    #[serde(alias = "group")]
    Single,
    List,
    Set,
    Map,
}

/// An attribute, as a field with no name yet. It is converted during parsing so that errors get a line
/// number.
#[derive(Deserialize)]
#[serde(try_from = "RawAttribute")]
struct Attribute(Field);

#[derive(Default, Deserialize)]
#[serde(default, expecting = "an attribute")]
struct RawAttribute {
    #[serde(rename = "type")]
    ty: Option<Value>,
    nested_type: Option<NestedType>,
    required: bool,
    optional: bool,
    computed: bool,
    sensitive: bool,
}

#[derive(Deserialize)]
#[serde(expecting = "a nested type")]
struct NestedType {
    nesting_mode: Nesting,
    #[serde(default)]
    attributes: BTreeMap<String, Attribute>,
}

impl TryFrom<RawAttribute> for Attribute {
    type Error = String;

    fn try_from(raw: RawAttribute) -> Result<Self, String> {
        let field = Field {
            name: Box::default(),
            ty: Type::Any,
            is_block: false,
            at_most_one: false,
            required: raw.required,
            settable: raw.required || raw.optional,
            computed: raw.computed,
            sensitive: raw.sensitive,
        };
        let ty = match (raw.nested_type, raw.ty) {
            (Some(NestedType { nesting_mode, attributes }), _) => {
                nesting_mode.of(Body { attributes, ..Body::default() })
            }
            (None, Some(described)) => read_type(&described, &field)?,
            (None, None) => return Err("an attribute has neither `type` nor `nested_type`".to_owned()),
        };
        Ok(Self(Field { ty, ..field }))
    }
}

/// Reads a type. The attributes of an object type have no flags of their own, so they copy those of `whole`.
fn read_type(described: &Value, whole: &Field) -> Result<Type, String> {
    let (kind, inner) = match described.as_array().map(Vec::as_slice) {
        Some([kind, inner, ..]) => (kind.as_str(), Some(inner)),
        _ => (described.as_str(), None),
    };
    Ok(match (kind, inner) {
        (Some("string"), None) => Type::String,
        (Some("number"), None) => Type::Number,
        (Some("bool"), None) => Type::Bool,
        (Some("dynamic"), None) => Type::Any,
        (Some("list"), Some(element)) => Type::List(Box::new(read_type(element, whole)?)),
        (Some("set"), Some(element)) => Type::Set(Box::new(read_type(element, whole)?)),
        (Some("map"), Some(element)) => Type::Map(Box::new(read_type(element, whole)?)),
        (Some("tuple"), Some(Value::Array(_))) => Type::List(Box::new(Type::Any)),
        (Some("object"), Some(Value::Object(attributes))) => {
            let fields = attributes.iter().map(|(name, described)| {
                let ty = read_type(described, whole)?;
                Ok(Field { name: name.as_str().into(), ty, required: false, ..whole.clone() })
            });
            Type::Object(Arc::new(Block::new(fields.collect::<Result<_, String>>()?)))
        }
        _ => return Err(format!("unknown type {described}")),
    })
}

impl Nesting {
    fn of(self, body: Body) -> Type {
        let object = Type::Object(Arc::new(body.into()));
        match self {
            Self::Single => object,
            Self::List => Type::List(Box::new(object)),
            Self::Set => Type::Set(Box::new(object)),
            Self::Map => Type::Map(Box::new(object)),
        }
    }
}

impl From<Body> for Block {
    fn from(body: Body) -> Self {
        let attributes =
            body.attributes.into_iter().map(|(name, Attribute(field))| Field { name: name.into(), ..field });
        let blocks = body.block_types.into_iter().map(|(name, nested)| Field {
            name: name.into(),
            ty: nested.nesting_mode.of(nested.block),
            is_block: true,
            at_most_one: matches!(nested.nesting_mode, Nesting::Single) || nested.max_items == 1,
            required: nested.min_items > 0,
            settable: true,
            computed: false,
            sensitive: false,
        });
        Block::new(attributes.chain(blocks).collect())
    }
}
