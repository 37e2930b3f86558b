//! Keeps secrets out of reports. 0.11 code rarely marks anything as sensitive, so a name such as `password`
//! counts too. A known secret is masked wherever its value appears.

use std::collections::BTreeSet;

use serde_json::Value;

pub(crate) const MASK: &str = "(sensitive)";

/// The shortest secret that is masked inside other values. A shorter one would match by chance.
const MIN_EMBEDDED: usize = 6;

#[derive(Clone, Default)]
pub(crate) struct Secrets(BTreeSet<String>);

impl Secrets {
    /// Records a variable's value as a secret if its name suggests one.
    pub(crate) fn add_named(&mut self, name: &str, value: &str) {
        if is_secret_name(name) {
            self.add(value);
        }
    }

    pub(crate) fn add(&mut self, value: &str) {
        if value.len() > 2 && !matches!(value, "true" | "false") {
            self.0.insert(value.to_owned());
        }
    }

    /// Records the strings in `value` that `mask` marks as sensitive, or all of them if `is_secret`.
    pub(crate) fn collect(&mut self, value: &Value, mask: &Value, is_secret: bool) {
        let is_secret = is_secret || *mask == true;
        match value {
            Value::String(text) if is_secret => self.add(text),
            Value::Array(items) => {
                items.iter().enumerate().for_each(|(at, item)| self.collect(item, &mask[at], is_secret));
            }
            Value::Object(fields) => fields.iter().for_each(|(name, field)| {
                self.collect(field, &mask[name], is_secret || is_secret_name(name));
            }),
            _ => {}
        }
    }

    /// Whether showing `value` would give a secret away.
    pub(crate) fn are_in(&self, value: &Value) -> bool {
        match value {
            Value::String(text) => self.0.contains(text) || self.embedded().any(|it| text.contains(it)),
            Value::Number(number) => self.0.contains(&number.to_string()),
            Value::Array(items) => items.iter().any(|item| self.are_in(item)),
            Value::Object(fields) => fields.values().any(|field| self.are_in(field)),
            _ => false,
        }
    }

    pub(crate) fn scrub(&self, text: &str) -> String {
        // Reverse order masks a long secret before a shorter one that is its prefix.
        self.embedded().rev().fold(text.to_owned(), |text, secret| text.replace(secret, MASK))
    }

    fn embedded(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.iter().map(String::as_str).filter(|secret| secret.len() >= MIN_EMBEDDED)
    }
}

/// Whether an argument of a backend may be a credential, by its name or as a URL with a login.
pub(crate) fn is_secret_setting(name: &str, value: &str) -> bool {
    let is_key = name.ends_with("_key") || name.ends_with("_key_material");
    is_secret_name(name)
        || is_key
        || ["conn_str", "http_auth", "headers"].contains(&name)
        || value.contains("://") && value.contains(['@', '?'])
}

pub(crate) fn is_secret_name(name: &str) -> bool {
    const WORDS: [&str; 9] = [
        "password",
        "passwd",
        "passphrase",
        "secret",
        "token",
        "credential",
        "privatekey",
        "apikey",
        "connectionstring",
    ];
    let name = name.to_lowercase().replace(['_', '-'], "");
    WORDS.iter().any(|word| name.contains(word))
        && !["arn", "id", "name", "length", "file", "path"].iter().any(|suffix| name.ends_with(suffix))
}
