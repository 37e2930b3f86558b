//! Rewrites the references of a destroy-time provisioner in terms of `self` and constants.

use rustc_hash::FxHashMap;

use super::substitute::{MAX_LENGTH, Substitute, constant, stored_substrings, with_type};
use crate::analysis::lifecycle::provisioner::{as_hcl, is_outside, reads_outside};
use crate::analysis::{Address, Context, Declaration, Reference, Referent};
use crate::schema::{Field, Type};
use crate::syntax::{Item, Kind, Node};
use crate::text::{Precedence, Span, spell};

/// The longest chain of locals that is followed.
const MAX_LOCALS: usize = 6;

/// Parts of the names of arguments that providers store as a hash, or in another form than they were given.
const NOT_STORED_AS_GIVEN: [&str; 6] =
    ["_pem", "certificate", "custom_data", "policy", "private_key", "user_data"];

/// What some expressions read from outside their resource.
#[derive(Default)]
pub(super) struct Reads<'a> {
    pub(super) substitutes: Vec<Substitute<'a>>,
    /// The references that have no substitute.
    pub(super) missing: Vec<Node<'a>>,
}

/// The values that a resource stores, and that its provisioners can therefore read through `self`.
pub(super) struct SelfValues<'c, 'a> {
    cx: &'c Context<'a>,
    resource: &'c Declaration<'a>,
    /// Maps the text of an expression to the `self` attribute that has the same value.
    paths: FxHashMap<String, String>,
}

impl<'c, 'a> SelfValues<'c, 'a> {
    pub(super) fn new(cx: &'c Context<'a>, resource: &'c Declaration<'a>) -> Self {
        let mut stored = Self { cx, resource, paths: FxHashMap::default() };
        let schema = cx.schema(resource.block);
        let arguments = resource.blocks().flat_map(Item::items).filter(|it| it.equals().is_some());
        for argument in arguments.filter(|it| resource.get(it.name()) == Some(*it)) {
            let field = schema.and_then(|schema| schema.field(argument.name()));
            if is_stored_as_given(argument.name(), field, schema.is_some()) {
                stored.add_argument(argument, field);
            }
        }
        stored
    }

    fn add_argument(&mut self, argument: Item<'a>, field: Option<&Field>) {
        let path = format!("self.{}", argument.name());
        let value = self.defined(argument.value);
        // Only the last argument of `merge` is sure not to be overridden.
        let map = value.call_to("merge").and_then(|maps| maps.last().copied()).unwrap_or(value);
        for entry in map.items().filter(|entry| !entry.name().is_empty()) {
            self.add(entry.value, format!("{path}{}", spell::attribute(entry.name())));
        }
        if field.is_none_or(|field| !matches!(field.ty, Type::Map(_))) {
            self.add(value, path);
        }
    }

    fn add(&mut self, value: Node<'a>, path: String) {
        self.paths.entry(as_hcl(self.defined(value))).or_insert(path);
    }

