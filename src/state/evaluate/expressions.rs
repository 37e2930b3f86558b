//! Evaluates literals, operators, templates, `for` expressions, and the steps into a value.

use std::path::PathBuf;
use std::rc::Rc;

use super::value::{Evaluated, Map, Value, unknown, within_limit};
use super::{Evaluator, Scope, functions, unsupported};
use crate::state::configuration::ROOT;
use crate::syntax::{
    BinaryOperator, Document, FileKind, Kind, Language, Node, Part, Step, StepKind, UnaryOperator,
};
use crate::system::paths::normalize;
use crate::text::Span;

impl<'a> Evaluator<'_, 'a> {
    pub(super) fn value(&self, node: Node<'_>, scope: &Scope<'a>) -> Evaluated<Value<'a>> {
        let node = node.peel();
        let at = |id| self.value(node.at(id), scope);
        let member = |node| self.value(node, scope).unwrap_or_else(Value::Unknown);
        match node.kind() {
            Kind::Null => Ok(Value::Null),
            Kind::Bool(on) => Ok(Value::Bool(on)),
            Kind::Number => Ok(Value::of_digits(node.text())),
            Kind::Name => Ok(Value::of_text(node.text())),
            Kind::Template(..) => self.template(node, scope),
            Kind::List(_) => Ok(Value::of_list(node.children().into_iter().map(member))),
            Kind::Object(_) => {
                let entries =
                    node.items().map(|item| Ok((self.value(item.key(), scope)?.text()?, member(item.value))));
                Ok(Value::Map(Rc::new(entries.collect::<Evaluated<_>>()?)))
            }
            Kind::Traversal { base: None, .. } => self.reference(node, scope),
            Kind::Traversal { base: Some(base), steps } => {
                each_at(splats(node.at(base)), &at(base)?, &|value| self.follow(node, value, steps))
            }
            Kind::Index { base, key } => {
                let key = at(key)?;
                each_at(splats(node.at(base)), &at(base)?, &|value| self.member(value, &key))
            }
            Kind::Call { expands, .. } => self.call(node, expands, scope),
            Kind::Unary(UnaryOperator::Not, operand) => Ok(Value::Bool(!at(operand)?.bool()?)),
            Kind::Unary(UnaryOperator::Negate, operand) => Ok(Value::Number(-at(operand)?.number()?)),
            Kind::Binary(operator, left, right) => operation(operator, &at(left)?, &at(right)?),
            Kind::Conditional(condition, yes, no) => at(if at(condition)?.bool()? { yes } else { no }),
            Kind::Control { names, .. } => self.comprehension(node, names, scope),
            Kind::Item { .. } | Kind::Parentheses(_) => unsupported("this kind of expression"),
        }
    }

    fn template(&self, node: Node<'_>, scope: &Scope<'a>) -> Evaluated<Value<'a>> {
        let mut text = String::new();
        for part in node.parts() {
            match part {
                Part::Text(run) => text += node.meaning(run),
                Part::Interpolation { expression, strips: false, .. } => {
                    text += &self.value(node.at(*expression), scope)?.text()?;
                }
                Part::Directive(directive) if !node.at(*directive).text().contains('~') => {
                    text += &self.directive(node.at(*directive), scope)?;
                }
                _ => return unsupported("a template that strips space with `~`"),
            }
            within_limit(text.len())?;
        }
        Ok(Value::of_text(text))
    }

    fn directive(&self, node: Node<'_>, scope: &Scope<'a>) -> Evaluated<String> {
        let children = node.children();
        let (Kind::Control { names, .. }, [subject, bodies @ ..]) = (node.kind(), &children[..]) else {
            return unsupported("this directive");
        };
        if names.is_empty() {
            let branch = if self.value(*subject, scope)?.bool()? { bodies.first() } else { bodies.get(1) };
            let Some(branch) = branch else { return Ok(String::new()) };
            return Ok(self.template(*branch, scope)?.text()?.to_string());
        }
        let mut text = String::new();
        for scope in self.rounds(*subject, names, scope)? {
            let Some(body) = bodies.first() else { break };
            text += &self.template(*body, &scope)?.text()?;
            within_limit(text.len())?;
        }
        Ok(text)
    }

    /// A scope for each member of `collection`, in which `names` stand for its key, if there are two, and its value.
    fn rounds(&self, collection: Node<'_>, names: &[Span], scope: &Scope<'a>) -> Evaluated<Vec<Scope<'a>>> {
        let round = |key: Value<'a>, value: &Value<'a>| {
            let mut scope = scope.clone();
            let names = names.iter().rev().map(|name| Rc::from(collection.source(*name)));
            scope.bound.extend(names.zip([value.clone(), key]));
            scope
        };
        Ok(match self.value(collection, scope)? {
            Value::Map(map) => {
                map.iter().map(|(key, value)| round(Value::Text(key.clone()), value)).collect()
            }
            list => (0..).zip(list.list()?).map(|(at, it)| round(Value::Number(f64::from(at)), it)).collect(),
        })
    }

    fn comprehension(&self, node: Node<'_>, names: &[Span], scope: &Scope<'a>) -> Evaluated<Value<'a>> {
        let children = node.children();
        let (collection, key, value, condition) = match (node.text().starts_with('{'), &children[..]) {
            (false, [collection, value, rest @ ..]) => (collection, None, value, rest.first()),
            (true, [collection, key, value, rest @ ..]) => (collection, Some(key), value, rest.first()),
            _ => return unsupported("this `for` expression"),
        };
        if node.source(value.span().until(Span::at(node.span().end()))).trim_start().starts_with("...") {
            return unsupported("a `for` expression that groups");
        }
        let mut list = Vec::new();
        let mut map = Map::new();
        for scope in self.rounds(*collection, names, scope)? {
            if condition.map_or(Ok(true), |condition| self.value(*condition, &scope)?.bool())? {
                let value = self.value(*value, &scope).unwrap_or_else(Value::Unknown);
                match key {
                    Some(key) => drop(map.insert(self.value(*key, &scope)?.text()?, value)),
                    None => list.push(value),
                }
            }
        }
        Ok(if key.is_some() { Value::Map(map.into()) } else { Value::of_list(list) })
    }

    pub(super) fn follow(&self, node: Node<'_>, value: &Value<'a>, steps: &[Step]) -> Evaluated<Value<'a>> {
        let Some((step, rest)) = steps.split_first() else { return value.known() };
        let each = |member| self.follow(node, member, rest).unwrap_or_else(Value::Unknown);
        match (step.kind, value) {
            (StepKind::Name | StepKind::Digits, _) => {
                self.follow(node, &self.member(value, &Value::of_text(node.source(step.span)))?, rest)
            }
            (_, Value::List(members)) => Ok(Value::of_list(members.iter().map(each))),
            (_, Value::Null) => Ok(Value::of_list([])),
            _ => value.known().map(|_| Value::of_list([each(value)])),
        }
    }

    fn member(&self, value: &Value<'a>, key: &Value<'a>) -> Evaluated<Value<'a>> {
        let member = match value {
            Value::Module(instance) => return self.output(instance, &key.text()?),
            Value::List(members) => members.get(key.index()?),
            _ => value.map()?.get(&key.text()?),
        };
        member.map_or_else(
            || unknown("it reads an attribute, a key or an index that is not there"),
            Value::known,
        )
    }

    fn call(&self, node: Node<'_>, expands: bool, scope: &Scope<'a>) -> Evaluated<Value<'a>> {
        let evaluate = |argument| self.value(argument, scope).unwrap_or_else(Value::Unknown);
        let mut arguments: Vec<Value<'a>> = node.children().into_iter().map(evaluate).collect();
        if let Some(last) = arguments.pop_if(|_| expands) {
            arguments.extend_from_slice(last.list()?);
        }
        let root = &self.modules.cx.module(ROOT).folder.path;
        let read = |path: &Value<'a>| {
            let found = self.modules.cx.disk.read(&root.join(&*path.text()?));
            let text = found.and_then(|(_, bytes)| String::from_utf8(bytes).ok());
            text.map_or_else(|| unknown("it reads a file that is missing, or is not text"), Ok)
        };
        match (node.function().unwrap_or_default(), &arguments[..]) {
            ("abspath", [path]) => {
                Ok(Value::of_text(normalize(&root.join(&*path.text()?)).to_string_lossy()))
            }
            // `destroy-provisioners` writes this for a trigger that reads a resource whose `count` is 0.
            ("try", [Value::Unknown(_), Value::Null]) if self.reads_empty_resource(node, scope) => {
                Ok(Value::Null)
            }
            ("file", [path]) => read(path).map(Value::of_text),
            ("templatefile", [path, vars]) => {
                let bound = vars.map()?.clone().into_iter().collect();
                self.parsed(
                    &read(path)?,
                    FileKind::Template,
                    &Scope { bound, ..Scope::of_module(&scope.instance) },
                )
            }
            (name, arguments) => functions::call(name, arguments),
        }
    }

    /// The value of a template, or of the only assignment in a variable file.
    pub(super) fn parsed(&self, text: &str, kind: FileKind, scope: &Scope<'a>) -> Evaluated<Value<'a>> {
        // Parsing turns CRLF into LF, which would change the template's value.
        if kind == FileKind::Template && text.contains('\r') {
            return unsupported("a template with CRLF line endings");
        }
        let mut document = Document::new(PathBuf::new(), kind, text.as_bytes());
        if document.parse(Language::Modern).is_err() {
            return unknown("it reads a template or a variable's value that 1.x cannot parse");
        }
        let node = document.items().next().map_or(document.root(), |item| item.value);
        self.deeper(|| self.value(node, scope))
    }
}

