//! The functions of 0.11: what each does with its arguments, and what it gives.

use super::OldType;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Parameter {
    /// Read as text, or as a list or map of texts. 1.x converts it too.
    Text,
    /// As `Text`, but 1.x goes by the type.
    ExactText,
    Int,
    Float,
    /// It, or what it holds, ends up in the result as it is.
    Kept,
    /// It keeps its 0.11 type; the function's own transform deals with it.
    Any,
}

impl Parameter {
    /// The type that 0.11 converts an argument to.
    pub(crate) fn old_type(self) -> OldType {
        match self {
            Self::Int => OldType::Int,
            Self::Float => OldType::Float,
            _ => OldType::Text,
        }
    }
}

pub(crate) struct Signature {
    /// The last one repeats.
    parameters: &'static [Parameter],
    pub(crate) result: OldType,
}

impl Signature {
    pub(crate) fn parameter(&self, index: usize) -> Parameter {
        self.parameters.get(index).or(self.parameters.last()).copied().unwrap_or(Parameter::Any)
    }
}

/// `None` for a function that 0.11 does not have.
pub(crate) fn signature(function: &str) -> Option<Signature> {
    use Parameter::{Any, ExactText, Float, Int, Kept, Text};
    let (parameters, result): (&[Parameter], _) = match function {
        "abs" | "log" | "max" | "min" | "pow" => (&[Float], OldType::Float),
        "ceil" | "floor" => (&[Float], OldType::Int),
        "signum" => (&[Int], OldType::Int),
        "length" => (&[Any], OldType::Int),
        "index" => (&[ExactText], OldType::Int),
        "contains" => (&[ExactText], OldType::Bool),
        "jsonencode" => (&[ExactText], OldType::Text),
        "cidrhost" | "cidrsubnet" | "substr" => (&[Text, Int], OldType::Text),
        "indent" => (&[Int, Text], OldType::Text),
        "chunklist" | "slice" => (&[Kept, Int], OldType::Text),
        // Its index is read as decimal text, never as octal.
        "element" => (&[Kept, Float], OldType::Text),
        "lookup" => (&[Kept, Text, Kept], OldType::Text),
        "zipmap" => (&[Text, Kept], OldType::Text),
        "matchkeys" => (&[Text, ExactText], OldType::Text),
        "format" | "formatlist" => (&[Text, Any], OldType::Text),
        "coalescelist" | "concat" | "flatten" | "keys" | "list" | "map" | "merge" | "values" => {
            (&[Kept], OldType::Text)
        }
        "base64decode" | "base64encode" | "base64gzip" | "base64sha256" | "base64sha512" | "basename"
        | "bcrypt" | "chomp" | "cidrnetmask" | "coalesce" | "compact" | "dirname" | "distinct" | "file"
        | "filebase64sha256" | "filebase64sha512" | "filemd5" | "filesha1" | "filesha256" | "filesha512"
        | "join" | "lower" | "md5" | "pathexpand" | "replace" | "rsadecrypt" | "sha1" | "sha256"
        | "sha512" | "sort" | "split" | "timeadd" | "timestamp" | "title" | "transpose" | "trimspace"
        | "upper" | "urlencode" | "uuid" => (&[Text], OldType::Text),
        _ => return None,
    };
    Some(Signature { parameters, result })
}
