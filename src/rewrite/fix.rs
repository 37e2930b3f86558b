//! A fix: edits, perhaps in several files, that are applied whole or not at all.
//!
//! New text is HCL, written without regard to indentation or spacing. The layout pass formats it, the
//! renderer adds parentheses where precedence requires them, and it is escaped in JSON files.

use std::path::PathBuf;

use crate::syntax::{Document, FileId, Kind, Node, Quoting};
use crate::terraform::version::Version;
use crate::text::{Edit, Embedding, Piece, Precedence, Shape, Span};

#[derive(Clone, Debug, Default)]
pub(crate) struct Fix {
    pub(crate) edits: Vec<(FileId, Edit)>,
    pub(crate) files: Vec<FileChange>,
    /// The first Terraform version that accepts the new code, if 1.0 does not.
    pub(crate) required_version: Option<Version>,
}

#[derive(Clone, Debug)]
pub(crate) enum FileChange {
    /// A new configuration file. Its folder becomes a module if it is not one yet.
    Create {
        path: PathBuf,
        text: String,
    },
    Rename {
        file: FileId,
        path: PathBuf,
    },
    /// Writes a file that is not configuration, such as a template. `before` is `None` for a new file.
    Write {
        path: PathBuf,
        before: Option<Vec<u8>>,
        after: Vec<u8>,
    },
}

/// Builds the pieces of a new text from strings, spans to copy, and expression nodes.
macro_rules! pieces {
    ($($piece:expr),* $(,)?) => { vec![$($crate::text::Piece::from($piece)),*] };
}
pub(crate) use pieces;

/// Copies an expression into brackets, where it never needs parentheses.
impl From<Node<'_>> for Piece {
    fn from(node: Node<'_>) -> Self {
        node.operand(Precedence::Multiline)
    }
}

impl Node<'_> {
    /// Copies this expression, in parentheses if its precedence is lower than `needs`.
    pub(crate) fn operand(self, needs: Precedence) -> Piece {
        Piece::Operand { span: self.span(), binds: self.binds(), needs }
    }
}

impl Fix {
    pub(crate) fn none() -> Self {
        Self::default()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.edits.is_empty() && self.files.is_empty()
    }

    /// Combines two fixes, so that both are applied or neither is.
    pub(crate) fn and(mut self, other: Self) -> Self {
        // Most parts of a fix are empty, and then the other part keeps its buffers.
        if self.is_empty() {
            return other.requiring(self.required_version);
        }
        self.edits.extend(other.edits);
        self.files.extend(other.files);
        self.requiring(other.required_version)
    }

    /// Raises `required_version` to at least `version` in each module that this fix writes to.
    pub(crate) fn requiring(mut self, version: impl Into<Option<Version>>) -> Self {
        self.required_version = self.required_version.max(version.into());
        self
    }

    pub(crate) fn file(change: FileChange) -> Self {
        Self { files: vec![change], ..Self::none() }
    }

    pub(super) fn edit(document: &Document, edit: Edit) -> Self {
        Self { edits: vec![(document.id, edit)], ..Self::none() }
    }

    /// Replaces `span`, which lies in or beside `near`, with pieces that need not be an expression.
    pub(crate) fn splice(near: Node<'_>, span: Span, pieces: Vec<Piece>) -> Self {
        let holds_span =
            |node: Node<'_>| node.span().start() < span.start() && span.end() < node.span().end();
        let in_json = near.document().is_json
            && near
                .ancestors()
                .any(|node| matches!(node.kind(), Kind::Template(Quoting::Json, _)) && holds_span(node));
        let embedding = if in_json { Embedding::InJsonString } else { Embedding::Plain };
        Self::edit(near.document(), Edit { embedding, ..Edit::new(span, pieces) })
    }

    /// Replaces `span`, which lies in or beside `near`, with `text`.
    pub(crate) fn text(near: Node<'_>, span: Span, text: impl Into<String>) -> Self {
        Self::splice(near, span, vec![Piece::Text(text.into())])
    }

