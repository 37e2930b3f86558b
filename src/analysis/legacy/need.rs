//! The type that 0.11 converts each expression to, given where it is used. Each transform that preserves
//! values checks these uses for one way in which 1.x converts differently.

use super::signature::{Parameter, signature};
use super::{OldType, old_type, operand_type};
use crate::analysis::seen::Seen;
use crate::analysis::values::{Case, Scalar, Value};
use crate::analysis::{Context, Role, Slice};
use crate::schema::{Block, Type};
use crate::syntax::{BinaryOperator, FileKind, Item, Kind, Node, Stretch};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Need<'a> {
    /// The value is stored for other expressions to read. 0.11 stores a string, but 1.x keeps the type.
    Stored,
    Text,
    Int,
    Float,
    Bool,
    /// The value is one side of `==` or `!=` between strings.
    Compared,
    /// The value is a map, or a list of maps, that sets a nested block with this schema.
    Object(&'a Block),
    /// No conversion, or none that is known.
    Unknown,
}

/// An expression and the conversion applied to it. In a list or map, `need` applies to each scalar inside.
#[derive(Clone, Debug)]
pub(crate) struct Use<'a> {
    /// The expression, without any parentheses or `"${ }"` around it.
    pub(crate) node: Node<'a>,
    pub(crate) need: Need<'a>,
    /// Whether the value must already have the type, because 1.x does not convert it here.
    pub(crate) exact: bool,
    pub(crate) value: Value<'a>,
}

