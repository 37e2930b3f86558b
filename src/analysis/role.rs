//! Classifies each item as Terraform 1.x sees it. In 0.11, syntax alone does not tell blocks from arguments.

use std::cell::Cell;

use super::{Address, Context, builtin};
use crate::schema::{Block, Era, Field, Mode, Type};
use crate::syntax::{FileKind, Item, Language, Node};
use crate::text::spell;

/// The kinds of top-level block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Section {
    Resource,
    Provider,
    Variable,
    Output,
    Locals,
    Module,
    Terraform,
    Other,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Role<'a> {
    /// A top-level block. A data source counts as a resource.
    Section(Section),
    /// A block that Terraform itself defines, such as `lifecycle` or `backend`.
    MetaBlock,
    /// A nested block that a provider defines. `None` means that there is no schema, so this is a guess.
    Block(Option<&'a Field>),
    /// An argument of a resource, provider, provisioner or backend. `None` means that its type is unknown.
    Argument(Option<&'a Field>),
    /// An argument that Terraform itself reads, such as `count` or `depends_on`.
    Meta,
    /// A value that other expressions read: a local, a variable's default, a module input or an output.
    Stored,
    /// An entry of a map.
    #[default]
    Entry,
}

/// The role of each item in a document. Each item comes right after its value in the node list, so no two
/// items are adjacent and half as many rows as nodes are enough.
pub(super) struct Roles<'a>(Vec<Cell<Role<'a>>>);

/// Arguments that are maps in nearly every provider.
const USUAL_MAPS: [&str; 12] = [
    "annotations",
    "config",
    "config_vars",
    "defined_tags",
    "env",
    "freeform_tags",
    "keepers",
    "labels",
    "metadata",
    "tags",
    "triggers",
    "vars",
];

