//! The instances of modules, found by the names that a state has for them.

use std::rc::Rc;

use super::address::{ResourceName, split_key, split_modules};
use super::configuration::ROOT;
use crate::analysis::{Address, Context, Declaration, Module, Rows};
use crate::schema::upgrades;
use crate::syntax::Item;

pub(super) struct Instance<'a> {
    /// The instance's path in the repaired state.
    pub(super) path: Vec<String>,
    pub(super) code: Code<'a>,
    /// The call that creates this instance. It is `None` for the root, and if no call is known.
    pub(super) caller: Option<Caller<'a>>,
}

#[derive(Clone, Copy)]
pub(super) enum Code<'a> {
    Read(&'a Module<'a>),
    /// The module, or one above it, has not been downloaded.
    Unread,
    /// The configuration no longer calls the module.
    Removed,
}

pub(super) struct Caller<'a> {
    pub(super) instance: Rc<Instance<'a>>,
    pub(super) name: &'a str,
    pub(super) call: &'a Declaration<'a>,
    /// The `count.index` or the `each.key`.
    pub(super) key: Option<String>,
}

/// A `moved` block.
pub(super) struct Move<'a> {
    pub(super) from: &'a str,
    pub(super) to: &'a str,
}

/// The modules of a configuration, and the `moved` blocks of each.
pub(super) struct Modules<'a> {
    pub(super) cx: &'a Context<'a>,
    moves: Vec<Vec<Move<'a>>>,
}

impl<'a> Instance<'a> {
    pub(super) fn module(&self) -> Option<&'a Module<'a>> {
        if let Code::Read(module) = self.code { Some(module) } else { None }
    }

    /// The names of the module calls that lead to this instance.
    pub(super) fn calls(&self) -> Vec<String> {
        let Some(caller) = &self.caller else { return self.path.clone() };
        [caller.instance.calls(), vec![caller.name.to_owned()]].concat()
    }

    /// Whether this module or one above it has a `count` or `for_each`.
    pub(super) fn is_repeated(&self) -> bool {
        self.caller.as_ref().is_some_and(|caller| caller.key.is_some() || caller.instance.is_repeated())
    }

    /// A child instance for which the configuration has no call.
    pub(super) fn unknown_child(&self, name: &str) -> Rc<Self> {
        let code = if matches!(self.code, Code::Unread) { Code::Unread } else { Code::Removed };
        Rc::new(Self { path: self.path_to(name), code, caller: None })
    }

    fn path_to(&self, step: &str) -> Vec<String> {
        [&self.path[..], &[step.to_owned()]].concat()
    }
}

impl<'a> Modules<'a> {
    pub(super) fn new(cx: &'a Context<'a>) -> Self {
        let address =
            |block: Item<'a>, name| block.get(name).map(|it| it.value.literal().unwrap_or(it.value.text()));
        let moves = |module: &Module<'a>| {
            let blocks = module.documents.iter().flat_map(|document| document.items());
            let blocks = blocks.filter(|block| block.name() == "moved");
            blocks
                .filter_map(|block| Some(Move { from: address(block, "from")?, to: address(block, "to")? }))
                .collect()
        };
        Self { cx, moves: cx.all_modules().iter().map(moves).collect() }
    }

    pub(super) fn root(&self) -> Rc<Instance<'a>> {
        Rc::new(Instance { path: Vec::new(), code: Code::Read(self.cx.module(ROOT)), caller: None })
    }

    pub(super) fn moves(&self, instance: &Instance<'a>) -> &[Move<'a>] {
        instance.module().map_or(&[], |module| &self.moves[module.id.0])
    }

    /// The child module that the state calls `step`, which is the name of a call or the `from` of a `moved`
    /// block.
    pub(super) fn enter(&self, parent: &Rc<Instance<'a>>, step: &str) -> Option<Rc<Instance<'a>>> {
        let moved = self.moves(parent).iter().find(|it| it.from.strip_prefix("module.") == Some(step));
        let steps = moved.map_or_else(|| vec![step.to_owned()], |moved| split_modules(moved.to).0);
        let (last, outer) = steps.split_last()?;
        self.call(&self.descend(parent, outer)?, last, parent.path_to(step))
    }

    /// The instance of a call, as `name` or `name[key]`.
    pub(super) fn child(&self, parent: &Rc<Instance<'a>>, step: &str) -> Option<Rc<Instance<'a>>> {
        self.call(parent, step, parent.path_to(step))
    }

    fn descend(&self, parent: &Rc<Instance<'a>>, steps: &[String]) -> Option<Rc<Instance<'a>>> {
        steps.iter().try_fold(parent.clone(), |parent, step| self.child(&parent, step))
    }

    fn call(&self, parent: &Rc<Instance<'a>>, step: &str, path: Vec<String>) -> Option<Rc<Instance<'a>>> {
        let (module, (name, key)) = (parent.module()?, split_key(step));
        let (name, call) = module.calls.get_key_value(name)?;
        let callee = module.callee(call).map(|id| self.cx.module(id)).filter(|it| !it.documents.is_empty());
        let caller = Caller { instance: parent.clone(), name, call, key };
        Some(Rc::new(Instance { path, code: callee.map_or(Code::Unread, Code::Read), caller: Some(caller) }))
    }

    /// The block that the resource of a state belongs to, and that block's module.
    pub(super) fn block(
        &self,
        instance: &Rc<Instance<'a>>,
        resource: &ResourceName,
    ) -> Option<(Rc<Instance<'a>>, &'a Declaration<'a>)> {
        let within = |instance: Rc<Instance<'a>>, resource: &ResourceName| {
            let block = declared(instance.module()?, resource)?;
            Some((instance, block))
        };
        let named = |address| ResourceName::parse(split_key(address).0).map(|(name, _)| name);
        within(instance.clone(), resource).or_else(|| {
            let moved = self.moves(instance).iter().find(|it| named(it.from).as_ref() == Some(resource))?;
            let (steps, rest) = split_modules(moved.to);
            within(self.descend(instance, &steps)?, &named(rest)?)
        })
    }
}

/// The block that declares `resource` in `module`, perhaps under the type that has replaced its own.
pub(super) fn declared<'a>(module: &'a Module<'a>, resource: &ResourceName) -> Option<&'a Declaration<'a>> {
    // Looking up with a short-lived key gives a short-lived result. The second lookup uses a key that lives
    // for `'a`.
    let resources: &Rows<_, Declaration<'a>> = &module.resources;
    let retyped = || {
        let type_name = upgrades::successor(resource.mode, &resource.type_name)?;
        resources.get(&Address { type_name, ..resource.address() })
    };
    let block = resources.get(&resource.address()).or_else(retyped)?.block;
    module.resources.get(&Address::of(block)?)
}
