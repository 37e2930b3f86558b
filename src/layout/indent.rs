//! Indents new lines.
//!
//! `terraform fmt` indents by one step after each line that leaves any brackets open. This divides the lines
//! into scopes. A new line copies the indentation of the existing lines in its scope. If there are none, it
//! is indented one step more than the line that opened the scope.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::page::{Gaps, Line, Origin, Page, gap_width};
use super::token::Kind;

/// Caps the indentation, as otherwise the output size would be quadratic in the depth of nesting.
const DEEPEST: usize = 512;

/// How often each indentation step, such as two spaces or a tab, has been seen in the file so far.
pub(super) type StepCounts = FxHashMap<String, usize>;

/// The lines inside one opening line's brackets, or at the top level of the file.
#[derive(Default)]
struct Scope {
    opener: Option<usize>,
    /// The existing line whose indentation new lines copy: the nearest one above, or else the scope's first.
    model: Option<usize>,
    /// Whether an edit put the existing lines inside new brackets, so that they must be indented too.
    newly_nested: bool,
}

/// The scope that a line belongs to.
struct LineScope {
    scope: usize,
    /// The outermost scope that the line closes.
    closes: Option<usize>,
}

pub(super) fn reindent(page: &mut Page<'_>, step_counts: &mut StepCounts) {
    let Page { lines, gaps } = page;
    let (mut scopes, line_scopes) = divide(lines, gaps);
    let step = usual_step(&scopes, lines, gaps, step_counts).to_owned();
    let mut moved = vec![false; lines.len()];

    for (number, (line, line_scope)) in lines.iter().zip(&line_scopes).enumerate() {
        if line.is_blank() {
            let emptied = line.edits.iter().any(|edit| edit.end() > gaps.tokens[line.first].gap().start());
            if emptied || line.origin == Origin::Added {
                gaps.set(line.first, "");
            }
            continue;
        }
        let closed = line_scope.closes.map(|scope| &scopes[scope]);
        let scope = &scopes[line_scope.scope];
        let indentation = |line: usize| gaps.current(lines[line].first);
        moved[number] = line.origin != Origin::Kept
            || scope.newly_nested
            || closed.is_some_and(|scope| scope.newly_nested);
        if moved[number] {
            let model = closed.and_then(|scope| scope.opener).or(scope.model.filter(|_| !scope.newly_nested));
            let wanted = match (model, scope.opener.map(indentation)) {
                (Some(model), _) => indentation(model).to_owned(),
                (None, Some(outer)) if outer.len() < DEEPEST => [outer, &step].concat(),
                (None, outer) => outer.unwrap_or_default().to_owned(),
            };
            gaps.set(line.first, wanted);
        } else if can_be_model(line, gaps) {
            scopes[line_scope.scope].model = Some(number);
        }

        if line.nesting > 0
            && let Some(inner) = line_scopes.get(number + 1).map(|next| next.closes.unwrap_or(next.scope))
            && scopes[inner].opener == Some(number)
        {
            let depth = gap_width(gaps.current(line.first));
            let too_shallow = |model: usize| gap_width(gaps.current(lines[model].first)) <= depth;
            scopes[inner].newly_nested = scopes[line_scope.scope].newly_nested
                || (line.origin == Origin::Added && scopes[inner].model.is_some_and(too_shallow));
        }
    }

    // A new comment is indented like the line below it, even if that line is indented unusually.
    for number in (1..lines.len()).rev() {
        let line = &lines[number - 1];
        let below = &lines[number];
        if moved[number - 1]
            && gaps.kind(line.first) == Kind::LineComment
            && !below.is_blank()
            && line_scopes[number - 1].scope == line_scopes[number].scope
        {
            gaps.set(line.first, gaps.current(below.first).to_owned());
        }
    }
}

fn divide(lines: &[Line<'_>], gaps: &Gaps<'_>) -> (Vec<Scope>, Vec<LineScope>) {
    let mut scopes = vec![Scope::default()];
    let mut line_scopes = Vec::with_capacity(lines.len());
    // Each open scope, with the number of its brackets that are not closed yet.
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
        line_scopes.push(LineScope { scope, closes });
        if can_be_model(line, gaps) {
            scopes[scope].model.get_or_insert(number);
        }
        if line.nesting > 0 {
            open.push((scopes.len(), line.nesting));
            scopes.push(Scope { opener: Some(number), ..Scope::default() });
        }
    }
    (scopes, line_scopes)
}

/// Whether new lines may copy this line's indentation. Comments and closing brackets are too irregular.
fn can_be_model(line: &Line<'_>, gaps: &Gaps<'_>) -> bool {
    let head = gaps.kind(line.first);
    line.origin == Origin::Kept
        && !line.is_blank()
        && line.nesting >= 0
        && head.nesting() >= 0
        && !head.is_comment()
}

/// The indentation step that the file uses most often after a `{`.
fn usual_step<'a>(
    scopes: &[Scope],
    lines: &[Line<'_>],
    gaps: &Gaps<'_>,
    step_counts: &'a mut StepCounts,
) -> &'a str {
    let step = |scope: &Scope| {
        let opener = &lines[scope.opener?];
        let model = &lines[scope.model?];
        let last = opener.tokens().map(|token| gaps.kind(token)).rfind(|kind| !kind.is_comment())?;
        let step = gaps.current(model.first).strip_prefix(gaps.current(opener.first))?;
        (opener.origin != Origin::Added && last == Kind::OpenBrace && !step.is_empty()).then_some(step)
    };
    for step in scopes.iter().filter_map(step) {
        match step_counts.get_mut(step) {
            Some(count) => *count += 1,
            None => drop(step_counts.insert(step.to_owned(), 1)),
        }
    }
    let winner = step_counts.iter().max_by_key(|&(step, count)| (count, step == "  ", Reverse(step)));
    winner.map_or("  ", |(step, _)| step)
}
