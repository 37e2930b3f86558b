//! The page for `unreadable-input`, the name under which reports list the input that cannot be read.

use crate::rewrite::{Stage, Switch, TransformDoc};

pub(crate) static DOC: TransformDoc = TransformDoc {
    name: "unreadable-input",
    stage: Stage::Prepare,
    switch: Switch::Always,
    lines: &[
        " Input that tflift cannot read. Its module stays as it is.",
        "",
        " So do the modules that must change with it. All others are still migrated, and the exit code is 2.",
        " The error names the file, the line and the cause. The usual causes are:",
        "",
        " - A syntax error, a merge conflict marker, or a file that is cut short. Correct the file.",
        " - A file that is not UTF-8. Save it as UTF-8.",
        " - A file that git-crypt has encrypted. Run `git-crypt unlock`.",
        " - Syntax that is newer than this version of tflift. Update tflift, or pass `--exclude` for the module.",
        " - A file or an expression that exceeds one of tflift's limits. Split it.",
    ],
};
