//! Finds comments without tflift's own parsers, so that a fault in those cannot hide a lost one.

use std::collections::BTreeMap;

/// How often each line of comment stands in `files`.
pub fn of<'a>(files: impl Iterator<Item = &'a Vec<u8>>) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    for file in files {
        for line in comments(&String::from_utf8_lossy(file)).iter().flat_map(|comment| comment.lines()) {
            *counts.entry(line.trim().to_owned()).or_default() += 1;
        }
    }
    counts
}

fn comments(mut text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    while let Some(first) = text.chars().next() {
        let up_to = |end: &str| text.find(end).map_or(text.len(), |at| at + end.len());
        let (length, is_comment) = match text.as_bytes() {
            [b'#', ..] | [b'/', b'/', ..] => (up_to("\n"), true),
            [b'/', b'*', ..] => (up_to("*/"), true),
            [b'"', ..] => (string_length(text), false),
            [b'<', b'<', ..] => (heredoc_length(text), false),
            _ => (first.len_utf8(), false),
        };
        found.extend(is_comment.then(|| &text[..length]));
        text = &text[length..];
    }
    found
}

fn heredoc_length(text: &str) -> usize {
    let mut lines = text.split_inclusive('\n');
    let opening = lines.next().unwrap_or_default();
    let marker = opening.trim_start_matches(['<', '-']).trim_end();
    let mut length = opening.len();
    lines.any(|line| {
        length += line.len();
        line.trim_end().ends_with(marker)
    });
    length
}

fn string_length(text: &str) -> usize {
    let (mut braces, mut bytes) = (0, text.bytes().enumerate().skip(1));
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'{' if braces > 0 || text[..at].ends_with('$') => braces += 1,
            b'}' if braces > 0 => braces -= 1,
            b'"' if braces == 0 => return at + 1,
            _ => {}
        }
    }
    text.len()
}
