//! `tflift explain`: the documentation of the transforms.

use std::process::ExitCode;

use console::{Style, Term, style};

use super::output;
use crate::report::{unreadable, wrap};
use crate::rewrite::{Switch, TransformDoc};
use crate::text::did_you_mean;
use crate::transforms::docs;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The name of a transform or an advisory, as shown in a finding or a TFLIFT-TODO comment
    name: Option<String>,
}

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let text = match &args.name {
        None => list(),
        Some(name) => match docs().chain([&unreadable::DOC]).find(|doc| doc.name == name) {
            Some(doc) => page(doc),
            None => {
                let hint = did_you_mean(name, docs().map(|doc| doc.name));
                anyhow::bail!("no transform is named `{name}`.{hint} `tflift explain` lists them all.")
            }
        },
    };
    output::stdout(text)?;
    Ok(ExitCode::SUCCESS)
}

fn list() -> String {
    let mut docs: Vec<&TransformDoc> = docs().collect();
    docs.sort_by_key(|doc| doc.name);
    let width = docs.iter().map(|doc| doc.name.len()).max().unwrap_or(0);
    let rows = docs.into_iter().map(|doc| {
        let switch = match doc.switch {
            Switch::Always => "",
            Switch::Skippable => "--skip",
            Switch::Optional => "--enable",
            Switch::Latest => "--providers",
        };
        let start = format!("{:width$}  {switch:8}  ", style(doc.name).bold());
        wrap::hanging_on(&Term::stdout(), &start, &doc.summary())
    });
    format!("{:width$}  Switch    What it does\n{}", "Name", rows.collect::<String>())
}

fn page(doc: &TransformDoc) -> String {
    let name = doc.name;
    let mut out = format!("{}\n\n", style(format!("# {name}")).bold());
    let mut fence = None;
    for line in doc.text().lines() {
        let style = match (fence, line.chars().next()) {
            (Some("diff"), Some('-')) => Style::new().red(),
            (Some("diff"), Some('+')) => Style::new().green(),
            (None, Some('#')) => Style::new().bold(),
            _ => Style::new(),
        };
        // Print examples indented instead of fenced. That is still Markdown, and is easier to read.
        match line.strip_prefix("```") {
            Some(language) => fence = if fence.is_some() { None } else { Some(language) },
            None if fence.is_some() && !line.is_empty() => out += &format!("    {}\n", style.apply_to(line)),
            None => out += &format!("{}\n", style.apply_to(line)),
        }
    }
    out + &match doc.switch {
        Switch::Always => String::new(),
        Switch::Skippable => format!("\nTo skip this transform, pass `--skip {name}`.\n"),
        Switch::Optional => format!("\nIt runs only with `--enable {name}`.\n"),
        Switch::Latest => "\nIt runs only with `--providers latest`.\n".to_owned(),
    }
}
