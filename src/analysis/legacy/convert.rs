//! 0.11's conversions between text, numbers and bools.

/// Parses an integer as 0.11 does: a leading `0` means octal, and `0x` hexadecimal.
pub(crate) fn to_int(text: &str) -> Option<i64> {
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    let (digits, radix) = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&digits[2..], 16),
        [b'0', _, ..] => (digits, 8),
        _ => (digits, 10),
    };
    let size = i64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with(['-', '+']))?;
    Some(if text.starts_with('-') { -size } else { size })
}

/// Parses a float, always in decimal. This is also how 1.x reads any number.
pub(crate) fn to_float(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

pub(crate) fn to_bool(text: &str) -> Option<bool> {
    match text {
        "1" | "t" | "T" | "true" | "True" | "TRUE" => Some(true),
        "0" | "f" | "F" | "false" | "False" | "FALSE" => Some(false),
        _ => None,
    }
}

/// Whether 1.x reads the text as a bool too.
pub(crate) fn is_modern_bool(text: &str) -> bool {
    matches!(text, "1" | "0" | "true" | "false")
}

/// Prints a computed float as 0.11 does: the shortest form, with an exponent from 1e6 up and below 1e-4.
pub(crate) fn float_text(number: f64) -> String {
    if !has_exponent(number) {
        return number.to_string();
    }
    with_go_exponent(&format!("{number:e}"))
}

pub(crate) fn has_exponent(number: f64) -> bool {
    number != 0.0 && !(1e-4..1e6).contains(&number.abs())
}

/// Converts Rust's `1e6` to Go's `1e+06`.
pub(super) fn with_go_exponent(text: &str) -> String {
    match text.split_once('e').and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?))) {
        Some((digits, exponent)) => format!("{digits}e{exponent:+03}"),
        None => text.to_owned(),
    }
}

/// The text that 0.11 stores for a number written outside `${ }`.
pub(crate) fn bare_number_text(literal: &str) -> Option<String> {
    let is_float = !literal.contains(['x', 'X']) && literal.contains(['.', 'e', 'E']);
    Some(if is_float { to_float(literal)?.to_string() } else { to_int(literal)?.to_string() })
}

/// Whether 1.x prints some number as exactly this text.
pub(crate) fn is_number_text(text: &str) -> bool {
    let digits = text.strip_prefix('-').unwrap_or(text);
    let (whole, fraction) =
        digits.split_once('.').map_or((digits, None), |(whole, fraction)| (whole, Some(fraction)));
    let all_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    all_digits(whole)
        && text != "-0"
        && (whole == "0" || !whole.starts_with('0'))
        && fraction.is_none_or(|fraction| all_digits(fraction) && !fraction.ends_with('0'))
}

/// Whether 0.11 reads `text` as an integer that 1.x reads differently or rejects, such as `010`.
pub(crate) fn is_misread(text: &str) -> bool {
    to_int(text).is_some_and(|int| to_float(text) != Some(int as f64))
}

/// Whether a 1.x number or bool can have this text.
pub(crate) fn looks_typed(text: &str) -> bool {
    is_number_text(text) || matches!(text, "true" | "false")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ints_follow_their_prefix() {
        assert_eq!(
            ["010", "0x10", "-012", "08", "1.5", "7"].map(to_int),
            [Some(8), Some(16), Some(-10), None, None, Some(7)]
        );
    }

    #[test]
    fn floats_take_an_exponent_at_both_ends() {
        let texts = [1_048_576.0, 999_999.5, 0.0001, 0.000_012, 1e21].map(float_text);
        assert_eq!(texts, ["1.048576e+06", "999999.5", "0.0001", "1.2e-05", "1e+21"]);
    }
}
