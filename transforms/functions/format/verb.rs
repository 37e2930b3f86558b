//! Translates one format verb, so that 1.x prints what 0.11 printed.

use unicode_segmentation::UnicodeSegmentation;

use super::argument::Argument;
use crate::analysis::legacy::OldType;
use crate::analysis::legacy::convert::to_float;
use crate::analysis::legacy::sprintf::{self, Size, Subject, Verb};
use crate::analysis::values::Characters;
use crate::text::spell;

/// An argument, and the text to put before and after it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Operand {
    pub(super) index: usize,
    pub(super) wrap: (String, String),
}

/// A part of a 1.x format string.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Output {
    /// Literal text.
    Text(String),
    Verb {
        flags: String,
        width: Option<Size>,
        precision: Option<Size>,
        letter: char,
        operand: Operand,
    },
}

/// What a person should know about a translation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Caveat {
    /// The result contains one of Go's error markers, such as `%!d(string=7)`.
    GoError,
    /// The translation is correct only if no value has a character that Go and JSON quote differently.
    Quoting,
    /// The translation is correct only for the values in the code of the argument with this index.
    KnownValuesOnly(usize),
}

/// Collects the translation of one format string.
pub(super) struct Printer<'p, 'a> {
    pub(super) arguments: &'p [Argument<'a>],
    pub(super) caveats: Vec<Caveat>,
}

impl Printer<'_, '_> {
    /// Translates `verb`, or returns `None` if 1.x cannot print the same text.
    pub(super) fn verb(&mut self, verb: &Verb) -> Option<Vec<Output>> {
        let mut verb = verb.clone();
        let mut outputs = self.inline_sizes(&mut verb);
        // Go pads with zeros only on the left.
        if verb.flags.contains('-') {
            verb.flags.retain(|flag| flag != '0');
        }
        outputs.extend(match verb.subject {
            Subject::Percent => vec![Output::Text("%".into())],
            Subject::Missing => vec![self.go_error(format!("%!{}(MISSING)", verb.letter))],
            Subject::BadIndex => vec![self.go_error(format!("%!{}(BADINDEX)", verb.letter))],
            Subject::NoVerb => vec![self.go_error("%!(NOVERB)".into())],
            Subject::Argument(index) if self.arguments[index].old.takes_verb(verb.letter) => {
                self.matching_verb(&verb, index)?
            }
            Subject::Argument(index) => {
                let opening = format!("%!{}({}=", verb.letter, self.arguments[index].old.go_name());
                vec![self.go_error(opening), self.default_format(&verb, index)?, Output::Text(")".into())]
            }
        });
        Some(outputs)
    }

    pub(super) fn go_error(&mut self, text: String) -> Output {
        self.caveats.push(Caveat::GoError);
        Output::Text(text)
    }

    /// Replaces each constant `*` width or precision with its number. Returns Go's error markers for invalid
    /// ones.
    fn inline_sizes(&mut self, verb: &mut Verb) -> Vec<Output> {
        let mut errors = Vec::new();
        for (size, name) in [(&mut verb.width, "WIDTH"), (&mut verb.precision, "PREC")] {
            let Some(Size::Argument(index)) = *size else { continue };
            let argument = index.map(|index| &self.arguments[index]).filter(|it| it.old == OldType::Int);
            match argument.map(|it| it.value.constant().and_then(|text| text.parse::<isize>().ok())) {
                Some(None) => {}
                Some(Some(number)) if number >= 0 || name == "WIDTH" => {
                    verb.flags.extend((number < 0).then_some('-'));
                    *size = Some(Size::Fixed(number.unsigned_abs()));
                }
                _ => {
                    errors.push(self.go_error(format!("%!(BAD{name})")));
                    *size = None;
                }
            }
        }
        errors
    }

    /// Prints the argument in the default format of its type, like Go's `%v`.
    pub(super) fn default_format(&mut self, verb: &Verb, index: usize) -> Option<Output> {
        match self.arguments[index].old {
            OldType::Text if counts_differently(verb, &self.arguments[index]) => {
                self.by_table(&as_text(verb), index)
            }
            OldType::Text => text(verb, index, ("", "")),
            OldType::Int => Some(output(verb, 'd', index, ("", ""))),
            OldType::Float => {
                (!verb.flags.contains('#')).then(|| float(verb, 'g', index, &self.arguments[index]))
            }
            OldType::Bool => text(&Verb { precision: None, ..verb.clone() }, index, ("", "")),
        }
    }

