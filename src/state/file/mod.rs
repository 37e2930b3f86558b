//! A state file: what it lists, and the edits that can be made to it. Nothing here does I/O.

mod convert;
mod json;
mod serial;
mod version3;
mod version4;
mod write;

use std::ops::Range;

pub(crate) use convert::implied_type;
pub(super) use convert::{Fields, Resource};
pub(super) use json::Json;
use json::Members;
pub(super) use write::{Edit, ModuleEdit};

use super::Malformed;
use super::address::ResourceName;
use crate::terraform::version::Version;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Format {
    /// Terraform 0.7 to 0.11.
    #[default]
    Version3,
    /// Terraform 0.12 and later.
    Version4,
}

/// A state, which borrows its text.
pub(crate) struct State<'a> {
    text: &'a str,
    pub(super) format: Format,
    serial: Option<Json<'a>>,
    /// The array of modules, or in version 4 of resources.
    list: Json<'a>,
    pub(super) modules: Vec<StoredModule<'a>>,
}

#[derive(Default)]
pub(super) struct StoredModule<'a> {
    /// The names of the module calls that lead to this module. It is empty for the root.
    pub(super) path: Vec<String>,
    pub(super) entries: Vec<Entry<'a>>,
    pub(super) outputs: Option<Json<'a>>,
    /// The module's JSON object. Only version 3 has one.
    json: Option<Json<'a>>,
}

/// One instance of a resource in version 3; a resource with all its instances in version 4.
pub(super) struct Entry<'a> {
    pub(super) resource: ResourceName,
    pub(super) provider: String,
    pub(super) objects: Vec<Object<'a>>,
    key: Option<Json<'a>>,
    body: Json<'a>,
}

/// One remote object: the current or a deposed object of a resource instance.
pub(super) struct Object<'a> {
    /// The index or the key of the object's instance.
    pub(super) key: Option<String>,
    pub(super) tainted: bool,
    /// Whether the object has been replaced and is waiting to be destroyed.
    pub(super) deposed: bool,
    pub(super) attributes: Option<Json<'a>>,
    /// Whether the attributes are strings with dotted keys, as 0.11 stores them.
    pub(super) is_flat: bool,
    body: Json<'a>,
}

impl<'a> State<'a> {
    /// Parses a state. Malformed input gives an error, never a panic.
    pub(crate) fn parse(bytes: &'a [u8]) -> Result<Self, Malformed> {
        let text = match bytes {
            _ if bytes.trim_ascii().is_empty() => Err(Malformed::Empty),
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => Err(Malformed::Utf16),
            [0xef, 0xbb, 0xbf, ..] => Err(Malformed::ByteOrderMark),
            _ => std::str::from_utf8(bytes).map_err(|error| match error.error_len() {
                Some(_) => Malformed::NotText(error.valid_up_to()),
                None => Malformed::Truncated(line_at(bytes, bytes.len())),
            }),
        }?;
        let top = Json::parse(text)?.members().ok_or(Malformed::NotAState("it is not an object"))?;
        let version = top.get("version").and_then(|version| version.text().parse().ok());
        let reader = Reader { text };
        let serial = top.get("serial");
        let (format, list, modules) = match version.ok_or(Malformed::NotAState("it has no format version"))? {
            3 => {
                let list = top.get("modules").ok_or(Malformed::NotAState("it has no `modules`"))?;
                (Format::Version3, list, version3::modules(reader, list)?)
            }
            4 => {
                let list = top.get("resources").ok_or(Malformed::NotAState("it has no `resources`"))?;
                (Format::Version4, list, version4::modules(reader, list)?)
            }
            1 | 2 if serial.is_none() => return Err(Malformed::NotAState("it has no `serial`")),
            old @ (1 | 2) => return Err(Malformed::TooOld(old)),
            other => return Err(Malformed::UnknownVersion(other)),
        };
        let state = Self { text, format, serial, list, modules };
        let writer = top.get("terraform_version").and_then(|it| Version::parse(&it.string()?));
        match writer {
            Some(writer) if state.is_emptied_pull(writer) => Err(Malformed::EmptiedByLegacyPull(writer)),
            _ => Ok(state),
        }
    }

    /// 0.11 pulls a version 4 state as version 3 with no resources. Only the version of its `writer` tells.
    fn is_emptied_pull(&self, writer: Version) -> bool {
        self.format == Format::Version3 && writer >= Version::FIRST_MODERN && self.entries().next().is_none()
    }

    /// Each entry, with the path of its module.
    pub(super) fn entries(&self) -> impl Iterator<Item = (&[String], &Entry<'a>)> {
        self.modules.iter().flat_map(|module| module.entries.iter().map(|entry| (&*module.path, entry)))
    }
}

impl Entry<'_> {
    fn range(&self, text: &str) -> Range<usize> {
        self.key.unwrap_or(self.body).range(text).start..self.body.range(text).end
    }
}

impl Object<'_> {
    /// The value of an attribute that is a string.
    pub(super) fn attribute(&self, name: &str) -> Option<String> {
        self.attributes?.members()?.get(name)?.string()
    }

    /// Whether the map `triggers` has this key.
    pub(super) fn has_trigger(&self, key: &str) -> bool {
        let find = || match self.attributes?.members()? {
            attributes if self.is_flat => attributes.get(&format!("triggers.{key}")),
            attributes => attributes.get("triggers")?.members()?.raw(key),
        };
        find().is_some()
    }
}

fn line_at(bytes: &[u8], offset: usize) -> usize {
    memchr::memchr_iter(b'\n', &bytes[..offset]).count() + 1
}

/// Checks the types of JSON values, and reports the position of a wrong one.
#[derive(Clone, Copy)]
struct Reader<'a> {
    text: &'a str,
}

impl<'a> Reader<'a> {
    fn damaged(self, at: Json<'a>, cause: String) -> Malformed {
        Malformed::Damaged { line: line_at(self.text.as_bytes(), at.range(self.text).start), cause }
    }

    fn object(self, value: Json<'a>, what: &str) -> Result<Members<'a>, Malformed> {
        value.members().ok_or_else(|| self.damaged(value, format!("{what} must be an object")))
    }

    fn array(self, value: Json<'a>, what: &str) -> Result<Vec<Json<'a>>, Malformed> {
        value.elements().ok_or_else(|| self.damaged(value, format!("{what} must be an array")))
    }

    fn string(self, value: Json<'a>, what: &str) -> Result<String, Malformed> {
        value.string().ok_or_else(|| self.damaged(value, format!("{what} must be a string")))
    }

    /// The string under `key`; empty if there is none.
    fn field(self, members: &Members<'a>, key: &str) -> Result<String, Malformed> {
        members.get(key).map_or(Ok(String::new()), |value| self.string(value, &format!("`{key}`")))
    }

    /// The object under `key`, not yet parsed.
    fn attributes(self, members: &Members<'a>, key: &str) -> Result<Option<Json<'a>>, Malformed> {
        match members.get(key) {
            Some(value) if !value.text().starts_with('{') => {
                Err(self.damaged(value, format!("`{key}` must be an object")))
            }
            value => Ok(value),
        }
    }
}
