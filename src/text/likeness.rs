//! Guesses which name a person meant to type.

use similar::algorithms::{Capture, myers};

/// The lowest similarity, from 0 to 1, at which a name is suggested.
const NEAR: f32 = 0.7;

/// Returns " Did you mean `a` or `b`?" with the `names` most similar to `typed`, or "" if none is similar.
pub(crate) fn did_you_mean<'a>(typed: &str, names: impl Iterator<Item = &'a str>) -> String {
    let wanted = typed.to_lowercase().replace('_', "-");
    let likeness = |known: &str| {
        let known = known.to_lowercase().replace('_', "-");
        let ratio = similarity(wanted.as_bytes(), known.as_bytes());
        if wanted.len() > 2 && known.contains(&wanted) { ratio.max(NEAR) } else { ratio }
    };
    let mut near: Vec<(f32, &str)> = names.map(|known| (likeness(known), known)).collect();
    near.retain(|(likeness, _)| *likeness >= NEAR);
    near.sort_by(|a, b| b.0.total_cmp(&a.0));
    let near: Vec<String> = near.iter().take(3).map(|(_, known)| format!("`{known}`")).collect();
    if near.is_empty() { String::new() } else { format!(" Did you mean {}?", near.join(" or ")) }
}

/// The share of two names that they have in common. `TextDiff` would compile in every diff algorithm.
fn similarity(left: &[u8], right: &[u8]) -> f32 {
    let mut edits = Capture::new();
    let Ok(()) = myers::diff(&mut edits, left, 0..left.len(), right, 0..right.len());
    similar::diff_ratio(edits.ops(), left.len(), right.len())
}

#[cfg(test)]
mod tests {
    #[test]
    fn near_names_are_suggested() {
        let suggest = |name| super::did_you_mean(name, ["integer-division", "provider-alias"].into_iter());
        assert_eq!(suggest("Integer_Divison"), " Did you mean `integer-division`?");
        assert_eq!(suggest("alias"), " Did you mean `provider-alias`?");
        assert_eq!(suggest("heredoc"), "");
    }
}
