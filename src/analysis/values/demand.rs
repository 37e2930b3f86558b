//! Infers a variable's type from how it is used, for when its values do not show the type.

use super::variables::Shape;
use super::{NewType, Value};
use crate::analysis::legacy::Need;
use crate::analysis::legacy::convert::looks_typed;
use crate::analysis::seen::Seen;
use crate::analysis::{Context, Reference, Referent, Role};
use crate::schema::Type;
use crate::syntax::{Item, Kind, Node};

/// How the elements of a list or a map are used. A later variant overrules an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ElementUse {
    Unknown,
    Scalars,
    Nested,
}

/// Where a list or a map ends up.
enum Sink {
    ElementUse(ElementUse),
    Block,
}

impl<'a> Context<'a> {
    fn readers(&self, node: Node<'a>, target: Referent<'a>) -> impl Iterator<Item = Node<'a>> {
        self.modules_of(node).flat_map(move |module| module.references_to(target).iter().copied())
    }

    /// Whether the variable is used where its type matters in 1.x, so that it should be declared a string.
    pub(super) fn needs_strings(&self, block: Item<'a>, given: &Value<'a>) -> bool {
        let is_typed = |value: &Value<'a>| value.scalars().any(|scalar| !scalar.is_surely(NewType::String));
        let shows_types = is_typed(given) || given.sample_members().any(is_typed);
        let may_get_types = shows_types
            || self.is_open(block) && !given.may_be_collection() && given.texts().all(looks_typed);
        self.readers(block.node, Referent::Variable(block.label(0))).any(|reader| {
            let reader =
                std::iter::successors(Some(reader), |node| node.member_read()).last().unwrap_or(reader);
            // `need` would evaluate the argument of `length`, which requires the type that is being chosen.
            if reader.with_wrappers().parent().and_then(Node::function) == Some("length") {
                let is_whole = reader.as_reference().is_some();
                let is_text = if is_whole {
                    !given.may_be_collection()
                } else {
                    given.sample_members().all(Value::is_scalar)
                };
                return is_text && may_get_types && (!is_whole || self.shape(block) == Shape::Scalar);
            }
            match self.need(reader) {
                (Need::Text, true) => may_get_types,
                (Need::Bool, _) => given.shows_type(NewType::Number),
                (Need::Compared, _) => {
                    let sides = reader.with_wrappers().parent().map(Node::children).unwrap_or_default();
                    let other = sides.into_iter().map(Node::peel).find(|side| *side != reader);
                    let constant = |side: Node<'a>| {
                        let is_number_or_bool = side.children().is_empty() && side.as_reference().is_none();
                        side.literal().or(is_number_or_bool.then(|| side.text()))
                    };
                    match other.and_then(constant) {
                        Some("0" | "1") if given.is_bool_or_digit() => false,
                        Some(text) => looks_typed(text) && (shows_types || self.is_open(block)),
                        None => may_get_types,
                    }
                }
                _ => false,
            }
        })
    }

    pub(super) fn element_use(&self, block: Item<'a>) -> ElementUse {
        let members = |sink| if let Sink::ElementUse(members) = sink { members } else { ElementUse::Nested };
        self.sinks(block).into_iter().map(members).max().unwrap_or(ElementUse::Scalars)
    }

    /// Whether the variable's elements become nested blocks, whose arguments can have different types.
    pub(super) fn feeds_block(&self, block: Item<'a>) -> bool {
        self.sinks(block).iter().any(|sink| matches!(sink, Sink::Block))
    }

    /// Follows the variable through locals, module inputs and the functions that keep its members.
    fn sinks(&self, block: Item<'a>) -> Vec<Sink> {
        let mut pending: Vec<_> = self.readers(block.node, Referent::Variable(block.label(0))).collect();
        let mut sinks = Vec::new();
        let mut seen = Seen::default();
        while let Some(node) = pending.pop() {
            let node = node.with_wrappers();
            let Some(parent) = node.parent().filter(|_| seen.insert(node)) else { continue };
            let first = parent.children().first() == Some(&node);
            let members = match (parent.kind(), parent.function()) {
                (Kind::List(_), _)
                | (_, Some("concat" | "merge" | "coalescelist" | "slice" | "values" | "distinct")) => {
                    pending.push(parent);
                    continue;
                }
                (Kind::Index { .. }, _) if first => self.used_as(parent),
                (_, Some("flatten" | "transpose")) => ElementUse::Nested,
                (_, Some("length" | "keys" | "jsonencode" | "list" | "map" | "zipmap" | "chunklist")) => {
                    ElementUse::Unknown
                }
                (Kind::Item { .. }, _) => match parent.as_item().map(|item| (item, self.role(item))) {
                    Some((_, Role::Block(_))) => {
                        sinks.push(Sink::Block);
                        continue;
                    }
                    Some((item, Role::Stored)) => {
                        let readers = self.later_readers(item);
                        sinks.extend(readers.is_empty().then_some(Sink::ElementUse(ElementUse::Unknown)));
                        pending.extend(readers);
                        continue;
                    }
                    _ => match self.expected_type(node).and_then(Type::element) {
                        Some(member) if member.is_scalar() => ElementUse::Scalars,
                        Some(_) => ElementUse::Nested,
                        None => ElementUse::Unknown,
                    },
                },
                _ => ElementUse::Scalars,
            };
            sinks.push(Sink::ElementUse(members));
        }
        sinks
    }

    /// The references that read a local, a module input or an output.
    pub(crate) fn later_readers(&self, item: Item<'a>) -> Vec<Node<'a>> {
        let Some(top) = item.node.top_item() else { return Vec::new() };
        match top.name() {
            "locals" => self.readers(item.node, Referent::Local(item.name())).collect(),
            "module" => self
                .called_module(item.node)
                .map(|callee| callee.references_to(Referent::Variable(item.name())).to_vec())
                .unwrap_or_default(),
            "output" => {
                let callers = self.modules_of(item.node).flat_map(|module| &module.callers);
                let readers = callers
                    .flat_map(|(caller, call)| self.module(*caller).references_to(Referent::Call(call)));
                let reads_it = |reader: &Reference<'a>| {
                    reader.rest.first().is_some_and(|step| reader.name(step) == top.label(0))
                };
                readers
                    .filter_map(|reader| Reference::of(*reader))
                    .filter(reads_it)
                    .map(|reader| reader.node)
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    /// Whether the element `member` is used as a scalar or as a collection.
    fn used_as(&self, member: Node<'a>) -> ElementUse {
        let member = member.with_wrappers();
        let Some(parent) = member.parent() else { return ElementUse::Unknown };
        let first = parent.children().first() == Some(&member);
        match (parent.kind(), parent.function()) {
            (
                _,
                Some(
                    "concat" | "merge" | "coalescelist" | "compact" | "distinct" | "sort" | "keys" | "values"
                    | "flatten" | "zipmap",
                ),
            ) => ElementUse::Nested,
            (_, Some("lookup" | "element" | "slice" | "contains" | "index")) if first => ElementUse::Nested,
            (_, Some("join")) if !first => ElementUse::Nested,
            (_, Some("length" | "jsonencode" | "list" | "map" | "formatlist")) | (Kind::List(_), _) => {
                ElementUse::Unknown
            }
            (Kind::Item { .. }, _) => match self.expected_type(member) {
                Some(ty) if ty.is_scalar() => ElementUse::Scalars,
                Some(_) => ElementUse::Nested,
                None => {
                    let readers = parent.as_item().map(|item| self.later_readers(item)).unwrap_or_default();
                    let direct = readers.into_iter().filter(|reader| {
                        reader.with_wrappers().parent().is_some_and(|it| it.as_item().is_none())
                    });
                    direct.map(|reader| self.used_as(reader)).max().unwrap_or(ElementUse::Unknown)
                }
            },
            (Kind::Index { .. }, _) if first => ElementUse::Nested,
            _ => ElementUse::Scalars,
        }
    }
}
