//! The schema of a resource, a data source or a `provider` block.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

/// The arguments and nested blocks of a block, or the attributes of an object.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Block {
    /// The fields, sorted by name.
    pub(crate) fields: Vec<Field>,
    /// A hash of each field's name. These lie together in memory, so they are searched faster than the names.
    hashes: Vec<u32>,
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
    pub(crate) fn new(mut fields: Vec<Field>) -> Self {
        fields.sort_by(|left, right| left.name.cmp(&right.name));
        Self { hashes: fields.iter().map(|field| hash(&field.name)).collect(), fields }
    }

    pub(crate) fn field(&self, name: &str) -> Option<&Field> {
        let wanted = hash(name);
        let mut fields = self.hashes.iter().zip(&self.fields);
        fields.find(|(hash, field)| **hash == wanted && *field.name == *name).map(|(_, field)| field)
    }
}

fn hash(name: &str) -> u32 {
    FxBuildHasher.hash_one(name) as u32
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
