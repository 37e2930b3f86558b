use crate::analysis::legacy::convert;
use crate::analysis::{Context, Slice};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::{Kind, Language};

transform! {
    name: "number-literals",
    stage: Meaning,

    /// Rewrites octal and hexadecimal numbers, and forms such as `.5`, as ordinary decimal numbers.
    ///
    /// Outside `${ }`, 0.11 reads `0644` as 420 and `0xFF` as 255. 1.x reads `0644` as 644, and rejects
    /// `0xFF`, `.5` and `5.`.
    ///
    /// ```diff
    ///  locals {
    /// -  mode = 0644
    /// +  mode = 420
    ///  }
    /// ```
    pub(crate) struct NumberLiterals;
}

impl Transform for NumberLiterals {
    fn visit<'a>(&self, _: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        let numbers = slice.literals().filter(|node| {
            matches!(node.kind(), Kind::Number) && node.document().language == Language::Legacy
        });
        for number in numbers {
            let text = number.text();
            let value = if number.is_interpolated() {
                text.parse::<u64>().ok().map(|int| int.to_string())
            } else {
                convert::bare_number_text(text)
            };
            let digits = text.trim_start_matches('-');
            let has_bare_point = digits.starts_with('.')
                || digits.split(['e', 'E']).next().is_some_and(|it| it.ends_with('.'));
            let has_prefix = digits.len() > 1
                && digits.starts_with('0')
                && (!digits.contains(['.', 'e', 'E']) || digits.contains(['x', 'X']));
            // 0.11 rounded a long fraction to a 64-bit float, but 1.x would keep every digit.
            let is_rounded = || !number.is_interpolated() && digits.contains('.') && digits.len() > 16;
            if let Some(value) =
                value.filter(|value| value != text && (has_bare_point || has_prefix || is_rounded()))
            {
                findings.safe(number, Fix::replace(number, value));
            }
        }
    }
}
