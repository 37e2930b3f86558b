//! Finds the calls of Terraform and Terragrunt in a script. It reads words, and no particular language.

use crate::text::Span;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Program {
    Terraform,
    Terragrunt,
}

#[derive(Clone, Copy)]
pub(super) struct Word<'a> {
    /// Without quotes at its ends.
    pub(super) text: &'a str,
    pub(super) span: Span,
}

pub(super) struct Call<'a> {
    pub(super) program: Program,
    /// The words after the program.
    pub(super) arguments: Vec<Word<'a>>,
    /// Whether the output is captured as it is, by `$( )` or backticks with no pipe in them.
    pub(super) is_captured: bool,
}

/// A line that starts like this describes a command, and does not run it.
const PROSE: [&str; 6] = ["#", "//", "name:", "description:", "displayName:", "label:"];
const PRINTERS: [&str; 5] = ["echo", "printf", "println", "Write-Host", "grep"];

/// Each line that is not a comment, with its offset. A line that ends in a backslash includes the next.
pub(super) fn code_lines(text: &str) -> Vec<(usize, &str)> {
    let mut lines = Vec::new();
    let mut start = 0;
    let mut end = 0;
    for line in text.split_inclusive('\n') {
        end += line.len();
        if line.trim_end().ends_with('\\') && end < text.len() {
            continue;
        }
        let whole = &text[start..end];
        if !PROSE.iter().any(|mark| whole.trim_start_matches([' ', '\t', '-', '@']).starts_with(mark)) {
            lines.push((start, whole.split(" # ").next().unwrap_or(whole)));
        }
        start = end;
    }
    lines
}

/// The calls in `line`, which starts at the offset `start`.
pub(super) fn calls(line: &str, start: usize) -> Vec<Call<'_>> {
    let mut calls = Vec::new();
    for (command, is_captured) in commands(line, start) {
        let words = command.iter().take_while(|word| !PRINTERS.contains(&word.text.trim_start_matches('@')));
        let found = words.enumerate().find_map(|(at, word)| Some((at, program(word.text)?)));
        if let Some((at, program)) = found {
            calls.push(Call { program, arguments: command[at + 1..].to_vec(), is_captured });
        }
    }
    calls
}

/// The program that `word` names: by itself, by a path, by an image, or by a variable such as `$(TERRAFORM)`.
fn program(word: &str) -> Option<Program> {
    let word = word.trim_start_matches(['@', '-', '+']);
    let variable = word.strip_prefix('$').map(|name| name.trim_matches(['(', ')', '{', '}']).to_lowercase());
    let name = match &variable {
        Some(name) if !name.contains('/') => name.trim_end_matches("_bin").trim_end_matches("_cmd"),
        _ if word.starts_with("hashicorp/terraform:") => "terraform",
        _ => word.rsplit('/').next()?.trim_end_matches(".exe"),
    };
    match (name, variable.is_some()) {
        ("terraform", _) | ("tf", true) => Some(Program::Terraform),
        ("terragrunt", _) | ("tg", true) => Some(Program::Terragrunt),
        _ => None,
    }
}

/// The words of each simple command, and whether its output is captured.
fn commands(line: &str, start: usize) -> Vec<(Vec<Word<'_>>, bool)> {
    let mut done = Vec::new();
    // The commands that have not ended. All but the first are in `$( )` or backticks.
    let mut open: Vec<Vec<Word<'_>>> = vec![Vec::new()];
    let mut in_backticks = false;
    let mut at = 0;
    while let Some(next) = line[at..].chars().next() {
        let rest = &line[at..];
        let mut length = next.len_utf8();
        match next {
            '`' if !in_backticks => open.push(Vec::new()),
            '$' if rest.starts_with("$(") && variable_length(rest).is_none() => {
                open.push(Vec::new());
                length = 2;
            }
            ')' | '`' if open.len() > 1 => done.extend(open.pop().map(|words| (words, true))),
            ';' | '|' | '&' | '>' | '(' | ')' => {
                done.extend(open.last_mut().map(|words| (std::mem::take(words), false)))
            }
            _ if next.is_whitespace() || matches!(next, '\\' | '[' | ']' | ',') => {}
            _ => {
                length = word_length(rest);
                let text = rest[..length].trim_matches(['"', '\'']);
                let first = start + at + rest.find(text).unwrap_or(0);
                let word = Word { text, span: Span::new(first, first + text.len()) };
                open.last_mut().into_iter().filter(|_| !text.is_empty()).for_each(|words| words.push(word));
            }
        }
        in_backticks ^= next == '`';
        at += length;
    }
    done.extend(open.into_iter().map(|words| (words, false)));
    done
}

/// The length of a variable of make, such as `$(ENV)`, at the start of `text`.
fn variable_length(text: &str) -> Option<usize> {
    let name = text.strip_prefix("$(")?.split_once(')')?.0;
    name.chars().all(|it| it.is_alphanumeric() || it == '_').then_some(name.len() + 3)
}

/// The length of the word at the start of `text`. It has at least one character.
fn word_length(text: &str) -> usize {
    let mut length = 0;
    while let Some(next) = text[length..].chars().next() {
        let variable = variable_length(&text[length..]);
        let opens = variable.is_none() && text[length..].starts_with("$(");
        if length > 0 && (opens || next.is_whitespace() || ";|&>()`,]\\".contains(next)) {
            break;
        }
        length += variable.unwrap_or(next.len_utf8());
    }
    length
}
