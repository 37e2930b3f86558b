//! A model of Go's `Sprintf`, which implements `format` in 0.11.

use std::ops::Range;

use super::OldType;
use super::convert::{float_text, to_float, with_go_exponent};

/// Widths beyond this are left unevaluated, so that no huge text is built.
const MAX_WIDTH: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Size {
    Fixed(usize),
    /// `*`, which takes the size from this argument. `None` if no argument is left.
    Argument(Option<usize>),
}

/// What a verb prints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    /// The argument with this index, counted from 0 after the format string.
    Argument(usize),
    /// `%%`
    Percent,
    /// Go prints an error, because no argument is left.
    Missing,
    /// Go prints an error, because a `[n]` is misplaced or out of range.
    BadIndex,
    /// Go prints an error, because the string ends before the verb's letter.
    NoVerb,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Verb {
    /// The verb's byte range in the format string.
    pub(crate) range: Range<usize>,
    pub(crate) flags: String,
    pub(crate) width: Option<Size>,
    pub(crate) precision: Option<Size>,
    /// Whether the verb selects its argument, as `%[2]s` does.
    pub(crate) indexed: bool,
    pub(crate) letter: char,
    pub(crate) subject: Subject,
}

/// A format string, as Go reads it for a given number of arguments.
pub(crate) struct Format {
    pub(crate) verbs: Vec<Verb>,
    /// The arguments that Go appends as `%!(EXTRA ...)`.
    pub(crate) extra: Range<usize>,
}

impl Format {
    pub(crate) fn parse(text: &str, count: usize) -> Self {
        let mut scanner = Scanner { rest: text, count, next: 0, indexed: false, bad_index: false };
        let mut verbs = Vec::new();
        while let Some((_, rest)) = scanner.rest.split_once('%') {
            let start = text.len() - rest.len() - 1;
            scanner = Scanner { rest, indexed: false, bad_index: false, ..scanner };
            let verb = scanner.verb();
            verbs.push(Verb { range: start..text.len() - scanner.rest.len(), ..verb });
        }
        let reordered = verbs.iter().any(|verb| verb.indexed);
        Self { verbs, extra: if reordered { count } else { scanner.next }..count }
    }
}

struct Scanner<'a> {
    rest: &'a str,
    count: usize,
    next: usize,
    indexed: bool,
    bad_index: bool,
}

impl<'a> Scanner<'a> {
    fn verb(&mut self) -> Verb {
        let flags = self.take(|next| "+-# 0".contains(next)).to_owned();
        let mut after_index = self.index();
        let width = self.size(&mut after_index);
        self.bad_index |= after_index && width.is_some();
        let precision = (self.rest != "." && self.eat('.')).then(|| {
            self.bad_index |= after_index;
            after_index = self.index();
            self.size(&mut after_index).unwrap_or(Size::Fixed(0))
        });
        if !after_index {
            self.index();
        }
        let letter = self.rest.chars().next().filter(|letter| self.eat(*letter));
        let subject = match letter {
            None => Subject::NoVerb,
            Some('%') => Subject::Percent,
            Some(_) if self.bad_index => Subject::BadIndex,
            Some(_) => self.argument().map_or(Subject::Missing, Subject::Argument),
        };
        let indexed = self.indexed;
        let letter = letter.unwrap_or('%');
        Verb { range: 0..0, flags, width, precision, indexed, letter, subject }
    }

