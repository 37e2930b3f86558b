//! Lists of names in messages.

/// `a, b and c`, or `a, b and 7 more` where there are more than `limit`.
pub(crate) fn listing(items: impl ExactSizeIterator<Item = String>, limit: usize) -> String {
    let left_out = items.len().saturating_sub(limit);
    let mut items: Vec<String> = items.take(limit).collect();
    let last = if left_out > 0 { format!("{left_out} more") } else { items.pop().unwrap_or_default() };
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}