    /// Translates a verb that Go accepts for the type of its argument.
    fn matching_verb(&mut self, verb: &Verb, index: usize) -> Option<Vec<Output>> {
        let argument = &self.arguments[index];
        let sharp = verb.flags.contains('#');
        let zeros = verb.flags.contains('0');
        let without = |flags: &[char]| Verb { flags: verb.flags.replace(flags, ""), ..verb.clone() };
        let same = || output(verb, verb.letter, index, ("", ""));
        Some(vec![match (argument.old, verb.letter) {
            (_, 'T') => Output::Text(sprintf::print(&as_text(verb), OldType::Text, argument.old.go_name())?),
            (OldType::Text, 's' | 'v') if counts_differently(verb, argument) => self.by_table(verb, index)?,
            (OldType::Text, 'q') => return self.quoted(verb, index),
            (OldType::Text, 'v') if sharp => return self.quoted(&without(&['#', '+']), index),
            (OldType::Text, 'x' | 'X') | (OldType::Int, 'q' | 'U') => self.by_table(verb, index)?,
            (OldType::Text, 's') if verb.precision != Some(Size::Fixed(0)) => same(),
            (OldType::Bool, 't') if verb.width.is_none() => same(),
            (OldType::Bool, 'v') => same(),
            (OldType::Text, 'v') if verb.precision.is_none() && argument.is_small => same(),
            (old, 'v')
                if verb.precision.is_none()
                    && !verb.flags.contains(['0', ' ', '#'])
                    && (argument.is_small || old == OldType::Float) =>
            {
                same()
            }
            (OldType::Int, 'v') => self.default_format(&without(&['#', '+']), index)?,
            (_, 'v' | 's' | 't') => self.default_format(&without(&['+']), index)?,
            (OldType::Int, 'c') if argument.value.constant().is_some() => self.by_table(verb, index)?,
            (OldType::Int, 'c') => {
                let character = (r#"jsondecode(format("\"\\u%04x\"", "#, "))");
                text(&Verb { precision: None, ..verb.clone() }, index, character)?
            }
            (OldType::Int, 'b') => output(&without(&['#']), 'b', index, ("", "")),
            // Go does not count the `0x` prefix in a zero-padded width, but 1.x does.
            (OldType::Int, 'x' | 'X') if sharp && zeros && verb.precision.is_none() => {
                let Some(Size::Fixed(width)) = verb.width else { return None };
                let wider = Verb { width: Some(Size::Fixed(width.saturating_add(2))), ..verb.clone() };
                output(&wider, verb.letter, index, ("", ""))
            }
            (OldType::Float, _) if sharp || verb.letter == 'b' => return None,
            (OldType::Float, letter) => {
                float(verb, if letter == 'F' { 'f' } else { letter }, index, argument)
            }
            _ => same(),
        }])
    }

    /// Translates `%q`, which uses Go's quoting in 0.11 and JSON's in 1.x.
    fn quoted(&mut self, verb: &Verb, index: usize) -> Option<Vec<Output>> {
        let argument = &self.arguments[index];
        let shows = |test: &dyn Fn(char) -> bool| argument.value.texts().any(|text| text.contains(test));
        let holds = |characters| argument.value.may_hold(characters);
        let needs_escapes = shows(&|it| matches!(it, '"' | '\\' | '\n' | '\r' | '\t'));
        let is_bare = verb.width.is_none() && verb.precision.is_none();
        let between = |mark: &str| {
            let inside = text(&Verb { flags: String::new(), ..verb.clone() }, index, ("", ""))?;
            Some(vec![Output::Text(mark.into()), inside, Output::Text(mark.into())])
        };
        if holds(Characters::Unprintable) || verb.flags.contains('+') && holds(Characters::NotAscii) {
            return None;
        }
        let caveat = (!argument.is_fully_known()).then_some(Caveat::KnownValuesOnly(index));
        if verb.flags.contains('#') {
            self.caveats.extend(caveat);
            return between("`").filter(|_| is_bare && !shows(&|it| matches!(it, '`' | '\n' | '\r')));
        }
        if !holds(Characters::Markup) {
            self.caveats.extend(caveat.map(|_| Caveat::Quoting));
            return Some(vec![output(verb, 'q', index, ("", ""))]);
        }
        if is_bare && !needs_escapes && argument.value.is_known() {
            self.caveats.extend(caveat);
            return between("\"");
        }
        let unescaped = (
            r#"replace(replace(replace(format("%q", "#,
            r#"), "\\u0026", "&"), "\\u003c", "<"), "\\u003e", ">")"#,
        );
        Some(vec![text(verb, index, unescaped).filter(|_| verb.precision.is_none())?])
    }

    /// Replaces a verb that 1.x lacks with a map from each known value to the text that Go printed for it.
    fn by_table(&mut self, verb: &Verb, index: usize) -> Option<Output> {
        let argument = &self.arguments[index];
        let print = |value| sprintf::print(verb, argument.old, value);
        if let Some(constant) = argument.value.constant().filter(|_| !argument.is_iterated) {
            return Some(Output::Text(print(constant)?));
        }
        let mut values: Vec<_> = argument.value.is_known().then(|| argument.value.texts().collect())?;
        values.sort_unstable();
        values.dedup();
        let entry = |value| Some(format!("{} = {}", spell::quoted(value), spell::quoted(&print(value)?)));
        let table = values.into_iter().map(entry).collect::<Option<Vec<_>>>()?.join(", ");
        self.caveats.extend((!argument.is_fully_known()).then_some(Caveat::KnownValuesOnly(index)));
        let bare = Verb { flags: String::new(), width: None, precision: None, ..verb.clone() };
        text(&bare, index, (&format!("{{ {table} }}["), "]"))
    }
}

/// Prints a float. Go rounds the nearest 64-bit float and 1.x rounds the exact decimal, so they can differ on
/// a final 5 or at a high precision. `pow(x, 1)` removes the difference. `float-rounding` has already done so
/// for arithmetic.
fn float(verb: &Verb, letter: char, index: usize, argument: &Argument<'_>) -> Output {
    let decimals = |text: &str| text.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    let shows = |text: &str| {
        let is_exact = to_float(text).is_none_or(|number| (number * 1_048_576.0).fract() == 0.0);
        let digits = match verb.precision {
            Some(Size::Fixed(digits)) => digits,
            Some(Size::Argument(_)) => return !is_exact,
            None if matches!(letter, 'g' | 'G') => return false,
            None => 6,
        };
        let is_tie = text.ends_with('5') && (letter != 'f' || decimals(text) == digits + 1);
        !is_exact && (is_tie || digits > 9)
    };
    let node = argument.node.peel();
    let is_rounded = node.as_binary().is_some() || matches!(node.function(), Some("pow" | "log"));
    let wraps = !is_rounded && argument.value.texts().any(shows);
    output(verb, letter, index, if wraps { ("pow(", ", 1)") } else { ("", "") })
}

/// Whether the versions pad or truncate `argument` differently. Go counts code points, but 1.x counts a
/// letter with its accents, or CRLF, as one character.
fn counts_differently(verb: &Verb, argument: &Argument<'_>) -> bool {
    let has_clusters = |text: &str| text.graphemes(true).count() != text.chars().count();
    (verb.width.is_some() || verb.precision.is_some())
        && (argument.value.texts().any(has_clusters) || argument.value.may_hold(Characters::Decomposed))
}

fn as_text(verb: &Verb) -> Verb {
    Verb { letter: 's', flags: verb.flags.replace(['+', '#', ' '], ""), ..verb.clone() }
}

/// Prints the argument with `%s`. 1.x ignores a precision of zero, so that case becomes literal text.
fn text(verb: &Verb, index: usize, wrap: (&str, &str)) -> Option<Output> {
    match verb.precision {
        Some(Size::Fixed(0)) => sprintf::print(&as_text(verb), OldType::Text, "").map(Output::Text),
        _ => Some(output(&as_text(verb), 's', index, wrap)),
    }
}

fn output(verb: &Verb, letter: char, index: usize, (before, after): (&str, &str)) -> Output {
    let operand = Operand { index, wrap: (before.into(), after.into()) };
    Output::Verb { flags: verb.flags.clone(), width: verb.width, precision: verb.precision, letter, operand }
}
