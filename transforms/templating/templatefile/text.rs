//! The text of a template, parsed.

use super::Converted;
use crate::syntax::{Document, Kind, Language, Node, Part};
use crate::text::{Piece, Precedence, Span};
use crate::transforms::templating::templates::scanner;

pub(super) struct Text(Document);

impl Text {
    pub(super) fn parse(text: &str) -> Converted<Self> {
        let mut document = Document::template(text);
        document.parse(Language::Modern).map_err(|_| "1.x cannot parse its template")?;
        if document.nodes().any(|node| matches!(node.function(), Some("list" | "map"))) {
            return Err("its template calls `list()` or `map()`, which 1.x has removed");
        }
        let takes_the_rest = |node: Node<'_>| {
            node.call_to("substr").is_some_and(|it| it.get(2).is_some_and(|n| n.text() == "0"))
        };
        if !scanner::workarounds(text).is_empty() || document.nodes().any(takes_the_rest) {
            return Err("the template provider and 1.x would render its template differently");
        }
        Ok(Self(document))
    }

    pub(super) fn document(&self) -> &Document {
        &self.0
    }

    /// Each reference to a template variable, with the variable's name.
    pub(super) fn vars(&self) -> impl Iterator<Item = (Node<'_>, &str)> {
        let roots =
            self.0.nodes().filter_map(|node| Some((node, node.source(node.as_reference()?.first()?.span))));
        roots.filter(|(node, name)| !is_bound(*node, name))
    }

    /// The variable and the rest of the path in each call of the form `file("${folder}/name")`.
    pub(super) fn files_in_folders(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.nodes().filter_map(|node| {
            let path = node.call_to("file")?.first()?.text();
            let (variable, rest) = path.strip_prefix("\"${")?.strip_suffix('"')?.split_once("}/")?;
            (!rest.contains(['{', '\\'])).then_some((variable, rest))
        })
    }

    /// The names that its `for` expressions and directives bind.
    pub(super) fn bound_names(&self) -> impl Iterator<Item = &str> {
        self.0.nodes().flat_map(names_bound_by)
    }

    /// The expression, if the template is a single interpolation. 1.x keeps the type of its value, whereas
    /// the provider returned a string.
    pub(super) fn sole_expression(&self) -> Option<Node<'_>> {
        let root = self.0.root();
        if let [Part::Interpolation { expression, .. }] = root.parts() {
            Some(root.at(*expression))
        } else {
            None
        }
    }
}

/// Whether the reference is only printed or used in arithmetic, so that its type does not affect the
/// result.
pub(super) fn ignores_type(reference: Node<'_>) -> bool {
    reference.parent().is_some_and(|parent| {
        parent.parts().len() > 1
            || parent
                .as_binary()
                .is_some_and(|(operator, ..)| operator.precedence() >= Precedence::Comparison)
    })
}

fn names_bound_by(node: Node<'_>) -> impl Iterator<Item = &str> {
    let names = if let Kind::Control { names, .. } = node.kind() { names } else { &[] };
    names.iter().map(move |name| node.source(*name))
}

fn is_bound(reference: Node<'_>, name: &str) -> bool {
    reference.ancestors().zip(reference.ancestors().skip(1)).any(|(inner, outer)| {
        names_bound_by(outer).any(|bound| bound == name) && outer.children().first() != Some(&inner)
    })
}

pub(in crate::transforms::templating) fn copied_span(piece: &Piece) -> Option<Span> {
    match piece {
        Piece::Text(_) => None,
        Piece::Source(span) | Piece::Operand { span, .. } => Some(*span),
    }
}

pub(in crate::transforms::templating) fn ends_in_heredoc(pieces: &[Piece]) -> bool {
    matches!(pieces.first(), Some(Piece::Text(opening)) if opening.starts_with("<<"))
}