impl<'a> Context<'a> {
    #[inline]
    pub(crate) fn role(&self, item: Item<'a>) -> Role<'a> {
        match self.roles[item.node.document().id.0].get().map(|roles| roles.row(item).get()) {
            None | Some(Role::Entry) => self.find_role(item),
            Some(role) => role,
        }
    }

    fn find_role(&self, item: Item<'a>) -> Role<'a> {
        let document = item.node.document();
        let blank = || Roles(vec![Cell::default(); document.tree.len().div_ceil(2)]);
        let roles = self.roles[document.id.0].get_or_init(blank);
        // Roles start as `Entry`. A top-level block is never one, so it still needs its roles assigned.
        if let Role::Entry = roles.row(item).get()
            && let Some(top) = item.node.top_item()
            && let Role::Entry = roles.row(top).get()
        {
            self.assign_roles(roles, top);
        }
        roles.row(item).get()
    }

    /// The schema of a `resource`, `data` or `provider` block.
    pub(crate) fn schema(&self, block: Item<'a>) -> Option<&'a Block> {
        match Address::of(block) {
            Some(address) => self.schemas.resource(
                // 0.11 also accepts `terraform_remote_state` as a `resource`.
                if address.is_remote_state() { Mode::Data } else { address.mode },
                address.type_name,
                self.era(block.node, address.provider()),
            ),
            None => self.schemas.provider(block.label(0), self.era(block.node, block.label(0))),
        }
    }

    /// The schema of the items in `block`, which is a top-level block or a nested block.
    pub(crate) fn body_schema(&self, block: Item<'a>) -> Option<&'a Block> {
        match self.role(block) {
            Role::Block(field) => field?.body(),
            Role::Section(Section::Resource | Section::Provider) => self.schema(block),
            _ => None,
        }
    }

    /// The type that the schema expects for `node`, which may be nested in lists and maps.
    pub(crate) fn expected_type(&self, node: Node<'a>) -> Option<&'a Type> {
        let node = node.with_wrappers();
        let parent = node.parent()?;
        let Some(item) = parent.as_item() else {
            parent.as_list()?;
            return match self.expected_type(parent)? {
                Type::List(element) | Type::Set(element) => Some(element),
                // 0.11 reads a map in brackets as the map.
                map @ Type::Map(_) => Some(map),
                _ => None,
            };
        };
        match self.role(item) {
            _ if item.value != node => None,
            Role::Argument(field) | Role::Block(field) => Some(&field?.ty),
            Role::Entry => match self.expected_type(parent.parent()?)? {
                Type::Map(element) => Some(element),
                Type::Object(block) => Some(&block.field(item.name())?.ty),
                Type::List(element) | Type::Set(element) => match &**element {
                    Type::Map(element) => Some(element),
                    _ => None,
                },
                _ => None,
            },
            _ => None,
        }
    }

    /// Which schema of `provider` the code at `node` is written for.
    pub(crate) fn era(&self, node: Node<'a>, provider: &str) -> Era {
        self.modules_of(node).next().map_or(Era::Legacy, |module| self.era_of(module, provider))
    }

    fn assign_roles(&self, roles: &Roles<'a>, top: Item<'a>) {
        let section = match (top.node.document().kind, top.name()) {
            (FileKind::Template, _) => return,
            // A nested block, such as `workspaces`, stays a block.
            (FileKind::BackendConfig, _) if top.value.is_object() => return,
            (FileKind::Variables | FileKind::BackendConfig, _) => return roles.set(top, Role::Stored),
            (_, "resource" | "data") => Section::Resource,
            (_, "provider") => Section::Provider,
            (_, "variable") => Section::Variable,
            (_, "output") => Section::Output,
            (_, "locals") => Section::Locals,
            (_, "module") => Section::Module,
            (_, "terraform") => Section::Terraform,
            _ => Section::Other,
        };
        roles.set(top, Role::Section(section));
        let schema =
            matches!(section, Section::Resource | Section::Provider).then(|| self.schema(top)).flatten();
        top.items().for_each(|item| roles.assign_in(section, item, schema));
    }
}

impl<'a> Roles<'a> {
    fn row(&self, item: Item<'a>) -> &Cell<Role<'a>> {
        &self.0[item.node.index() / 2]
    }

    fn set(&self, item: Item<'a>, role: Role<'a>) {
        self.row(item).set(role);
    }

    fn assign_in(&self, section: Section, item: Item<'a>, schema: Option<&'a Block>) {
        let modern = item.node.document().language == Language::Modern;
        match (section, item.name()) {
            (Section::Resource, "lifecycle") => self.meta_block(item, Some(&builtin::LIFECYCLE)),
            (Section::Resource, "connection") => self.meta_block(item, Some(&builtin::CONNECTION)),
            (Section::Resource, "provisioner") => self.meta_block(item, Some(&builtin::PROVISIONER)),
            (Section::Resource, "count" | "for_each" | "provider" | "depends_on")
            | (Section::Provider, "alias" | "version")
            | (Section::Module, "source" | "version" | "providers") => self.set(item, Role::Meta),
            (Section::Module, "count" | "for_each" | "depends_on") if modern => self.set(item, Role::Meta),
            (Section::Resource | Section::Provider, _) => self.assign_by_schema(item, schema),
            (Section::Locals | Section::Module, _)
            | (Section::Variable, "default")
            | (Section::Output, "value") => {
                self.set(item, Role::Stored);
            }
            (Section::Terraform, "backend" | "required_providers") => self.meta_block(item, None),
            (Section::Other, "compatible_with") => self.meta_block(item, None),
            _ if modern && item.equals().is_none() => self.meta_block(item, None),
            _ => self.set(item, Role::Meta),
        }
    }

    fn meta_block(&self, block: Item<'a>, schema: Option<&'a Block>) {
        self.set(block, Role::MetaBlock);
        let modern = block.node.document().language == Language::Modern;
        for item in block.value.elements_or_self().into_iter().flat_map(Node::items) {
            match (block.name(), item.name()) {
                ("provisioner", "connection") => self.meta_block(item, Some(&builtin::CONNECTION)),
                ("provisioner", "when" | "on_failure")
                | ("lifecycle", "ignore_changes" | "replace_triggered_by")
                | ("required_providers", _) => self.set(item, Role::Meta),
                ("backend", "workspaces") => self.meta_block(item, None),
                ("lifecycle", _) if modern && item.equals().is_none() => self.meta_block(item, None),
                _ => self.assign_by_schema(item, schema),
            }
        }
    }

    fn assign_by_schema(&self, item: Item<'a>, schema: Option<&'a Block>) {
        let modern = item.node.document().language == Language::Modern;
        if modern && item.name() == "dynamic" && item.equals().is_none() {
            let body = schema.and_then(|schema| schema.field(item.label(0))).and_then(Field::body);
            self.set(item, Role::MetaBlock);
            for inner in item.items() {
                if inner.equals().is_some() {
                    self.set(inner, Role::Meta);
                } else {
                    self.set(inner, Role::MetaBlock);
                    inner.items().for_each(|item| self.assign_by_schema(item, body));
                }
            }
            return;
        }
        let field = schema.and_then(|schema| schema.field(item.name()));
        let is_block = match field {
            Some(field) if field.is_block => true,
            // This attribute also accepts block syntax. Attribute syntax would have to set every key, so a
            // 0.11 list becomes blocks. An empty list stays, because only `= []` can say "none".
            Some(field) if field.body().is_some() && modern => item.equals().is_none(),
            Some(field) if field.body().is_some() => {
                item.value.as_list().is_none_or(|elements| !elements.is_empty())
            }
            Some(_) => false,
            None if modern => item.equals().is_none(),
            None => looks_like_block(item),
        };
        self.set(item, if is_block { Role::Block(field) } else { Role::Argument(field) });
        if is_block {
            for inner in item.value.elements_or_self().into_iter().flat_map(Node::items) {
                self.assign_by_schema(inner, field.and_then(Field::body));
            }
        }
    }
}

/// Guesses whether an item is a nested block when there is no schema.
fn looks_like_block(item: Item<'_>) -> bool {
    let bodies = item.value.elements_or_self();
    let has_arguments =
        |body: &Node<'_>| body.is_object() && body.items().all(|item| spell::is_identifier(item.name()));
    let written_as_block = item.equals().is_none() || !item.value.is_object();
    written_as_block
        && !USUAL_MAPS.contains(&item.name())
        && !bodies.is_empty()
        && bodies.iter().all(has_arguments)
}
