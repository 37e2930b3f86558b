//! Applies the fixes of one pass, and records what was reported.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::{Settings, blank_lines, half_migrated, todo};
use crate::Level;
use crate::analysis::{Context, Disk, Estate, Folder, ModuleId};
use crate::load::{Assembled, FILES_PER_TASK, LoadFailure};
use crate::migration::Message;
use crate::rewrite::{Diagnostic, Diagnostics, FileChange, Fix, Stage, TransformDoc};
use crate::syntax::{Document, FileId, FileKind, Language, Tree};
use crate::text::{Edit, Span, crossing_edit, distinct, render, spare_commas};

/// The state of one estate while the passes run over it.
pub(super) struct Run<'a> {
    pub(super) settings: &'a Settings<'a>,
    pub(super) input: Assembled,
    pub(super) records: Vec<PlacedDiagnostic>,
    /// For each document, the transforms that changed it, with offsets into the original text.
    pub(super) rewrites: Vec<Vec<(&'static TransformDoc, usize)>>,
    /// Changes to other files, such as templates: path, old content and new content.
    pub(super) written: Vec<(PathBuf, Option<Vec<u8>>, Vec<u8>)>,
    /// The modules whose entries in the state must change.
    pub(super) state_changes: BTreeSet<ModuleId>,
}

/// A diagnostic that will become a finding. Its span refers to the original text.
pub(super) struct PlacedDiagnostic {
    pub(super) name: std::borrow::Cow<'static, str>,
    pub(super) level: Level,
    pub(super) file: FileId,
    pub(super) span: Span,
    pub(super) message: Message,
    pub(super) headline: bool,
}

impl<'a> Run<'a> {
    pub(super) fn new(input: Assembled, settings: &'a Settings<'a>) -> Self {
        Self {
            settings,
            input,
            records: Vec::new(),
            rewrites: Vec::new(),
            written: Vec::new(),
            state_changes: BTreeSet::new(),
        }
    }

    pub(super) fn estate(&self) -> &Estate {
        &self.input.estate
    }

