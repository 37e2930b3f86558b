use crate::analysis::{Context, Slice};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::syntax::{Kind, Node, StepKind};
use crate::text::{Precedence, Span};

transform! {
    name: "splats",
    stage: Polish,
    switch: Skippable,

    /// Rewrites `.*` in 0.11 code as `[*]`, and a splat followed by an index as a plain index.
    ///
    /// An index after `.*.id` selects from the resulting list, but after `[*].id` it would apply to each
    /// element.
    ///
    /// ```diff
    ///  resource "random_pet" "name" {
    ///    count = 2
    ///  }
    ///
    ///  locals {
    /// -  all    = "${random_pet.name.*.id}"
    /// -  second = "${random_pet.name.*.id[1]}"
    /// +  all    = random_pet.name[*].id
    /// +  second = random_pet.name[1].id
    ///  }
    /// ```
    pub(crate) struct Splats;
}

impl Transform for Splats {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for reference in slice.references() {
            let node = reference.node;
            let ([.., name], [splat, steps @ ..]) = (reference.head, reference.rest) else { continue };
            if splat.kind != StepKind::Splat
                || steps.iter().any(|step| !matches!(step.kind, StepKind::Name | StepKind::Digits))
                || !cx.modules_of(node).all(|module| module.was_legacy())
            {
                continue;
            }
            let indexes = steps.iter().filter(|step| step.kind == StepKind::Digits).map(|step| {
                Fix::text(
                    node,
                    Span::new(step.span.start() - 1, step.span.end()),
                    format!("[{}]", reference.name(step)),
                )
            });
            let fix = match enclosing_index(node) {
                None => Fix::text(node, Span::new(name.span.end(), splat.span.end()), "[*]"),
                Some((index, key)) if cx.is_counted(&reference) == Some(true) => {
                    let head = node.span().through(name.span);
                    let tail = Span::new(splat.span.end(), node.span().end());
                    Fix::expression(index, Precedence::Term, pieces![head, "[", key, "]", tail])
                }
                Some(_) => continue,
            };
            findings.safe(node, indexes.fold(fix, Fix::and));
        }
    }
}

/// The index expression that has `node` as its base, and its key.
fn enclosing_index(node: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    let outer = node.parent()?;
    match outer.kind() {
        Kind::Index { base, key } if base == node.id() => Some((outer, node.at(key))),
        _ => None,
    }
}
