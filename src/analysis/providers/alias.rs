//! Provider aliases. 0.11 accepted any text, so this module derives names that are valid in 1.x.

use std::collections::{BTreeMap, BTreeSet};

use crate::text::spell;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Alias(String);

/// A run of text, or the inside of a `${ }`.
#[derive(Clone, Copy)]
enum Segment<'a> {
    Text(&'a str),
    Interpolation(&'a str),
}

const SEPARATORS: [char; 3] = ['-', '_', '.'];

impl Alias {
    /// Removes escapes, so that `$${` and `${` give the same alias.
    pub(crate) fn new(text: &str) -> Self {
        let mut text = text.to_owned();
        while text.contains("$${") {
            text = text.replace("$${", "${");
        }
        Self(text)
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether 1.x accepts the alias.
    pub(crate) fn is_valid(&self) -> bool {
        spell::is_identifier(&self.0)
    }

    pub(crate) fn is_interpolated(&self) -> bool {
        self.0.contains("${")
    }

    fn segments(&self) -> Vec<Segment<'_>> {
        let mut segments = Vec::new();
        let mut rest = &*self.0;
        while let Some((text, inside)) = rest.split_once("${") {
            let mut depth = 1;
            let closes = |next| {
                depth += i32::from(next == '{') - i32::from(next == '}');
                depth == 0
            };
            let (expression, after) = inside.split_once(closes).unwrap_or((inside, ""));
            segments.extend([Segment::Text(text), Segment::Interpolation(expression.trim())]);
            rest = after;
        }
        segments.push(Segment::Text(rest));
        segments
    }

    /// The variables and locals that its interpolations name, as `("var", "region")`.
    pub(crate) fn references(&self) -> Vec<(&str, &str)> {
        let inside = self.segments().into_iter().filter_map(|segment| match segment {
            Segment::Interpolation(expression) => Some(expression),
            Segment::Text(_) => None,
        });
        let paths = inside.flat_map(|expression| expression.split(|next| !is_name_part(next) && next != '.'));
        let heads = paths.filter_map(|path| {
            let mut steps = path.split('.');
            steps.next().zip(steps.next())
        });
        heads.filter(|(root, _)| matches!(*root, "var" | "local")).collect()
    }

    /// A valid name made by replacing each interpolation with its `value`. `None` if a value is missing.
    pub(crate) fn filled(&self, mut value: impl FnMut(&str) -> Option<String>) -> Option<String> {
        let texts = self.segments().into_iter().map(|segment| match segment {
            Segment::Text(text) => Some(text.to_owned()),
            Segment::Interpolation(expression) => value(expression),
        });
        Some(Self::identifier(&texts.collect::<Option<String>>()?))
    }

    /// The name without its interpolations: `cluster` for `cluster-${var.region}`. `None` if nothing is left.
    pub(crate) fn stem(&self) -> Option<String> {
        let mut stem = String::new();
        for segment in self.segments() {
            match segment {
                Segment::Text(text) if stem.is_empty() || stem.ends_with(SEPARATORS) => {
                    stem += text.trim_start_matches(SEPARATORS);
                }
                Segment::Text(text) => stem += text,
                Segment::Interpolation(_) => {}
            }
        }
        let stem = if self.is_interpolated() { stem.trim_end_matches(SEPARATORS) } else { &self.0 };
        (!stem.is_empty()).then(|| Self::identifier(stem))
    }

    /// A valid name made from the words in the interpolations: `db-writer` for `db-${local.writer}`.
    pub(crate) fn described(&self) -> String {
        self.filled(|expression| Some(words(expression).join("_"))).unwrap_or_default()
    }

    /// The preferred 1.x name, which is used unless it is already taken.
    pub(crate) fn plain(&self) -> String {
        self.stem().unwrap_or_else(|| self.described())
    }

    /// Turns `text` into a name that 1.x accepts.
    pub(crate) fn identifier(text: &str) -> String {
        if spell::is_identifier(text) {
            return text.to_owned();
        }
        let name = text.replace(|next| !is_name_part(next), "_");
        if spell::is_identifier(&name) { name } else { format!("_{name}") }
    }

    /// `name`, or else the first of `name_2`, `name_3` and so on that is free.
    pub(crate) fn numbered(name: &str, is_free: impl Fn(&str) -> bool) -> String {
        let numbered = (2..).map(|number| format!("{name}_{number}"));
        std::iter::once(name.to_owned()).chain(numbered).find(|name| is_free(name)).unwrap_or_default()
    }

    /// Picks a unique name from each list of candidates, and adds it to `taken`. A list gets its first free
    /// candidate that no other list has at the same rank, or else its last candidate with a number.
    pub(crate) fn distinct(candidates: &[Vec<String>], taken: &mut BTreeSet<String>) -> Vec<String> {
        let mut names: Vec<Option<String>> = vec![None; candidates.len()];
        for rank in 0..candidates.iter().map(Vec::len).max().unwrap_or_default() {
            let mut wanted: BTreeMap<&String, Vec<usize>> = BTreeMap::new();
            for (at, list) in candidates.iter().enumerate().filter(|(at, _)| names[*at].is_none()) {
                list.get(rank)
                    .into_iter()
                    .for_each(|candidate| wanted.entry(candidate).or_default().push(at));
            }
            for (candidate, lists) in wanted {
                if lists.len() == 1 && taken.insert(candidate.clone()) {
                    names[lists[0]] = Some(candidate.clone());
                }
            }
        }
        let mut last_resort = |list: &[String]| {
            let name = Self::numbered(list.last().map_or("_", |last| last), |name| !taken.contains(name));
            taken.insert(name.clone());
            name
        };
        names
            .into_iter()
            .zip(candidates)
            .map(|(name, list)| name.unwrap_or_else(|| last_resort(list)))
            .collect()
    }
}

fn is_name_part(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '-' | '_')
}

/// The distinctive words of an expression, without function names and prefixes such as `var.`.
fn words(expression: &str) -> Vec<&str> {
    let tokens = expression.split_inclusive(|next| !is_name_part(next));
    let distinctive =
        tokens.filter(|it| !it.ends_with('(') && !matches!(*it, "var." | "local." | "module." | "data."));
    distinctive
        .map(|token| token.trim_end_matches(|next| !is_name_part(next)))
        .filter(|it| !it.is_empty())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_alias_has_a_plain_name_and_a_described_one() {
        for (text, plain, described) in [
            ("cluster-${var.region}", "cluster", "cluster-region"),
            ("cluster-$$${var.region}", "cluster", "cluster-region"),
            ("${var.env}_db-${local.side}-main", "db-main", "env_db-side-main"),
            ("${var.backup_region}", "backup_region", "backup_region"),
            ("${lookup(var.regions, \"dr\")}", "regions_dr", "regions_dr"),
            ("${var.a}-1", "_1", "a-1"),
            ("prod.west", "prod_west", "prod_west"),
            ("123", "_123", "_123"),
            ("open-${var.x", "open", "open-x"),
            ("${}", "_", "_"),
        ] {
            let alias = Alias::new(text);
            assert_eq!((&*alias.plain(), &*alias.described()), (plain, described), "{text}");
        }
    }
}
