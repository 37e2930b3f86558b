//! Translates one template from the language of template provider 1.x to that of 2.x.

use std::collections::BTreeMap;

use super::{Templates, scanner};
use crate::Level;
use crate::analysis::templates::parse_template;
use crate::analysis::values::{TemplateVar, Value};
use crate::analysis::{Context, Declaration, Slice};
use crate::rewrite::template::translate_template;
use crate::rewrite::{Described, Findings, Fix, Stage, Transform, TransformDoc};
use crate::syntax::{Document, Kind, Language};
use crate::text::{LineIndex, render, spell};
use crate::transforms::functions::file_hashes::FileHashes;

/// The provider's functions are those of an early 0.12, which had none of these.
const MISSING_FUNCTIONS: [&str; 6] = ["abspath", "can", "parseint", "regex", "regexall", "try"];

pub(super) struct Translation {
    pub(super) text: String,
    /// The lines whose value differs between the two languages.
    pub(super) lines: Vec<u32>,
    /// The template variables whose names 2.x rejects.
    pub(super) renamed: Vec<String>,
    /// Each assumption that the translation makes, with its line.
    pub(super) assumptions: Vec<(u32, String)>,
}

/// Fails with a line number and a reason if no 2.x template renders the same text.
pub(super) fn translate<'a>(
    cx: &Context<'a>,
    text: &str,
    renderers: &[&Declaration<'a>],
) -> Result<Translation, (u32, String)> {
    let keeps_values = |it: &&dyn Transform| {
        matches!(it.doc().stage, Stage::Syntax | Stage::Meaning) || it.doc().name == FileHashes.doc().name
    };
    let transforms: Vec<_> = [&TemplateRewrites as &dyn Transform]
        .into_iter()
        .chain(crate::transforms::all().filter(keeps_values))
        .collect();
    let index = LineIndex::new(text);
    let (new, diagnostics) = translate_template(cx, text, &vars(cx, renderers), &transforms)
        .map_err(|error| (index.line(error.span.start().min(text.len())), error.message))?;
    if let Some(diagnostic) = diagnostics.iter().find(|diagnostic| diagnostic.level == Level::Manual) {
        return Err((index.line(diagnostic.span.start()), diagnostic.message.to_string()));
    }
    let edits = diagnostics.iter().flat_map(|diagnostic| &diagnostic.fix.edits);
    let mut lines: Vec<_> =
        edits.map(|(_, edit)| index.line(edit.span.start())).filter(|_| new != text).collect();
    let workarounds = scanner::workarounds(&new);
    let new_index = LineIndex::new(&new);
    lines.extend(workarounds.iter().map(|edit| new_index.line(edit.span.start())));
    let new = render(&new, &workarounds.iter().collect::<Vec<_>>()).0;
    lines.sort_unstable();
    lines.dedup();
    if let Some(call) = lines.first().and_then(|_| missing_function(&new)) {
        return Err(call);
    }
    let renames = diagnostics.iter().filter(|diagnostic| diagnostic.doc.name == Templates.doc().name);
    let reviews = diagnostics.iter().filter(|diagnostic| diagnostic.level == Level::Review);
    Ok(Translation {
        renamed: renames
            .map(|diagnostic| diagnostic.span.of(text).to_owned())
            .filter(|it| !it.ends_with(')'))
            .collect(),
        assumptions: reviews
            .map(|diagnostic| (index.line(diagnostic.span.start()), diagnostic.message.to_string()))
            .collect(),
        text: new,
        lines,
    })
}

/// Whether `text` was plainly written for 2.x: it has a directive, or 0.11 cannot read it.
pub(super) fn is_modern(text: &str) -> bool {
    let has_directive =
        |document: Document| document.nodes().any(|node| matches!(node.kind(), Kind::Control { .. }));
    parse_template(text, Language::Legacy).is_none()
        || text.contains("%{") && parse_template(text, Language::Modern).is_some_and(has_directive)
}

fn missing_function(text: &str) -> Option<(u32, String)> {
    let document = parse_template(text, Language::Modern)?;
    let call =
        document.nodes().find(|node| node.function().is_some_and(|it| MISSING_FUNCTIONS.contains(&it)))?;
    let cause = format!(
        "the translation needs `{}`, which the template provider does not have; compute the value \
         in `vars` instead",
        call.function()?
    );
    Some((LineIndex::new(text).line(call.span().start()), cause))
}

fn vars<'a>(cx: &Context<'a>, renderers: &[&Declaration<'a>]) -> Vec<TemplateVar> {
    let mut values: BTreeMap<String, Vec<Value<'a>>> = BTreeMap::new();
    for vars in renderers.iter().filter_map(|renderer| renderer.get("vars")).map(|it| cx.value(it.value)) {
        for (name, value) in vars.maps().flat_map(|map| &map.entries) {
            values
                .entry(name.to_string())
                .or_default()
                .push(value.clone().marked(vars.marks().iter().copied()));
        }
    }
    let var = |(name, values): (String, Vec<Value<'a>>)| {
        let value = Value::union(values);
        let is_closed = value.is_known() && value.inputs().next().is_none();
        TemplateVar { name, texts: value.texts().map(Into::into).collect(), is_closed }
    };
    values.into_iter().map(var).collect()
}

/// A name that 2.x accepts for the template variable `name`.
pub(super) fn new_name(name: &str) -> String {
    if name == "null" { "null_".to_owned() } else { name.replace(['.', '*'], "_") }
}

/// The rewrites that only templates need. In 0.11, a dotted name such as `count.index` was one variable.
/// Provider 2.x still has `list` and `map`, but rejects them without arguments.
struct TemplateRewrites;

impl Described for TemplateRewrites {
    fn doc(&self) -> &'static TransformDoc {
        Templates.doc()
    }
}

impl Transform for TemplateRewrites {
    fn visit<'a>(&self, _: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for (call, _) in slice.calls(&["list", "map"]).filter(|(_, arguments)| arguments.is_empty()) {
            findings
                .safe(call, Fix::replace(call, if call.function() == Some("list") { "[]" } else { "{}" }));
        }
        for var in slice.references().map(|reference| reference.node) {
            if !spell::is_identifier(var.text()) || var.text() == "null" {
                findings.safe(var, Fix::replace(var, new_name(var.text())));
            }
        }
    }
}
