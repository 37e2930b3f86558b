use crate::analysis::Context;
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::text::Span;

transform! {
    name: "json-control-characters",
    stage: Prepare,

    /// Escapes the tabs and other control characters that stand as they are in a JSON string.
    ///
    /// 0.11 accepts them, although they are not valid JSON. 1.x rejects the file. A tab becomes `\t`.
    pub(crate) struct JsonControlCharacters;
}

impl Transform for JsonControlCharacters {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for document in cx.documents().filter(|document| document.is_json) {
            let root = document.root();
            let escape = |(at, byte)| Fix::text(root, Span::new(at, at + 1), escaped(byte));
            findings.safe(root, in_strings(&document.text).into_iter().map(escape).collect());
        }
    }
}

/// Each control character in a string, with its offset.
fn in_strings(json: &str) -> Vec<(usize, u8)> {
    let mut found = Vec::new();
    let mut is_in_string = false;
    let mut bytes = json.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'"' => is_in_string = !is_in_string,
            b'\\' => drop(bytes.next()),
            ..b' ' if is_in_string => found.push((at, byte)),
            _ => {}
        }
    }
    found
}

fn escaped(byte: u8) -> String {
    if byte == b'\t' { r"\t".to_owned() } else { format!(r"\u{byte:04x}") }
}
