//! Runs transforms over the text of a template.

use super::{Diagnostics, Transform, diagnostics_of};
use crate::analysis::values::TemplateVar;
use crate::analysis::{Context, Estate};
use crate::syntax::{Document, Language, SyntaxError};
use crate::text::{distinct, render};

/// Runs `transforms` on the text of a 0.11 template. Returns the new text and their diagnostics.
pub(crate) fn translate_template(
    outer: &Context<'_>,
    text: &str,
    vars: &[TemplateVar],
    transforms: &[&dyn Transform],
) -> Result<(String, Diagnostics), SyntaxError> {
    let mut document = Document::template(text);
    document.parse(Language::Legacy)?;
    let estate = Estate { documents: vec![document], ..Estate::default() };
    let cx = Context::new(&estate, outer.options, outer.schemas, outer.disk).with_template_vars(vars);
    let diagnostics = diagnostics_of(transforms, &cx);
    let edits = distinct(
        diagnostics.iter().flat_map(|diagnostic| &diagnostic.fix.edits).map(|(_, edit)| edit).collect(),
    );
    let translated = render(text, &edits).0;
    Document::template(&translated).parse(Language::Modern)?;
    Ok((translated, diagnostics))
}
