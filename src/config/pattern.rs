//! The placeholders in the values of a `[[states]]` entry.

use crate::text::did_you_mean;

const NAMES: [&str; 3] = ["env", "name", "workspace"];

/// What the placeholders stand for in one state.
#[derive(Clone, Copy, Default)]
pub(super) struct Values<'a> {
    pub(super) env: Option<&'a str>,
    pub(super) name: &'a str,
    pub(super) workspace: Option<&'a str>,
}

/// Replaces each `{word}` in `pattern`, and turns `{{word}}` into `{word}`. Other braces are plain text, so
/// that a map such as `{a="b"}` needs no escaping.
pub(super) fn fill(pattern: &str, values: Values<'_>) -> Result<String, String> {
    let mut filled = String::new();
    let mut rest = pattern;
    while let Some((before, after)) = rest.split_once('{') {
        filled += before;
        if let Some((word, after)) = after.strip_prefix('{').and_then(|inner| word_before(inner, "}}")) {
            filled += &format!("{{{word}}}");
            rest = after;
        } else if let Some((word, after)) = word_before(after, "}") {
            filled += value(word, values)?;
            rest = after;
        } else {
            filled.push('{');
            rest = after;
        }
    }
    Ok(filled + rest)
}

/// The word that `text` starts with, if `end` follows it, and the text after `end`.
fn word_before<'a>(text: &'a str, end: &str) -> Option<(&'a str, &'a str)> {
    let after = text.trim_start_matches(|it: char| it.is_alphanumeric() || matches!(it, '_' | '-'));
    let word = &text[..text.len() - after.len()];
    after.strip_prefix(end).filter(|_| !word.is_empty()).map(|after| (word, after))
}

fn value<'a>(word: &str, values: Values<'a>) -> Result<&'a str, String> {
    match word {
        "name" => Ok(values.name),
        "env" => values.env.ok_or_else(|| "`{env}` has no value, because this entry has no `envs`".into()),
        "workspace" => values.workspace.ok_or_else(|| {
            "`{workspace}` has no value here, because this setting is needed to find the workspaces. List \
             them in `envs`, set `workspace = \"{env}\"`, and use `{env}`"
                .into()
        }),
        _ => {
            let mut hint = did_you_mean(word, NAMES.into_iter());
            if hint.is_empty() {
                hint = " The placeholders are `{env}`, `{name}` and `{workspace}`.".into();
            }
            Err(format!("unknown placeholder `{{{word}}}`.{hint}"))
        }
    }
}
