//! Notes on tainted, deposed and orphaned objects. The next plan replaces or destroys them, as a 0.11 plan
//! would.

use std::collections::BTreeSet;

use super::instance::Code;
use super::model::Placement;
use crate::schema::Mode;

/// The most objects that one note names.
const LISTED: usize = 10;

pub(super) fn of(placement: &Placement<'_>) -> Vec<String> {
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
    let kinds = [
        ("the plan will replace these tainted objects:", tainted),
        ("the plan will destroy the deposed objects of:", deposed),
        ("these resources are not in the configuration, so the plan will destroy", orphans),
    ];
    let note = |(consequence, all): (&str, BTreeSet<String>)| {
        let listed: Vec<&str> = all.iter().take(LISTED).map(String::as_str).collect();
        let more =
            if all.len() > LISTED { format!(" and {} more", all.len() - LISTED) } else { String::new() };
        (!all.is_empty()).then(|| format!("{consequence} {}{more}", listed.join(", ")))
    };
    kinds.into_iter().filter_map(note).collect()
}
