//! The text of a `tflift.toml`, and errors that point at a line of it.

use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::de::{DeserializeOwned, IntoDeserializer};
use toml::Spanned;
use toml::de::DeTable;

use crate::Error;
use crate::system::files;
use crate::text::{LineIndex, did_you_mean};

pub(super) struct Source {
    /// The file's path, as messages show it.
    pub(super) shown: PathBuf,
    text: String,
    lines: LineIndex,
}

impl Source {
    pub(super) fn read(path: &Path, shown: PathBuf) -> Result<Self, Error> {
        match files::read_to_string(path) {
            Ok(text) => Ok(Self { shown, lines: LineIndex::new(&text), text }),
            Err(cause) => {
                Err(Error::Config { path: shown, line: None, reason: format!("cannot read it: {cause}") })
            }
        }
    }

    pub(super) fn parse(&self) -> Result<Spanned<DeTable<'_>>, Error> {
        DeTable::parse(&self.text).map_err(|error| self.toml_error(&error))
    }

    pub(super) fn deserialize<'a, T: DeserializeOwned>(
        &self,
        value: impl IntoDeserializer<'a, toml::de::Error>,
    ) -> Result<T, Error> {
        T::deserialize(value.into_deserializer()).map_err(|error| self.toml_error(&error))
    }

    /// Rejects the first key of `table` that is not `known`.
    pub(super) fn check_keys<'a>(
        &self,
        table: &DeTable<'_>,
        known: impl Iterator<Item = &'a str>,
    ) -> Result<(), Error> {
        let known: Vec<&str> = known.collect();
        let unknown = table.keys().filter(|key| !known.contains(&key.get_ref().as_ref()));
        let Some(key) = unknown.min_by_key(|key| key.span().start) else { return Ok(()) };
        let mut hint = did_you_mean(key.get_ref(), known.iter().copied());
        if hint.is_empty() {
            hint = format!(" The keys that can stand here are `{}`.", known.join("`, `"));
        }
        Err(self.error(key.span(), format!("unknown key `{}`.{hint}", key.get_ref())))
    }

    pub(super) fn line(&self, span: Range<usize>) -> u32 {
        self.lines.line(span.start)
    }

    pub(super) fn error(&self, span: Range<usize>, reason: String) -> Error {
        Error::Config { path: self.shown.clone(), line: Some(self.line(span)), reason }
    }

    fn toml_error(&self, error: &toml::de::Error) -> Error {
        let line = error.span().map(|span| self.line(span));
        Error::Config { path: self.shown.clone(), line, reason: error.message().to_owned() }
    }
}
