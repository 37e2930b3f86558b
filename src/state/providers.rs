//! Finds the provider configuration that each entry must name. A resource that is in the configuration
//! takes it from there, by the rules of 1.x.

use rustc_hash::FxHashMap;

use super::Cause;
use super::address::ProviderAddress;
use super::model::{Placed, Placement};
use super::orphans::Orphans;
use super::wiring::configured;

/// The provider configuration of each entry, or the reason why it cannot be determined.
pub(super) fn assign<'a>(placement: &Placement<'a>) -> Vec<Result<ProviderAddress, Cause>> {
    let known: Vec<_> = placement.entries.iter().map(configured).collect();
    let orphans = Orphans::new(placement, &known);
    let mut answers = FxHashMap::default();
    let assign = |(placed, known): (&Placed<'a>, Option<ProviderAddress>)| match known {
        Some(invalid) if !invalid.is_valid() => Err(Cause::InvalidAlias { provider: invalid.to_string() }),
        Some(known) => Ok(known),
        None => (answers.entry((placed.old_path, &placed.entry.provider, &placed.entry.resource.type_name)))
            .or_insert_with(|| orphans.provider(placed))
            .clone(),
    };
    placement.entries.iter().zip(known).map(assign).collect()
}
