//! How Terraform 1.x spells a given text or name.

use std::fmt::Write;

/// Whether `name` can stand without quotes.
pub(crate) fn is_identifier(name: &str) -> bool {
    hcl_edit::Ident::try_new(name).is_ok()
}

/// `text` as a quoted string.
pub(crate) fn quoted(text: &str) -> String {
    format!("\"{}\"", in_quotes(text))
}

/// `key` as the key of an object: bare if that means the same.
pub(crate) fn key(key: &str) -> String {
    if is_identifier(key) && key != "for" { key.to_owned() } else { quoted(key) }
}

/// The step that reads `key` from an object: `.key`, or `["a.b"]`.
pub(crate) fn attribute(key: &str) -> String {
    if is_identifier(key) { format!(".{key}") } else { format!("[{}]", quoted(key)) }
}

/// `text` as it stands between quotes.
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

/// `text` as it stands in a heredoc or a template file, where a backslash is no escape.
pub(crate) fn in_template(text: &str) -> String {
    text.replace("${", "$${").replace("%{", "%%{")
}

/// Literal text, already spelled, that an interpolation follows. A final `$` would escape that.
pub(crate) fn before_interpolation(spelled: &str) -> String {
    let text = spelled.trim_end_matches('$');
    match &spelled[text.len()..] {
        "" => spelled.to_owned(),
        dollars => format!("{text}${{\"{dollars}\"}}"),
    }
}

/// The provider that a resource type implies.
pub(crate) fn provider_of(type_name: &str) -> &str {
    type_name.split('_').next().unwrap_or_default()
}
