//! Translates a 0.11 format string and its arguments to 1.x.

use super::argument::Argument;
use super::verb::{Caveat, Operand, Output, Printer};

use crate::analysis::legacy::sprintf::{Format, Size, Subject, Verb};
use crate::analysis::spellings::HOLE;

/// A placeholder in the new format string for an argument that supplied a width or a precision (`*`).
pub(super) const STAR: char = '\u{FDD1}';

pub(super) struct Translation {
    pub(super) text: String,
    /// The index of the argument that each [`STAR`] represents.
    pub(super) stars: Vec<usize>,
    pub(super) operands: Vec<Operand>,
    /// Each verb that changed, and what it became.
    pub(super) changes: Vec<(String, String)>,
    pub(super) caveats: Vec<Caveat>,
}

impl Translation {
    /// Fails with the message for a `manual` finding if 1.x cannot produce the same result.
    pub(super) fn of(old: &str, arguments: &[Argument<'_>]) -> Result<Self, String> {
        let old_text = close_verbs(old);
        let has_open_verb = old_text != old;
        let Format { verbs, extra } = Format::parse(&old_text, arguments.len());
        let mut printer = Printer { arguments, caveats: Vec::new() };
        let mut printed = Vec::new();
        for verb in &verbs {
            let cause = || {
                format!(
                    "`format` in 1.x has no equivalent of `{}` for this argument. Build the string another \
                     way",
                    &old_text[verb.range.clone()]
                )
            };
            printed.push(printer.verb(verb).ok_or_else(cause)?);
        }
        // An unknown part of the format string may contain the verbs for arguments that look unused.
        let unseen = !extra.is_empty() && old.contains(HOLE);
        let tail = if unseen { Vec::new() } else { extra_arguments(&mut printer, extra) };
        let operands =
            operands(printed.iter().flatten().chain(&tail), arguments, verbs.iter().any(|it| it.indexed))?;
        let mut new = Self { text: String::new(), stars: vec![], operands, changes: vec![], caveats: vec![] };
        let mut done = 0;
        let mut next = 0;
        for (verb, outputs) in verbs.iter().zip(&printed) {
            let before = &old_text[verb.range.clone()];
            let after = new.spell(outputs, verb.indexed, &mut next);
            new.text += &old_text[done..verb.range.start];
            new.text += &after;
            new.changes.extend((before != after).then(|| (before.to_owned(), after)));
            done = verb.range.end;
        }
        let tail = new.spell(&tail, false, &mut next);
        new.text = format!("{}{}{tail}", new.text, &old_text[done..]);
        new.caveats = printer.caveats;
        if unseen || has_open_verb && new.text == old_text {
            let operands = (0..arguments.len()).map(plain).collect();
            return Ok(Self { text: old.to_owned(), operands, changes: vec![], caveats: vec![], ..new });
        }
        if has_open_verb {
            return Err("a verb in this format string is computed, and 1.x prints it differently. Rewrite the verb for 1.x by hand".to_owned());
        }
        Ok(new)
    }

    /// Whether the call keeps its arguments as they are.
    pub(super) fn keeps_arguments(&self, count: usize) -> bool {
        self.stars.is_empty() && self.operands.iter().cloned().eq((0..count).map(plain))
    }

    /// Writes `outputs` as 1.x format syntax. `next` is the operand that 1.x would use for a verb without an
    /// index.
    fn spell(&mut self, outputs: &[Output], indexed: bool, next: &mut usize) -> String {
        let mut size = |size: &Option<Size>| match *size {
            Some(Size::Fixed(size)) => size.to_string(),
            Some(Size::Argument(index)) => {
                self.stars.extend(index);
                STAR.into()
            }
            None => String::new(),
        };
        let spell = |output: &Output| match output {
            Output::Text(text) => text.replace('%', "%%"),
            Output::Verb { flags, width, precision, letter, operand } => {
                let position = self.operands.iter().position(|other| other == operand).unwrap_or(0);
                let in_turn = std::mem::replace(next, position + 1) == position;
                let index = if indexed || !in_turn { format!("[{}]", position + 1) } else { String::new() };
                let dot = if precision.is_some() { "." } else { "" };
                format!("%{flags}{}{dot}{}{index}{letter}", size(width), size(precision))
            }
        };
        outputs.iter().map(spell).collect()
    }
}

fn plain(index: usize) -> Operand {
    Operand { index, wrap: Default::default() }
}

/// Replaces an unknown part inside a verb, as in `%0${var.width}d`, with a digit so that the verb can be
/// parsed.
pub(super) fn close_verbs(text: &str) -> String {
    let mut in_verb = false;
    let close = |next: char| {
        let closed = if in_verb && next == HOLE { '1' } else { next };
        in_verb = if closed == '%' { !in_verb } else { in_verb && "+-# .0123456789".contains(closed) };
        closed
    };
    text.chars().map(close).collect()
}

/// Reproduces the `%!(EXTRA ...)` that Go appends for unused arguments.
fn extra_arguments(printer: &mut Printer<'_, '_>, extra: std::ops::Range<usize>) -> Vec<Output> {
    let mut outputs = Vec::new();
    for index in extra.clone() {
        let opening = if index == extra.start { "%!(EXTRA " } else { ", " };
        outputs.push(printer.go_error(format!("{opening}{}=", printer.arguments[index].old.go_name())));
        let verb = Verb {
            range: 0..0,
            flags: String::new(),
            width: None,
            precision: None,
            indexed: false,
            letter: 'v',
            subject: Subject::Argument(index),
        };
        outputs.extend(printer.default_format(&verb, index));
    }
    outputs.extend((!extra.is_empty()).then(|| Output::Text(")".into())));
    outputs
}

/// The arguments of the new call, in their old order. Unused ones at the end are dropped, because 1.x rejects
/// them.
fn operands<'o>(
    outputs: impl Iterator<Item = &'o Output>,
    arguments: &[Argument<'_>],
    has_indexes: bool,
) -> Result<Vec<Operand>, String> {
    let mut operands = Vec::new();
    for output in outputs {
        if let Output::Verb { operand, .. } = output {
            operands.extend((!operands.contains(operand)).then(|| operand.clone()));
        }
    }
    let is_used = |operands: &[Operand], index| operands.iter().any(|operand| operand.index == index);
    let is_iterated = |index: usize| arguments[index].is_iterated;
    if (0..arguments.len()).any(is_iterated) && !operands.iter().any(|operand| is_iterated(operand.index)) {
        return Err("`formatlist` in 1.x rejects a list that the format string does not print. Use a `for` \
            expression instead"
            .to_owned());
    }
    // An unused argument can stay if an explicit index, such as `%[2]s`, skips it.
    let last = operands.iter().map(|operand| operand.index).max().filter(|_| has_indexes).unwrap_or(0);
    let skipped: Vec<_> = (0..last).filter(|index| !is_used(&operands, *index)).collect();
    operands.extend(skipped.into_iter().map(plain));
    operands.sort_by_key(|operand| operand.index);
    Ok(operands)
}
