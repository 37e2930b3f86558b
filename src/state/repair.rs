//! The result of a repair. `report::repair_text` puts it into words.

use std::collections::BTreeSet;
use std::path::PathBuf;

/// What a state needs. Only `bytes` holds attribute values, so the other fields are safe to print.
#[derive(Debug, Default)]
pub(crate) struct Repair {
    /// The repaired state; `None` if it needs no change, or if there are obstacles.
    pub(crate) bytes: Option<Vec<u8>>,
    pub(crate) changes: Vec<StateChange>,
    /// What a person must settle before the state can be repaired.
    pub(crate) obstacles: Vec<Obstacle>,
    pub(crate) notes: Vec<PendingChange>,
    /// The values that the repair used although the command line did not give them.
    pub(crate) assumptions: Vec<Assumption>,
    /// The arguments of each `state replace-provider`, such as `-/aws` and `hashicorp/aws`.
    pub(crate) providers: Vec<(String, String)>,
    /// The state has the format of 0.11.
    pub(crate) is_legacy: bool,
    /// The state was fitted to today's providers. So `bytes` has format 4, and the next plan needs a refresh.
    pub(crate) is_upgrade: bool,
    /// With `is_upgrade`: the state with only the other repairs, still in the format of 0.11.
    pub(crate) legacy_bytes: Option<Vec<u8>>,
}

/// Objects that the next plan replaces or destroys, as a 0.11 plan would.
#[derive(Debug)]
pub(crate) struct PendingChange {
    pub(crate) condition: Condition,
    pub(crate) addresses: BTreeSet<String>,
}

#[derive(Debug)]
pub(crate) enum Condition {
    Tainted,
    Deposed,
    Orphaned,
}

#[derive(Debug)]
pub(crate) enum StateChange {
    Rename {
        old: String,
        new: String,
    },
    Provider {
        old: String,
        new: String,
        instances: usize,
    },
    AddTriggers {
        resource: String,
        keys: Vec<String>,
    },
    Drop {
        address: String,
    },
    /// The whole state gets format 4, and this many objects get typed attributes.
    Type {
        objects: usize,
    },
    SetAttributes {
        resource: String,
        names: Vec<String>,
    },
    /// A resource that was a setting of `from` gets an entry of its own.
    Adopt {
        address: String,
        from: String,
    },
}

/// A problem that the user must fix before the state can be repaired.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Obstacle {
    /// A problem with the resource or module that has this address in the state.
    At {
        address: String,
        cause: Cause,
    },
    WrongRegion {
        enabled: String,
        in_arns: Vec<String>,
    },
    RenameInVersion4 {
        old: String,
        new: String,
    },
    Collision {
        first: String,
        second: String,
        new: String,
    },
}

/// Why one resource or module cannot be repaired. An orphan is a resource that has no block any more.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Cause {
    InvalidName,
    NameInUnreadModule { module: String },
    AmbiguousName { candidates: Vec<String> },
    UnknownRegion { candidates: Vec<String>, reason: String },
    NoRegionEnabled { candidates: Vec<String> },
    SeveralRegionsEnabled { candidates: Vec<String> },
    InvalidAlias { provider: String },
    ProviderInUnreadModule { provider: String, module: String },
    OrphanWithRepeatedProvider { provider: String },
    OrphanWithoutProvider { provider: String },
    OrphanWithAmbiguousProvider { provider: String, candidates: Vec<String> },
    UnknownTrigger { key: String, reason: String },
    UnknownTimeout { name: String, reason: String },
    OnlyHashStored { argument: String, reason: String },
}

/// A value that the repair used although the command line did not give it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Assumption {
    DefaultWorkspace,
    VariableFile { name: String, path: PathBuf },
    Environment { name: String, given_as: String },
    Default { name: String },
}
