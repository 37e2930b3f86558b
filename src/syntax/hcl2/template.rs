//! Converts hcl-edit's string templates into text, interpolations and directives.

use super::Reader;
use crate::syntax::tree::{NodeId, Parts};
use crate::syntax::{Kind, Part, Quoting};
use crate::text::Span;
use hcl_edit::Span as _;
use hcl_edit::template::{Directive, Element};
use std::borrow::Cow;

impl Reader<'_> {
    pub(super) fn parts<'e>(&mut self, elements: impl Iterator<Item = &'e Element>) -> Parts {
        let Reader { source, decoded, .. } = *self;
        let mut parts = Parts::new();
        // The mask disguises long text as interpolations, so adjacent pieces of text are joined again here.
        let mut text: Option<(Span, Cow<'_, str>)> = None;
        for element in elements {
            let span = self.span(element);
            let written = element.span().and_then(|range| decoded.text.get(range));
            let value = match (element, written) {
                (Element::Literal(value), _) => Some(value.as_str()),
                (Element::Interpolation(_), Some(written)) if !written.starts_with("${") => Some(written),
                _ => None,
            };
            match (value, &mut text) {
                (Some(value), Some((run, all))) => {
                    *run = run.through(span);
                    all.to_mut().push_str(value);
                }
                (Some(value), None) => text = Some((span, value.into())),
                (None, _) => parts.extend(text.take().map(|(run, all)| self.tree.text(source, run, &all))),
            }
            match element {
                Element::Interpolation(inner) if value.is_none() => {
                    let strips = inner.strip.strip_start() || inner.strip.strip_end();
                    parts.push(Part::Interpolation {
                        span,
                        expression: self.expression(&inner.expr),
                        strips,
                    });
                }
                Element::Directive(directive) => parts.push(Part::Directive(self.directive(directive, span))),
                _ => {}
            }
        }
        parts.extend(text.map(|(run, all)| self.tree.text(source, run, &all)));
        parts
    }

    fn directive(&mut self, directive: &Directive, span: Span) -> NodeId {
        let mut names = Vec::new();
        let mut children = Vec::new();
        let bodies = match directive {
            Directive::If(choice) => {
                children.push(self.expression(&choice.if_expr.cond_expr));
                [Some(&choice.if_expr.template), choice.else_expr.as_ref().map(|other| &other.template)]
            }
            Directive::For(each) => {
                let each = &each.for_expr;
                names.extend(each.key_var.iter().chain([&each.value_var]).map(|name| self.span(name)));
                children.push(self.expression(&each.collection_expr));
                [Some(&each.template), None]
            }
        };
        for body in bodies.into_iter().flatten() {
            let parts = self.parts(body.iter());
            children.push(self.tree.push(self.span(body), Kind::Template(Quoting::Bare, &parts)));
        }
        self.tree.push(span, Kind::Control { names: &names, children: &children })
    }
}
