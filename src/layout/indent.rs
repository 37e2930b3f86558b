//! The indentation of new lines.
//!
//! `terraform fmt` indents one step under each line that leaves brackets open, however many. That
//! divides the lines into scopes. A new line copies its indentation from the kept lines of its scope,
//! and only where there are none adds a step to the line that opened it.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::page::{Gaps, Line, Origin, Page, gap_width};
use super::token::Kind;

/// Indentation grows no further, or the output would be quadratic in the depth of nesting.
const DEEPEST: usize = 512;

/// How often the pages so far have used each step of indentation.
pub(super) type Votes = FxHashMap<String, usize>;

/// The lines under one opening line, or at the top of the file.
#[derive(Default)]
struct Scope {
    opener: Option<usize>,
    /// The kept line whose indentation new lines copy: the nearest above, or else the first.
    model: Option<usize>,
    /// An edit put the kept lines inside new brackets, so they move too.
    sunk: bool,
}

/// Where a line stands among the scopes.
struct Place {
    scope: usize,
    /// The outermost scope that it ends.
    closes: Option<usize>,
}

pub(super) fn reindent(page: &mut Page<'_>, votes: &mut Votes) {
    let Page { lines, gaps } = page;
    let (mut scopes, places) = divide(lines, gaps);
    let step = usual_step(&scopes, lines, gaps, votes).to_owned();
    let mut moved = vec![false; lines.len()];

    for (number, (line, place)) in lines.iter().zip(&places).enumerate() {
        if line.is_blank() {
            let emptied = line.edits.iter().any(|edit| edit.end() > gaps.tokens[line.first].gap().start());
            if emptied || line.origin == Origin::Added {
                gaps.set(line.first, "");
            }
            continue;
        }
        let closed = place.closes.map(|scope| &scopes[scope]);
        let scope = &scopes[place.scope];
        let indentation = |line: usize| gaps.current(lines[line].first);
        moved[number] = line.origin != Origin::Kept || scope.sunk || closed.is_some_and(|scope| scope.sunk);
        if moved[number] {
            let model = closed.and_then(|scope| scope.opener).or(scope.model.filter(|_| !scope.sunk));
            let wanted = match (model, scope.opener.map(indentation)) {
                (Some(model), _) => indentation(model).to_owned(),
                (None, Some(outer)) if outer.len() < DEEPEST => [outer, &step].concat(),
                (None, outer) => outer.unwrap_or_default().to_owned(),
            };
            gaps.set(line.first, wanted);
        } else if can_be_model(line, gaps) {
            scopes[place.scope].model = Some(number);
        }

        if line.nesting > 0
            && let Some(inner) = places.get(number + 1).map(|next| next.closes.unwrap_or(next.scope))
            && scopes[inner].opener == Some(number)
        {
            let depth = gap_width(gaps.current(line.first));
            let too_shallow = |model: usize| gap_width(gaps.current(lines[model].first)) <= depth;
            scopes[inner].sunk = scopes[place.scope].sunk
                || (line.origin == Origin::Added && scopes[inner].model.is_some_and(too_shallow));
        }
    }

    // A comment belongs to the line below it, even one that is out of step with its scope.
    for number in (1..lines.len()).rev() {
        let (line, below) = (&lines[number - 1], &lines[number]);
        if moved[number - 1]
            && gaps.kind(line.first) == Kind::LineComment
            && !below.is_blank()
            && places[number - 1].scope == places[number].scope
        {
            gaps.set(line.first, gaps.current(below.first).to_owned());
        }
    }
}

fn divide(lines: &[Line<'_>], gaps: &Gaps<'_>) -> (Vec<Scope>, Vec<Place>) {
    let mut scopes = vec![Scope::default()];
    let mut places = Vec::with_capacity(lines.len());
    // Each open scope, with the number of brackets that hold it open.
    let mut open: Vec<(usize, isize)> = Vec::new();
    for (number, line) in lines.iter().enumerate() {
        let mut closes = None;
        let mut closing = -line.nesting;
        while closing > 0
            && let Some((scope, brackets)) = open.pop()
        {
            if brackets > closing {
                open.push((scope, brackets - closing));
            } else {
                closes = Some(scope);
            }
            closing -= brackets;
        }
        let scope = open.last().map_or(0, |&(scope, _)| scope);
        places.push(Place { scope, closes });
        if can_be_model(line, gaps) {
            scopes[scope].model.get_or_insert(number);
        }
        if line.nesting > 0 {
            open.push((scopes.len(), line.nesting));
            scopes.push(Scope { opener: Some(number), ..Scope::default() });
        }
    }
    (scopes, places)
}

/// People put comments and closing brackets in all sorts of places, so those set no example.
fn can_be_model(line: &Line<'_>, gaps: &Gaps<'_>) -> bool {
    let head = gaps.kind(line.first);
    line.origin == Origin::Kept
        && !line.is_blank()
        && line.nesting >= 0
        && head.nesting() >= 0
        && !head.is_comment()
}

/// What the file most often adds to the indentation after a `{`.
fn usual_step<'a>(scopes: &[Scope], lines: &[Line<'_>], gaps: &Gaps<'_>, votes: &'a mut Votes) -> &'a str {
    let step = |scope: &Scope| {
        let (opener, model) = (&lines[scope.opener?], &lines[scope.model?]);
        let last = opener.tokens().map(|token| gaps.kind(token)).rfind(|kind| !kind.is_comment())?;
        let step = gaps.current(model.first).strip_prefix(gaps.current(opener.first))?;
        (opener.origin != Origin::Added && last == Kind::OpenBrace && !step.is_empty()).then_some(step)
    };
    for step in scopes.iter().filter_map(step) {
        match votes.get_mut(step) {
            Some(count) => *count += 1,
            None => drop(votes.insert(step.to_owned(), 1)),
        }
    }
    let winner = votes.iter().max_by_key(|&(step, count)| (count, step == "  ", Reverse(step)));
    winner.map_or("  ", |(step, _)| step)
}
