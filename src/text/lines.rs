//! Finds line boundaries, line numbers and columns.

/// The offset of the start of the line that contains `offset`.
pub(crate) fn line_start(text: &str, offset: usize) -> usize {
    memchr::memrchr(b'\n', &text.as_bytes()[..offset.min(text.len())]).map_or(0, |at| at + 1)
}

/// The offset of the next line feed at or after `offset`, or else the end of the text.
pub(crate) fn line_end(text: &str, offset: usize) -> usize {
    let offset = offset.min(text.len());
    memchr::memchr(b'\n', &text.as_bytes()[offset..]).map_or(text.len(), |at| offset + at)
}

/// Finds the line and the column of an offset without reading the text again.
#[derive(Clone, Debug, Default)]
pub(crate) struct LineIndex {
    line_feeds: Vec<u32>,
    /// The offsets of the UTF-8 continuation bytes, which do not count as columns.
    trailing_bytes: Vec<u32>,
}

impl LineIndex {
    pub(crate) fn new(text: &str) -> Self {
        let searched = if text.is_ascii() { 0 } else { text.len() };
        Self {
            line_feeds: memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at as u32).collect(),
            trailing_bytes: (0..searched)
                .filter(|at| !text.is_char_boundary(*at))
                .map(|at| at as u32)
                .collect(),
        }
    }

    /// The line number of `offset`, counted from 1.
    pub(crate) fn line(&self, offset: usize) -> u32 {
        count_before(&self.line_feeds, offset) as u32 + 1
    }

    /// The column of `offset` in characters, counted from 1.
    pub(crate) fn column(&self, offset: usize) -> u32 {
        let start =
            self.line_feeds[..count_before(&self.line_feeds, offset)].last().map_or(0, |at| *at as usize + 1);
        let characters = |end: usize| end - count_before(&self.trailing_bytes, end);
        (characters(offset) - characters(start)) as u32 + 1
    }
}

fn count_before(offsets: &[u32], end: usize) -> usize {
    offsets.partition_point(|at| (*at as usize) < end)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_counts_the_characters_of_its_own_line() {
        let text = "é\n日本x\n";
        let lines = LineIndex::new(text);
        let places: Vec<_> = text.char_indices().map(|(at, _)| (lines.line(at), lines.column(at))).collect();
        assert_eq!(places, [(1, 1), (1, 2), (2, 1), (2, 2), (2, 3), (2, 4)]);
    }
}
