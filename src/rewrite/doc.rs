//! A transform's name and manual.

/// When a transform runs. docs/architecture.md has the passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    /// Rearranges 0.11 code within 0.11. Each runs on the result of the one before.
    Prepare,
    /// Respells what only HCL 1 can parse. It runs in the same pass as `Meaning`.
    Syntax,
    /// Keeps a 0.11 value. All see one snapshot, and run once.
    Meaning,
    /// Mends or tidies code of either dialect. These run with `Meaning`, and again until nothing changes.
    Repair,
    /// Edits HCL 2 across files. Each runs on the result of the one before.
    Structure,
    /// Respells migrated code in a way that no other transform depends on. These run with the first of `Stamp`.
    Polish,
    /// Writes version constraints, and advises on the final text.
    Stamp,
}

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
pub(crate) struct TransformDoc {
    pub(crate) name: &'static str,
    pub(crate) stage: Stage,
    pub(crate) switch: Switch,
    /// The lines of its doc comment.
    pub(crate) lines: &'static [&'static str],
}

impl TransformDoc {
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

/// What [`transform!`] gives a transform.
pub(crate) trait Described {
    fn doc(&self) -> &'static TransformDoc;
}

/// Declares a transform. Its doc comment is its manual, and each `diff` block in it runs as a test.
macro_rules! transform {
    (name: $name:literal, stage: $stage:ident, $(#[doc = $line:literal])* $vis:vis struct $ty:ident;) => {
        transform! { name: $name, stage: $stage, switch: Always, $(#[doc = $line])* $vis struct $ty; }
    };
    (name: $name:literal, stage: $stage:ident, switch: $switch:ident, $(#[doc = $line:literal])* $vis:vis struct $ty:ident;) => {
        $(#[doc = $line])*
        $vis struct $ty;

        impl $crate::rewrite::Described for $ty {
            fn doc(&self) -> &'static $crate::rewrite::TransformDoc {
                &$crate::rewrite::TransformDoc {
                    name: $name,
                    stage: $crate::rewrite::Stage::$stage,
                    switch: $crate::rewrite::Switch::$switch,
                    lines: &[$($line),*],
                }
            }
        }
    };
}
pub(crate) use transform;
