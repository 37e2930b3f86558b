//! Lines of a text.

/// The offset at which the line that holds `offset` starts.
pub(crate) fn line_start(text: &str, offset: usize) -> usize {
    memchr::memrchr(b'\n', &text.as_bytes()[..offset.min(text.len())]).map_or(0, |at| at + 1)
}

/// The offset of the line feed that ends the line that holds `offset`, or the end of the text.
pub(crate) fn line_end(text: &str, offset: usize) -> usize {
    let offset = offset.min(text.len());
    memchr::memchr(b'\n', &text.as_bytes()[offset..]).map_or(text.len(), |at| offset + at)
}

/// Finds the line of an offset without reading the text again.
#[derive(Clone, Debug, Default)]
pub(crate) struct LineIndex {
    line_feeds: Vec<u32>,
}

impl LineIndex {
    pub(crate) fn new(text: &str) -> Self {
        Self { line_feeds: memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at as u32).collect() }
    }

    /// Counted from 1.
    pub(crate) fn line(&self, offset: usize) -> u32 {
        self.line_feeds.partition_point(|at| (*at as usize) < offset) as u32 + 1
    }
}
