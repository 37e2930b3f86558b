use crate::analysis::legacy::convert;
use crate::analysis::{Context, Slice};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::{Kind, Language};

transform! {
    name: "number-literals",
    stage: Meaning,

    /// Writes octal, hexadecimal and clipped numbers in decimal.
    ///
    /// Outside `${ }`, 0.11 reads `0644` as 420 and `0xFF` as 255. 1.x reads the first as 644, and does
    /// not know the second, `.5` or `5.`.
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
            let value = match number.is_interpolated() {
                true => text.parse::<u64>().ok().map(|int| int.to_string()),
                false => convert::bare_number_text(text),
            };
            let digits = text.trim_start_matches('-');
            let is_clipped = digits.starts_with('.')
                || digits.split(['e', 'E']).next().is_some_and(|it| it.ends_with('.'));
            let has_prefix = digits.len() > 1
                && digits.starts_with('0')
                && (!digits.contains(['.', 'e', 'E']) || digits.contains(['x', 'X']));
            // A float has only 64 bits in 0.11.
            let is_rounded = || !number.is_interpolated() && digits.contains('.') && digits.len() > 16;
            if let Some(value) =
                value.filter(|value| value != text && (is_clipped || has_prefix || is_rounded()))
            {
                findings.safe(number, Fix::replace(number, value));
            }
        }
    }
}