/// The number of `[*]` splats in `node`. The steps after a splat apply to each member.
fn splats(node: Node<'_>) -> usize {
    match node.kind() {
        Kind::Traversal { base, steps } => {
            let own = steps.iter().filter(|step| step.kind == StepKind::FullSplat).count();
            own + base.map_or(0, |base| splats(node.at(base)))
        }
        Kind::Index { base, .. } => splats(node.at(base)),
        _ => 0,
    }
}

fn each_at<'a>(
    depth: usize,
    value: &Value<'a>,
    apply: &dyn Fn(&Value<'a>) -> Evaluated<Value<'a>>,
) -> Evaluated<Value<'a>> {
    let Some(inner) = depth.checked_sub(1) else { return apply(value) };
    Ok(Value::of_list(
        value.list()?.iter().map(|it| each_at(inner, it, apply).unwrap_or_else(Value::Unknown)),
    ))
}

fn operation<'a>(operator: BinaryOperator, left: &Value<'a>, right: &Value<'a>) -> Evaluated<Value<'a>> {
    let compare = |test: fn(&f64, &f64) -> bool| Ok(Value::Bool(test(&left.number()?, &right.number()?)));
    let compute = |apply: fn(f64, f64) -> f64| Ok(Value::Number(apply(left.number()?, right.number()?)));
    match operator {
        BinaryOperator::Or => Ok(Value::Bool(left.bool()? | right.bool()?)),
        BinaryOperator::And => Ok(Value::Bool(left.bool()? & right.bool()?)),
        BinaryOperator::Equal => left.equals(right).map(Value::Bool),
        BinaryOperator::NotEqual => left.equals(right).map(|equal| Value::Bool(!equal)),
        BinaryOperator::Less => compare(f64::lt),
        BinaryOperator::LessOrEqual => compare(f64::le),
        BinaryOperator::Greater => compare(f64::gt),
        BinaryOperator::GreaterOrEqual => compare(f64::ge),
        BinaryOperator::Add => compute(|left, right| left + right),
        BinaryOperator::Subtract => compute(|left, right| left - right),
        BinaryOperator::Multiply => compute(|left, right| left * right),
        BinaryOperator::Divide => compute(|left, right| left / right),
        BinaryOperator::Modulo => compute(|left, right| left % right),
    }
}
