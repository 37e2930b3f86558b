use crate::analysis::{Context, Slice};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::{Kind, Part, Quoting, unescaped};

transform! {
    name: "escaped-interpolations",
    stage: Prepare,

    /// Writes out an interpolation whose `$` or `{` is spelled as an escape sequence.
    ///
    /// 0.11 decoded escape sequences first, and then looked for `${`. 1.x reads such a sequence as plain text.
    ///
    /// ```diff
    ///  locals {
    /// -  name = "web-\u0024{terraform.workspace}"
    /// +  name = "web-${terraform.workspace}"
    ///  }
    /// ```
    ///
    /// ## When to review
    ///
    /// Nothing shows that the module is written for 0.11. If it is not, pass `--from 0.12`.
    pub(crate) struct EscapedInterpolations;
}

impl Transform for EscapedInterpolations {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for string in slice.strings() {
            let Kind::Template(Quoting::Quotes, parts) = string.kind() else { continue };
            for part in parts {
                let Part::Interpolation { span, .. } = *part else { continue };
                if string.source(span).starts_with("${") || string.is_interpolated() || !cx.is_legacy(string)
                {
                    continue;
                }
                let Some(text) = unescaped(&string.document().text, span) else { continue };
                let fix = Fix::text(string, span, text);
                if cx.modules_of(string).any(|module| module.folder.guessed) {
                    let message = "this module's Terraform version is unknown, so tflift assumed 0.11, which reads \
                        this escape sequence as the start of an interpolation. If the module already runs on \
                        0.12 or later, pass `--from 0.12`";
                    findings.review(string, fix, message);
                } else {
                    findings.safe(string, fix);
                }
            }
        }
    }
}
