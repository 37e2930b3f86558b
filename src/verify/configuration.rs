//! The root module and the local modules below it, as the user's files have them, in either language.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::paths;
use crate::syntax::{Document, FileId, FileKind, Item, read_either};

pub(super) struct Configuration {
    /// The root comes first.
    pub(super) modules: Vec<Module>,
    /// The variable files that the plan will load, in Terraform's order.
    pub(super) variables: Vec<Document>,
}

pub(super) struct Module {
    /// The module's folder, with links resolved.
    pub(super) folder: PathBuf,
    /// The module's files, with override files last. A file that does not parse is empty here, and the
    /// migration reports it.
    pub(super) documents: Vec<Document>,
    /// For each call to a local module: the path of its source, and its index in `Configuration::modules`.
    pub(super) calls: BTreeMap<String, (PathBuf, usize)>,
}

impl Configuration {
    pub(super) fn read(root: &Path, var_files: &[PathBuf]) -> Self {
        let mut reader = Reader::default();
        let mut modules = vec![reader.module(root)];
        let mut next = 0;
        while next < modules.len() {
            for (name, source) in modules[next].local_sources() {
                let Ok(folder) = fs::canonicalize(&source) else { continue };
                let callee = modules.iter().position(|it| it.folder == folder).unwrap_or(modules.len());
                if callee == modules.len() {
                    modules.push(reader.module(&folder));
                }
                modules[next].calls.insert(name, (source, callee));
            }
            next += 1;
        }
        let mut automatic = paths::entries(root);
        automatic.retain(|path| {
            let name = paths::name(path);
            let name = name.trim_end_matches(".json");
            name == "terraform.tfvars" || name.ends_with(".auto.tfvars")
        });
        automatic.sort_by_key(|path| paths::name(path).contains(".auto."));
        let variables = automatic.iter().chain(var_files);
        Self {
            modules,
            variables: variables.filter_map(|path| reader.document(path, FileKind::Variables)).collect(),
        }
    }

    pub(super) fn root(&self) -> &Module {
        &self.modules[0]
    }

    pub(super) fn documents(&self) -> impl Iterator<Item = &Document> {
        self.modules.iter().flat_map(|module| &module.documents).chain(&self.variables)
    }
}

impl Module {
    /// The top-level blocks of one kind whose labels start with `labels`.
    pub(super) fn blocks(&self, kind: &str, labels: &[&str]) -> Vec<Item<'_>> {
        let matches = |block: &Item<'_>| {
            block.name() == kind && labels.iter().enumerate().all(|(at, label)| block.label(at) == *label)
        };
        self.documents.iter().flat_map(Document::items).filter(matches).collect()
    }

    /// The `backend` or `cloud` block that takes effect.
    pub(super) fn backend(&self) -> Option<Item<'_>> {
        let mut settings = self.blocks("terraform", &[]).into_iter().flat_map(Item::items);
        settings.rfind(|item| matches!(item.name(), "backend" | "cloud"))
    }

    /// 0.11 needs no `./`, so a source is local if there is such a folder.
    fn local_sources(&self) -> BTreeMap<String, PathBuf> {
        let source = |call: Item<'_>| {
            Some((call.label(0).to_owned(), self.folder.join(call.get("source")?.value.literal()?)))
        };
        let mut sources: BTreeMap<_, _> = self.blocks("module", &[]).into_iter().filter_map(source).collect();
        sources.retain(|_, source| source.is_dir());
        sources
    }
}

#[derive(Default)]
struct Reader {
    count: usize,
}

impl Reader {
    fn module(&mut self, folder: &Path) -> Module {
        let files = paths::entries(folder).into_iter().filter(|path| is_configuration(path));
        let mut documents: Vec<_> =
            files.filter_map(|path| self.document(&path, FileKind::Configuration)).collect();
        documents.sort_by_key(Document::is_override);
        Module { folder: folder.to_owned(), documents, calls: BTreeMap::new() }
    }

    fn document(&mut self, path: &Path, kind: FileKind) -> Option<Document> {
        let path = fs::canonicalize(path).ok().filter(|path| path.is_file())?;
        let bytes = fs::read(&path).ok()?;
        self.count += 1;
        let mut document = Document { id: FileId(self.count), ..Document::new(path, kind, &bytes) };
        let _ = read_either(&mut document);
        Some(document)
    }
}

pub(super) fn is_configuration(path: &Path) -> bool {
    let name = paths::name(path);
    let name = name.trim_end_matches(".json");
    !name.starts_with('.') && (name.ends_with(".tf") || name.ends_with(".tofu"))
}
