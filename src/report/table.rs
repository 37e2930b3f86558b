//! Tables for a terminal.

use console::{Alignment, Style, measure_text_width, pad_str};

use super::{Row, Verdict};
use crate::system::escape;

/// A row for each path: its modules, changed files, findings by level and verdict.
pub(super) fn of_paths(rows: &[Row]) -> String {
    let header = ["Path", "Modules", "Changed files", "Safe", "Review", "Manual", "Advice", "Verdict"];
    let cells = rows.iter().map(|Row { path, counts }| {
        let levels = counts.levels;
        let numbers =
            [counts.modules, counts.changed_files, levels.safe, levels.review, levels.manual, levels.advice];
        let mut cells = vec![escape::path(path)];
        cells.extend(numbers.map(|number| number.to_string()));
        cells.push(style(counts.verdict()).for_stderr().apply_to(counts.verdict().name()).to_string());
        cells
    });
    render(&header, cells.collect())
}

pub(crate) fn style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Ready => Style::new().green(),
        Verdict::Review => Style::new().yellow(),
        Verdict::Manual | Verdict::Error => Style::new().red(),
    }
}

/// Aligns cells that are already escaped. A column of numbers goes to the right.
pub(crate) fn render(header: &[&str], mut rows: Vec<Vec<String>>) -> String {
    let is_numeric = |column: usize| rows.iter().all(|row| row[column].parse::<usize>().is_ok());
    let alignments: Vec<Alignment> = (0..header.len())
        .map(|column| if column > 0 && is_numeric(column) { Alignment::Right } else { Alignment::Left })
        .collect();
    rows.insert(0, header.iter().map(|title| (*title).to_owned()).collect());
    let widths: Vec<usize> = (0..header.len())
        .map(|column| rows.iter().map(|row| measure_text_width(&row[column])).max().unwrap_or(0))
        .collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).zip(&alignments);
        let cells: Vec<_> = cells.map(|((cell, width), align)| pad_str(cell, *width, *align, None)).collect();
        format!("{}\n", cells.join("  ").trim_end())
    };
    rows.iter().map(line).collect()
}
