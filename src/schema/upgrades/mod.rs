//! The changes between the providers of 2019 and today's, from `data/upgrades.hcl`. The comment at the top of
//! that file explains each field.

mod read;

use std::sync::LazyLock;

use super::Mode;
use crate::syntax::{Document, Item};
use crate::terraform::version::Version;
use crate::text::spell::provider_of;

pub(crate) static FILE: LazyLock<Document> =
    LazyLock::new(|| Document::built_in("upgrades.hcl", include_bytes!("../../../data/upgrades.hcl")));

pub(crate) static RULES: LazyLock<Vec<Rule>> = LazyLock::new(|| read::rules(&FILE));

/// The providers that `--providers latest` moves.
pub(crate) fn providers() -> impl Iterator<Item = &'static str> {
    FILE.items().filter(|block| block.name() == "provider").map(|block| block.label(0))
}

/// The first version of `provider` that the rules are written for, if `--providers latest` moves it.
pub(crate) fn latest(provider: &str) -> Option<Version> {
    let block = FILE.items().find(|block| block.name() == "provider" && block.label(0) == provider)?;
    Version::parse(block.text_of("latest")?)
}

/// The rules for the blocks of one type, in the order of the file.
pub(crate) fn rules_for(subject: Subject<'_>) -> impl Iterator<Item = &'static Rule> {
    RULES.iter().filter(move |rule| rule.on.contains(&subject))
}

/// The type that a rule gives to resources of `type_name`.
pub(crate) fn successor(mode: Mode, type_name: &str) -> Option<&'static str> {
    rules_for(Subject::Type(mode, type_name)).find_map(|rule| match rule.change {
        Change::Type { to } => Some(to),
        _ => None,
    })
}

/// A kind of block that rules apply to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject<'a> {
    Type(Mode, &'a str),
    Provider(&'a str),
}

impl<'a> Subject<'a> {
    pub(crate) fn provider(self) -> &'a str {
        match self {
            Self::Type(_, type_name) => provider_of(type_name),
            Self::Provider(name) => name,
        }
    }
}

/// Names from the top of a block down to a nested argument.
pub(crate) type Path = Vec<&'static str>;

pub(crate) struct Rule {
    /// The block that defines the rule.
    #[cfg(test)]
    pub(crate) block: Item<'static>,
    pub(crate) on: Vec<Subject<'static>>,
    /// The provider version that brought the change.
    pub(crate) release: Version,
    /// The page that documents the change.
    pub(crate) source: &'static str,
    /// Whether the old code is still valid and means something else, so that only its version shows the need.
    pub(crate) is_silent: bool,
    pub(crate) conditions: Conditions,
    pub(crate) change: Change,
}

/// What must hold in the block that the rule changes.
pub(crate) struct Conditions {
    /// Each path must be set, and to this value if there is one.
    pub(crate) with: Vec<(Path, Option<&'static str>)>,
    pub(crate) without: Vec<Path>,
    /// No visible value of these paths may be empty.
    pub(crate) never_empty: Vec<Path>,
    /// The code must be known to be older than this version.
    pub(crate) only_before: Option<Version>,
}

pub(crate) enum Change {
    Argument { path: Path, edit: ArgumentEdit },
    Attribute { name: &'static str, edit: ReadEdit },
    Type { to: &'static str },
    Split(Split),
    State(StateEdit),
}

pub(crate) enum ArgumentEdit {
    Move {
        to: Path,
        value: ValueEdit,
    },
    /// Replaces the argument with this text. `to` is the name that `ignore_changes` gets.
    Write {
        text: &'static str,
        to: Path,
    },
    /// Turns a list of maps into one block for each, which has these arguments.
    Blocks {
        to: Path,
        arguments: Vec<&'static str>,
    },
    Remove,
    EmptyIsNull,
    DigitIsBool,
    /// Writes this value where the argument is not set.
    Default(&'static str),
    Manual(&'static str),
}

pub(crate) enum ValueEdit {
    Keep,
    /// An expression in which `VALUE` stands for the old value.
    Template(&'static str),
    Suffix(&'static str),
    Choice {
        if_true: &'static str,
        if_false: &'static str,
    },
    /// The value reads the `id` of a resource of this type, and now reads this attribute of it.
    OtherAttribute {
        type_name: &'static str,
        name: &'static str,
    },
    /// A URL becomes a block with `host_name` and `protocol`.
    Url,
}

pub(crate) enum ReadEdit {
    Rename(&'static str),
    /// An expression in which `SELF` stands for the instance.
    Template {
        text: &'static str,
        only_if_ordered: bool,
    },
    /// The value has lost this suffix. The arguments in `except`, as `TYPE.NAME`, must not get it.
    Suffix {
        text: &'static str,
        except: Vec<&'static str>,
    },
    /// The attribute was the value of this argument.
    Argument(&'static str),
    Manual(&'static str),
}

/// Settings of a resource that become a resource of their own.
pub(crate) struct Split {
    pub(crate) type_name: &'static str,
    /// Each argument that ties the new resource to the old one, and the attribute that it reads.
    pub(crate) link: Vec<(&'static str, &'static str)>,
    /// The old and the new name of each setting. With an empty new name, a block's content moves.
    pub(crate) moves: Vec<(&'static str, &'static str)>,
    pub(crate) copies: Vec<&'static str>,
    /// Further lines for the new resource.
    pub(crate) extra: Option<&'static str>,
    /// The attributes that are now read from the new resource.
    pub(crate) reads: Vec<&'static str>,
    /// The attributes of the new entry in the state. In a string, `{NAME}` is an attribute of the old entry.
    pub(crate) state: Vec<Item<'static>>,
    pub(crate) schema_version: u64,
}

/// Repairs of a resource's typed attributes.
pub(crate) struct StateEdit {
    /// The arguments that were stored as the SHA-1 of their text.
    pub(crate) hashed: Vec<&'static str>,
    /// The values for attributes that are null.
    pub(crate) defaults: Vec<Item<'static>>,
    /// Each attribute that takes the value of another, if that has one.
    pub(crate) copies: Vec<(&'static str, &'static str)>,
    /// Whether an empty value must be spelled as the code spells it: as null, `""`, `[]` or `{}`.
    pub(crate) matches_empty: bool,
}