    fn take(&mut self, test: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|next| !test(next)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn eat(&mut self, mark: char) -> bool {
        self.rest.strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    fn argument(&mut self) -> Option<usize> {
        let argument = (self.next < self.count).then_some(self.next)?;
        self.next += 1;
        Some(argument)
    }

    /// Consumes a `[n]` if there is one, and returns whether it contained a number.
    fn index(&mut self) -> bool {
        if !self.eat('[') {
            return false;
        }
        self.indexed = true;
        let (digits, rest) = self.rest.split_once(']').unwrap_or(("", self.rest));
        self.rest = rest;
        let number = digits.parse::<usize>().ok().filter(|_| !digits.starts_with('+'));
        match number.filter(|number| (1..=self.count).contains(number)) {
            Some(number) => self.next = number - 1,
            None => self.bad_index = true,
        }
        number.is_some()
    }

    fn size(&mut self, after_index: &mut bool) -> Option<Size> {
        if self.eat('*') {
            *after_index = false;
            return Some(Size::Argument(self.argument()));
        }
        self.take(|next| next.is_ascii_digit()).parse().ok().map(Size::Fixed)
    }
}

impl OldType {
    /// The name of the type in Go's error output.
    pub(crate) fn go_name(self) -> &'static str {
        match self {
            Self::Text => "string",
            Self::Int => "int",
            Self::Float => "float64",
            Self::Bool => "bool",
        }
    }

    /// Whether the verb is valid for this type. If not, Go prints an error in place of the value.
    pub(crate) fn takes_verb(self, letter: char) -> bool {
        let letters = match self {
            Self::Text => "vTsqxX",
            Self::Int => "vTdboxXcqU",
            Self::Float => "vTbeEfFgG",
            Self::Bool => "vTt",
        };
        letters.contains(letter)
    }
}

/// The result of `format` in 0.11. `None` if it contains an error or a verb that is not modelled.
pub(crate) fn format(format: &str, arguments: &[(OldType, &str)]) -> Option<String> {
    let Format { verbs, extra } = Format::parse(format, arguments.len());
    let mut text = String::new();
    let mut done = 0;
    for verb in &verbs {
        text += &format[done..verb.range.start];
        text += &match verb.subject {
            Subject::Percent => "%".to_owned(),
            Subject::Argument(index) => print(verb, arguments[index].0, arguments[index].1)?,
            _ => return None,
        };
        done = verb.range.end;
    }
    extra.is_empty().then(|| text + &format[done..])
}

/// Formats one value of type `old`. `None` if the verb is not modelled.
pub(crate) fn print(verb: &Verb, old: OldType, text: &str) -> Option<String> {
    let fixed = |size| match size {
        Some(Size::Fixed(size)) if size <= MAX_WIDTH => Some(Some(size)),
        Some(_) => None,
        None => Some(None),
    };
    let width = fixed(verb.width)?.unwrap_or(0);
    let precision = fixed(verb.precision)?;
    let size = || text.parse::<i64>().ok().map(i64::unsigned_abs);
    let float = || to_float(text).map(f64::abs);
    let character = || char::from_u32(text.parse().ok()?);
    let is_plain = |letter: char| matches!(letter, ' '..='~') && !matches!(letter, '"' | '\'' | '\\');
    let hex = || text.bytes().take(precision.unwrap_or(usize::MAX)).map(|byte| format!("{byte:02x}"));
    let digits = match (old, verb.letter, precision) {
        _ if verb.flags.contains(['#', ' ']) => return None,
        (OldType::Text, 's' | 'v', _) => text.chars().take(precision.unwrap_or(usize::MAX)).collect(),
        (OldType::Text, 'q', None) if text.chars().all(is_plain) => format!("\"{text}\""),
        (OldType::Text, 'x', _) => hex().collect(),
        (OldType::Text, 'X', _) => hex().collect::<String>().to_uppercase(),
        (OldType::Bool, 't' | 'v', _) => text.to_owned(),
        (OldType::Int, 'd' | 'v', None) => size()?.to_string(),
        (OldType::Int, 'x', None) => format!("{:x}", size()?),
        (OldType::Int, 'X', None) => format!("{:X}", size()?),
        (OldType::Int, 'o', None) => format!("{:o}", size()?),
        (OldType::Int, 'b', None) => format!("{:b}", size()?),
        (OldType::Int, 'c', None) if !verb.flags.contains('+') => character()?.to_string(),
        (OldType::Int, 'q', None) if verb.flags.is_empty() => {
            format!("'{}'", character().filter(|letter| is_plain(*letter))?)
        }
        (OldType::Int, 'U', None) if verb.flags.is_empty() => format!("U+{:04X}", u32::from(character()?)),
        (OldType::Float, 'f', _) => format!("{:.*}", precision.unwrap_or(6), float()?),
        (OldType::Float, 'e', _) => with_go_exponent(&format!("{:.*e}", precision.unwrap_or(6), float()?)),
        (OldType::Float, 'g' | 'v', None) => float_text(float()?),
        _ => return None,
    };
    let sign = match old {
        OldType::Int | OldType::Float if text.starts_with('-') => "-",
        OldType::Int | OldType::Float if verb.flags.contains('+') && verb.letter != 'v' => "+",
        _ => "",
    };
    let width = width.saturating_sub(sign.len());
    Some(if verb.flags.contains('-') {
        format!("{sign}{digits:<width$}")
    } else if verb.flags.contains('0') {
        format!("{sign}{digits:0>width$}")
    } else {
        format!("{:>1$}", format!("{sign}{digits}"), width + sign.len())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_verbs_print_as_in_go() {
        let arguments =
            [(OldType::Text, "ab"), (OldType::Int, "-7"), (OldType::Float, "2.5"), (OldType::Int, "255")];
        assert_eq!(
            format("%-4s|%04d|%6.2f|%x|100%%", &arguments).as_deref(),
            Some("ab  |-007|  2.50|ff|100%")
        );
        assert_eq!(format("%[2]d%[1]s%[1]x", &arguments).as_deref(), Some("-7ab6162"));
        assert_eq!(format("%d", &arguments[..1]), None);
    }

    #[test]
    fn faults_are_found_where_go_finds_them() {
        let subjects = |text| Format::parse(text, 2).verbs.iter().map(|it| it.subject).collect::<Vec<_>>();
        assert_eq!(subjects("%[2]s %s %5%"), [Subject::Argument(1), Subject::Missing, Subject::Percent]);
        assert_eq!(subjects("%[3]s %[1]5s %"), [Subject::BadIndex, Subject::BadIndex, Subject::NoVerb]);
        assert_eq!(["%s", "%[1]s", "%*d"].map(|text| Format::parse(text, 2).extra), [1..2, 2..2, 2..2]);
    }
}
