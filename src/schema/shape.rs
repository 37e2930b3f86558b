//! The shape of a resource, a data source or a provider's settings.

use std::sync::Arc;

/// The arguments and nested blocks of a block, or the attributes of an object.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Block {
    /// Sorted by name.
    pub(crate) fields: Vec<Field>,
}

/// An argument, a computed attribute or a nested block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Field {
    pub(crate) name: Box<str>,
    /// For a nested block: an object, or a list, set or map of objects.
    pub(crate) ty: Type,
    /// Terraform 1.x takes it only in block syntax.
    pub(crate) is_block: bool,
    /// A nested block that may stand at most once.
    pub(crate) at_most_one: bool,
    pub(crate) required: bool,
    /// Configuration may set it; otherwise the provider alone does.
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
    /// The body of the field, if Terraform 1.x takes it in block syntax. Besides real nested blocks,
    /// that holds for a settable attribute whose type is a list or set of objects.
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
