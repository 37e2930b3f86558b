//! Collects what transforms report.

use super::{Diagnostic, Diagnostics, Fix, TransformDoc};
use crate::Level;
use crate::analysis::ModuleId;
use crate::migration::Message;
use crate::syntax::{Kind, Node};
use crate::terraform::version::Version;
use crate::text::line_start;

/// Equal `review` and `advice` messages in a folder are shown once, so use one wording for one cause. A
/// message is a string, or a [`Message`] with help and notes.
pub(crate) struct Findings {
    doc: &'static TransformDoc,
    diagnostics: Diagnostics,
}

impl Findings {
    pub(crate) fn new(doc: &'static TransformDoc) -> Self {
        Self { doc, diagnostics: Diagnostics::default() }
    }

    pub(super) fn into_diagnostics(self) -> Diagnostics {
        self.diagnostics
    }

    fn push(&mut self, level: Level, at: Node<'_>, fix: Fix, message: Message) -> &mut Diagnostic {
        let comment_at = (level == Level::Manual).then(|| comment_offset(at));
        let doc = self.doc;
        let file = at.document().id;
        let span = at.span();
        self.diagnostics.push(Diagnostic {
            doc,
            level,
            file,
            span,
            message,
            fix,
            headline: false,
            comment_at,
            state_of: None,
        })
    }

    /// Reports a rewrite that cannot change the plan.
    #[inline]
    pub(crate) fn safe(&mut self, at: Node<'_>, fix: Fix) {
        if !fix.is_empty() {
            self.push(Level::Safe, at, fix, Message::default());
        }
    }

    /// Reports code that is only right under the assumption that `message` states. `fix` may be empty.
    pub(crate) fn review(&mut self, at: Node<'_>, fix: Fix, message: impl Into<Message>) -> &mut Diagnostic {
        self.push(Level::Review, at, fix, message.into())
    }

    /// Reports code that a person must migrate. It gets a `TFLIFT-TODO` comment with `message`.
    pub(crate) fn manual(&mut self, at: Node<'_>, message: impl Into<Message>) {
        self.push(Level::Manual, at, Fix::none(), message.into());
    }

    /// Like [`Self::manual`], where the work is to run tflift in another way. A comment would outlast that.
    pub(crate) fn manual_without_comment(&mut self, at: Node<'_>, message: Message) -> &mut Diagnostic {
        let diagnostic = self.push(Level::Manual, at, Fix::none(), message);
        diagnostic.comment_at = None;
        diagnostic
    }

    /// Like [`Self::manual`], where the edit that `message` asks for needs Terraform `version`.
    pub(crate) fn manual_requiring(&mut self, at: Node<'_>, version: Version, message: &str) {
        self.push(Level::Manual, at, Fix::none().requiring(version), message.into());
    }

    /// Warns of a known problem that the user may meet later. Nothing is rewritten.
    pub(crate) fn advice(&mut self, at: Node<'_>, message: impl Into<Message>) {
        self.push(Level::Advice, at, Fix::none(), message.into());
    }

    /// Reports a rewrite after which each root that uses `module` needs `tflift state`. `what` completes the
    /// sentence "the state still holds ...".
    pub(crate) fn state_changes(&mut self, at: Node<'_>, fix: Fix, module: ModuleId, what: &str) {
        let message = format!(
            "the state still holds {what}; repair the state with `tflift cutover` before you plan or merge"
        );
        let diagnostic = self.review(at, fix, message);
        diagnostic.headline = true;
        diagnostic.state_of = Some(module);
    }
}

/// Where a comment about `at` can go: above the nearest item that starts a line, or in JSON inside the block.
fn comment_offset(at: Node<'_>) -> usize {
    let document = at.document();
    if document.is_json {
        let body = at.top_item().map(|top| top.value).filter(|body| body.is_object());
        return body.unwrap_or(document.root()).span().start() + 1;
    }
    let starts_line = |node: &Node<'_>| {
        let start = node.span().start();
        matches!(node.kind(), Kind::Item { .. })
            && !node.is_interpolated()
            && document.text[line_start(&document.text, start)..start].trim().is_empty()
    };
    at.ancestors().find(starts_line).map_or(0, |item| line_start(&document.text, item.span().start()))
}
