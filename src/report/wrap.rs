//! Breaks prose between words, to fit the terminal.

use console::{Term, measure_text_width};

/// Longer lines are hard to read, however wide the window.
const WIDEST: usize = 110;

/// Wraps `text` after `bullet`, with a hanging indent. A line that starts with a space is a command or a
/// path, and is not wrapped. Output to a file or a pipe is never wrapped.
pub(super) fn hanging(bullet: &str, text: &str) -> String {
    hanging_on(&Term::stderr(), bullet, text)
}

/// Like [`hanging`], but for any stream. `hanging` measures standard error.
pub(crate) fn hanging_on(stream: &Term, bullet: &str, text: &str) -> String {
    within(columns(stream).map_or(usize::MAX, |columns| columns.min(WIDEST)), bullet, text)
}

/// The width of the terminal, if `stream` is one.
pub(super) fn columns(stream: &Term) -> Option<usize> {
    stream.size_checked().map(|(_, columns)| usize::from(columns))
}

fn within(width: usize, bullet: &str, text: &str) -> String {
    let indent = measure_text_width(bullet);
    let mut lines = Vec::new();
    for paragraph in text.lines() {
        if paragraph.starts_with(' ') {
            lines.push(paragraph);
            continue;
        }
        let mut start = 0;
        let mut end = 0;
        let mut column = indent;
        for word in paragraph.split_inclusive(' ') {
            let length = measure_text_width(word.trim_end());
            if end > start && column + length > width {
                lines.push(paragraph[start..end].trim_end());
                start = end;
                column = indent;
            }
            end += word.len();
            column = column + length + 1;
        }
        lines.push(&paragraph[start..]);
    }
    format!("{bullet}{}\n", lines.join(&format!("\n{:indent$}", "")))
}

#[cfg(test)]
mod tests {
    #[test]
    fn prose_is_broken_between_words_and_commands_are_not() {
        let text = super::within(12, "1. ", "one two three a-very-long-word\n  run this long command");
        assert_eq!(text, "1. one two\n   three\n   a-very-long-word\n     run this long command\n");
    }
}