    /// The expression that `node` stands for, through locals.
    fn defined(&self, node: Node<'a>) -> Node<'a> {
        let chain = std::iter::successors(Some(node.peel()), |node| Some(self.cx.local(*node)?.value.peel()));
        chain.take(MAX_LOCALS).last().unwrap_or(node)
    }

    /// Adds each outside reference in `node` to `reads`, with a substitute if there is one.
    pub(super) fn search(&self, node: Node<'a>, reads: &mut Reads<'a>) {
        self.search_within(node, reads, MAX_LOCALS);
    }

    fn search_within(&self, node: Node<'a>, reads: &mut Reads<'a>, locals_left: usize) {
        if !reads_outside(node) {
            return;
        }
        let is_expression =
            !matches!(node.kind(), Kind::Item { .. } | Kind::Object(_)) && node.peel() == node;
        let stored = || Some(with_type(self.cx, node, self.paths.get(&as_hcl(self.defined(node)))?));
        let found = is_expression.then(|| self.own(node).or_else(stored)).flatten();
        let found = found.map(|text| (text, Precedence::Term));
        match found.or_else(|| self.inline_local(node, locals_left.checked_sub(1)?)) {
            Some((text, binds)) => reads.substitutes.push(Substitute::new(node, text, binds)),
            None if is_outside(node) => reads.missing.push(node),
            None => self.search_parts(node, reads, locals_left),
        }
    }

    fn search_parts(&self, node: Node<'a>, reads: &mut Reads<'a>, locals_left: usize) {
        let mut inner = Reads::default();
        node.children().into_iter().for_each(|child| self.search_within(child, &mut inner, locals_left));
        let picks = matches!(node.kind(), Kind::Index { .. } | Kind::Conditional(..));
        let is_constant =
            inner.missing.is_empty() && inner.substitutes.iter().all(|it| !it.text.contains("self"));
        if picks
            && is_constant
            && let Some((text, binds)) = constant(&self.cx.value(node))
        {
            return reads.substitutes.push(Substitute::new(node, text, binds));
        }
        for (substring, path) in stored_substrings(node, &self.paths) {
            if inner.missing.iter().any(|it| substring.contains(it.span())) {
                inner.missing.retain(|it| !substring.contains(it.span()));
                inner.substitutes.retain(|it| !substring.contains(it.node.span()));
                let whole = Substitute::new(node, path.to_owned(), Precedence::Term);
                inner.substitutes.push(Substitute { substring: Some(substring), ..whole });
            }
        }
        reads.substitutes.extend(inner.substitutes);
        reads.missing.extend(inner.missing);
    }

    /// Whether `node` is a reference to the resource by its name.
    pub(super) fn is_own_name(&self, node: Node<'a>) -> bool {
        let own = Address::of(self.resource.block).map(Referent::Resource);
        Reference::of(node).is_some_and(|reference| Some(reference.target) == own)
    }

    /// Rewrites `node` with `self`, if it refers by name to the instance that is being destroyed.
    fn own(&self, node: Node<'a>) -> Option<String> {
        let is_repeated = self.resource.get("count").or(self.resource.get("for_each")).is_some();
        if !is_repeated {
            let name = Reference::of(node).filter(|_| self.is_own_name(node))?.head.last()?.span;
            return Some(format!("self{}", node.source(Span::new(name.end(), node.span().end()))));
        }
        let (list, key) = match (node.kind(), node.call_to("element").as_deref()) {
            (Kind::Index { base, key }, _) => (node.at(base), node.at(key)),
            (_, Some(&[list, key])) => (list, key),
            _ => return None,
        };
        let reference = Reference::of(list).filter(|_| self.is_own_name(list))?;
        let is_single = || {
            let count = self.cx.count(self.resource);
            count.is_known() && count.texts().all(|count| matches!(count, "0" | "1"))
        };
        let steps = reference.attribute_steps().iter().map(|step| format!(".{}", reference.name(step)));
        (matches!(key.text(), "count.index" | "each.key") || key.text() == "0" && is_single())
            .then(|| format!("self{}", steps.collect::<String>()))
    }

    /// The definition of a local, if every reference in it has a substitute.
    fn inline_local(&self, node: Node<'a>, locals_left: usize) -> Option<(String, Precedence)> {
        let reference = Reference::of(node)?;
        let Referent::Local(name) = reference.target else { return None };
        let value = self.cx.modules_of(node).find_map(|module| module.locals.get(name))?.value.peel();
        if let Some(text) = value.literal().filter(|text| text.len() <= MAX_LENGTH) {
            return Some((spell::quoted(text), Precedence::Key));
        }
        if !reference.rest.is_empty() || value.text().contains('\n') || value.document().is_json {
            return constant(&self.cx.value(node));
        }
        // These functions return a different value on each call or run, so they cannot be copied.
        if value
            .descendants()
            .any(|it| matches!(it.function(), Some("bcrypt" | "plantimestamp" | "timestamp" | "uuid")))
        {
            return None;
        }
        let mut inner = Reads::default();
        self.search_within(value, &mut inner, locals_left);
        if !inner.missing.is_empty() {
            return None;
        }
        if let [whole] = &inner.substitutes[..]
            && whole.node == value
            && whole.substring.is_none()
        {
            return Some((whole.text.clone(), whole.binds));
        }
        let mut text = value.text().to_owned();
        let mut edits: Vec<_> = inner.substitutes.iter().map(Substitute::as_text).collect();
        edits.sort();
        for (span, new) in edits.into_iter().rev() {
            text.replace_range(span.start() - value.span().start()..span.end() - value.span().start(), &new);
        }
        (text.len() <= MAX_LENGTH).then(|| (text, value.binds()))
    }
}

fn is_stored_as_given(name: &str, field: Option<&Field>, has_schema: bool) -> bool {
    let keeps_form = match field.map(|field| &field.ty) {
        Some(Type::String | Type::Number) => true,
        Some(Type::List(element) | Type::Map(element)) => **element == Type::String,
        Some(_) => false,
        None => !has_schema && !matches!(name, "count" | "depends_on" | "for_each" | "provider"),
    };
    keeps_form && !NOT_STORED_AS_GIVEN.iter().any(|part| name.contains(part))
}
