//! Reports the files of a `template_dir` that need translating.

use std::path::PathBuf;

use super::translate::{is_modern, translate};
use crate::analysis::templates::TemplateProvider;
use crate::analysis::{Context, Declaration};
use crate::rewrite::{Findings, Fix};

/// The files are never changed: the resource's id is a hash of its source folder, so a change would replace
/// it. It renders them only when it is created.
pub(super) fn check<'a>(
    cx: &Context<'a>,
    resource: &Declaration<'a>,
    provider: TemplateProvider,
    findings: &mut Findings,
) {
    let Some(folder) = resource.get("source_dir").filter(|item| item.node.document().writable) else {
        return;
    };
    let differs = |file: &PathBuf| {
        let text =
            cx.disk.read(file).and_then(|(_, bytes)| String::from_utf8(bytes).ok()).unwrap_or_default();
        let is_same = translate(cx, &text, &[resource]).is_ok_and(|new| new.lines.is_empty());
        !is_same && (provider != TemplateProvider::AssumedModern || !is_modern(&text))
    };
    let files = cx.paths(folder.value).known.into_iter().flat_map(|folder| cx.disk.files_below(&folder));
    let names: Vec<_> =
        files.filter(differs).map(|file| cx.disk.display(&file).display().to_string()).collect();
    if !names.is_empty() {
        let message = format!(
            "template provider 2.x renders {} differently from 1.x, but changing the files would \
             replace this resource; if you use 1.x, translate them before the resource is next \
             replaced",
            names.join(", ")
        );
        findings.review(folder.value, Fix::none(), message);
    }
}
