//! A value of Terraform 1.x, with its conversions.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::state::instance::Instance;

/// The reason why a value cannot be evaluated, as a clause for a message. It never quotes a value.
pub(in crate::state) type Unknown = Rc<str>;
pub(super) type Evaluated<T> = Result<T, Unknown>;
pub(super) type Map<'a> = BTreeMap<Rc<str>, Value<'a>>;

/// The largest whole number that a float holds exactly.
const MAX_EXACT: f64 = (1_u64 << 53) as f64;

/// The size limit for strings and lists. Without it, a few locals that double each other could use all
/// memory.
const MAX_SIZE: usize = 1 << 22;

#[derive(Clone)]
pub(super) enum Value<'a> {
    Null,
    Bool(bool),
    Number(f64),
    Text(Rc<str>),
    List(Rc<[Value<'a>]>),
    Map(Rc<Map<'a>>),
    /// A module instance. Its outputs are evaluated one at a time, because one may depend on another through
    /// the caller.
    Module(Rc<Instance<'a>>),
    /// A member of a list or map that could not be evaluated. It is an error only if it is read.
    Unknown(Unknown),
}

pub(super) fn unknown<T>(cause: impl Into<Unknown>) -> Evaluated<T> {
    Err(cause.into())
}

pub(super) fn within_limit(size: usize) -> Evaluated<()> {
    if size > MAX_SIZE { unknown("it builds a value that is too large") } else { Ok(()) }
}

impl<'a> Value<'a> {
    pub(super) fn of_text(text: impl Into<Rc<str>>) -> Self {
        Self::Text(text.into())
    }

    pub(super) fn of_list(members: impl IntoIterator<Item = Self>) -> Self {
        Self::List(members.into_iter().collect())
    }

    pub(super) fn of_map(entries: impl IntoIterator<Item = (Rc<str>, Self)>) -> Self {
        Self::Map(Rc::new(entries.into_iter().collect()))
    }

    /// A set of strings, in the order in which 1.x lists one.
    pub(super) fn of_set(members: &[Self]) -> Evaluated<Self> {
        let texts: BTreeSet<_> = members.iter().map(Self::text).collect::<Evaluated<_>>()?;
        Ok(Self::of_list(texts.into_iter().map(Self::Text)))
    }

    pub(super) fn of_json(json: serde_json::Value) -> Self {
        match json {
            serde_json::Value::Null => Self::Null,
            serde_json::Value::Bool(on) => Self::Bool(on),
            serde_json::Value::Number(number) => Self::of_digits(&number.to_string()),
            serde_json::Value::String(text) => Self::of_text(text),
            serde_json::Value::Array(members) => Self::of_list(members.into_iter().map(Self::of_json)),
            serde_json::Value::Object(map) => {
                Self::of_map(map.into_iter().map(|(key, it)| (key.into(), Self::of_json(it))))
            }
        }
    }

    /// Parses a number. A number that is too long for a float is kept as its digits.
    pub(super) fn of_digits(digits: &str) -> Self {
        Self::of_text(digits).number().map_or_else(|_| Self::of_text(digits), Self::Number)
    }

    pub(super) fn known(&self) -> Evaluated<Self> {
        if let Self::Unknown(cause) = self { Err(cause.clone()) } else { Ok(self.clone()) }
    }

    fn mismatch<T>(&self, wanted: &str) -> Evaluated<T> {
        self.known()?;
        unknown(format!("it needs {wanted} where it finds something else"))
    }

    pub(super) fn text(&self) -> Evaluated<Rc<str>> {
        match self {
            Self::Text(text) => Ok(text.clone()),
            Self::Bool(on) => Ok(on.to_string().into()),
            // 1.x computes with more digits, so the last ones here are noise, as in 0.1 + 0.2.
            Self::Number(number) if number.fract().abs() > 0.0 => {
                Ok(format!("{number:.14e}").parse().unwrap_or(*number).to_string().into())
            }
            // Adding 0 turns -0 into 0.
            Self::Number(_) => Ok((self.number()? + 0.0).to_string().into()),
            _ => self.mismatch("a string"),
        }
    }

    pub(super) fn number(&self) -> Evaluated<f64> {
        let number = match self {
            Self::Number(number) => Some(*number),
            Self::Text(text) => text.parse().ok(),
            _ => None,
        };
        number.filter(|number| number.abs() < MAX_EXACT).map_or_else(|| self.mismatch("a number"), Ok)
    }

    pub(super) fn index(&self) -> Evaluated<usize> {
        match self.number()? {
            number if number >= 0.0 && number.fract() == 0.0 => Ok(number as usize),
            _ => self.mismatch("an index"),
        }
    }

    pub(super) fn bool(&self) -> Evaluated<bool> {
        match self {
            Self::Bool(on) => Ok(*on),
            Self::Text(text) if matches!(&**text, "true" | "1") => Ok(true),
            Self::Text(text) if matches!(&**text, "false" | "0") => Ok(false),
            _ => self.mismatch("a bool"),
        }
    }

    pub(super) fn list(&self) -> Evaluated<&[Self]> {
        if let Self::List(members) = self { Ok(members) } else { self.mismatch("a list") }
    }

    pub(super) fn map(&self) -> Evaluated<&Map<'a>> {
        if let Self::Map(entries) = self { Ok(entries) } else { self.mismatch("a map") }
    }

    /// A 0.11 state holds every number and bool as a string, so those are compared by their text.
    pub(super) fn equals(&self, other: &Self) -> Evaluated<bool> {
        match (self, other) {
            (Self::List(_) | Self::Map(_) | Self::Null, _)
            | (_, Self::List(_) | Self::Map(_) | Self::Null) => Ok(self.json()? == other.json()?),
            _ => Ok(self.text()? == other.text()?),
        }
    }

    /// The text that `jsonencode` returns for this value.
    pub(super) fn json(&self) -> Evaluated<String> {
        let string = |text: &str| {
            let escape = |json: String, it: char| json.replace(it, &format!("\\u{:04x}", u32::from(it)));
            ['<', '>', '&', '\u{2028}', '\u{2029}']
                .into_iter()
                .fold(serde_json::Value::from(text).to_string(), escape)
        };
        let json = match self {
            Self::Null => "null".to_owned(),
            Self::Text(text) => string(text),
            Self::List(members) => {
                format!("[{}]", members.iter().map(Self::json).collect::<Evaluated<Vec<_>>>()?.join(","))
            }
            Self::Map(entries) => {
                let entries =
                    entries.iter().map(|(key, value)| Ok(format!("{}:{}", string(key), value.json()?)));
                format!("{{{}}}", entries.collect::<Evaluated<Vec<_>>>()?.join(","))
            }
            scalar => scalar.text()?.to_string(),
        };
        within_limit(json.len()).map(|()| json)
    }
}
