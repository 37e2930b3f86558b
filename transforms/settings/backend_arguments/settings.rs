//! Finds the blocks and maps that hold the arguments of backends.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::backend::{Backend, backends};
use crate::analysis::{Address, Context, Module, Referent};
use crate::syntax::{FileKind, Item, Node};
use crate::terraform::backend_arguments::current_name;

/// The body of a `backend` block or of a `-backend-config` file, or a map that only remote states use as their `config`.
pub(super) struct Settings<'c, 'a> {
    pub(super) cx: &'c Context<'a>,
    pub(super) module: &'c Module<'a>,
    /// The first backend that uses these settings.
    pub(super) backend: Backend<'a>,
    /// The type of the backend, by its name in 1.x.
    pub(super) kind: String,
    pub(super) object: Node<'a>,
    /// The other maps that `merge` or `init` combines with this one.
    merged_with: Vec<Node<'a>>,
}

impl<'c, 'a> Settings<'c, 'a> {
    pub(super) fn all_in(cx: &'c Context<'a>, module: &'c Module<'a>) -> Vec<Self> {
        let mut all: Vec<Self> = Vec::new();
        let mut positions = FxHashMap::default();
        for backend in backends(module) {
            let kind = kind_of(cx, backend);
            for parts in cx.backend_variants(module, backend) {
                for &object in &parts {
                    let position = *positions.entry(object).or_insert_with(|| {
                        is_editable(cx, object, &kind).then(|| {
                            all.push(Self {
                                cx,
                                module,
                                backend,
                                kind: kind.clone(),
                                object,
                                merged_with: Vec::new(),
                            });
                            all.len() - 1
                        })
                    });
                    if let Some(position) = position {
                        all[position].merged_with.extend(parts.iter().filter(|part| **part != object));
                    }
                }
            }
        }
        all
    }

    pub(super) fn get(&self, name: &str) -> Option<Item<'a>> {
        self.object.items().rfind(|item| item.name() == name)
    }

    /// Whether a map that is merged with this one sets `name`.
    pub(super) fn is_set_elsewhere(&self, name: &str) -> bool {
        self.merged_with.iter().any(|part| has_key(self.cx, *part, name))
    }

    pub(super) fn is_set(&self, name: &str) -> bool {
        self.get(name).is_some() || self.is_set_elsewhere(name)
    }
}

/// The type of `backend`, by its name in 1.x. Empty if the code does not show it.
pub(super) fn kind_of<'a>(cx: &Context<'a>, backend: Backend<'a>) -> String {
    current_name(cx.value(backend.kind).constant().unwrap_or_default()).to_owned()
}

pub(super) fn has_key<'a>(cx: &Context<'a>, map: Node<'a>, key: &str) -> bool {
    map.items().any(|item| item.name() == key)
        || map.parent().is_some() && cx.value(map).maps().any(|map| map.entries.contains_key(key))
}

/// Whether `part` is a block or a literal map that nothing but backends of type `kind` reads.
pub(super) fn is_editable<'a>(cx: &Context<'a>, part: Node<'a>, kind: &str) -> bool {
    if !part.is_object() || !part.document().writable {
        return false;
    }
    if part.parent().is_none() {
        return part.document().kind == FileKind::BackendConfig;
    }
    let mut seen = FxHashSet::default();
    let mut pending = vec![part];
    while let Some(node) = pending.pop() {
        let Some(user) = node.with_wrappers().parent().filter(|user| seen.insert(*user)) else { continue };
        if user.function() == Some("merge") {
            pending.push(user);
            continue;
        }
        let Some(item) = user.as_item() else { return false };
        let Some(block) = item.parent().filter(|block| block.parent().is_none()) else { return false };
        match block.name() {
            "terraform" => {}
            "locals" => {
                let local = Referent::Local(item.name());
                for &reference in cx.modules_of(user).flat_map(|module| module.references_to(local)) {
                    if cx.local(reference).is_none() {
                        return false;
                    }
                    pending.push(reference);
                }
            }
            _ if item.name() == "config" && is_remote_state_in(cx, block, kind) => {}
            _ => return false,
        }
    }
    true
}

fn is_remote_state_in<'a>(cx: &Context<'a>, block: Item<'a>, kind: &str) -> bool {
    // In an override file, `config` can stand without `backend`.
    let is_same_kind = |backend: Item<'a>| cx.value(backend.value).constant().map(current_name) == Some(kind);
    Address::of(block).is_some_and(Address::is_remote_state) && block.get("backend").is_none_or(is_same_kind)
}
