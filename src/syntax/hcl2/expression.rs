//! Converts hcl-edit's expressions into tree nodes.

use super::Reader;
use crate::syntax::tree::{Ids, NodeId, Steps};
use crate::syntax::{BinaryOperator, Heredoc, Kind, Quoting, Step, StepKind, UnaryOperator};
use crate::text::{Span, line_end};
use hcl_edit::expr::{self, Expression, TraversalOperator};

impl Reader<'_> {
    pub(super) fn all<'e>(&mut self, expressions: impl IntoIterator<Item = &'e Expression>) -> Ids {
        expressions.into_iter().map(|expression| self.expression(expression)).collect()
    }

    pub(super) fn expression(&mut self, expression: &Expression) -> NodeId {
        let span = self.span(expression);
        let kind = match expression {
            Expression::Null(_) => Kind::Null,
            Expression::Bool(value) => Kind::Bool(**value),
            Expression::Number(_) => Kind::Number,
            Expression::String(_) if span.of(self.source).starts_with("<<") => {
                Kind::Template(Quoting::Heredoc(&self.heredoc(span)), &[])
            }
            Expression::String(text) => return self.string(span, text),
            Expression::StringTemplate(template) => {
                Kind::Template(Quoting::Quotes, &self.parts(template.iter()))
            }
            Expression::HeredocTemplate(heredoc) => {
                Kind::Template(Quoting::Heredoc(&self.heredoc(span)), &self.parts(heredoc.template.iter()))
            }
            Expression::Array(masked) if span.of(self.source).starts_with('{') => {
                Kind::Object(&self.object(masked))
            }
            Expression::Array(elements) => Kind::List(&self.all(elements.iter())),
            // Never reached: the mask turns every object into a list.
            Expression::Object(_) => Kind::Object(&[]),
            Expression::Parenthesis(inner) => Kind::Parentheses(self.expression(inner.inner())),
            Expression::Variable(_) => {
                Kind::Traversal { base: None, steps: &[Step { span, kind: StepKind::Name }] }
            }
            Expression::Traversal(traversal) => return self.traversal(traversal, span),
            Expression::Conditional(choice) => Kind::Conditional(
                self.expression(&choice.cond_expr),
                self.expression(&choice.true_expr),
                self.expression(&choice.false_expr),
            ),
            Expression::FuncCall(call) => {
                let text = span.of(self.source);
                let name = Span::new(
                    span.start(),
                    span.start() + text.find('(').map_or(0, |at| text[..at].trim_end().len()),
                );
                Kind::Call { name, arguments: &self.all(call.args.iter()), expands: call.args.expand_final() }
            }
            Expression::UnaryOp(unary) => {
                let operator = match *unary.operator {
                    expr::UnaryOperator::Neg => UnaryOperator::Negate,
                    expr::UnaryOperator::Not => UnaryOperator::Not,
                };
                Kind::Unary(operator, self.expression(&unary.expr))
            }
            Expression::BinaryOp(binary) => {
                let operator =
                    BinaryOperator::at_start_of(binary.operator.as_str()).unwrap_or(BinaryOperator::Add);
                Kind::Binary(operator, self.expression(&binary.lhs_expr), self.expression(&binary.rhs_expr))
            }
            Expression::ForExpr(each) => {
                let names = each.intro.key_var.iter().chain([&each.intro.value_var]);
                let children =
                    [&each.intro.collection_expr].into_iter().chain(&each.key_expr).chain([&each.value_expr]);
                Kind::Control {
                    names: &names.map(|name| self.span(name)).collect::<Vec<_>>(),
                    children: &self.all(children.chain(each.cond.iter().map(|cond| &cond.expr))),
                }
            }
        };
        self.tree.push(span, kind)
    }

    fn heredoc(&self, span: Span) -> Heredoc {
        let indented = span.of(self.source).starts_with("<<-");
        let marker = Span::new(span.start() + 2 + usize::from(indented), line_end(self.source, span.start()));
        let closing_marker = Span::new(span.end().saturating_sub(marker.len()), span.end());
        let body = Span::new((marker.end() + 1).min(closing_marker.start()), closing_marker.start());
        Heredoc { indented, marker, body, closing_marker }
    }

    /// Converts an object, which the mask turned into a list of alternating keys and values.
    fn object(&mut self, masked: &expr::Array) -> Ids {
        let mut items = Ids::new();
        let mut elements = masked.iter();
        while let Some((key, value)) = elements.next().zip(elements.next()) {
            let key = match key {
                Expression::Variable(_) => self.tree.push(self.span(key), Kind::Name),
                _ => self.expression(key),
            };
            items.push(self.assignment(key, value));
        }
        items
    }

    /// Converts a traversal. Consecutive `.name` steps share one node, and each `[key]` gets its own.
    fn traversal(&mut self, traversal: &expr::Traversal, span: Span) -> NodeId {
        let mut end = self.span(&traversal.expr);
        let (mut base, mut steps) = match traversal.expr {
            Expression::Variable(_) => (None, smallvec::smallvec![Step { span: end, kind: StepKind::Name }]),
            _ => (Some(self.expression(&traversal.expr)), Steps::new()),
        };
        for operator in &traversal.operators {
            let whole = self.span(operator);
            let tail = |length: usize| Span::new(whole.end().saturating_sub(length), whole.end());
            let (span_of_step, kind) = match operator.value() {
                TraversalOperator::GetAttr(name) => (tail(name.len()), StepKind::Name),
                TraversalOperator::LegacyIndex(_) => (tail(whole.len().saturating_sub(1)), StepKind::Digits),
                TraversalOperator::AttrSplat(_) => (tail(1), StepKind::Splat),
                TraversalOperator::FullSplat(_) => (whole, StepKind::FullSplat),
                TraversalOperator::Index(key) => {
                    let indexed = self.steps(base, &std::mem::take(&mut steps), span.through(end));
                    let key = self.expression(key);
                    base = Some(self.tree.push(span.through(whole), Kind::Index { base: indexed, key }));
                    end = whole;
                    continue;
                }
            };
            steps.push(Step { span: span_of_step, kind });
            end = whole;
        }
        self.steps(base, &steps, span)
    }

    fn steps(&mut self, base: Option<NodeId>, steps: &[Step], span: Span) -> NodeId {
        match base {
            Some(base) if steps.is_empty() => base,
            _ => self.tree.push(span, Kind::Traversal { base, steps }),
        }
    }
}