impl<'a> Use<'a> {
    /// The scalars in the value, at any depth, whose conversion is one of the `wanted` ones.
    pub(crate) fn leaves(&self, wanted: fn(Need<'a>) -> bool) -> Vec<&Scalar<'a>> {
        let mut leaves = Leaves::new(wanted);
        leaves.add(&self.value, self.need);
        leaves.found
    }

    /// Whether the value sets a nested block, and so becomes the `for_each` of a `dynamic` block.
    pub(crate) fn sets_blocks(&self, cx: &Context<'a>) -> bool {
        let argument = self.node.enclosing_item();
        matches!(self.need, Need::Object(_))
            && argument.is_some_and(|it| matches!(cx.role(it), Role::Block(_)))
    }

    /// Whether the value is used directly. A `"${ }"` around it would turn a float into a string first.
    pub(crate) fn is_direct(&self) -> bool {
        let outer = self.node.with_wrappers();
        self.node
            .ancestors()
            .take_while(|node| *node != outer)
            .chain([outer])
            .all(|node| node.lone_interpolation().is_none())
    }
}

/// Collects the scalars that get certain conversions. A list or map that many values hold is walked once.
pub(super) struct Leaves<'v, 'a> {
    wanted: fn(Need<'a>) -> bool,
    /// The identity of each walked collection, with the block that it stands for, if any.
    seen: Seen<(usize, Option<*const Block>)>,
    pub(super) found: Vec<&'v Scalar<'a>>,
}

impl<'v, 'a> Leaves<'v, 'a> {
    pub(super) fn new(wanted: fn(Need<'a>) -> bool) -> Self {
        Self { wanted, seen: Seen::default(), found: Vec::new() }
    }

    pub(super) fn add(&mut self, value: &'v Value<'a>, need: Need<'a>) {
        let block = match need {
            Need::Object(block) => Some(block),
            _ if (self.wanted)(need) => None,
            _ => return,
        };
        if block.is_none() {
            self.found.extend(value.scalars());
        }
        for case in value.cases() {
            let Some(identity) = case.collection_identity() else { continue };
            if self.seen.insert((identity, block.map(std::ptr::from_ref))) {
                self.add_members(case, need);
            }
        }
    }

    fn add_members(&mut self, collection: &'v Case<'a>, need: Need<'a>) {
        match collection {
            Case::List(list) => list.items.iter().for_each(|item| self.add(item, need)),
            Case::Map(map) => map.values().for_each(|(key, entry)| self.add(entry, need.of_entry(key))),
            _ => {}
        }
    }
}

impl<'a> Need<'a> {
    /// The conversion of the entry with `key`, in a map that gets this conversion.
    fn of_entry(self, key: Option<&str>) -> Self {
        let Self::Object(block) = self else { return self };
        key.and_then(|key| block.field(key)).map_or(Self::Unknown, |field| Self::of_type(&field.ty))
    }

    fn of_type(ty: &'a Type) -> Self {
        match ty {
            Type::String | Type::Any => Self::Text,
            Type::Number => Self::Int,
            Type::Bool => Self::Bool,
            Type::List(element) | Type::Set(element) | Type::Map(element) => Self::of_type(element),
            Type::Object(block) => Self::Object(block),
        }
    }

    fn of_old_type(old: OldType) -> Self {
        match old {
            OldType::Text => Self::Text,
            OldType::Int => Self::Int,
            OldType::Float => Self::Float,
            OldType::Bool => Self::Bool,
        }
    }

    pub(crate) fn is_number(self) -> bool {
        matches!(self, Self::Int | Self::Float)
    }
}

impl<'a> Slice<'a> {
    /// Every expression of 0.11 code whose conversion can matter, inner ones first.
    pub(crate) fn uses(&self, cx: &Context<'a>) -> std::slice::Iter<'_, Use<'a>> {
        let find = || {
            let legacy = self.stretches().filter(|it| cx.is_legacy(it.document.root()));
            let mut uses = Vec::new();
            legacy.flat_map(Stretch::nodes).for_each(|node| uses.extend(cx.use_of(node)));
            uses.into()
        };
        self.uses.get_or_init(find).iter()
    }
}

impl<'a> Context<'a> {
    /// The uses in all slices.
    pub(crate) fn uses(&self) -> impl Iterator<Item = &Use<'a>> {
        self.slices().flat_map(|slice| slice.uses(self))
    }

    pub(super) fn use_of(&self, node: Node<'a>) -> Option<Use<'a>> {
        let structural =
            matches!(node.kind(), Kind::Name | Kind::Item { .. } | Kind::Object(_) | Kind::List(_));
        if structural || node.peel() != node || node.parent().is_none() || node.is_key() {
            return None;
        }
        let (need, exact) = self.need(node);
        let is_text = matches!(need, Need::Text | Need::Stored | Need::Unknown);
        let is_plain = match node.kind() {
            Kind::Template(..) => is_text,
            // 0.11 stored a bool that is written out in a root's output as a bool.
            Kind::Bool(_) => !node.is_interpolated() && self.is_in_output_read_remotely(node),
            Kind::Traversal { .. } => matches!(need, Need::Stored | Need::Unknown),
            _ => false,
        };
        (!is_plain && !passes_need_to_operands(node, need)).then(|| Use {
            node,
            need,
            exact,
            value: self.value(node),
        })
    }

    /// The type that 0.11 converts `node` to, and whether 1.x needs that exact type (see [`Use::exact`]).
    pub(crate) fn need(&self, node: Node<'a>) -> (Need<'a>, bool) {
        let node = node.with_wrappers();
        let Some(parent) = node.parent() else { return (Need::Text, false) };
        let inherited = || match self.need(parent) {
            (need, exact) if passes_need_to_operands(parent, need) => (need, exact),
            _ => (Need::Stored, false),
        };
        let need = match parent.kind() {
            Kind::Item { .. } => {
                return parent.as_item().map_or((Need::Unknown, false), |item| self.need_in_item(item, node));
            }
            Kind::List(_) => return inherited(),
            Kind::Template(..) => Need::Text,
            Kind::Binary(BinaryOperator::Equal | BinaryOperator::NotEqual, ..) => {
                return match operand_type(parent) {
                    OldType::Text => (Need::Compared, false),
                    old => (Need::of_old_type(old), true),
                };
            }
            Kind::Unary(..) | Kind::Binary(..) => Need::of_old_type(operand_type(parent)),
            Kind::Conditional(condition, ..) if condition == node.id() => Need::Bool,
            Kind::Conditional(..) => match old_type(parent) {
                OldType::Text => return inherited(),
                old => Need::of_old_type(old),
            },
            Kind::Index { base, .. } if base == node.id() => Need::Stored,
            Kind::Index { base, .. } => match self.value(node.at(base)) {
                base if base.lists().next().is_some() => Need::Int,
                base if base.maps().next().is_some() => Need::Text,
                _ => Need::of_old_type(old_type(node).as_index()),
            },
            Kind::Call { name, arguments, .. } => {
                let name = node.source(name);
                let position = arguments.partition_point(|id| *id < node.id());
                match signature(name).map_or(Parameter::Any, |signature| signature.parameter(position)) {
                    _ if name == "map" && position % 2 == 0 => Need::Text,
                    // `map()` stores a bool as a digit, however the map is used.
                    _ if name == "map" && old_type(node) == OldType::Bool => Need::Unknown,
                    Parameter::Text => Need::Text,
                    Parameter::ExactText => return (Need::Text, true),
                    Parameter::Int => Need::Int,
                    Parameter::Float => Need::Float,
                    Parameter::PassedThrough => return inherited(),
                    Parameter::Any if old_type(node) != OldType::Text => Need::Unknown,
                    Parameter::Any if name != "length" => Need::Text,
                    Parameter::Any if self.value(node).is_scalar() => return (Need::Text, true),
                    Parameter::Any => Need::Stored,
                }
            }
            _ => Need::Unknown,
        };
        (need, false)
    }

    fn need_in_item(&self, item: Item<'a>, node: Node<'a>) -> (Need<'a>, bool) {
        let need = match self.role(item) {
            _ if item.value != node => Need::Text,
            // A backend converts its settings itself.
            _ if item.name() == "config"
                && item.parent().is_some_and(|it| it.label(0) == "terraform_remote_state") =>
            {
                Need::Unknown
            }
            // Without a schema: nearly every map holds strings.
            Role::Argument(None) if node.is_object() || self.value(node).is_map() => Need::Text,
            Role::Argument(Some(field)) | Role::Block(Some(field)) => Need::of_type(&field.ty),
            Role::Meta if item.name() == "count" => Need::Int,
            Role::Meta if item.name() == "sensitive" => Need::Bool,
            Role::Stored => self.need_of_stored(item),
            Role::Entry => match item.node.parent().map(|map| self.need(map)) {
                Some((Need::Object(block), _)) => {
                    block.field(item.name()).map_or(Need::Unknown, |field| Need::of_type(&field.ty))
                }
                Some(outer) => return outer,
                None => Need::Unknown,
            },
            _ => Need::Unknown,
        };
        (need, false)
    }

    /// If a variable file belongs to no module, its readers are unknown, so it must keep 0.11's strings. So
    /// must an output that another root reads, because that root is migrated on its own.
    fn need_of_stored(&self, item: Item<'a>) -> Need<'a> {
        let has_no_module = item.node.document().kind == FileKind::Variables
            && self.modules_of(item.node).all(|it| it.documents.is_empty());
        if has_no_module || self.is_in_output_read_remotely(item.node) { Need::Text } else { Need::Stored }
    }
}

impl OldType {
    /// The type of an index into an unknown collection: a number is a list position, and a string a map key.
    fn as_index(self) -> Self {
        if self == Self::Float { Self::Int } else { self }
    }
}

/// Whether `node` only collects or selects its operands, so that `need` applies to each operand instead.
fn passes_need_to_operands(node: Node<'_>, need: Need<'_>) -> bool {
    match node.kind() {
        Kind::List(_) | Kind::Object(_) => true,
        _ if matches!(need, Need::Compared | Need::Object(_)) => false,
        Kind::Conditional(..) => old_type(node) == OldType::Text,
        _ => matches!(node.function(), Some("list" | "map" | "concat" | "merge" | "coalescelist")),
    }
}
