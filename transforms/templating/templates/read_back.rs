//! Keeps the old text for code that reads the `template` attribute of a data source.

use super::{Renderer, sharing};
use crate::analysis::flow::Hop;
use crate::analysis::templates::TemplateSource;
use crate::analysis::{Address, Context, Reference};
use crate::rewrite::{Fix, pieces};
use crate::syntax::{Node, StepKind};
use crate::text::{Precedence, spell};

/// The expressions that use the `template` attribute for anything other than a check that it is empty.
pub(super) fn readers<'a>(cx: &Context<'a>, renderer: &Renderer<'_, 'a>) -> Vec<Node<'a>> {
    let references = cx.resource_readers(renderer.declaration.block);
    let reads = references.iter().filter_map(Reference::attribute_read);
    let texts = reads.filter(|(_, attribute)| *attribute == "template").map(|(whole, _)| whole);
    texts.filter(|whole| !sharing::is_only_rendered(cx, *whole, &[])).collect()
}

/// Replaces each of those expressions with one that gives the untranslated text. `None` if there is none.
pub(super) fn redirect<'a>(cx: &Context<'a>, renderer: &Renderer<'_, 'a>) -> Option<Fix> {
    let address = Address::of(renderer.declaration.block)?;
    let redirect_one = |reader: Node<'a>| {
        let (text, binds) = old_text(cx, renderer.argument.value.peel())?;
        if is_rendered_again(cx, reader) {
            return None;
        }
        let steps = reader.as_reference().unwrap_or_default();
        if steps.iter().any(|step| matches!(step.kind, StepKind::Splat | StepKind::FullSplat)) {
            return Some(Fix::replace(reader, format!("[for item in {address}[*] : {text}]")));
        }
        Some(Fix::expression(reader, binds, pieces![text]))
    };
    readers(cx, renderer).into_iter().map(redirect_one).collect()
}

/// An expression that keeps the present value of `template` after the translation, and its precedence.
fn old_text<'a>(cx: &Context<'a>, template: Node<'a>) -> Option<(String, Precedence)> {
    if let Some(text) = cx.value(template).constant() {
        return Some((spell::quoted(text), Precedence::Key));
    }
    // A string elsewhere is translated in place, so a reference to it would give the new text.
    let keeps_text = |source: &TemplateSource<'a>| match source {
        TemplateSource::Inline(string) => string.ancestors().any(|outer| outer == template),
        TemplateSource::File { .. } | TemplateSource::Computed(_) => true,
    };
    let can_copy = !template.document().is_json
        && template.descendants().all(|node| node.text() != "count.index" && !node.is_heredoc())
        && cx.template_sources(template).iter().all(keeps_text);
    can_copy.then(|| (template.text().to_owned(), template.binds()))
}

fn is_rendered_again<'a>(cx: &Context<'a>, reader: Node<'a>) -> bool {
    let mut is_rendered = false;
    cx.trace(reader, |_, hop| {
        is_rendered |= matches!(hop, Hop::Argument(item) if item.name() == "template");
        !is_rendered
    });
    is_rendered
}
