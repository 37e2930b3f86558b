//! Converts between HCL expressions and the values of a JSON configuration file.

use serde::de::IgnoredAny;

use super::spell::in_quotes;

/// Escapes `text` for use inside a JSON string.
pub(super) fn escape(text: &str) -> String {
    let quoted = serde_json::Value::from(text).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}

/// The JSON value that Terraform reads as the HCL expression `text`.
pub(super) fn value_of_expression(text: &str) -> String {
    if serde_json::from_str::<IgnoredAny>(text).is_ok() {
        return text.to_owned();
    }
    format!("\"${{{}}}\"", escape(text))
}

/// Converts JSON values and the punctuation between them into one line of HCL.
pub(super) fn expression_of_value(mut json: &str) -> String {
    let mut hcl = String::new();
    while let Some(next) = json.chars().next() {
        let mut strings = serde_json::Deserializer::from_str(json).into_iter::<String>();
        if let Some(Ok(template)) = (next == '"').then(|| strings.next()).flatten() {
            hcl.push_str(&expression_of_template(&template));
            json = &json[strings.byte_offset()..];
            continue;
        }
        if !next.is_whitespace() {
            hcl.push(next);
        } else if hcl.ends_with([',', ':']) {
            hcl.push(' ');
        }
        json = &json[next.len_utf8()..];
    }
    hcl
}

/// Converts a template into a quoted HCL string, or into its expression if it is one simple interpolation.
fn expression_of_template(template: &str) -> String {
    let mut quoted = String::new();
    // The open braces and quotes. Directly inside a brace is code, and everything else is text.
    let mut open = Vec::new();
    // The number of characters, escapes and interpolations at the outermost level.
    let mut outside = 0;
    let mut rest = template;
    while let Some(next) = rest.chars().next() {
        let was_outside = open.is_empty();
        let (length, opened) = match (open.last(), rest.as_bytes()) {
            (Some('{'), [b'{' | b'"', ..]) => (1, Some(next)),
            (Some('{'), [b'}', ..]) | (Some('"'), [b'"', ..]) => {
                open.pop();
                (1, None)
            }
            (Some('"'), [b'\\', b'"' | b'\\', ..]) => (2, None),
            (None | Some('"'), [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..]) => (3, None),
            (None | Some('"'), [b'$' | b'%', b'{', ..]) => (2, Some('{')),
            _ => (next.len_utf8(), None),
        };
        open.extend(opened);
        outside += usize::from(was_outside);
        match next {
            '"' | '\\' if was_outside => quoted.extend(['\\', next]),
            _ if was_outside && next.is_control() => quoted.push_str(&in_quotes(&rest[..length])),
            _ => quoted.push_str(&rest[..length]),
        }
        rest = &rest[length..];
    }
    match quoted.strip_prefix("${").and_then(|rest| rest.strip_suffix('}')) {
        Some(lone) if outside == 1 && !lone.contains(['?', ' ']) => lone.to_owned(),
        _ => format!("\"{quoted}\""),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_values_become_hcl() {
        let json = "[\n  \"${var.a}\",\n  \"x\\\"${join(\\\",\\\", var.b)}\"\n]";
        assert_eq!(expression_of_value(json), r#"[var.a, "x\"${join(",", var.b)}"]"#);
    }

    #[test]
    fn braces_in_an_inner_string_are_text() {
        let json = r#""${f(\"$${a}\", \"}\")}\"\b""#;
        assert_eq!(expression_of_value(json), r#""${f("$${a}", "}")}\"\u0008""#);
    }

    #[test]
    fn only_what_is_not_json_is_interpolated() {
        assert_eq!(value_of_expression("\"1\""), "\"1\"");
        assert_eq!(value_of_expression("concat(a, [\"c\"])"), r#""${concat(a, [\"c\"])}""#);
    }
}
