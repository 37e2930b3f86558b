//! Schemas for the blocks that Terraform itself defines inside a resource.

use std::sync::LazyLock;

use crate::schema::{Block, Field, Type};

fn block<const N: usize>(fields: [(&str, Type); N]) -> Block {
    let field = |(name, ty): (&str, Type)| Field {
        name: name.into(),
        ty,
        is_block: false,
        at_most_one: false,
        required: false,
        settable: true,
        computed: false,
        sensitive: false,
    };
    Block::new(fields.map(field).into())
}

pub(super) static LIFECYCLE: LazyLock<Block> =
    LazyLock::new(|| block([("create_before_destroy", Type::Bool), ("prevent_destroy", Type::Bool)]));

pub(super) static CONNECTION: LazyLock<Block> = LazyLock::new(|| {
    block([("agent", Type::Bool), ("https", Type::Bool), ("insecure", Type::Bool), ("use_ntlm", Type::Bool)])
});

/// The arguments of `file`, `local-exec` and `remote-exec` together.
pub(super) static PROVISIONER: LazyLock<Block> = LazyLock::new(|| {
    let strings = || Type::List(Type::String.into());
    block([
        ("command", Type::String),
        ("content", Type::String),
        ("destination", Type::String),
        ("environment", Type::Map(Type::String.into())),
        ("inline", strings()),
        ("interpreter", strings()),
        ("script", Type::String),
        ("scripts", strings()),
        ("source", Type::String),
        ("working_dir", Type::String),
    ])
});
