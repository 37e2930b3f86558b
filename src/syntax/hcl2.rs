//! Reads HCL 2 through hcl-edit, keeping only its spans and the values of its strings.

use std::borrow::Cow;

use hcl_edit::Span as _;
use hcl_edit::expr::{self, Expression, TraversalOperator};
use hcl_edit::parser;
use hcl_edit::structure::{BlockLabel, Body, Structure};
use hcl_edit::template::{Directive, Element, Template};
use rustc_hash::FxHashMap;

use super::decode::Decoded;
use super::mask::Place;
use super::plain_line::PlainLine;
use super::tokens::skip_trivia;
use super::tree::NodeId;
use super::{
    BinaryOperator, Heredoc, Kind, Parsed, Part, Quoting, Step, StepKind, SyntaxError, Tree, UnaryOperator,
    mask,
};
use crate::text::{Span, line_end};

pub(super) fn parse(text: &str) -> Parsed<Tree> {
    parse_revised(text, None)
}

/// Reads one top-level block at a time, since hcl-edit's tree is large. A block that `earlier`, a text
/// with its tree, also has is taken from there.
pub(super) fn parse_revised(text: &str, earlier: Option<(&str, &Tree)>) -> Parsed<Tree> {
    let ((masked, mut pieces, lines), whole) = (mask::body(text)?, Span::new(0, text.len()));
    if !are_all_of(&masked, &pieces) {
        pieces = vec![whole];
    }
    let known: FxHashMap<_, _> = earlier.iter().flat_map(|(text, tree)| tree.blocks(text)).collect();
    let (mut tree, mut items) = (Tree::default(), Vec::with_capacity(pieces.len()));
    tree.nodes.reserve(earlier.map_or(text.len() / 16, |(_, tree)| tree.len() + 16));
    for piece in pieces {
        if let Some(((_, old), nodes)) = earlier.zip(known.get(piece.of(text))) {
            items.push(tree.graft(old, nodes.clone(), piece.start()));
            continue;
        }
        let body = parse_masked(piece.of(text), piece.of(&masked), parser::parse_body)
            .map_err(|error| SyntaxError::at(piece.start() + error.span.start(), error.message))?;
        let mut reader = Reader { source: text, decoded: &Decoded::unchanged(text, piece), tree: &mut tree };
        let mut lines = &lines[lines.partition_point(|line| line.key.start() < piece.start())..];
        for structure in &body {
            items.push(reader.structure(structure, &mut lines)?);
        }
    }
    tree.push(whole, Kind::Object(items.into()));
    tree.binds_no_names = !masked.contains("dynamic")
        && tree.nodes.iter().all(|node| !matches!(node.kind, Kind::Control { .. }));
    Ok(tree)
}

/// Whether `masked` holds nothing but these blocks, each on lines of its own.
fn are_all_of(masked: &str, blocks: &[Span]) -> bool {
    let mut done = 0;
    let is_apart = |block: &Span| {
        // Two blocks on one line share their start.
        let Some(gap) = masked.get(done..block.start()) else { return false };
        let is_apart = gap.trim_ascii().is_empty() && (done == 0 || gap.contains('\n'));
        done = block.end();
        is_apart
    };
    blocks.iter().all(is_apart) && masked[done..].trim_ascii().is_empty()
}

/// The parts of a template that stands on its own, as in a JSON string.
pub(super) fn parts(source: &str, decoded: &Decoded, tree: &mut Tree) -> Parsed<Box<[Part]>> {
    let template = mask::template(&decoded.text)
        .and_then(|masked| parse_masked(&decoded.text, &masked, parser::parse_template))
        .map_err(|error| SyntaxError::at(decoded.offset(error.span.start()), error.message))?;
    Ok(Reader { source, decoded, tree }.parts(template.iter()))
}

