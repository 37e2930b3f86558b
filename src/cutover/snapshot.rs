//! The content of a state at one moment.

use serde::Deserialize;
use serde_json::Value;

use super::Error;
use crate::terraform::version::Version;

#[derive(Clone)]
pub(super) struct Snapshot {
    pub(super) bytes: Vec<u8>,
    pub(super) header: Header,
}

#[derive(Clone, Deserialize)]
pub(super) struct Header {
    /// The version of the format.
    pub(super) version: u64,
    #[serde(default)]
    pub(super) terraform_version: String,
    pub(super) serial: i64,
    #[serde(default)]
    pub(super) lineage: String,
}

impl Snapshot {
    pub(super) fn parse(bytes: Vec<u8>) -> Result<Self, Error> {
        // The message of the error could quote a value.
        let header = serde_json::from_slice(&bytes).map_err(|_| Error::NotAState)?;
        Ok(Self { bytes, header })
    }

    pub(super) fn json(&self) -> Value {
        serde_json::from_slice(&self.bytes).unwrap_or_default()
    }

    pub(super) fn writer(&self) -> Option<Version> {
        Version::parse(&self.header.terraform_version)
    }

    /// Whether 0.11 or an earlier version wrote this. The format does not tell: 0.11 pulls a later state as
    /// version 3, without its resources.
    pub(super) fn is_legacy(&self) -> bool {
        let is_old =
            self.writer().map_or_else(|| self.has("resources"), |writer| writer < Version::FIRST_MODERN);
        self.header.version <= 3 && is_old
    }

    /// Whether this is a 0.11 state with nothing in it, as `workspace new` and `destroy` leave one.
    pub(super) fn is_blank(&self) -> bool {
        self.is_legacy() && !self.has("resources") && !self.has("outputs")
    }

    fn has(&self, part: &str) -> bool {
        let json = self.json();
        let mut modules = json["modules"].as_array().into_iter().flatten();
        modules.any(|module| module[part].as_object().is_some_and(|entries| !entries.is_empty()))
    }

    pub(super) fn with_serial(&self, serial: i64) -> Vec<u8> {
        let mut json = self.json();
        if let Some(fields) = json.as_object_mut() {
            fields.insert("serial".to_owned(), serial.into());
        }
        json.to_string().into_bytes()
    }
}
