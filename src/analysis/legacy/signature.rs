//! The parameter and result types of the 0.11 functions.

use super::OldType;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Parameter {
    /// A string, or a list or map of strings. 1.x also converts the argument to that.
    Text,
    /// Like `Text`, but 1.x does not convert the argument, so its type affects the result.
    ExactText,
    Int,
    Float,
    /// The argument or its elements appear unchanged in the result.
    PassedThrough,
    /// The argument is not converted. The transform for that function handles it.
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
    /// The last parameter applies to all further arguments.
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
    use Parameter::{Any, ExactText, Float, Int, PassedThrough, Text};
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
        "chunklist" | "slice" => (&[PassedThrough, Int], OldType::Text),
        // Its index is read as decimal text, never as octal.
        "element" => (&[PassedThrough, Float], OldType::Text),
        "lookup" => (&[PassedThrough, Text, PassedThrough], OldType::Text),
        "zipmap" => (&[Text, PassedThrough], OldType::Text),
        "matchkeys" => (&[Text, ExactText], OldType::Text),
        "format" | "formatlist" => (&[Text, Any], OldType::Text),
        "coalescelist" | "concat" | "flatten" | "keys" | "list" | "map" | "merge" | "values" => {
            (&[PassedThrough], OldType::Text)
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
