//! Finds tainted, deposed and orphaned objects. The next plan replaces or destroys them, as a 0.11 plan
//! would.

use std::collections::BTreeSet;

use super::instance::Code;
use super::model::Placement;
use super::repair::{Condition, PendingChange};
use crate::schema::Mode;

pub(super) fn of(placement: &Placement<'_>) -> Vec<PendingChange> {
    let [mut tainted, mut deposed, mut orphans]: [BTreeSet<String>; 3] = Default::default();
    for placed in placement.entries.iter().filter(|placed| placed.resource.mode == Mode::Managed) {
        let is_orphan = placed.block.is_none() && !matches!(placed.instance.code, Code::Unread);
        for object in &placed.entry.objects {
            let list = match object {
                _ if is_orphan => &mut orphans,
                _ if object.deposed => &mut deposed,
                _ if object.tainted => &mut tainted,
                _ => continue,
            };
            let key = object.key.as_ref().map(|key| format!("[{key}]")).unwrap_or_default();
            list.insert(placed.resource.within(&placed.instance.path) + &key);
        }
    }
    let kinds =
        [(Condition::Tainted, tainted), (Condition::Deposed, deposed), (Condition::Orphaned, orphans)];
    let found = kinds.into_iter().filter(|(_, addresses)| !addresses.is_empty());
    found.map(|(condition, addresses)| PendingChange { condition, addresses }).collect()
}