    pub(crate) fn insert(near: Node<'_>, offset: usize, text: impl Into<String>) -> Self {
        Self::text(near, Span::at(offset), text)
    }

    /// Replaces the expression `node` with an expression whose precedence is `binds`.
    pub(crate) fn expression(node: Node<'_>, binds: Precedence, pieces: Vec<Piece>) -> Self {
        Self::shaped(node, Some(binds), pieces).without_parentheses(node, binds)
    }

    /// Replaces the operator at `node` with one of its operands.
    pub(crate) fn reduce(node: Node<'_>, operand: Node<'_>) -> Self {
        Self::hoist(node, operand).without_parentheses(node, operand.peel().binds())
    }

    /// Also removes the parentheses around `node`, if its replacement no longer needs them.
    fn without_parentheses(self, node: Node<'_>, binds: Precedence) -> Self {
        let is_removable = |outer: &Node<'_>| {
            matches!(outer.kind(), Kind::Parentheses(_))
                && !outer.text().contains(['\n', '#'])
                && !outer.text().contains("/*")
        };
        match node.parent().filter(is_removable) {
            Some(outer) if binds >= Precedence::Term && node.binds() < Precedence::Term => {
                self.and(Self::hoist(outer, node))
            }
            _ => self,
        }
    }

    /// Replaces the expression `node` with a literal or a reference.
    pub(crate) fn replace(node: Node<'_>, text: impl Into<String>) -> Self {
        let text = text.into();
        let binds = match text.as_bytes() {
            [b'"', ..] => Precedence::Key,
            [b'-' | b'!', ..] => Precedence::Unary,
            _ => Precedence::Term,
        };
        Self::expression(node, binds, vec![Piece::Text(text)])
    }

    /// Replaces the expression `outer` with `inner`, which lies inside it.
    pub(crate) fn hoist(outer: Node<'_>, inner: Node<'_>) -> Self {
        if outer.document().is_json && !inner.is_interpolated() {
            // A JSON value can replace another without any escaping.
            return Self::splice(outer, outer.span(), pieces![inner.span()]);
        }
        Self::shaped(outer, None, pieces![inner])
    }

    /// Puts the expression `node` inside a call or brackets. Fixes within it still apply, and so do
    /// the wraps of earlier transforms, which end up inside this one.
    pub(crate) fn wrap(node: Node<'_>, before: &str, after: &str) -> Self {
        let line_end = if node.is_heredoc() { "\n" } else { "" };
        Self::expression(node, Precedence::Term, pieces![before, node, format!("{line_end}{after}")])
    }

    /// Puts `text` directly before a reference, inside anything that other fixes wrap around it.
    pub(crate) fn wrap_start(reference: Node<'_>, text: &str) -> Self {
        let root = reference.as_reference().and_then(<[_]>::first).map_or(reference.span(), |step| step.span);
        Self::splice(reference, root, pieces![text, root])
    }

    /// `function(node)`
    pub(crate) fn call(node: Node<'_>, function: &str) -> Self {
        Self::wrap(node, &format!("{function}("), ")")
    }

    /// `node ? yes : no`
    pub(crate) fn choose(node: Node<'_>, yes: &str, no: &str) -> Self {
        Self::expression(
            node,
            Precedence::Conditional,
            pieces![node.operand(Precedence::Or), format!(" ? {yes} : {no}")],
        )
    }

    fn shaped(node: Node<'_>, binds: Option<Precedence>, pieces: Vec<Piece>) -> Self {
        let embedding = if !node.document().is_json {
            Embedding::Plain
        } else if node.is_interpolated() {
            Embedding::InJsonString
        } else {
            Embedding::AsJsonValue
        };
        let needs = if embedding == Embedding::AsJsonValue { Precedence::Multiline } else { node.needs() };
        Self::edit(
            node.document(),
            Edit { span: node.span(), pieces, shape: Some(Shape { binds, needs }), embedding },
        )
    }
}

impl FromIterator<Self> for Fix {
    fn from_iter<I: IntoIterator<Item = Self>>(fixes: I) -> Self {
        fixes.into_iter().fold(Self::none(), Self::and)
    }
}
