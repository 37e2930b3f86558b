//! The schema of a resource, a data source or a `provider` block.

use std::sync::Arc;

/// The arguments and nested blocks of a block, or the attributes of an object.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Block {
    /// The fields, sorted by name.
    pub(crate) fields: Vec<Field>,
}

/// An argument, a computed attribute or a nested block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Field {
    pub(crate) name: Box<str>,
    /// The field's type. For a nested block, this is an object, or a list, set or map of objects.
    pub(crate) ty: Type,
    /// Whether Terraform 1.x accepts the field only in block syntax.
    pub(crate) is_block: bool,
    /// Whether this is a nested block that may appear at most once.
    pub(crate) at_most_one: bool,
    pub(crate) required: bool,
    /// Whether configuration may set the field. If not, only the provider sets it.
    pub(crate) settable: bool,
    pub(crate) computed: bool,
    pub(crate) sensitive: bool,
}

/// The type of a field in Terraform 1.x.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    String,
    Number,
    Bool,
    Any,
    List(Box<Type>),
    Set(Box<Type>),
    Map(Box<Type>),
    Object(Arc<Block>),
}

impl Block {
    pub(crate) fn field(&self, name: &str) -> Option<&Field> {
        let at = self.fields.binary_search_by(|field| (*field.name).cmp(name)).ok()?;
        self.fields.get(at)
    }
}

impl Field {
    /// The schema of the field's body, if Terraform 1.x accepts the field in block syntax. That is true of
    /// nested blocks, and of settable attributes whose type is a list or set of objects.
    pub(crate) fn body(&self) -> Option<&Block> {
        match &self.ty {
            Type::Object(block) if self.is_block => Some(block),
            Type::Map(element) if self.is_block => element.object(),
            Type::List(element) | Type::Set(element) if self.is_block || self.settable => element.object(),
            _ => None,
        }
    }
}

impl Type {
    pub(crate) fn object(&self) -> Option<&Block> {
        match self {
            Self::Object(block) => Some(block),
            _ => None,
        }
    }
}
