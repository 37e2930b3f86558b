//! The words for the changes, obstacles and assumptions of a state repair.

use std::fmt::{self, Display, Formatter};

use super::plural;
use crate::state::{Assumption, Cause, Condition, Obstacle, PendingChange, StateChange};
use crate::text::listing;

const FIX_ORPHAN: &str = "Put its block back with the right provider, or destroy it with 0.11 first";
const FIX_REGION: &str = "Pass this state's region with --var or --var-file";
const FIX_MODULE: &str = "at a release for 1.x, and run `terraform get` with 1.x first";

/// The most objects that one note names.
const LISTED: usize = 10;

impl Display for PendingChange {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let consequence = match self.condition {
            Condition::Tainted => "the plan will replace these tainted objects:",
            Condition::Deposed => "the plan will destroy the deposed objects of:",
            Condition::Orphaned => "these resources are not in the configuration, so the plan will destroy",
        };
        write!(out, "{consequence} {}", listing(self.addresses.iter().cloned(), LISTED))
    }
}

impl Display for StateChange {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rename { old, new } => write!(out, "rename    {old} -> {new}"),
            Self::Provider { old, new, instances } => {
                write!(out, "provider  {old} -> {new} ({})", plural(*instances, "instance"))
            }
            Self::AddTriggers { resource, keys } => {
                write!(out, "triggers  {resource} gets {}", keys.join(", "))
            }
            Self::Drop { address } => write!(out, "drop      {address}"),
            Self::Type { objects } => {
                write!(out, "convert   to format 4, with typed attributes for {}", plural(*objects, "object"))
            }
            Self::SetAttributes { resource, names } => {
                write!(out, "update    {resource}: {}", names.join(", "))
            }
            Self::Adopt { address, from } => write!(out, "adopt     {address}, which was part of {from}"),
        }
    }
}

impl Display for Obstacle {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::At { address, cause } => write!(out, "{address} {cause}"),
            Self::WrongRegion { enabled, in_arns } => write!(
                out,
                "the variables enable {enabled}, but the ARNs in the state point to {}. {FIX_REGION}",
                either(in_arns)
            ),
            Self::RenameInVersion4 { old, new } => write!(
                out,
                "{old} must become {new}, but tflift renames only in a state that 0.11 wrote. \
                 Repair the 0.11 state instead, or use `terraform state mv`"
            ),
            Self::Collision { first, second, new } => write!(
                out,
                "both {first} and {second} hold objects, and only one can become {new}. \
                 Move one of them with `terraform state mv` in 0.11 first"
            ),
        }
    }
}

/// Each text continues a sentence that starts with the address of a resource or a module.
impl Display for Cause {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::InvalidName => {
                write!(out, "has a name that 1.x rejects. Rename it in the configuration first")
            }
            Self::NameInUnreadModule { module } => write!(
                out,
                "has a name that 1.x rejects, and its new name is in a module that tflift cannot read. \
                 Point {module} {FIX_MODULE}"
            ),
            Self::AmbiguousName { candidates } => write!(
                out,
                "could now be {}. Keep the right one, and rename the others until the state is repaired",
                either(candidates)
            ),
            Self::UnknownRegion { candidates, reason } => {
                write!(out, "could belong in {}, and {reason}", either(candidates))
            }
            Self::NoRegionEnabled { candidates } => write!(
                out,
                "could belong in {}, but the variables enable none of them. {FIX_REGION}",
                either(candidates)
            ),
            Self::SeveralRegionsEnabled { candidates } => write!(
                out,
                "could belong in {}: the variables enable each of them. {FIX_REGION}",
                either(candidates)
            ),
            Self::InvalidAlias { provider } => write!(
                out,
                "uses {provider}, which 1.x rejects. Give it a valid alias in the configuration first"
            ),
            Self::ProviderInUnreadModule { provider, module } => write!(
                out,
                "uses {provider}, which is configured in a module that tflift cannot read. \
                 Point {module} {FIX_MODULE}"
            ),
            Self::OrphanWithRepeatedProvider { provider } => write!(
                out,
                "is not in the configuration, and a 0.11 state cannot say which instance of {provider} \
                 destroys it. {FIX_ORPHAN}"
            ),
            Self::OrphanWithoutProvider { provider } => {
                write!(out, "is not in the configuration, and neither is its {provider}. {FIX_ORPHAN}")
            }
            Self::OrphanWithAmbiguousProvider { provider, candidates } => write!(
                out,
                "is not in the configuration, and its {provider} could now be {}. {FIX_ORPHAN}",
                either(candidates)
            ),
            Self::UnknownTrigger { key, reason } => {
                write!(out, "needs the trigger `{key}` to be destroyed, but {reason}")
            }
            Self::UnknownTimeout { name, reason } => {
                write!(
                    out,
                    "needs its `{name}` timeout to plan no change with today's provider, but {reason}"
                )
            }
            Self::OnlyHashStored { argument, reason } => write!(
                out,
                "holds only a hash of `{argument}`, and today's provider needs the text, but {reason}"
            ),
        }
    }
}

impl Display for Assumption {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::DefaultWorkspace => write!(out, "the default workspace, as TF_WORKSPACE names no other"),
            Self::VariableFile { name, path } => write!(out, "var.{name} from {}", path.display()),
            Self::Environment { name, given_as } => write!(out, "var.{name} from TF_VAR_{given_as}"),
            Self::Default { name } => write!(out, "var.{name} from its default"),
        }
    }
}

/// Joins names as in `a, b or c`.
fn either(names: &[String]) -> String {
    match names {
        [others @ .., last] if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => names.concat(),
    }
}
