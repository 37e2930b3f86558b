//! How a file was saved: its byte order mark, line endings and any bytes that are not UTF-8. Parsers and
//! transforms see only UTF-8 with LF, and the original form is restored on writing.

use super::{History, Span};

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

/// A byte that is not UTF-8 is represented by the private-use character at this code point plus its value.
const RAW_BYTES: u32 = 0x10_FE00;

/// Whether `character` stands for a byte that is not UTF-8.
pub(crate) fn is_raw_byte(character: char) -> bool {
    (RAW_BYTES + 0x80..=RAW_BYTES + 0xFF).contains(&u32::from(character))
}

/// Converts `bytes` to text, with a placeholder character for each byte that is not UTF-8.
pub(crate) fn text_of_bytes(bytes: &[u8]) -> String {
    if let Ok(text) = std::str::from_utf8(bytes)
        && memchr::memchr(0xF4, bytes).is_none()
    {
        return text.to_owned();
    }
    let stand_in = |byte: &u8| char::from_u32(RAW_BYTES + u32::from(*byte));
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            if is_raw_byte(character) {
                text.extend(character.encode_utf8(&mut [0; 4]).as_bytes().iter().filter_map(stand_in));
            } else {
                text.push(character);
            }
        }
        text.extend(chunk.invalid().iter().filter_map(stand_in));
    }
    text
}

/// What decoding removed from a file, so that encoding can restore it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Form {
    byte_order_mark: bool,
    /// The offsets, in the decoded text, of the line feeds that followed a carriage return.
    carriage_returns: Vec<usize>,
    /// Whether new lines end in CRLF by default, because the file's first line does.
    prefers_crlf: bool,
}

impl Form {
    /// `bytes` as text, if they need no decoding.
    pub(crate) fn plain(bytes: &[u8]) -> Option<&str> {
        let is_plain = !bytes.starts_with(BYTE_ORDER_MARK) && memchr::memchr2(b'\r', 0xF4, bytes).is_none();
        is_plain.then(|| str::from_utf8(bytes).ok())?
    }

    pub(crate) fn decode(bytes: &[u8]) -> (String, Self) {
        let body = bytes.strip_prefix(BYTE_ORDER_MARK);
        let mut form = Self { byte_order_mark: body.is_some(), ..Self::default() };
        let text = text_of_bytes(body.unwrap_or(bytes));
        if memchr::memchr(b'\r', text.as_bytes()).is_none() {
            return (text, form);
        }
        let mut plain = String::with_capacity(text.len());
        for line in text.split_inclusive('\n') {
            match line.strip_suffix("\r\n") {
                Some(line) => {
                    plain.push_str(line);
                    form.carriage_returns.push(plain.len());
                    plain.push('\n');
                }
                None => plain.push_str(line),
            }
        }
        form.prefers_crlf = text.split_inclusive('\n').next().is_some_and(|line| line.ends_with("\r\n"));
        (plain, form)
    }

    /// The form for a new file in the same folder as this one.
    pub(crate) fn for_sibling(&self) -> Self {
        Self { prefers_crlf: self.prefers_crlf, ..Self::default() }
    }

    /// Whether a line inside `span` ends in CRLF.
    pub(crate) fn has_crlf(&self, span: Span) -> bool {
        let first = self.carriage_returns.partition_point(|offset| *offset < span.start());
        self.carriage_returns.get(first).is_some_and(|offset| *offset < span.end())
    }

    /// Encodes `text` in this form. An existing line keeps its line ending, and a new line copies that of the
    /// line before it. Inside `line_feeds_only` (sorted spans of `text`), every line ends in a bare LF.
    pub(crate) fn encode(&self, text: &str, history: &History, line_feeds_only: &[Span]) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(text.len() + BYTE_ORDER_MARK.len());
        if self.byte_order_mark {
            bytes.extend(BYTE_ORDER_MARK);
        }
        let plain = self.carriage_returns.is_empty() && !self.prefers_crlf;
        if plain && memchr::memchr(0xF4, text.as_bytes()).is_none() {
            bytes.extend(text.as_bytes());
            return bytes;
        }
        let mut crlf = self.prefers_crlf;
        for (offset, character) in text.char_indices() {
            if character == '\n' {
                if let Some(origin) = history.exact_origin(offset) {
                    crlf = self.carriage_returns.binary_search(&origin).is_ok();
                }
                let next = line_feeds_only.partition_point(|span| span.end() <= offset);
                if crlf && line_feeds_only.get(next).is_none_or(|span| span.start() > offset) {
                    bytes.push(b'\r');
                }
            }
            if is_raw_byte(character) {
                bytes.push((u32::from(character) - RAW_BYTES) as u8);
            } else {
                bytes.extend(character.encode_utf8(&mut [0; 4]).as_bytes());
            }
        }
        bytes
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Edit, render};
    use super::*;

    #[test]
    fn any_bytes_come_back_as_they_were() {
        let mut random = fastrand::Rng::with_seed(1);
        let parts: [&[u8]; 8] =
            [b"a", b"\r", b"\n", b"\r\n", b"\xE9", "é".as_bytes(), BYTE_ORDER_MARK, "\u{10FE90}".as_bytes()];
        for _ in 0..2000 {
            let bytes: Vec<u8> = (0..8).flat_map(|_| parts[random.usize(..parts.len())]).copied().collect();
            let (text, form) = Form::decode(&bytes);
            assert_eq!(form.encode(&text, &History::default(), &[]), bytes);
        }
    }

    #[test]
    fn a_new_line_ends_like_the_one_before_it() {
        let (text, form) = Form::decode(b"a\r\nb\n");
        let (text, revision) =
            render(&text, &[&Edit::text(Span::at(2), "x\n"), &Edit::text(Span::at(4), "y\n")]);
        let mut history = History::default();
        history.record(revision);
        assert_eq!(form.encode(&text, &history, &[]), b"a\r\nx\r\nb\ny\n");
    }
}
