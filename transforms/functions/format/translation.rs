//! A 1.x format string and its arguments, for a 0.11 one.

use super::argument::Argument;
use super::verb::{Caveat, Operand, Output, Printer};

use crate::analysis::legacy::sprintf::{Format, Size, Subject, Verb};
use crate::analysis::spellings::HOLE;

/// Stands in a new format string for an argument that gave a width or a precision.
pub(super) const STAR: char = '\u{FDD1}';

pub(super) struct Translation {
    pub(super) text: String,
    /// The argument of each [`STAR`].
    pub(super) stars: Vec<usize>,
    pub(super) operands: Vec<Operand>,
    /// Each verb that changed, and what it became.
    pub(super) changes: Vec<(String, String)>,
    pub(super) caveats: Vec<Caveat>,
}

impl Translation {
    /// The error says what 1.x cannot print.
    pub(super) fn of(old: &str, arguments: &[Argument<'_>]) -> Result<Self, String> {
        let old_text = close_verbs(old);
        let has_open_verb = old_text != old;
        let Format { verbs, extra } = Format::parse(&old_text, arguments.len());
        let mut printer = Printer { arguments, caveats: Vec::new() };
        let mut printed = Vec::new();
        for verb in &verbs {
            let cause =
                || format!("1.x's `format` has no counterpart to `{}`", &old_text[verb.range.clone()]);
            printed.push(printer.verb(verb).ok_or_else(cause)?);
        }
        // Text that is out of sight may hold the verbs that seem to be lacking.
        let unseen = !extra.is_empty() && old.contains(HOLE);
        let tail = if unseen { Vec::new() } else { extra_arguments(&mut printer, extra) };
        let operands =
            operands(printed.iter().flatten().chain(&tail), arguments, verbs.iter().any(|it| it.indexed))?;
        let mut new = Self { text: String::new(), stars: vec![], operands, changes: vec![], caveats: vec![] };
        let (mut done, mut next) = (0, 0);
        for (verb, outputs) in verbs.iter().zip(&printed) {
            let (before, after) =
                (&old_text[verb.range.clone()], new.spell(outputs, verb.indexed, &mut next));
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
        match has_open_verb {
            true => Err("a verb of this format string is computed, and 1.x prints it differently".to_owned()),
            false => Ok(new),
        }
    }

    /// Whether the call keeps its arguments as they are.
    pub(super) fn keeps_arguments(&self, count: usize) -> bool {
        self.stars.is_empty() && self.operands.iter().cloned().eq((0..count).map(plain))
    }

    /// `next` is the operand that 1.x takes for a verb without an index.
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

/// Takes unknown text inside a verb, as in `%0${var.width}d`, for a digit.
pub(super) fn close_verbs(text: &str) -> String {
    let mut in_verb = false;
    let close = |next: char| {
        let closed = if in_verb && next == HOLE { '1' } else { next };
        in_verb = if closed == '%' { !in_verb } else { in_verb && "+-# .0123456789".contains(closed) };
        closed
    };
    text.chars().map(close).collect()
}

fn extra_arguments(printer: &mut Printer<'_, '_>, extra: std::ops::Range<usize>) -> Vec<Output> {
    let mut outputs = Vec::new();
    for index in extra.clone() {
        let opening = if index == extra.start { "%!(EXTRA " } else { ", " };
        outputs.push(printer.complaint(format!("{opening}{}=", printer.arguments[index].old.go_name())));
        let (flags, subject) = (String::new(), Subject::Argument(index));
        let verb =
            Verb { range: 0..0, flags, width: None, precision: None, indexed: false, letter: 'v', subject };
        outputs.extend(printer.plainly(&verb, index));
    }
    outputs.extend((!extra.is_empty()).then(|| Output::Text(")".into())));
    outputs
}

/// The new arguments, in the order of the old. 1.x rejects a last one that no verb prints.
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
    let walks = |index: usize| arguments[index].is_walked;
    if (0..arguments.len()).any(walks) && !operands.iter().any(|operand| walks(operand.index)) {
        return Err("no verb prints the list that gives this result its length, which 1.x rejects".to_owned());
    }
    // One that an index passes over can stay.
    let last = operands.iter().map(|operand| operand.index).max().filter(|_| has_indexes).unwrap_or(0);
    let skipped: Vec<_> = (0..last).filter(|index| !is_used(&operands, *index)).collect();
    operands.extend(skipped.into_iter().map(plain));
    operands.sort_by_key(|operand| operand.index);
    Ok(operands)
}
