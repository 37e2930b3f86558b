//! The report for a terminal. The verdict comes last, so that it stays on the screen.

use console::{Style, style};

use super::{MAX_ATTRIBUTES, changes, conclusion, place, remarks, sections, values};
use crate::report::{diagnostics, plural};
use crate::system::escape::{terminal, terminal_lines};
use crate::verify::verification::{Changed, Origin};
use crate::verify::{Verdict, Verification};

pub(crate) fn render(verification: &Verification) -> String {
    let mut paragraphs: Vec<String> = changed(verification);
    for (heading, lines) in sections(verification) {
        let lines: String = lines.iter().map(|line| format!("  {}\n", terminal(line))).collect();
        paragraphs.push(format!("{}\n{lines}", style(heading).bold()));
    }
    let colour = match verification.verdict() {
        Verdict::Error => return paragraphs.into_iter().map(|paragraph| paragraph + "\n").collect(),
        Verdict::Unchanged => Style::new().green(),
        Verdict::Validated => Style::new().yellow(),
        Verdict::Changes | Verdict::Manual => Style::new().red(),
    };
    let (title, basis) = conclusion(verification);
    paragraphs.push(format!("{} {}\n", colour.bold().apply_to(title + "."), terminal(&basis)));
    paragraphs.join("\n")
}

/// The error text for standard error, which is the same in every format.
pub(crate) fn error(verification: &Verification) -> String {
    let Some(error) = &verification.error else { return String::new() };
    let output = error.failed_command().map(|(_, output)| quoted(output));
    diagnostics::error(&error.to_string()) + &output.unwrap_or_default()
}

/// Terraform's output, with a bar before each line.
pub(crate) fn quoted(output: &str) -> String {
    terminal_lines(output).lines().map(|line| format!("  | {line}").trim_end().to_owned() + "\n").collect()
}

/// A paragraph for each resource and output that changes.
pub(crate) fn changed(verification: &Verification) -> Vec<String> {
    changes(verification).iter().map(change).collect()
}

fn change(change: &Changed) -> String {
    let at = |origin: &Origin| {
        origin
            .place
            .as_ref()
            .map(|it| format!("  {}", style(terminal(&place(it))).cyan()))
            .unwrap_or_default()
    };
    let mut text = format!(
        "{} {}{}\n",
        style(terminal(&change.action)).red().bold(),
        style(terminal(&change.address)).bold(),
        at(&change.origin)
    );
    let lines = change.reason.map(str::to_owned).into_iter().chain(remarks(&change.origin));
    text.extend(lines.map(|line| format!("  {}\n", terminal(&line))));
    for attribute in change.attributes.iter().take(MAX_ATTRIBUTES) {
        let forces = if attribute.forces_replacement { " (forces replacement)" } else { "" };
        text += &format!("  {}{forces}{}\n", terminal(&attribute.path), at(&attribute.origin));
        let [before, after] = values::before_and_after(attribute);
        text += &format!("    {}\n", style(format!("- {}", terminal(&before))).red());
        text += &format!("    {}\n", style(format!("+ {}", terminal(&after))).green());
        text.extend(remarks(&attribute.origin).iter().map(|line| format!("    {}\n", terminal(line))));
    }
    match change.attributes.len().saturating_sub(MAX_ATTRIBUTES) {
        0 => text,
        more => text + &format!("  and {}; --format json lists all\n", plural(more, "more attribute")),
    }
}