    pub(super) fn context(&self) -> Context<'_> {
        Context::new(self.estate(), self.settings.options, self.settings.schemas, self)
    }

    /// Applies the fixes, and returns whether anything changed. Each changed document is parsed again, in
    /// `language` if one is given.
    pub(super) fn apply(
        &mut self,
        mut diagnostics: Diagnostics,
        language: Option<Language>,
    ) -> Result<bool, LoadFailure> {
        let guessed = self.guessed();
        diagnostics.retain(|diagnostic| self.settle_level(diagnostic, &guessed));
        let mut changed = false;
        for change in diagnostics.iter().flat_map(|diagnostic| &diagnostic.fix.files) {
            self.change_file(change);
            changed = true;
        }
        diagnostics.iter().for_each(|diagnostic| self.record(diagnostic));
        diagnostics.iter().for_each(|diagnostic| self.record_required_version(&diagnostic.fix));
        let edits = self.edits_by_file(&diagnostics)?;
        let mut documents = std::mem::take(&mut self.input.estate.documents);
        let results: Vec<_> = documents
            .par_iter_mut()
            .zip(edits)
            .with_min_len(FILES_PER_TASK)
            .map(|(document, edits)| edit(document, &edits, language))
            .collect();
        self.input.estate.documents = documents;
        results.into_iter().try_fold(changed, |changed, result| Ok(changed | result?))
    }

    /// Adjusts the diagnostic's level, message and fix to its file. Returns false if it should be dropped.
    fn settle_level(&self, diagnostic: &mut Diagnostic, guessed: &[bool]) -> bool {
        let documents = &self.estate().documents;
        // The transform read a 1.x part of a mixed file as 0.11. The repair stage will look at it again as
        // 1.x.
        if documents[diagnostic.file.0].is_modern_at(diagnostic.span) {
            if diagnostic.doc.stage != Stage::Prepare {
                return false;
            }
            if diagnostic.level == Level::Safe {
                diagnostic.message =
                    "neither 0.11 nor 1.x accepts this file, so this code was given the meaning that it has in 0.11; check that this is what you intend"
                        .into();
                diagnostic.level = Level::Review;
            }
        }
        if let Some((file, _)) = diagnostic.fix.edits.iter().find(|(file, _)| !documents[file.0].writable) {
            let path = self.settings.scope.display(&documents[file.0].path);
            diagnostic.message = format!(
                "{} needs this change too, but is not being migrated; add it to the paths of this run, because a \
                 later run cannot detect the change",
                path.display()
            ).into();
            diagnostic.level = Level::Review;
            diagnostic.fix = Default::default();
            diagnostic.headline = true;
        }
        if diagnostic.level == Level::Safe
            && diagnostic.doc.stage == Stage::Meaning
            && guessed[diagnostic.file.0]
        {
            diagnostic.message = "this module's Terraform version is unknown, so tflift assumed 0.11 and rewrote this code to keep its 0.11 value; \
                            if the module already runs on 0.12 or later, pass `--from 0.12`".into();
            diagnostic.level = Level::Review;
        }
        if diagnostic.comment_at.is_some() && documents[diagnostic.file.0].writable {
            let Some(comment) = todo::comment(&documents[diagnostic.file.0], diagnostic) else {
                return false;
            };
            diagnostic.fix.edits.push((diagnostic.file, comment));
        }
        true
    }

    /// For each document, whether it lies in a module whose language is a guess.
    fn guessed(&self) -> Vec<bool> {
        let Estate { folders, documents, .. } = self.estate();
        let mut guessed = vec![false; documents.len()];
        for folder in folders.iter().filter(|folder| folder.guessed) {
            folder
                .all_files()
                .for_each(|it| guessed[it.0] |= documents[it.0].path.parent() == Some(&folder.path));
        }
        guessed
    }

    pub(super) fn record(&mut self, diagnostic: &Diagnostic) {
        let documents = &self.input.estate.documents;
        let history = &documents[diagnostic.file.0].history;
        let start = history.origin(diagnostic.span.start());
        if !diagnostic.fix.is_empty() && diagnostic.level != Level::Manual {
            self.rewrites.resize(documents.len(), Vec::new());
            self.rewrites[diagnostic.file.0].push((diagnostic.doc, start));
        }
        if diagnostic.level != Level::Safe {
            self.records.push(PlacedDiagnostic {
                name: diagnostic.doc.name.into(),
                level: diagnostic.level,
                file: diagnostic.file,
                span: Span::new(start, history.origin(diagnostic.span.end().saturating_sub(1)) + 1),
                message: diagnostic.message.clone(),
                headline: diagnostic.headline,
            });
        }
        self.state_changes.extend(diagnostic.state_of);
    }

    fn edits_by_file<'n>(&self, diagnostics: &'n Diagnostics) -> Result<Vec<Vec<&'n Edit>>, LoadFailure> {
        let mut all = vec![Vec::new(); self.estate().documents.len()];
        diagnostics
            .iter()
            .flat_map(|diagnostic| &diagnostic.fix.edits)
            .for_each(|(file, edit)| all[file.0].push(edit));
        for (edits, document) in all.iter_mut().zip(&self.estate().documents) {
            *edits = distinct(std::mem::take(edits));
            if let Some(edit) = crossing_edit(edits).map(|at| edits[at]) {
                let owner = diagnostics
                    .iter()
                    .find(|diagnostic| diagnostic.fix.edits.iter().any(|(_, own)| std::ptr::eq(own, edit)));
                let name = owner.map_or("", |diagnostic| diagnostic.doc.name);
                return Err(internal_error(
                    document,
                    edit.span.start(),
                    &format!("an edit by `{name}` overlaps another edit"),
                ));
            }
        }
        Ok(all)
    }

    /// Records the Terraform version that `fix` requires in each file that it edits or creates.
    fn record_required_version(&mut self, fix: &Fix) {
        if fix.required_version.is_none() {
            return;
        }
        let documents = &mut self.input.estate.documents;
        let mut files: Vec<FileId> = fix.edits.iter().map(|(file, _)| *file).collect();
        for change in &fix.files {
            if let FileChange::Create { path, .. } = change {
                files.extend(documents.iter().rposition(|document| document.path == *path).map(FileId));
            }
        }
        for file in files {
            let document = &mut documents[file.0];
            document.required_version = document.required_version.max(fix.required_version);
        }
    }

    fn change_file(&mut self, change: &FileChange) {
        match change {
            FileChange::Rename { file, path } => {
                self.input.estate.documents[file.0].new_path = Some(path.clone())
            }
            FileChange::Write { path, before, after } => {
                if self.written.iter().all(|(other, ..)| other != path) {
                    self.written.push((path.clone(), before.clone(), after.clone()));
                }
            }
            FileChange::Create { path, text } => self.create(path, text),
        }
    }

    fn create(&mut self, path: &Path, text: &str) {
        let estate = &mut self.input.estate;
        let folder = path.parent().unwrap_or(path);
        let module = estate.folders.iter().position(|other| other.path == folder).unwrap_or_else(|| {
            let id = ModuleId(estate.folders.len());
            for outer in &mut estate.folders {
                outer.sources.extend(
                    folder
                        .strip_prefix(&outer.path)
                        .ok()
                        .and_then(Path::to_str)
                        .map(|source| (source.replace('\\', "/"), id)),
                );
            }
            estate.folders.push(Folder {
                evidence: "the migration creates it".to_owned(),
                ..Folder::new(folder.to_owned())
            });
            id.0
        });
        let sibling =
            estate.folders[module].files.first().map(|file| estate.documents[file.0].form.for_sibling());
        let id = FileId(estate.documents.len());
        let form = sibling.unwrap_or_default();
        let mut document = Document {
            id,
            original: None,
            form,
            ..Document::new(path.to_owned(), FileKind::Configuration, &[])
        };
        revise(&mut document, &[&Edit::text(Span::at(0), text)]);
        // Marking the new document as 0.11 makes this pass parse it along with the changed ones.
        document.language = Language::Legacy;
        estate.folders[module].files.push(id);
        estate.documents.push(document);
    }
}

