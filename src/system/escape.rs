//! Escapes text from users' files for terminals, shells, URLs, Markdown and JSON.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;

/// Whether `c` can control a terminal, or reorder or break the text around it.
fn is_unsafe(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` on one line, with control characters spelled out. Tabs stay.
pub(crate) fn terminal(text: &str) -> Cow<'_, str> {
    let needs_escape = |c| c != '\t' && is_unsafe(c);
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) || !text.contains(needs_escape) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        if needs_escape(c) {
            escaped.extend(c.escape_default());
        } else {
            escaped.push(c);
        }
    }
    Cow::Owned(escaped)
}

/// As [`terminal`], for a text of several lines.
pub(crate) fn terminal_lines(text: &str) -> String {
    text.lines().map(terminal).collect::<Vec<_>>().join("\n")
}

/// `path` as reports spell it: `/` between its parts on every system, and `.` for the working folder.
/// It still needs the escape of the format that it goes into.
pub(crate) fn slashed(path: &Path) -> Cow<'_, str> {
    match path.to_string_lossy() {
        text if text.is_empty() => Cow::Borrowed("."),
        text if cfg!(windows) => Cow::Owned(text.replace('\\', "/")),
        text => text,
    }
}

/// The bytes of `path`, with `/` between its parts.
pub(crate) fn path_bytes(path: &Path) -> Cow<'_, [u8]> {
    if cfg!(windows) {
        Cow::Owned(slashed(path).into_owned().into_bytes())
    } else {
        Cow::Borrowed(path.as_os_str().as_encoded_bytes())
    }
}

/// `path` for a terminal.
pub(crate) fn path(path: &Path) -> String {
    terminal(&slashed(path)).into_owned()
}

/// `text` as one word of a shell command that a person may paste.
pub(crate) fn shell_word(text: &str) -> String {
    let text = terminal(text);
    if !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "_-./=:,+@%".contains(c)) {
        text.into_owned()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}

/// `path` as one word of a shell command, which no program takes for a flag.
pub(crate) fn shell_path(path: &Path) -> String {
    match slashed(path) {
        text if text.starts_with('-') => shell_word(&format!("./{text}")),
        text => shell_word(&text),
    }
}

/// `bytes` as one segment of a URL's path, or one value of its query.
pub(crate) fn url_part(bytes: &[u8]) -> String {
    let encoded = bytes.iter().map(|&byte| match byte {
        b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'-' | b'.' | b'_' | b'~' => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    });
    encoded.collect()
}

/// `text` as a Markdown code span, in which nothing is markup, a link or a mention.
pub(crate) fn markdown_code(text: &str) -> String {
    let text = terminal(text);
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let pad = if longest_run > 0 || text.is_empty() { " " } else { "" };
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// As [`markdown_code`], for a cell of a table, where even a code span ends at a bare `|`.
pub(crate) fn markdown_cell(text: &str) -> String {
    // Forges disagree on how to escape a backslash before a `|`.
    markdown_code(&text.replace(r"\|", r"\ |")).replace('|', r"\|")
}

/// A message as Markdown. Text in backticks stays code. Any word that could be markup also becomes code,
/// because forges detect mentions and links after removing backslash escapes.
pub(crate) fn markdown(message: &str) -> String {
    let message = terminal(message);
    let mut parts: Vec<(bool, &str)> = Vec::new();
    let mut rest: &str = &message;
    while !rest.is_empty() {
        let quoted = rest.strip_prefix('`').and_then(|inner| inner.split_once('`'));
        let (part, after) = match quoted {
            Some((code, after)) if !code.trim().is_empty() => ((true, code), after),
            _ => {
                let (word, after) = rest.split_at(word_length(rest));
                ((!is_plain(word), word), after)
            }
        };
        parts.push(part);
        rest = after;
    }
    // Two spans that touch would read as one longer fence, so they are joined first.
    let runs = parts.chunk_by(|a, b| a.0 == b.0).map(|run| {
        let text: String = run.iter().map(|part| part.1).collect();
        if run[0].0 { markdown_code(&text) } else { text }
    });
    runs.collect()
}

/// The length of the space or the word at the start of `text`. A string in quotes is one word.
fn word_length(text: &str) -> usize {
    if text.starts_with(' ') {
        return 1;
    }
    if let Some((inner, _)) = text.strip_prefix('"').and_then(|rest| rest.split_once('"'))
        && !is_plain(inner)
    {
        return inner.len() + 2;
    }
    text.char_indices().skip(1).find(|(_, c)| matches!(c, ' ' | '`')).map_or(text.len(), |(at, _)| at)
}