/// A whole template file.
pub(super) fn parse_template(text: &str) -> Parsed<Tree> {
    let (mut tree, whole) = (Tree::default(), Span::new(0, text.len()));
    let parts = parts(text, &Decoded::unchanged(text, whole), &mut tree)?;
    tree.push(whole, Kind::Template(Quoting::Bare, parts));
    Ok(tree)
}

/// Adds the value that starts at `start` of a mixed file to its tree.
pub(super) fn value(source: &str, start: usize, place: Place, tree: &mut Tree) -> Parsed<NodeId> {
    let in_file = |error: SyntaxError| SyntaxError::at(start + error.span.start(), error.message);
    let masked = mask::value(&source[start..], place).map_err(in_file)?;
    let masked = masked.trim_end();
    let decoded = Decoded::unchanged(source, Span::new(start, start + masked.len()));
    let expression = parse_masked(&decoded.text, masked, parser::parse_expr).map_err(in_file)?;
    Ok(Reader { source, decoded: &decoded, tree }.expression(&expression))
}

pub(super) fn is_expression(text: &str) -> bool {
    let mut tree = Tree::default();
    value(text, 0, Place::Argument, &mut tree).is_ok_and(|value| tree.span(value).end() == text.len())
}

/// An error in the copy may speak of brackets that the author never wrote, so the real text words it if it can.
fn parse_masked<T>(text: &str, masked: &str, parse: fn(&str) -> Result<T, parser::Error>) -> Parsed<T> {
    parse(masked).map_err(|error| {
        let at = error.location().offset();
        let real = parse(text).err().filter(|real| real.location().offset() == at);
        SyntaxError::at(at, real.unwrap_or(error).message())
    })
}

struct Reader<'a> {
    source: &'a str,
    decoded: &'a Decoded<'a>,
    tree: &'a mut Tree,
}

