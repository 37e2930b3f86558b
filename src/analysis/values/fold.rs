//! Works out functions of texts whose arguments are known.

use smallvec::SmallVec;

use super::{List, Scalar, Value};

/// More combinations of arguments than this are not all tried.
const MAX_COMBINATIONS: usize = 64;

type Texts<'t> = SmallVec<[&'t str; 4]>;

/// `apply` over the known texts of `arguments`, and `other` for what it cannot tell.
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
        ("lower", [text]) => text.to_lowercase(),
        ("upper", [text]) => text.to_uppercase(),
        ("trimspace", [text]) => text.trim().to_owned(),
        ("chomp", [text]) => text.trim_end_matches(['\n', '\r']).to_owned(),
        ("title", [text]) => {
            let starts_word =
                |at: usize| !text[..at].ends_with(|last: char| last.is_alphanumeric() || last == '_');
            let letter = |(at, letter): (usize, char)| {
                if starts_word(at) { letter.to_uppercase().collect() } else { letter.to_string() }
            };
            text.char_indices().map(letter).collect()
        }
        ("basename", [path]) => {
            path.trim_end_matches('/').rsplit('/').next().filter(|name| !name.is_empty())?.to_owned()
        }
        ("urlencode" | "indent", [.., text])
            if text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-') =>
        {
            (*text).to_owned()
        }
        ("replace", [text, old, new]) if new.len() * text.len() < 1 << 16 => {
            match old.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')) {
                Some(pattern) => regex_lite::Regex::new(pattern).ok()?.replace_all(text, *new).into_owned(),
                None => text.replace(old, new),
            }
        }
        ("substr", [text, offset, length]) if legacy || text.is_ascii() => {
            let int = crate::analysis::legacy::convert::to_int;
            text.get(byte_range(text, int(offset)?, int(length)?)?)?.to_owned()
        }
        ("split", [separator, text]) => {
            let pieces = text.split(separator).filter(|piece| !separator.is_empty() || !piece.is_empty());
            return Some(List::of(pieces.map(Value::string).collect()).into());
        }
        _ => return None,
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
    /// The value once a place has read it as text, which gives any bare bool its digit.
    pub(super) fn read_as_text(&self) -> Self {
        self.map_leaves(&|scalar| Scalar {
            bare_bool: None,
            loose: !scalar.is_surely(super::NewType::String),
            ..scalar.clone()
        })
    }
}
