//! A source file: its current text, its syntax tree, and the history of edits since it was read.

use std::path::PathBuf;
use std::sync::Arc;

use super::index::Index;
use super::tree::NodeId;
use super::{Item, Kind, Mixing, Node, Parsed, TerragruntBlock, Tree, hcl1, hcl2, hil, json};
use crate::terraform::file_names;
use crate::terraform::version::Version;
use crate::text::{Edit, Form, History, render};

/// The index of a document among those that are migrated together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FileId(pub(crate) usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    /// `.tf` or `.tf.json`
    Configuration,
    /// `.tfvars` or `.tfvars.json`
    Variables,
    /// A file that `init` gets with `-backend-config`.
    BackendConfig,
    /// Terragrunt's settings. Those of 0.18 may share their file with values, which are a document of their own.
    Terragrunt,
    /// A file that a template provider renders.
    Template,
}

/// The grammar that a text is read with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    /// HCL 1 and HIL.
    Legacy,
    /// HCL 2.
    Modern,
}

#[derive(Clone, Debug)]
pub(crate) struct Document {
    pub(crate) id: FileId,
    /// The absolute path, with symbolic links resolved.
    pub(crate) path: PathBuf,
    /// The new path, if a transform renamed the file.
    pub(crate) new_path: Option<PathBuf>,
    pub(crate) kind: FileKind,
    pub(crate) is_json: bool,
    /// Whether the file is under the paths to migrate. Other files are only read.
    pub(crate) writable: bool,
    /// The grammar that `tree` was read with.
    pub(crate) language: Language,
    /// Set for a half-migrated file, where the 0.11 parser also accepts HCL 2 values.
    pub(crate) mixing: Option<Mixing>,
    /// The current text, as UTF-8 with LF line endings however the file was saved.
    pub(crate) text: Arc<str>,
    pub(crate) tree: Tree,
    /// The text as it was read; `None` for a file that the migration creates.
    pub(crate) original: Option<Arc<str>>,
    pub(crate) form: Form,
    pub(crate) history: History,
    /// The highest Terraform version that a fix applied to this file requires.
    pub(crate) required_version: Option<Version>,
}

impl Document {
    /// Parses an HCL file from `data/`. Each such file has a test that fails if it does not parse.
    pub(crate) fn built_in(name: &str, bytes: &[u8]) -> Self {
        let mut document = Self::new(name.into(), FileKind::Configuration, bytes);
        document.parse(Language::Modern).ok();
        document
    }

    /// Decodes a file, without parsing it.
    pub(crate) fn new(path: PathBuf, kind: FileKind, bytes: &[u8]) -> Self {
        let (text, form) = Form::decode(bytes);
        Self::of_text(path, kind, text.into(), form)
    }

    /// Like [`Document::new`], for a file that is already decoded.
    pub(crate) fn of_text(path: PathBuf, kind: FileKind, text: Arc<str>, form: Form) -> Self {
        // 0.11 recognises JSON by the file's content, and 1.x by its extension.
        let is_json = kind != FileKind::Template
            && (path.extension().is_some_and(|extension| extension == "json")
                || text.trim_start().starts_with('{'));
        Self {
            id: FileId(0),
            path,
            new_path: None,
            kind,
            is_json,
            writable: true,
            language: Language::Modern,
            mixing: None,
            original: Some(text.clone()),
            text,
            tree: Tree::empty(),
            form,
            history: History::default(),
            required_version: None,
        }
    }

    /// An unparsed template that has no file of its own. Its line endings are not normalised.
    pub(crate) fn template(text: &str) -> Self {
        Self { text: text.into(), ..Self::new(PathBuf::new(), FileKind::Template, &[]) }
    }

    /// Parses the current text as `language`, without changing the document.
    pub(crate) fn read_as(&self, language: Language) -> Parsed<Tree> {
        let block = || TerragruntBlock::find(&self.text);
        let hidden = match (self.kind, language) {
            (FileKind::Variables, _) => block().map(|block| block.values(&self.text)),
            (FileKind::Terragrunt, Language::Legacy) => block().map(|block| block.settings(&self.text)),
            _ => None,
        };
        let hcl = hidden.as_deref().unwrap_or(&self.text);
        match (self.kind, language) {
            (FileKind::Template, Language::Legacy) => hil::parse(&self.text),
            (FileKind::Template, Language::Modern) => hcl2::parse_template(&self.text),
            (kind, _) if self.is_json => json::parse(&self.text, kind, language),
            (kind, Language::Legacy) => hcl1::parse(hcl, kind, self.mixing),
            (_, Language::Modern) => hcl2::parse(hcl),
        }
    }

    /// Parses the current text as `language` and stores the tree. An error leaves the document unchanged.
    pub(crate) fn parse(&mut self, language: Language) -> Parsed<()> {
        self.tree = self.read_as(language)?;
        self.language = language;
        self.tree.index = Index::of(self);
        Ok(())
    }

    /// The file's bytes after `edits`, in its own encoding and line endings.
    pub(crate) fn saved_with(mut self, edits: &[Edit]) -> Vec<u8> {
        let (text, revision) = render(&self.text, &edits.iter().collect::<Vec<_>>());
        self.history.record(revision);
        self.form.encode(&text, &self.history, &[])
    }

    pub(crate) fn root(&self) -> Node<'_> {
        Node::new(self, NodeId(self.tree.len() as u32 - 1))
    }

    /// Every node, children before their parents.
    pub(crate) fn nodes(&self) -> impl DoubleEndedIterator<Item = Node<'_>> {
        (0..self.tree.len() as u32).map(|id| Node::new(self, NodeId(id)))
    }

    /// The top-level blocks, or the assignments of a variable file.
    pub(crate) fn items(&self) -> impl Iterator<Item = Item<'_>> {
        self.root().items()
    }

    /// The nodes whose kind passes `test`, such as all function calls.
    pub(crate) fn nodes_where(&self, test: impl Fn(Kind<'_>) -> bool) -> impl Iterator<Item = Node<'_>> {
        self.nodes().filter(move |node| test(node.kind()))
    }

    /// Whether this is an override file, which Terraform merges into the module's other files.
    pub(crate) fn is_override(&self) -> bool {
        self.kind == FileKind::Configuration && file_names::is_override(self.file_name())
    }

    pub(crate) fn file_name(&self) -> &str {
        self.path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
    }
}