impl Reader<'_> {
    fn span(&self, of: &impl hcl_edit::Span) -> Span {
        of.span().map_or_else(Span::default, |range| self.decoded.span(range.start, range.end))
    }

    /// The one-byte mark that follows `span`, such as `=` or `{`.
    fn mark_after(&self, span: Span) -> Span {
        let at = skip_trivia(self.source, span.end()).unwrap_or(span.end());
        Span::new(at, at + 1)
    }

    /// `lines` are the plain lines from here on, which `body` lacks.
    fn body(&mut self, body: &Body, span: Span, lines: &mut &[PlainLine]) -> Parsed<NodeId> {
        let mut items = Vec::new();
        for structure in body.iter().map(Some).chain([None]) {
            let next = structure.map_or(span.end(), |structure| self.span(structure).start());
            while let [line, rest @ ..] = *lines
                && line.key.start() < next
            {
                items.push(self.plain_line(*line));
                *lines = rest;
            }
            items.extend(structure.map(|structure| self.structure(structure, lines)).transpose()?);
        }
        if items.len() > body.len().max(1) {
            self.refuse_repeats(&items)?;
        }
        Ok(self.tree.push(span, Kind::Object(items.into())))
    }

    fn plain_line(&mut self, PlainLine { key, equals, value }: PlainLine) -> NodeId {
        let (name, text) = (self.tree.push(key, Kind::Name), value.of(self.source));
        let node = match text.as_bytes() {
            [b'"', ..] => self.string(value, text.trim_matches('"')),
            [b'0'..=b'9', ..] => self.tree.push(value, Kind::Number),
            b"true" | b"false" => self.tree.push(value, Kind::Bool(text == "true")),
            b"null" => self.tree.push(value, Kind::Null),
            _ => self.tree.push(value, Kind::Traversal { base: None, steps: self.names(value).into() }),
        };
        self.tree.push(
            key.through(value),
            Kind::Item { keys: Box::new([name]), equals: Some(equals), value: node },
        )
    }

    fn refuse_repeats(&self, items: &[NodeId]) -> Parsed<()> {
        let key = |item: &NodeId| match &self.tree.nodes[item.0 as usize].kind {
            Kind::Item { keys, equals: Some(_), .. } => Some(self.tree.span(*keys.first()?)),
            _ => None,
        };
        let mut keys: Vec<_> =
            items.iter().filter_map(key).map(|key| (key.len(), key.of(self.source), key)).collect();
        keys.sort_unstable();
        match keys.windows(2).find(|pair| pair[0].1 == pair[1].1) {
            Some(pair) => {
                Err(SyntaxError { span: pair[1].2, message: format!("`{}` is set twice", pair[1].1) })
            }
            None => Ok(()),
        }
    }

    fn structure(&mut self, structure: &Structure, lines: &mut &[PlainLine]) -> Parsed<NodeId> {
        Ok(match structure {
            Structure::Attribute(attribute) => {
                let key = self.tree.push(self.span(&attribute.key), Kind::Name);
                self.assignment(key, &attribute.value)
            }
            Structure::Block(block) => {
                let span = self.span(block);
                let mut last = self.span(&block.ident);
                let mut keys = vec![self.tree.push(last, Kind::Name)];
                for label in &block.labels {
                    last = self.span(label);
                    keys.push(match label {
                        BlockLabel::Ident(_) if let Some(text) = last.of(self.source).strip_prefix('"') => {
                            self.string(last, text.trim_end_matches('"'))
                        }
                        BlockLabel::Ident(_) => self.tree.push(last, Kind::Name),
                        BlockLabel::String(text) => self.string(last, text),
                    });
                }
                let value = self.body(&block.body, self.mark_after(last).through(span), lines)?;
                self.tree.push(span, Kind::Item { keys: keys.into(), equals: None, value })
            }
        })
    }

    fn assignment(&mut self, key: NodeId, value: &Expression) -> NodeId {
        let (key_span, value) = (self.tree.span(key), self.expression(value));
        let kind = Kind::Item { keys: Box::new([key]), equals: Some(self.mark_after(key_span)), value };
        self.tree.push(key_span.through(self.tree.span(value)), kind)
    }

    fn string(&mut self, span: Span, value: &str) -> NodeId {
        let quote = if span.of(self.source).starts_with('\\') { 2 } else { 1 };
        let inside = Span::new(span.start() + quote, span.end().saturating_sub(quote));
        let parts = (!value.is_empty()).then(|| Part::text(self.source, inside, value));
        self.tree.push(span, Kind::Template(Quoting::Quotes, parts.into_iter().collect()))
    }

    fn all<'e>(&mut self, expressions: impl IntoIterator<Item = &'e Expression>) -> Box<[NodeId]> {
        expressions.into_iter().map(|expression| self.expression(expression)).collect()
    }

    fn expression(&mut self, expression: &Expression) -> NodeId {
        let span = self.span(expression);
        let kind = match expression {
            Expression::Null(_) => Kind::Null,
            Expression::Bool(value) => Kind::Bool(**value),
            Expression::Number(_) => Kind::Number,
            Expression::String(_) if span.of(self.source).starts_with("<<") => {
                Kind::Template(self.heredoc(span), Box::default())
            }
            Expression::String(text) => return self.string(span, text),
            Expression::StringTemplate(template) => {
                Kind::Template(Quoting::Quotes, self.parts(template.iter()))
            }
            Expression::HeredocTemplate(heredoc) => {
                Kind::Template(self.heredoc(span), self.parts(heredoc.template.iter()))
            }
            Expression::Array(masked) if span.of(self.source).starts_with('{') => self.object(masked),
            Expression::Array(elements) => Kind::List(self.all(elements.iter())),
            // The mask leaves none.
            Expression::Object(_) => Kind::Object(Box::default()),
            Expression::Parenthesis(inner) => Kind::Parentheses(self.expression(inner.inner())),
            Expression::Variable(_) => Kind::Traversal { base: None, steps: self.names(span).into() },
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
                Kind::Call { name, arguments: self.all(call.args.iter()), expands: call.args.expand_final() }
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
                let names = names.map(|name| self.span(name)).collect();
                let children =
                    [&each.intro.collection_expr].into_iter().chain(&each.key_expr).chain([&each.value_expr]);
                Kind::Control {
                    names,
                    children: self.all(children.chain(each.cond.iter().map(|cond| &cond.expr))),
                }
            }
        };
        self.tree.push(span, kind)
    }

    fn heredoc(&self, span: Span) -> Quoting {
        let indented = span.of(self.source).starts_with("<<-");
        let marker = Span::new(span.start() + 2 + usize::from(indented), line_end(self.source, span.start()));
        let closing_marker = Span::new(span.end().saturating_sub(marker.len()), span.end());
        let body = Span::new((marker.end() + 1).min(closing_marker.start()), closing_marker.start());
        Quoting::Heredoc(Heredoc { indented, marker, body, closing_marker }.into())
    }

    /// An object, which the mask has made a list of keys and values.
    fn object(&mut self, masked: &expr::Array) -> Kind {
        let (mut items, mut elements) = (Vec::with_capacity(masked.len() / 2), masked.iter());
        while let Some((key, value)) = elements.next().zip(elements.next()) {
            let key = match key {
                Expression::Variable(_) if !self.span(key).of(self.source).contains('.') => {
                    self.tree.push(self.span(key), Kind::Name)
                }
                _ => self.expression(key),
            };
            items.push(self.assignment(key, value));
        }
        Kind::Object(items.into())
    }

    /// The steps that the mask has joined into one name.
    fn names(&self, span: Span) -> Vec<Step> {
        let (text, mut start) = (span.of(self.source), span.start());
        let mut steps = Vec::with_capacity(1 + text.bytes().filter(|byte| *byte == b'.').count());
        for name in text.as_bytes().split(|byte| *byte == b'.') {
            steps.push(Step { span: Span::new(start, start + name.len()), kind: StepKind::Name });
            start += name.len() + 1;
        }
        steps
    }

    /// Dotted steps gather in one node; each index is a node of its own.
    fn traversal(&mut self, traversal: &expr::Traversal, span: Span) -> NodeId {
        let mut end = self.span(&traversal.expr);
        let (mut base, mut steps) = match traversal.expr {
            Expression::Variable(_) => (None, self.names(end)),
            _ => (Some(self.expression(&traversal.expr)), Vec::new()),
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
                    let indexed = self.steps(base, std::mem::take(&mut steps), span.through(end));
                    let key = self.expression(key);
                    base = Some(self.tree.push(span.through(whole), Kind::Index { base: indexed, key }));
                    end = whole;
                    continue;
                }
            };
            steps.push(Step { span: span_of_step, kind });
            end = whole;
        }
        self.steps(base, steps, span)
    }

    fn steps(&mut self, base: Option<NodeId>, steps: Vec<Step>, span: Span) -> NodeId {
        match base {
            Some(base) if steps.is_empty() => base,
            _ => self.tree.push(span, Kind::Traversal { base, steps: steps.into() }),
        }
    }

    fn parts<'e>(&mut self, elements: impl Iterator<Item = &'e Element>) -> Box<[Part]> {
        let (source, decoded) = (self.source, self.decoded);
        let mut parts = Vec::with_capacity(1);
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
                (None, _) => parts.extend(text.take().map(|(run, all)| Part::text(source, run, &all))),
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
        parts.extend(text.map(|(run, all)| Part::text(source, run, &all)));
        parts.into()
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
        let names = names.into_iter().map(|name| self.span(name)).collect();
        let mut children = vec![self.expression(subject)];
        for body in bodies {
            let parts = self.parts(body.iter());
            children.push(self.tree.push(self.span(body), Kind::Template(Quoting::Bare, parts)));
        }
        self.tree.push(span, Kind::Control { names, children: children.into() })
    }
}
