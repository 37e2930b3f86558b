//! Removes the extra commas that edits leave in JSON. A single edit cannot do this, because it does not know
//! whether other edits remove the neighbouring members.

use super::{Edit, Span};

/// Returns edits that remove each comma that is not between two members.
pub(crate) fn drop_all(json: &str) -> Vec<Edit> {
    let mut edits = Vec::new();
    let mut after_member = false;
    let is_separator = |next: char| next == ',' || next.is_ascii_whitespace();
    let mut bytes = json.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b',' if after_member && !json[at..].trim_start_matches(is_separator).starts_with(['}', ']']) => {
                after_member = false;
            }
            b',' => edits.push(Edit::text(Span::new(json[..at].trim_end().len(), at + 1), "")),
            b'"' => {
                while let Some((_, b'\\')) = bytes.find(|(_, byte)| matches!(byte, b'"' | b'\\')) {
                    bytes.next();
                }
                after_member = true;
            }
            _ if byte.is_ascii_whitespace() => {}
            _ => after_member = !matches!(byte, b'{' | b'['),
        }
    }
    edits
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::render;

    #[test]
    fn only_commas_between_members_stay() {
        let json = r#"{, "a": [1, , 2,], "b": ",]\",}", }"#;
        let edits = drop_all(json);
        assert_eq!(render(json, &edits.iter().collect::<Vec<_>>()).0, r#"{ "a": [1, 2], "b": ",]\",}" }"#);
    }
}
