//! `tflift explain`: the manuals of the transforms.

use std::process::ExitCode;

use console::{Style, style};

use super::output;
use crate::report::{escape, table};
use crate::rewrite::{Manual, Switch};
use crate::transforms::manuals;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A transform or an advisory, as a finding or a TFLIFT-TODO comment names it
    name: Option<String>,
}

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let text = match &args.name {
        None => list(),
        Some(name) => match manuals().find(|manual| manual.name == name) {
            Some(manual) => page(manual),
            None => anyhow::bail!(unknown(name, manuals().map(|manual| manual.name))),
        },
    };
    output::stdout(text)?;
    Ok(ExitCode::SUCCESS)
}

fn list() -> String {
    let mut manuals: Vec<&Manual> = manuals().collect();
    manuals.sort_by_key(|manual| manual.name);
    let rows = manuals.into_iter().map(|manual| {
        let switch = match manual.switch {
            Switch::Always => "",
            Switch::Skippable => "--skip",
            Switch::Optional => "--enable",
        };
        vec![style(manual.name).bold().to_string(), switch.to_owned(), manual.summary()]
    });
    table::render(&["Name", "Switch", "What it does"], rows.collect())
}

fn page(manual: &Manual) -> String {
    let name = manual.name;
    let mut out = format!("{}\n\n", style(format!("# {name}")).bold());
    let mut fence = None;
    for line in manual.text().lines() {
        let style = match (fence, line.chars().next()) {
            (Some("diff"), Some('-')) => Style::new().red(),
            (Some("diff"), Some('+')) => Style::new().green(),
            (None, Some('#')) => Style::new().bold(),
            _ => Style::new(),
        };
        out += &format!("{}\n", style.apply_to(line));
        if let Some(language) = line.strip_prefix("```") {
            fence = if fence.is_some() { None } else { Some(language) };
        }
    }
    out + &match manual.switch {
        Switch::Always => String::new(),
        Switch::Skippable => format!("\n`--skip {name}` switches it off.\n"),
        Switch::Optional => format!("\nIt runs only with `--enable {name}`.\n"),
    }
}

/// The error for a name that is not among `names`, with the nearest ones.
fn unknown<'a>(name: &str, names: impl Iterator<Item = &'a str>) -> String {
    let wanted = name.to_lowercase().replace('_', "-");
    let likeness = |known: &str| {
        let ratio = similar::TextDiff::from_chars(wanted.as_str(), known).ratio();
        if wanted.len() > 2 && known.contains(&wanted) { ratio.max(0.7) } else { ratio }
    };
    let mut near: Vec<(f32, &str)> = names.map(|known| (likeness(known), known)).collect();
    near.retain(|(likeness, _)| *likeness >= 0.7);
    near.sort_by(|a, b| b.0.total_cmp(&a.0));
    let near: Vec<String> = near.iter().take(3).map(|(_, known)| format!("`{known}`")).collect();
    let hint = if near.is_empty() { String::new() } else { format!(" Did you mean {}?", near.join(" or ")) };
    format!("no transform is named `{}`.{hint} `tflift explain` lists them all.", escape::terminal(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn near_names_are_suggested() {
        let suggest = |name| unknown(name, ["integer-division", "provider-alias"].into_iter());
        assert!(suggest("Integer_Divison").contains("Did you mean `integer-division`?"));
        assert!(suggest("alias").contains("Did you mean `provider-alias`?"));
        assert!(!suggest("heredoc").contains("Did you mean"));
    }
}
