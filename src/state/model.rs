//! Where each entry of a state belongs in the migrated configuration.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Obstacle;
use super::address::ResourceName;
use super::file::Entry;
use super::instance::Instance;
use crate::analysis::Declaration;

/// An entry of the state, with its module and block in the configuration.
pub(super) struct Placed<'a> {
    pub(super) entry: &'a Entry<'a>,
    /// The path of the entry's module before the repair.
    pub(super) old_path: &'a [String],
    pub(super) instance: Rc<Instance<'a>>,
    pub(super) resource: ResourceName,
    /// The entry's block, and the module that declares it. An orphan has no block.
    pub(super) block: Option<(Rc<Instance<'a>>, &'a Declaration<'a>)>,
}

pub(super) struct Placement<'a> {
    /// The module instance for each module path in the state, and for each of its ancestors.
    pub(super) instances: FxHashMap<Vec<String>, Rc<Instance<'a>>>,
    /// Every entry, in the order of the state.
    pub(super) entries: Vec<Placed<'a>>,
    pub(super) obstacles: Vec<Obstacle>,
}
