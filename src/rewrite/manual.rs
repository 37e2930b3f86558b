//! A transform's name and manual.

/// Whether a user can switch a transform on or off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Switch {
    /// It keeps meaning or validity, so it always runs.
    Always,
    /// A clean-up or an advisory, which `--skip` switches off.
    Skippable,
    /// It runs only when `--enable` names it.
    Optional,
}

/// What `tflift explain` and the reference say about a transform.
#[derive(Debug)]
pub(crate) struct Manual {
    pub(crate) name: &'static str,
    pub(crate) switch: Switch,
    /// The lines of its doc comment.
    pub(crate) lines: &'static [&'static str],
}

impl Manual {
    /// The whole manual, as Markdown.
    pub(crate) fn text(&self) -> String {
        self.lines.iter().flat_map(|line| [line.strip_prefix(' ').unwrap_or(line), "\n"]).collect()
    }

    /// Its first paragraph, on one line.
    pub(crate) fn summary(&self) -> String {
        let lines = self.lines.iter().map(|line| line.trim()).take_while(|line| !line.is_empty());
        lines.collect::<Vec<_>>().join(" ")
    }
}
