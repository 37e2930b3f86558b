//! The format strings of Go's `Sprintf`, which 0.11's `format` is.

use std::ops::Range;

use super::OldType;
use super::convert::{float_text, to_float, with_go_exponent};

/// Widths beyond this are left unevaluated, so that no huge text is built.
const MAX_WIDTH: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Size {
    Fixed(usize),
    /// `*`, taken from this argument.
    Argument(usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Verb {
    /// Its place in the format string.
    pub(crate) range: Range<usize>,
    pub(crate) flags: String,
    pub(crate) width: Option<Size>,
    pub(crate) precision: Option<Size>,
    /// Counted from 0, without the format string.
    pub(crate) argument: usize,
    /// It names its argument, as `%[2]s` does.
    pub(crate) indexed: bool,
    pub(crate) letter: char,
}

/// The verbs of `format`, without `%%`; `None` if one is malformed.
pub(crate) fn verbs(format: &str) -> Option<Vec<Verb>> {
    let (mut verbs, mut scanner) = (Vec::new(), Scanner { rest: format, next_argument: 0, indexed: false });
    while let Some((_, rest)) = scanner.rest.split_once('%') {
        let start = format.len() - rest.len() - 1;
        (scanner.rest, scanner.indexed) = (rest, false);
        let flags = scanner.take(|next| "+-# 0".contains(next)).to_owned();
        let width = scanner.size()?;
        let precision = if scanner.eat('.') { Some(scanner.size()?.unwrap_or(Size::Fixed(0))) } else { None };
        scanner.index()?;
        let letter = scanner.rest.chars().next()?;
        scanner.eat(letter);
        if letter != '%' {
            let (range, argument) = (start..format.len() - scanner.rest.len(), scanner.argument());
            verbs.push(Verb { range, flags, width, precision, argument, indexed: scanner.indexed, letter });
        }
    }
    Some(verbs)
}

struct Scanner<'a> {
    rest: &'a str,
    next_argument: usize,
    indexed: bool,
}

impl<'a> Scanner<'a> {
    fn take(&mut self, test: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|next| !test(next)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn eat(&mut self, mark: char) -> bool {
        self.rest.strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    fn argument(&mut self) -> usize {
        self.next_argument += 1;
        self.next_argument - 1
    }

    fn index(&mut self) -> Option<()> {
        if self.eat('[') {
            self.next_argument =
                usize::from(self.take(|next| next.is_ascii_digit()).parse::<u16>().ok()?.checked_sub(1)?);
            self.indexed = true;
            self.eat(']').then_some(())?;
        }
        Some(())
    }

    fn size(&mut self) -> Option<Option<Size>> {
        self.index()?;
        if self.eat('*') {
            return Some(Some(Size::Argument(self.argument())));
        }
        Some(self.take(|next| next.is_ascii_digit()).parse().ok().map(Size::Fixed))
    }
}

impl OldType {
    /// The name of the type in Go's complaints.
    pub(crate) fn go_name(self) -> &'static str {
        match self {
            Self::Text => "string",
            Self::Int => "int",
            Self::Float => "float64",
            Self::Bool => "bool",
        }
    }

    /// Whether Go prints a value of this type with the verb, rather than a complaint.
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

/// What 0.11 gives for the usual verbs; `None` for the rest.
pub(crate) fn format(format: &str, arguments: &[(OldType, &str)]) -> Option<String> {
    let verbs = verbs(format)?;
    if verbs.len() != arguments.len() && !verbs.iter().any(|verb| verb.indexed) {
        return None;
    }
    let (mut text, mut done) = (String::new(), 0);
    for verb in &verbs {
        let (old, argument) = *arguments.get(verb.argument)?;
        text += &format[done..verb.range.start].replace("%%", "%");
        text += &print(verb, old, argument)?;
        done = verb.range.end;
    }
    Some(text + &format[done..].replace("%%", "%"))
}

fn print(verb: &Verb, old: OldType, text: &str) -> Option<String> {
    let fixed = |size| match size {
        Some(Size::Fixed(size)) if size <= MAX_WIDTH => Some(Some(size)),
        Some(_) => None,
        None => Some(None),
    };
    let (width, precision) = (fixed(verb.width)?.unwrap_or(0), fixed(verb.precision)?);
    let size = || text.parse::<i64>().ok().map(i64::unsigned_abs);
    let float = || to_float(text).map(f64::abs);
    let digits = match (old, verb.letter, precision) {
        _ if verb.flags.contains(['#', ' ']) => return None,
        (OldType::Text, 's' | 'v', _) => text.chars().take(precision.unwrap_or(usize::MAX)).collect(),
        (OldType::Bool, 't' | 'v', _) => text.to_owned(),
        (OldType::Int, 'd' | 'v', None) => size()?.to_string(),
        (OldType::Int, 'x', None) => format!("{:x}", size()?),
        (OldType::Int, 'X', None) => format!("{:X}", size()?),
        (OldType::Int, 'o', None) => format!("{:o}", size()?),
        (OldType::Int, 'b', None) => format!("{:b}", size()?),
        (OldType::Float, 'f', _) => format!("{:.*}", precision.unwrap_or(6), float()?),
        (OldType::Float, 'e', _) => with_go_exponent(&format!("{:.*e}", precision.unwrap_or(6), float()?)),
        (OldType::Float, 'g', None) => float_text(float()?),
        _ => return None,
    };
    let sign = match old {
        OldType::Int | OldType::Float if text.starts_with('-') => "-",
        OldType::Int | OldType::Float if verb.flags.contains('+') && verb.letter != 'v' => "+",
        _ => "",
    };
    let width = width.saturating_sub(sign.len());
    Some(match (verb.flags.contains('-'), verb.flags.contains('0')) {
        (true, _) => format!("{sign}{digits:<width$}"),
        (false, true) => format!("{sign}{digits:0>width$}"),
        (false, false) => format!("{:>1$}", format!("{sign}{digits}"), width + sign.len()),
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
        assert_eq!(format("%[2]d%[1]s", &arguments).as_deref(), Some("-7ab"));
        assert_eq!(format("%d", &arguments[..1]), None);
    }
}
