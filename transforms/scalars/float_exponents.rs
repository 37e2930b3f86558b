use crate::analysis::Context;
use crate::analysis::legacy::{Need, OldType, old_type};
use crate::rewrite::{Assumed, Findings, Fix, Transform, transform};
use crate::syntax::Kind;

transform! {
    name: "float-exponents",
    stage: Meaning,

    /// Keeps the exponent notation that 0.11 used for floats of a million or more, or below 0.0001.
    ///
    /// In 0.11, `pow`, `min`, `max`, `abs`, `log` and any arithmetic with a decimal point return a float. The
    /// rewrite also applies if the size of the float depends on a resource attribute or a file.
    ///
    /// ```diff
    ///  locals {
    /// -  limit = "size=${pow(2, 20)}"
    /// +  limit = "size=${format("%g", pow(2, 20))}"
    ///  }
    /// ```
    ///
    /// ## When to review
    ///
    /// A float is left unchanged if all values in the code keep it within those bounds. Check that values
    /// from elsewhere, such as `-var`, do so too.
    pub(crate) struct FloatExponents;
}

impl Transform for FloatExponents {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        let mut assumed = Assumed::default();
        for used in cx.uses().filter(|used| matches!(used.need, Need::Text | Need::Stored | Need::Compared)) {
            let node = used.node;
            // 0.11's `map()` stored a float with all its digits and no exponent.
            let is_in_map = used.is_direct()
                && node.with_wrappers().parent().is_some_and(|it| it.function() == Some("map"));
            if old_type(node) != OldType::Float || is_in_map {
                continue;
            }
            match used.value.texts().find(|text| text.contains('e')) {
                Some(text) if matches!(node.kind(), Kind::Number) => {
                    findings.safe(node, Fix::replace(node, format!("\"{text}\"")))
                }
                Some(_) => findings.safe(node, Fix::wrap(node, "format(\"%g\", ", ")")),
                None if cx.may_get_exponent(node) => {
                    findings.safe(node, Fix::wrap(node, "format(\"%g\", ", ")"));
                }
                None if used.need == Need::Text => assumed.about(&used.value),
                None => {}
            }
        }
        assumed.report(
            cx,
            findings,
            "to a value that makes a float in a string reach one million",
            "0.11 wrote such a float with an exponent, and 1.x does not. Check the values that you pass in",
        );
    }
}
