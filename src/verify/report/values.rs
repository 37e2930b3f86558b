//! Shortens an old and a new value so that each fits on one line.

use crate::runner::secrets::MASK;
use crate::verify::verification::{Attribute, ShownValue};

const WIDTH: usize = 100;
/// How many characters to show before the first difference.
const LEAD: usize = 30;

/// Long values are cut down to the part around their first difference. They are not yet escaped.
pub(super) fn before_and_after(attribute: &Attribute) -> [String; 2] {
    let [before, after] = [&attribute.before, &attribute.after].map(|shown| match shown {
        ShownValue::Value(value) => value.to_string(),
        ShownValue::Sensitive => MASK.to_owned(),
        ShownValue::Unknown => "(known after apply)".to_owned(),
    });
    let common = before.chars().zip(after.chars()).take_while(|(old, new)| old == new).count();
    let is_long = before.chars().count().max(after.chars().count()) > WIDTH;
    let start = if is_long { common.saturating_sub(LEAD) } else { 0 };
    [before, after].map(|text| {
        let mut rest = text.chars().skip(start);
        let shown: String = rest.by_ref().take(WIDTH).collect();
        let dots = |is_cut: bool| if is_cut { "..." } else { "" };
        format!("{}{shown}{}", dots(start > 0), dots(rest.next().is_some()))
    })
}
