//! Evaluates `format` and `formatlist`, for the verbs that are common in names.

use super::unsupported;
use super::value::{Evaluated, Value, within_limit};

pub(super) fn format(pattern: &str, arguments: &[Value<'_>]) -> Evaluated<String> {
    let mut out = String::new();
    let mut rest = pattern;
    let mut arguments = arguments.iter();
    while let Some((text, after)) = rest.split_once('%') {
        out += text;
        let (flags, after) =
            after.split_at(after.find(|it: char| it != '-' && !it.is_ascii_digit()).unwrap_or(0));
        let mut after = after.chars();
        let verb = after.next();
        rest = after.as_str();
        let text = match (verb, (verb != Some('%')).then(|| arguments.next()).flatten()) {
            (Some('%'), _) => "%".to_owned(),
            (Some('s' | 'v'), Some(value)) => value.text()?.to_string(),
            (Some('d'), Some(value)) if flags.is_empty() => {
                Value::Number(value.number()?).text()?.to_string()
            }
            (Some('d'), Some(value)) => value.index()?.to_string(),
            (Some('x'), Some(value)) => format!("{:x}", value.index()?),
            (Some('q'), Some(value)) => Value::Text(value.text()?).json()?,
            (Some('t'), Some(value)) => value.bool()?.to_string(),
            _ => return unsupported("this pattern of `format`"),
        };
        let width = flags.trim_start_matches('-').parse().unwrap_or(0);
        within_limit(out.len().saturating_add(width))?;
        let padding = |fill: &str| fill.repeat(width.saturating_sub(text.chars().count()));
        out += &match flags.chars().next() {
            Some('-') => format!("{text}{}", padding(" ")),
            Some('0') => padding("0") + &text,
            _ => padding(" ") + &text,
        };
    }
    Ok(out + rest)
}

pub(super) fn format_list<'a>(pattern: &str, arguments: &[Value<'a>]) -> Evaluated<Value<'a>> {
    let arguments: Vec<_> = arguments.iter().map(Value::known).collect::<Evaluated<_>>()?;
    let length = arguments.iter().filter_map(|argument| Some(argument.list().ok()?.len())).min().unwrap_or(1);
    let line = |at: usize| {
        let pick =
            |argument: &Value<'a>| argument.list().map_or_else(|_| argument.clone(), |list| list[at].clone());
        format(pattern, &arguments.iter().map(pick).collect::<Vec<_>>())
            .map_or_else(Value::Unknown, Value::of_text)
    };
    Ok(Value::of_list((0..length).map(line)))
}
