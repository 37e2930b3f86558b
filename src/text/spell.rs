//! Quotes and escapes text and names for Terraform 1.x.

use std::fmt::Write;

use super::ByteSet;

/// Whether `name` is valid without quotes.
pub(crate) fn is_identifier(name: &str) -> bool {
    let is_plain = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.bytes().all(|byte| ByteSet::NAME.contains(byte));
    is_plain || hcl_edit::Ident::try_new(name).is_ok()
}

/// `text` as a quoted string.
pub(crate) fn quoted(text: &str) -> String {
    format!("\"{}\"", in_quotes(text))
}

/// `key` as an object key, without quotes where they are not needed.
pub(crate) fn key(key: &str) -> String {
    if is_identifier(key) && key != "for" { key.to_owned() } else { quoted(key) }
}

/// The step that reads `key` from an object: `.key`, or `["a.b"]`.
pub(crate) fn attribute(key: &str) -> String {
    if is_identifier(key) { format!(".{key}") } else { format!("[{}]", quoted(key)) }
}

/// Escapes `text` for use between quotes.
pub(crate) fn in_quotes(text: &str) -> String {
    let mut spelled = String::with_capacity(text.len());
    for character in in_template(text).chars() {
        match character {
            '"' => spelled.push_str("\\\""),
            '\\' => spelled.push_str("\\\\"),
            '\n' => spelled.push_str("\\n"),
            '\r' => spelled.push_str("\\r"),
            '\t' => spelled.push_str("\\t"),
            _ if character.is_control() => {
                let _ = write!(spelled, "\\u{:04x}", u32::from(character));
            }
            _ => spelled.push(character),
        }
    }
    spelled
}

/// Escapes `text` for a heredoc or a template file, where a backslash has no special meaning.
pub(crate) fn in_template(text: &str) -> String {
    text.replace("${", "$${").replace("%{", "%%{")
}

/// Adjusts escaped text so that an interpolation can follow it. A final `$` would turn `${` into `$${`.
pub(crate) fn before_interpolation(spelled: &str) -> String {
    let text = spelled.trim_end_matches('$');
    match &spelled[text.len()..] {
        "" => spelled.to_owned(),
        dollars => format!("{text}${{\"{dollars}\"}}"),
    }
}

/// The provider that a resource type implies.
pub(crate) fn provider_of(type_name: &str) -> &str {
    type_name.bytes().position(|byte| byte == b'_').map_or(type_name, |end| &type_name[..end])
}
