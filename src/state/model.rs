//! Where each entry of a state belongs in the migrated configuration.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Obstacle;
use super::address::ResourceName;
use super::file::Entry;
use super::instance::Instance;
use crate::analysis::Declaration;

/// Where an entry belongs.
pub(super) struct Placed<'a> {
    pub(super) entry: &'a Entry<'a>,
    /// The path of its module in the state as it is.
    pub(super) old_path: &'a [String],
    pub(super) instance: Rc<Instance<'a>>,
    pub(super) resource: ResourceName,
    /// Its block, and that block's module. An orphan has none.
    pub(super) block: Option<(Rc<Instance<'a>>, &'a Declaration<'a>)>,
}

pub(super) struct Placement<'a> {
    /// The module instance for each module path in the state, and for each of its ancestors.
    pub(super) instances: FxHashMap<Vec<String>, Rc<Instance<'a>>>,
    /// Every entry, in the order of the state.
    pub(super) entries: Vec<Placed<'a>>,
    pub(super) obstacles: Vec<Obstacle>,
}
