//! Input that parses, but that no Terraform accepts. Its modules are left as they are.

use super::apply::Run;
use crate::analysis::Context;
use crate::load::LoadFailure;
use crate::syntax::Node;

/// What stops modules before any pass.
pub(super) fn check(cx: &Context<'_>) -> Result<(), Vec<LoadFailure>> {
    let problems: Vec<_> = cx.cycles().into_iter().map(problem).collect();
    if problems.is_empty() { Ok(()) } else { Err(problems) }
}

/// The mistake in the input that explains a failed rewrite, or else the failure. `run` has not started.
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
