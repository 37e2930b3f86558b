//! A transform's name, stage and documentation.

/// When a transform runs. docs/architecture.md describes the stages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    /// Rearranges 0.11 code, which stays 0.11. Each transform runs on the result of the previous one.
    Prepare,
    /// Rewrites syntax that only HCL 1 accepts. It runs in the same pass as `Meaning`.
    Syntax,
    /// Preserves a value that would differ in 1.x. These transforms all see the same snapshot, and run once.
    Meaning,
    /// Fixes or tidies code in either language. These run with `Meaning`, then again until nothing changes.
    Repair,
    /// Edits HCL 2 across files. Each transform runs on the result of the previous one.
    Structure,
    /// Moves HCL 2 to today's providers, with `--providers latest`. Each runs on the result of the previous one.
    Upgrade,
    /// Cosmetic changes that no other transform depends on. These run with the first `Stamp` transform.
    Polish,
    /// Writes version constraints, and reports advice on the final text.
    Stamp,
}

/// Whether a user can switch a transform on or off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Switch {
    /// The transform keeps the code valid or preserves its meaning, so it always runs.
    Always,
    /// A clean-up or an advisory, which `--skip` switches off.
    Skippable,
    /// The transform runs only when `--enable` names it.
    Optional,
    /// The transform runs with `--providers latest`.
    Latest,
}

/// What `tflift explain` and docs/transforms.md say about a transform.
#[derive(Debug)]
pub(crate) struct TransformDoc {
    pub(crate) name: &'static str,
    pub(crate) stage: Stage,
    pub(crate) switch: Switch,
    /// The lines of the transform's doc comment.
    pub(crate) lines: &'static [&'static str],
}

impl TransformDoc {
    /// Whether `name`, as given to `--skip` or `--enable`, means this transform. `idioms` means all of those.
    pub(crate) fn is_named(&self, name: &str) -> bool {
        self.name == name || name == "idioms" && self.name.starts_with("idiom-")
    }

    /// The whole documentation, as Markdown.
    pub(crate) fn text(&self) -> String {
        self.lines.iter().flat_map(|line| [line.strip_prefix(' ').unwrap_or(line), "\n"]).collect()
    }

    /// The first paragraph of the documentation, on one line.
    pub(crate) fn summary(&self) -> String {
        let lines = self.lines.iter().map(|line| line.trim()).take_while(|line| !line.is_empty());
        lines.collect::<Vec<_>>().join(" ")
    }
}

/// Gives access to a transform's documentation. [`transform!`] implements it.
pub(crate) trait Described {
    fn doc(&self) -> &'static TransformDoc;
}

/// Declares a transform. Its doc comment is shown to users, and each `diff` block in it runs as a test.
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
