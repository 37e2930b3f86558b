//! What a transform reports to the pipeline: a fix, a message, or both.

use super::{Fix, TransformDoc};
use crate::Level;
use crate::analysis::ModuleId;
use crate::migration::Message;
use crate::syntax::FileId;
use crate::text::Span;

const CHUNK: usize = 256;

/// One report from a transform. Its span refers to the text as it was when the transform ran.
#[derive(Debug)]
pub(crate) struct Diagnostic {
    pub(crate) doc: &'static TransformDoc,
    pub(crate) level: Level,
    pub(crate) file: FileId,
    pub(crate) span: Span,
    pub(crate) message: Message,
    pub(crate) fix: Fix,
    pub(crate) headline: bool,
    /// The byte offset of the `TFLIFT-TODO` comment. Only a [`Level::Manual`] finding can have one.
    pub(crate) comment_at: Option<usize>,
    /// The module whose entries in the state must change with this fix.
    pub(crate) state_of: Option<ModuleId>,
}

impl Diagnostic {
    /// Puts the finding at the top of the summary and the pull request.
    pub(crate) fn headline(&mut self) {
        self.headline = true;
    }
}

/// Diagnostics in the order reported. A large module has thousands, so they are stored in chunks that can be
/// appended without copying.
#[derive(Default)]
pub(crate) struct Diagnostics(Vec<Vec<Diagnostic>>);

impl Diagnostics {
    pub(super) fn push(&mut self, diagnostic: Diagnostic) -> &mut Diagnostic {
        let open = self.0.pop_if(|last| last.len() < CHUNK).unwrap_or_default();
        self.0.push_mut(open).push_mut(diagnostic)
    }

    pub(crate) fn append(&mut self, later: Self) {
        self.0.extend(later.0);
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        self.0.iter().flatten()
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Diagnostic> {
        self.0.iter_mut().flatten()
    }

    pub(crate) fn retain(&mut self, mut keep: impl FnMut(&mut Diagnostic) -> bool) {
        self.0.iter_mut().for_each(|chunk| chunk.retain_mut(&mut keep));
    }
}
