//! Finds the blocks that an advisory checks.

use crate::analysis::backend::backends;
use crate::analysis::{Address, Context, Declaration, Module, Reference, Referent, Versioned};
use crate::schema::Mode;
use crate::syntax::{Item, Node};

#[derive(Clone, Copy, Debug)]
pub(super) enum Subject {
    Resource(Mode, &'static str),
    Provider(&'static str),
    Uses(&'static str),
    Backend(&'static str),
    Provisioner(&'static str),
    Connection(&'static str),
}

impl Subject {
    pub(super) fn parse(text: &'static str) -> Option<Self> {
        Some(match text.split_once(' ')? {
            ("resource", name) => Self::Resource(Mode::Managed, name),
            ("data", name) => Self::Resource(Mode::Data, name),
            ("provider", name) => Self::Provider(name),
            ("uses", name) => Self::Uses(name),
            ("backend", name) => Self::Backend(name),
            ("provisioner", name) => Self::Provisioner(name),
            ("connection", name) => Self::Connection(name),
            _ => return None,
        })
    }

    /// The program whose version matters. A resource's `provider` argument can override this.
    pub(super) fn program(self) -> Versioned<'static> {
        match self {
            Self::Resource(mode, type_name) => {
                Versioned::Provider(Address { mode, type_name, name: "" }.provider())
            }
            Self::Provider(name) | Self::Uses(name) => Versioned::Provider(name),
            Self::Backend(_) | Self::Provisioner(_) | Self::Connection(_) => Versioned::Terraform,
        }
    }
}

pub(super) struct Site<'a> {
    /// The node that a finding about the whole block points at.
    pub(super) head: Node<'a>,
    pub(super) name: &'a str,
    pub(super) address: String,
    pub(super) resource: Option<Address<'a>>,
    pub(super) arguments: Vec<Item<'a>>,
    pub(super) program: Versioned<'a>,
}

pub(super) fn find<'a>(cx: &Context<'a>, module: &Module<'a>, subject: Subject) -> Vec<Site<'a>> {
    let site = |head: Node<'a>, name: &'a str, arguments: Vec<Item<'a>>| Site {
        head,
        name,
        address: name.to_owned(),
        resource: None,
        arguments,
        program: subject.program(),
    };
    let block = |block: Item<'a>| site(head(block), block.label(0), block.items().collect());
    match subject {
        Subject::Resource(mode, type_name) => {
            let declared = module.of_type(mode, type_name).map(|(address, resource)| Site {
                address: address.to_string(),
                resource: Some(*address),
                program: chosen_provider(resource).map_or(subject.program(), Versioned::Provider),
                arguments: resource.blocks().flat_map(Item::items).collect(),
                ..block(resource.block)
            });
            let imported =
                undeclared_imports(module).filter(|(_, it)| (it.mode, it.type_name) == (mode, type_name));
            declared.chain(imported.map(|(to, _)| site(to, type_name, Vec::new()))).collect()
        }
        Subject::Uses(provider) if !module.may_declare(provider) => Vec::new(),
        Subject::Uses(provider) => {
            let first = |mode| {
                let from = module.resources.skipping(|it| (it.mode, it.type_name) < (mode, provider));
                let mut near =
                    from.take_while(|(it, _)| it.mode == mode && it.type_name.starts_with(provider));
                near.find(|(address, _)| address.provider() == provider)
            };
            let user = first(Mode::Managed).or_else(|| first(Mode::Data));
            user.map(|(_, resource)| site(head(resource.block), provider, Vec::new())).into_iter().collect()
        }
        Subject::Provider(name) => {
            // In a child module, a block with only an alias is a placeholder for the caller's provider.
            let is_proxy = |it: &Item<'a>| !module.is_root() && it.items().all(|item| item.name() == "alias");
            let blocks = module.providers.iter().copied().filter(|it| !it.node.document().is_override());
            blocks.filter(|it| it.label(0) == name && !is_proxy(it)).map(block).collect()
        }
        Subject::Backend(kind) => (backends(module).into_iter())
            .filter(|backend| cx.value(backend.kind).likely_text() == Some(kind))
            .map(|backend| {
                site(
                    backend.kind,
                    kind,
                    cx.backend_parts(backend).into_iter().flat_map(Node::items).collect(),
                )
            })
            .collect(),
        Subject::Provisioner(kind) => {
            let documents = module.documents.iter().filter(|it| it.may_name("provisioner"));
            let blocks = documents.flat_map(|it| it.whole().blocks("resource"));
            blocks.flat_map(|it| it.all("provisioner")).filter(|it| it.label(0) == kind).map(block).collect()
        }
        Subject::Connection(kind) => {
            let documents = module.documents.iter().filter(|it| it.may_name("connection"));
            let resources = documents.flat_map(|it| it.whole().blocks("resource"));
            let owners =
                resources.flat_map(|resource| std::iter::once(resource).chain(resource.all("provisioner")));
            let types = owners.filter_map(|owner| owner.get("connection")?.get("type"));
            let is_of_kind = |it: &Item<'a>| cx.value(it.value).texts().any(|text| text == kind);
            types.filter(is_of_kind).map(|it| site(it.key(), kind, Vec::new())).collect()
        }
    }
}

fn head(block: Item<'_>) -> Node<'_> {
    block.labels().next().unwrap_or(block.key())
}

fn chosen_provider<'a>(resource: &Declaration<'a>) -> Option<&'a str> {
    let provider = resource.get("provider")?.value;
    provider.literal().unwrap_or(provider.text()).split(['.', '[']).next()
}

/// The targets of `import` blocks that have no `resource` block, because Terraform will generate it.
fn undeclared_imports<'a>(module: &Module<'a>) -> impl Iterator<Item = (Node<'a>, Address<'a>)> {
    let imports = module.documents.iter().flat_map(|it| it.whole().blocks("import"));
    imports.filter_map(|import| match Reference::of(import.get("to")?.value)? {
        Reference { node, target: Referent::Resource(address), .. }
            if !module.resources.contains_key(&address) =>
        {
            Some((node, address))
        }
        _ => None,
    })
}