/// Applies `edits` to the document's text, and returns whether it changed. The caller must parse it again.
pub(super) fn revise(document: &mut Document, edits: &[&Edit]) -> bool {
    if edits.is_empty() {
        return false;
    }
    let (text, revision) = render(&document.text, edits);
    let changed = *document.text != *text;
    if changed {
        document.text = Arc::from(text);
        document.history.record(revision);
    }
    changed
}

fn edit(document: &mut Document, edits: &[&Edit], language: Option<Language>) -> Result<bool, LoadFailure> {
    let language =
        language.or(document.original.is_none().then_some(Language::Modern)).unwrap_or(document.language);
    let changed = revise(document, edits);
    // The first edit of Terragrunt's settings turns them into HCL 2.
    let language = if changed && document.kind == FileKind::Terragrunt { Language::Modern } else { language };
    if changed {
        let closed = if document.is_json {
            spare_commas::drop_all(&document.text)
        } else {
            blank_lines::close_up(&document.text, document.history.touched())
        };
        revise(document, &closed.iter().collect::<Vec<_>>());
    }
    if changed || document.writable && document.language != language {
        // Free the old tree first, since holding both would set the peak memory use.
        document.tree = Tree::empty();
        document.parse(language).map_err(|error| {
            if document.mixing.is_some() {
                return half_migrated::beyond_repair(document, &error);
            }
            internal_error(
                document,
                error.span.start(),
                &format!("the rewritten code does not parse ({})", error.message),
            )
        })?;
    }
    Ok(changed)
}

fn internal_error(document: &Document, offset: usize, cause: &str) -> LoadFailure {
    let place = document.original.clone().map(|text| (text, Span::at(document.history.origin(offset))));
    let path =
        if place.is_some() { &*document.path } else { document.path.parent().unwrap_or(&document.path) };
    let message =
        format!("tflift cannot migrate this code: {cause}. This is a bug in tflift; please report it");
    LoadFailure { path: path.to_owned(), place, message }
}
