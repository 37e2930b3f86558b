//! Reads the parts of strings.

use super::Reader;
use crate::syntax::tree::{NodeId, Parts};
use crate::syntax::{Kind, Part, Quoting};
use crate::text::Span;
use hcl_edit::Span as _;
use hcl_edit::template::{Directive, Element, Template};
use std::borrow::Cow;

impl Reader<'_> {
    pub(super) fn parts<'e>(&mut self, elements: impl Iterator<Item = &'e Element>) -> Parts {
        let (source, decoded) = (self.source, self.decoded);
        let mut parts = Parts::new();
        // Text comes in runs, since the mask has made interpolations of parts of it.
        let mut text: Option<(Span, Cow<'_, str>)> = None;
        for element in elements {
            let (span, written) =
                (self.span(element), element.span().and_then(|range| decoded.text.get(range)));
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
        let (names, subject, bodies): (Vec<_>, _, Vec<&Template>) = match directive {
            Directive::If(choice) => {
                let otherwise = choice.else_expr.iter().map(|otherwise| &otherwise.template);
                (
                    Vec::new(),
                    &choice.if_expr.cond_expr,
                    [&choice.if_expr.template].into_iter().chain(otherwise).collect(),
                )
            }
            Directive::For(each) => {
                let each = &each.for_expr;
                (
                    each.key_var.iter().chain([&each.value_var]).collect(),
                    &each.collection_expr,
                    vec![&each.template],
                )
            }
        };
        let names: Vec<_> = names.into_iter().map(|name| self.span(name)).collect();
        let mut children = vec![self.expression(subject)];
        for body in bodies {
            let parts = self.parts(body.iter());
            children.push(self.tree.push(self.span(body), Kind::Template(Quoting::Bare, &parts)));
        }
        self.tree.push(span, Kind::Control { names: &names, children: &children })
    }
}
