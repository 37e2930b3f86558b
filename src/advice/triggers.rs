//! The conditions under which an advisory is reported for a block.

use std::sync::OnceLock;

use regex_lite::Regex;
use rustc_hash::FxHashSet;

use super::sites::Site;
use crate::analysis::{Context, Module, Reference, Referent};
use crate::syntax::{Item, Kind, Node, Step, StepKind};

pub(super) struct Trigger {
    pub(super) sets: Vec<&'static str>,
    pub(super) value: Option<Pattern>,
    pub(super) value_reads: Option<&'static str>,
    pub(super) lacks: Vec<&'static str>,
    pub(super) unless: Vec<(&'static str, Pattern)>,
    pub(super) read: Option<&'static str>,
    pub(super) indexed: Option<&'static str>,
}

/// A regular expression, compiled when it is first needed.
pub(super) struct Pattern(&'static str, OnceLock<Option<Regex>>);

impl Pattern {
    pub(super) fn new(text: &'static str) -> Self {
        Self(text, OnceLock::new())
    }

    fn matches(&self, text: &str) -> bool {
        self.1.get_or_init(|| Regex::new(self.0).ok()).as_ref().is_some_and(|regex| regex.is_match(text))
    }
}

impl Trigger {
    /// Each node to report, with the name that matched there.
    pub(super) fn hits<'a>(
        &self,
        cx: &Context<'a>,
        module: &Module<'a>,
        site: &Site<'a>,
    ) -> Vec<(Node<'a>, &'a str)> {
        if site.arguments.iter().any(|argument| self.rules_out(cx, *argument)) {
            return Vec::new();
        }
        if let Some(attribute) = self.read.or(self.indexed) {
            let readers = site.resource.map_or(&[][..], |it| module.references_to(Referent::Resource(it)));
            let reads = readers.iter().filter_map(|reader| attribute_read(*reader, attribute));
            let is_reported =
                |(node, after): &(Node<'a>, &[Step])| self.indexed.is_none() || is_indexed(*node, after);
            return reads.filter(is_reported).map(|(node, _)| (node, attribute)).collect();
        }
        if self.sets.is_empty() {
            return vec![(site.head, site.name)];
        }
        let set = site.arguments.iter().filter(|argument| self.sets.contains(&argument.name()));
        set.filter(|it| self.value_matches(cx, it.value)).map(|it| (it.key(), it.name())).collect()
    }

    fn rules_out<'a>(&self, cx: &Context<'a>, argument: Item<'a>) -> bool {
        let name = if argument.name() == "dynamic" { argument.label(0) } else { argument.name() };
        let may_match = |pattern: &Pattern| {
            let value = cx.value(argument.value);
            !value.is_known() || value.texts().any(|text| pattern.matches(text))
        };
        self.lacks.contains(&name)
            || self.unless.iter().any(|(other, pattern)| *other == name && may_match(pattern))
    }

    fn value_matches<'a>(&self, cx: &Context<'a>, value: Node<'a>) -> bool {
        let Some(pattern) = &self.value else { return !matches!(value.kind(), Kind::Null) };
        cx.value(value).texts().any(|text| pattern.matches(text))
            || self.value_reads.is_some_and(|attribute| comes_from(cx, value, attribute))
    }
}

/// If the reference `reader` reads `attribute`, returns the node that does so and the steps after it.
fn attribute_read<'a>(reader: Node<'a>, attribute: &str) -> Option<(Node<'a>, &'a [Step])> {
    let reference = Reference::of(reader)?;
    let (node, steps) = match reference.attribute_steps() {
        [] => {
            let node = reader.parent().filter(|it| matches!(it.kind(), Kind::Index { .. }))?.parent()?;
            let Kind::Traversal { steps, .. } = node.kind() else { return None };
            (node, steps)
        }
        steps => (reader, steps),
    };
    let (first, after) = steps.split_first()?;
    (node.source(first.span) == attribute).then_some((node, after))
}

fn is_indexed(node: Node<'_>, after: &[Step]) -> bool {
    let is_splat = |step: &Step| matches!(step.kind, StepKind::Splat | StepKind::FullSplat);
    if let Some(next) = after.first() {
        return next.kind == StepKind::Digits;
    }
    let picks = |parent: Node<'_>| {
        matches!(parent.kind(), Kind::Index { .. }) || parent.function() == Some("element")
    };
    !node.as_reference().is_some_and(|steps| steps.iter().any(is_splat))
        && node.parent().is_some_and(|parent| picks(parent) && parent.children().first() == Some(&node))
}

/// Whether `node` can be `attribute` of a resource, through locals, conditionals, module inputs and outputs.
fn comes_from<'a>(cx: &Context<'a>, node: Node<'a>, attribute: &str) -> bool {
    let mut pending = vec![node];
    let mut seen = FxHashSet::default();
    while let Some(node) = pending.pop().map(Node::peel) {
        if !seen.insert(node) {
            continue;
        }
        if let Kind::Conditional(_, yes, no) = node.kind() {
            pending.extend([node.at(yes), node.at(no)]);
        }
        let root = node.descendants().next().and_then(Reference::of);
        let Some(root) = root.filter(|it| it.node.span().start() == node.span().start()) else { continue };
        let last = node.text().rsplit('.').next().unwrap_or_default();
        for module in cx.modules_of(node).filter(|_| matches!(node.kind(), Kind::Traversal { .. })) {
            match root.target {
                Referent::Resource(address) if last == attribute && !address.is_remote_state() => {
                    return true;
                }
                Referent::Local(name) if last == name => {
                    pending.extend(module.locals.get(name).map(|it| it.value))
                }
                Referent::Variable(name) if last == name => {
                    let calls = module.callers.iter().filter_map(|(id, call)| cx.module(*id).calls.get(call));
                    pending.extend(calls.filter_map(|call| call.get(name)).map(|input| input.value));
                }
                Referent::Call(name) => {
                    let callee = module.calls.get(name).and_then(|call| module.callee(call));
                    let output = callee.and_then(|id| cx.module(id).outputs.get(last)?.get("value"));
                    pending.extend(output.map(|output| output.value));
                }
                _ => {}
            }
        }
    }
    false
}
