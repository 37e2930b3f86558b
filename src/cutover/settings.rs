//! Reads the backend of a root module from its `backend` block and its `-backend-config` arguments.

use std::path::Path;

use serde_json::{Map, Value};

use super::Error;
use super::backend::Backend;
use crate::Migration;
use crate::analysis::Module;
use crate::config::BackendConfig;
use crate::report::place;
use crate::syntax::{Document, FileKind, Item, Kind, Node, read_either};
use crate::system::files;
use crate::text::LineIndex;
use crate::verify::paths::WorkingFolder;

/// Reads the user's files as they are, or as a migration leaves them.
pub(super) struct Reader<'a> {
    pub(super) migration: Option<&'a Migration>,
    pub(super) here: &'a WorkingFolder,
}

/// The `backend` or `cloud` block that takes effect.
pub(super) fn block<'a>(module: &Module<'a>) -> Option<Item<'a>> {
    last_backend(module.settings.iter().copied())
}

fn last_backend<'a>(terraform_blocks: impl Iterator<Item = Item<'a>>) -> Option<Item<'a>> {
    terraform_blocks.flat_map(Item::items).filter(|item| matches!(item.name(), "backend" | "cloud")).last()
}

impl Reader<'_> {
    pub(super) fn backend(&self, root: &Module<'_>, arguments: &[BackendConfig]) -> Result<Backend, Error> {
        let mut backend = match block(root) {
            Some(block) => self.read_block(block)?,
            None => Backend::new("local", Map::new()),
        };
        self.add_arguments(&mut backend, arguments)?;
        backend.resolve_files(&root.folder.path);
        Ok(backend)
    }

    pub(super) fn add_arguments(
        &self,
        backend: &mut Backend,
        arguments: &[BackendConfig],
    ) -> Result<(), Error> {
        for argument in arguments {
            match argument {
                BackendConfig::File(path) => {
                    let document = self.document(path, FileKind::BackendConfig)?;
                    backend.settings.extend(self.object(document.root())?);
                }
                BackendConfig::Setting { name, value } => {
                    backend.settings.insert(name.clone(), self.argument(value));
                }
            }
        }
        Ok(())
    }

    fn read_block(&self, written: Item<'_>) -> Result<Backend, Error> {
        if written.name() == "cloud" {
            return Ok(Backend::new("cloud", Map::new()));
        }
        let document = self.document(&written.node.document().path, FileKind::Configuration)?;
        let block =
            last_backend(document.items().filter(|item| item.name() == "terraform")).unwrap_or(written);
        Ok(Backend::new(block.label(0), self.object(block.value)?))
    }

    /// The value in `-backend-config=NAME=VALUE`. It is text, unless it spells a list or an object.
    fn argument(&self, text: &str) -> Value {
        let assignment = format!("value = {text}\n");
        let mut document = Document::new(Default::default(), FileKind::BackendConfig, assignment.as_bytes());
        // JSON, such as a policy or a key file, is meant as text.
        let is_collection =
            text.starts_with('[') || text.starts_with('{') && serde_json::from_str::<Value>(text).is_err();
        if is_collection
            && read_either(&mut document).is_ok()
            && let Ok(mut object) = self.object(document.root())
            && let Some(value) = object.remove("value")
        {
            return value;
        }
        text.into()
    }

    fn document(&self, path: &Path, kind: FileKind) -> Result<Document, Error> {
        let shown = self.here.show(path);
        let path = path.canonicalize().map_err(Error::io("read", &shown))?;
        let mut changes = self.migration.iter().flat_map(|migration| migration.changes());
        let change = changes.find(|it| self.here.locate(it.renamed_from().unwrap_or(it.path())) == path);
        let bytes = match change.and_then(|change| change.after()) {
            Some(bytes) => bytes.to_vec(),
            None => files::read(&path).map_err(Error::io("read", &shown))?,
        };
        let mut document = Document::new(path, kind, &bytes);
        match read_either(&mut document) {
            Ok(()) => Ok(document),
            Err(error) => Err(self.error(&document, error.span.start(), error.message)),
        }
    }

    fn object(&self, node: Node<'_>) -> Result<Map<String, Value>, Error> {
        node.items().map(|item| Ok((item.name().to_owned(), self.value(item.value)?))).collect()
    }

    fn value(&self, node: Node<'_>) -> Result<Value, Error> {
        match (node.kind(), node.literal()) {
            (Kind::Null, _) => Ok(Value::Null),
            (Kind::Bool(value), _) => Ok(value.into()),
            (Kind::Number, _) => Ok(node.text().into()),
            (Kind::Object(_), _) => self.object(node).map(Value::Object),
            (Kind::List(_), _) => node.children().into_iter().map(|element| self.value(element)).collect(),
            (Kind::Template(..), Some(text)) => Ok(text.into()),
            _ => {
                let message =
                    "0.11 takes only a literal value for a backend's argument; write the value itself";
                Err(self.error(node.document(), node.span().start(), message.to_owned()))
            }
        }
    }

    fn error(&self, document: &Document, offset: usize, message: String) -> Error {
        let lines = LineIndex::new(&document.text);
        let at = document.text.floor_char_boundary(offset);
        let location = place(&self.here.show(&document.path), lines.line(at), lines.column(at));
        Error::Unreadable { location, message }
    }
}
