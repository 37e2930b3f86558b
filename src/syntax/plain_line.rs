//! The plainest line of a block: `name = "text"`, `name = 3` or `name = a.b`. Most lines are such, and
//! hcl-edit spends far longer on one than it takes to see that nothing can be wrong with it.

use crate::text::Span;

#[derive(Clone, Copy)]
pub(super) struct PlainLine {
    pub(super) key: Span,
    pub(super) equals: Span,
    pub(super) value: Span,
}

impl PlainLine {
    /// The line whose first token is at `start`, if that is all that stands on it.
    pub(super) fn at(text: &str, start: usize) -> Option<Self> {
        let bytes = text.as_bytes();
        let skip =
            |at: usize, test: fn(&u8) -> bool| at + bytes[at..].iter().take_while(|byte| test(byte)).count();
        let blanks = |at| skip(at, |byte| matches!(byte, b' ' | b'\t'));
        let name = |at: usize| {
            bytes.get(at).filter(|first| first.is_ascii_alphabetic() || **first == b'_')?;
            Some(skip(at, is_in_name))
        };
        let key = Span::new(start, name(start)?);
        let equals = Some(blanks(key.end())).filter(|at| bytes.get(*at) == Some(&b'='))?;
        let value = blanks(equals + 1);
        let end = match bytes.get(value)? {
            b'"' => {
                let end = skip(value + 1, |byte| !matches!(byte, b'"' | b'\\' | b'$' | b'%' | b'\n' | b'\r'));
                (bytes.get(end) == Some(&b'"')).then_some(end + 1)?
            }
            b'0'..=b'9' => skip(value, u8::is_ascii_digit),
            _ => {
                let mut end = name(value)?;
                while bytes.get(end) == Some(&b'.') {
                    end = name(end + 1)?;
                }
                end
            }
        };
        let stands_alone = bytes.get(blanks(end)) == Some(&b'\n')
            && text[..start].trim_end_matches([' ', '\t']).ends_with('\n');
        stands_alone.then(|| Self {
            key,
            equals: Span::new(equals, equals + 1),
            value: Span::new(value, end),
        })
    }
}

/// The keys and the body of the block at `span`, if the mask has left only names and empty braces of it.
pub(super) fn header(masked: &str, span: Span) -> Option<(Vec<Span>, Span)> {
    let (header, inside) = span.of(masked).strip_suffix('}')?.split_once('{')?;
    if !inside.trim_ascii_start().is_empty() || inside.contains(['\r', '\x0c']) {
        return None;
    }
    let (mut keys, mut at) = (Vec::with_capacity(3), span.start());
    for word in header.as_bytes().split(|byte| *byte == b' ') {
        match word {
            [] => {}
            [first, ..] if !first.is_ascii_alphabetic() || !word.iter().all(is_in_name) => return None,
            _ => keys.push(Span::new(at, at + word.len())),
        }
        at += word.len() + 1;
    }
    (!keys.is_empty()).then(|| (keys, Span::new(span.start() + header.len(), span.end())))
}

fn is_in_name(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value_of(line: &str) -> Option<String> {
        let text = format!("\n{line}\n");
        PlainLine::at(&text, 1).map(|line| line.value.of(&text).to_owned())
    }

    #[test]
    fn only_what_hcl_edit_takes_is_plain() {
        for value in ["\"é # x\"", "\"\"", "12", "true", "var.a-b._c"] {
            assert_eq!(value_of(&format!("a-b\t= {value} ")).as_deref(), Some(value));
            assert!(hcl_edit::parser::parse_body(&format!("a-b\t= {value} \n")).is_ok());
        }
    }

    #[test]
    fn anything_more_is_left_to_hcl_edit() {
        for line in [
            "a = b,",
            "a = b.0",
            "a = b.",
            "a == b",
            "a = \"${b}\"",
            "a = \"b",
            "a = 1x",
            "a =",
            "1 = a",
            "a.b = c",
        ] {
            assert_eq!(value_of(line), None, "{line}");
        }
    }
}
