//! Finds input that parses but that every Terraform version rejects. Such modules are not changed.

use super::apply::Run;
use crate::analysis::Context;
use crate::load::LoadFailure;
use crate::syntax::Node;

/// Checks for the errors that must stop a module before any transform runs.
pub(super) fn check(cx: &Context<'_>) -> Result<(), Vec<LoadFailure>> {
    let problems: Vec<_> = cx.cycles().into_iter().map(problem).collect();
    if problems.is_empty() { Ok(()) } else { Err(problems) }
}

/// The mistake in the input that explains a failed rewrite, or `failure` if there is none. `run` must still
/// hold the original text.
pub(super) fn root_cause(failure: LoadFailure, run: &Run<'_>) -> LoadFailure {
    let cx = run.context();
    let at_fault =
        cx.documents().find(|it| it.path == failure.path || it.path.parent() == Some(&failure.path));
    at_fault.and_then(|document| cx.first_mistake(document.root())).map_or(failure, problem)
}

fn problem((node, message): (Node<'_>, String)) -> LoadFailure {
    let document = node.document();
    LoadFailure { path: document.path.clone(), place: Some((document.text.clone(), node.span())), message }
}
