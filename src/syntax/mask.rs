//! Gets valid Terraform 1.x past hcl-edit where it is stricter, by parsing a copy of equal length.

use std::borrow::Cow;

use hcl_edit::structure::Body;

use super::{Parsed, SyntaxError};

/// Each repair costs a parse, so a file gets only so many.
const MAX_REPAIRS: usize = 200;

pub(super) fn parse_body(text: &str) -> Parsed<Body> {
    let mut masked = Cow::Borrowed(text);
    let mut repairs = 0;
    loop {
        let error = match hcl_edit::parser::parse_body(&masked) {
            Ok(body) => return Ok(body),
            Err(error) => error,
        };
        let at = error.location().offset();
        if repairs == MAX_REPAIRS || !error.message().contains("redefined object key") {
            return Err(SyntaxError::at(at, error.message()));
        }
        mask_key(masked.to_mut(), at, repairs).ok_or_else(|| SyntaxError::at(at, error.message()))?;
        repairs += 1;
    }
}

/// Gives a repeated key another first letter. The tree takes keys from the real text where it can.
fn mask_key(text: &mut String, at: usize, attempt: usize) -> Option<()> {
    let letter =
        at + text.get(at..)?.bytes().take(3).position(|byte| byte.is_ascii_alphanumeric() || byte == b'_')?;
    let mask = char::from(b'A' + (attempt % 26) as u8);
    text.replace_range(letter..=letter, mask.encode_utf8(&mut [0; 4]));
    Some(())
}
