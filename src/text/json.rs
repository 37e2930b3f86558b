//! Carries expressions into and out of the strings of a JSON file.

use serde::de::IgnoredAny;

/// `text` as it stands inside a JSON string.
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

/// A run of JSON values and punctuation as HCL, on one line.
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

/// Quotes a template, escaping only what lies outside its interpolations.
fn expression_of_template(template: &str) -> String {
    let (mut quoted, mut depth, mut outside) = (String::new(), 0_usize, 0);
    for (at, next) in template.char_indices() {
        let opens = template[at..].starts_with("${") && !template[..at].ends_with('$');
        match next {
            '{' if depth > 0 && !template[..at].ends_with('$') => depth += 1,
            '$' if opens => depth += 1,
            _ => {}
        }
        if depth == 0 {
            outside += 1;
            quoted.push_str(&escape(next.encode_utf8(&mut [0; 4])));
        } else {
            quoted.push(next);
            depth -= usize::from(next == '}');
            outside += usize::from(depth == 0);
        }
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
    fn only_what_is_not_json_is_interpolated() {
        assert_eq!(value_of_expression("\"1\""), "\"1\"");
        assert_eq!(value_of_expression("concat(a, [\"c\"])"), r#""${concat(a, [\"c\"])}""#);
    }
}