fn is_plain(word: &str) -> bool {
    let core = word.trim_end_matches([':', ',', ';', '.', ')', '?']);
    let is_link = core.to_ascii_lowercase().contains("www.") || core.to_ascii_lowercase().contains("gh-");
    let inner_underscores = core.split('_').all(|piece| {
        !core.contains('_')
            || piece.starts_with(char::is_alphanumeric) && piece.ends_with(char::is_alphanumeric)
    });
    !is_link
        && inner_underscores
        && !core.starts_with('/')
        && core.chars().all(|c| c.is_alphanumeric() || " _-.,;'\"()/=+?".contains(c))
}

/// Writes `value` as indented JSON and a final newline, with no character that could steer a terminal.
pub(crate) fn json(out: &mut dyn Write, value: &impl serde::Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(JsonEscaper(&mut *out), value)?;
    out.write_all(b"\n")
}

/// serde_json escapes what is below a space, and writes the rest of a string in whole characters.
struct JsonEscaper<'a>(&'a mut dyn Write);

impl Write for JsonEscaper<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.iter().all(|&byte| byte <= b'~') {
            return self.0.write(bytes);
        }
        for c in String::from_utf8_lossy(bytes).chars() {
            if c > '~' && is_unsafe(c) {
                write!(self.0, "\\u{:04x}", u32::from(c))?;
            } else {
                write!(self.0, "{c}")?;
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terminal_spells_out_what_could_steer_it() {
        assert_eq!(terminal("a\x1b[2J\u{9b}\u{202e}\r\n\tü"), "a\\u{1b}[2J\\u{9b}\\u{202e}\\r\\n\tü");
    }

    #[test]
    fn shell_words_are_quoted_only_where_needed() {
        assert_eq!(shell_word("envs/prod"), "envs/prod");
        assert_eq!(shell_word("it's $(x)"), r"'it'\''s $(x)'");
    }

    #[test]
    fn markdown_leaves_prose_alone() {
        let prose = "`floor` differs from 0.11 (below zero): set required_version, or `ceil`.";
        assert_eq!(markdown(prose), prose);
    }

    #[test]
    fn markdown_fences_in_markup_mentions_and_links() {
        for (message, expected) in [
            ("ask @octocat about #12", "ask `@octocat` about `#12`"),
            ("<img src=x> **b** _i_", "`<img` `src=x>` `**b**` `_i_`"),
            ("[a](http://b) www.c.org :tada:", "`[a](http://b)` `www.c.org` `:tada:`"),
            ("`a`@b`c`", "`a@bc`"),
            (r#"from "1.4" to "~> 2.7"; or "a b""#, r#"from "1.4" to `"~> 2.7"`; or "a b""#),
            ("odd `@tick", "odd `` `@tick ``"),
            ("a\n/close", r"`a\n/close`"),
        ] {
            assert_eq!(markdown(message), expected);
        }
    }

    #[test]
    fn code_spans_outlast_their_backticks() {
        assert_eq!(markdown_code("a``b"), "``` a``b ```");
        assert_eq!(markdown_cell("a|b"), r"`a\|b`");
    }

    #[test]
    fn json_keeps_its_value() {
        let value = "\x1b\u{7f}\u{9b}\u{202e}ü";
        let mut text = Vec::new();
        json(&mut text, &value).unwrap();
        let text = String::from_utf8(text).unwrap();
        assert_eq!(text, "\"\\u001b\\u007f\\u009b\\u202eü\"\n");
        assert_eq!(serde_json::from_str::<String>(&text).unwrap(), value);
    }
}
