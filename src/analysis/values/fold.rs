//! Evaluates string functions whose arguments are known.

use smallvec::SmallVec;

use super::{List, Scalar, Value};
use crate::terraform::functions;

/// More combinations of arguments than this are not all tried.
const MAX_COMBINATIONS: usize = 64;

type Texts<'t> = SmallVec<[&'t str; 4]>;

/// Calls `apply` on each combination of the strings that `arguments` can be. Adds `other` if some result is
/// unknown.
pub(super) fn combine<'a>(
    arguments: &[Value<'a>],
    other: impl Into<Value<'a>>,
    apply: impl Fn(&[&str]) -> Option<Value<'a>>,
) -> Value<'a> {
    let texts: SmallVec<[Texts<'_>; 4]> =
        arguments.iter().map(|argument| argument.texts().collect()).collect();
    let total = texts.iter().fold(1_usize, |total, texts| total.saturating_mul(texts.len()));
    let mut complete = total <= MAX_COMBINATIONS && arguments.iter().all(Value::is_known);
    let mut results = SmallVec::<[_; 4]>::new();
    for round in 0..total.min(MAX_COMBINATIONS) {
        // When there are too many, step through all arguments at once, so that each text is seen.
        let mut rest = round;
        let pick = |texts: &SmallVec<_>| {
            let picked = texts[rest % texts.len()];
            rest = if total <= MAX_COMBINATIONS { rest / texts.len() } else { rest };
            picked
        };
        let result = apply(&texts.iter().map(pick).collect::<Texts<'_>>());
        complete &= result.is_some();
        results.extend(result);
    }
    results.extend((!complete).then(|| other.into()));
    Value::union(results).derived_from(arguments)
}

/// The result of a function that takes only texts and whole numbers, where it is simple to tell.
pub(super) fn text_function<'a>(function: &str, arguments: &[&str], legacy: bool) -> Option<Value<'a>> {
    let text = match (function, arguments) {
        ("urlencode" | "indent", [.., text])
            if text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-') =>
        {
            (*text).to_owned()
        }
        ("replace", [text, _, new]) if new.len() * text.len() >= 1 << 16 => return None,
        ("substr", [text, offset, length]) if legacy || text.is_ascii() => {
            let int = crate::analysis::legacy::convert::to_int;
            text.get(byte_range(text, int(offset)?, int(length)?)?)?.to_owned()
        }
        ("split", [separator, text]) => {
            return Some(List::of(functions::split(separator, text).map(Value::string).collect()).into());
        }
        _ => functions::on_strings(function, arguments)?,
    };
    Some(Value::string(&text))
}

/// The bytes that 0.11's `substr` takes.
pub(crate) fn byte_range(text: &str, offset: i64, length: i64) -> Option<std::ops::Range<usize>> {
    let start =
        usize::try_from(if offset < 0 { offset + i64::try_from(text.len()).ok()? } else { offset }).ok()?;
    let end = if length == -1 { text.len() } else { start.checked_add(usize::try_from(length).ok()?)? };
    (start <= end && end <= text.len()).then_some(start..end)
}

impl<'a> Value<'a> {
    /// The value after 0.11 has converted it to a string, which turns a bare bool into `1` or `0`.
    pub(super) fn read_as_text(&self) -> Self {
        if self.is_plain_string() {
            return self.clone();
        }
        self.map_leaves(&|scalar| Scalar {
            bare_bool: None,
            loose: !scalar.is_surely(super::NewType::String),
            ..scalar.clone()
        })
    }
}
