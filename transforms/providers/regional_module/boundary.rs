//! The variables and outputs that connect a root with the resources that move into a new child module.

use std::cell::RefCell;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::analysis::providers::{Alias, Obstacle};
use crate::analysis::{Address, Module, Reference, Referent};
use crate::rewrite::Fix;
use crate::syntax::{Item, Node, Step, StepKind};
use crate::text::{Span, spell};
use crate::transforms::providers::relocation::{
    Draft, Resolved, Restated, UnreadLocals, is_dependency, restate,
};

/// Names that a variable cannot have.
const RESERVED: [&str; 9] =
    ["count", "depends_on", "for_each", "lifecycle", "locals", "provider", "providers", "source", "version"];

pub(super) struct Boundary<'c, 'a> {
    root: &'c Module<'a>,
    moved: Vec<Address<'a>>,
    blocks: FxHashSet<Node<'a>>,
    /// The locals that are copied into the child, because their values differ by region.
    copied: Vec<Item<'a>>,
    /// The name of the child's variable for each expression of the root.
    inputs: RefCell<BTreeMap<&'a str, String>>,
}

impl<'c, 'a> Boundary<'c, 'a> {
    pub(super) fn new(root: &'c Module<'a>, region: &'a str, blocks: Vec<Item<'a>>) -> Self {
        let moved: Vec<_> = blocks.iter().filter_map(|block| Address::of(*block)).collect();
        let differs = |target: &Referent<'a>| match target {
            Referent::Resource(address) => moved.contains(address),
            other => *other == Referent::Variable(region),
        };
        let read = root.targets_read(blocks.iter().map(|block| block.node)).into_iter();
        let locals = read.filter_map(|it| {
            if let Referent::Local(name) = it { root.locals.get(name).copied() } else { None }
        });
        let mut copied: Vec<_> =
            locals.filter(|local| root.targets_read([local.value]).iter().any(differs)).collect();
        copied.sort_by_key(|local| (local.node.document().id, local.node.span()));
        Self {
            root,
            moved,
            blocks: blocks.iter().map(|block| block.node).collect(),
            copied,
            inputs: RefCell::default(),
        }
    }

    fn is_moved(&self, node: Node<'a>) -> bool {
        node.top_item().is_some_and(|block| self.blocks.contains(&block.node))
    }

    /// Rewrites a reference of the root for use in the child, adding a variable if it needs one.
    pub(super) fn inside(&self, reference: &Reference<'a>) -> Resolved {
        let root = self.root;
        let (span, rest) = match reference.target {
            Referent::Builtin("path", "module") => return Ok(Some(Restated::term("path.root"))),
            Referent::Variable(name) => {
                self.inputs.borrow_mut().insert(reference.node.source(head(reference)), name.to_owned());
                return Ok(None);
            }
            Referent::Local(name) if self.copied.iter().all(|local| local.name() != name) => {
                (head(reference), reference.rest)
            }
            Referent::Resource(it) if root.resources.contains_key(&it) && !self.moved.contains(&it) => {
                split_reference(reference)
            }
            Referent::Call(_) => split_reference(reference),
            _ => return Ok(None),
        };
        let mut inputs = self.inputs.borrow_mut();
        let text = reference.node.source(span);
        let is_free = |name: &str| {
            !root.variables.contains_key(name)
                && !RESERVED.contains(&name)
                && inputs.values().all(|it| it != name)
        };
        let name = Alias::numbered(&name_for(text), is_free);
        let name = inputs.entry(text).or_insert(name);
        Ok(Some(Restated::term(format!("var.{name}")).followed_by(reference, rest)))
    }

    /// The child's `locals` block, if it needs one.
    pub(super) fn locals(&self) -> Result<Option<String>, (Node<'a>, Obstacle)> {
        let mut lines = String::new();
        for local in &self.copied {
            if local.node.document().is_json || local.node.document().is_override() {
                return Err((local.node, "it is in JSON or in an override file".to_owned()));
            }
            let value =
                restate(local.value, &|reference| self.inside(reference)).map_err(|why| (local.node, why))?;
            let mut draft = Draft::of(local.node, local.span_with_comments());
            draft.restate(local.value, &value);
            lines += &(draft.text() + "\n");
        }
        Ok((!lines.is_empty()).then(|| format!("locals {{\n{lines}}}")))
    }

    /// The lines of the call's arguments, and the child's `variable` blocks.
    pub(super) fn inputs(&self) -> (String, Vec<String>) {
        let inputs = self.inputs.borrow();
        let by_name: BTreeMap<_, _> = inputs.iter().map(|(text, name)| (name, *text)).collect();
        let declare = |name: &&String| {
            let original = self.root.variables.get(name.as_str()).and_then(|it| it.literal("description"));
            let body = original.map(|text| format!("\ndescription = {}\n", spell::quoted(text)));
            format!("variable \"{name}\" {{{}}}", body.unwrap_or_default())
        };
        (
            by_name.iter().map(|(name, text)| format!("{name} = {text}\n")).collect(),
            by_name.keys().map(declare).collect(),
        )
    }

    /// Rewrites the root's references to use the outputs of `call`. Also returns those `output` blocks.
    pub(super) fn outside(&self, call: &str) -> (Fix, Vec<String>) {
        let unread = UnreadLocals::among(self.root, self.copied.clone(), |node| self.is_moved(node));
        let mut fixes = vec![unread.remove(|local| Fix::cut(local.node, local.span_with_comments()))];
        let mut outputs: BTreeMap<&str, String> = BTreeMap::new();
        let nodes =
            self.moved.iter().flat_map(|address| self.root.references_to(Referent::Resource(*address)));
        let staying = nodes.copied().filter(|node| !self.is_moved(*node) && !unread.holds(*node));
        let mut staying = Vec::from_iter(staying);
        staying.sort_by_key(|node| (node.document().id, node.span()));
        let mut lists = FxHashSet::default();
        for reference in staying.into_iter().filter_map(Reference::of) {
            let node = reference.node;
            let (span, _) = split_reference(&reference);
            if is_dependency(node) {
                let is_first = lists.insert(node.parent());
                fixes.push(if is_first {
                    Fix::text(node, node.span(), format!("module.{call}"))
                } else {
                    drop_element(node)
                });
                continue;
            }
            let name =
                Alias::numbered(&name_for(node.source(span)), |name| outputs.values().all(|it| it != name));
            let name = outputs.entry(node.source(span)).or_insert(name);
            fixes.push(Fix::text(node, span, format!("module.{call}.{name}")));
        }
        let blocks = outputs.iter().map(|(text, name)| format!("output \"{name}\" {{\nvalue = {text}\n}}"));
        (fixes.into_iter().collect(), blocks.collect())
    }
}

/// Removes an element of a list that is not its first.
fn drop_element(node: Node<'_>) -> Fix {
    let before = node.document().text[..node.span().start()].trim_end_matches(' ');
    match before.strip_suffix(',') {
        Some(kept) => Fix::text(node, Span::new(kept.len(), node.span().end()), ""),
        None => Fix::remove(node),
    }
}

fn head(reference: &Reference<'_>) -> Span {
    reference.head.iter().map(|step| step.span).reduce(Span::through).unwrap_or_default()
}

/// Splits a reference into the part that becomes a variable or an output, and the remaining steps. A single
/// attribute is passed rather than the whole object where possible.
fn split_reference<'a>(reference: &Reference<'a>) -> (Span, &'a [Step]) {
    match reference.rest {
        [first, rest @ ..] if first.kind == StepKind::Name => (head(reference).through(first.span), rest),
        rest => (head(reference), rest),
    }
}

fn name_for(reference: &str) -> String {
    let unprefixed = ["local.", "module.", "data."].iter().find_map(|root| reference.strip_prefix(root));
    Alias::identifier(unprefixed.unwrap_or(reference))
}
