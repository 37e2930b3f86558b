//! The `TFLIFT-TODO(name): message` comments that mark manual work. Users keep them in their code, so
//! this form must stay readable.

use super::apply::{PlacedDiagnostic, Run};
use crate::Level;
use crate::migration::TODO_MARK;
use crate::rewrite::Diagnostic;
use crate::syntax::Document;
use crate::terraform::terragrunt::{MOVE_TRANSFORM, SOURCE_TRANSFORM};
use crate::text::{Edit, Span, line_end, line_start};

/// The edit that adds the diagnostic's comment, or `None` if a comment with that name is already there.
pub(super) fn comment(document: &Document, diagnostic: &Diagnostic) -> Option<Edit> {
    let text = &*document.text;
    let at = diagnostic.comment_at?;
    let mark = format!("{TODO_MARK}{})", diagnostic.doc.name);
    let line = format!("{mark}: {}", diagnostic.message.to_string().replace(['\n', '\r'], " "));
    if document.is_json {
        let comma = if text[at..].trim_start().starts_with('}') { "" } else { "," };
        let block = document.items().map(|top| top.value).find(|body| body.span().start() + 1 == at);
        let is_new = !block.unwrap_or(document.root()).text().contains(&format!("\"//\": \"{mark}"));
        return is_new
            .then(|| Edit::text(Span::at(at), format!(" \"//\": {}{comma}", serde_json::Value::from(line))));
    }
    let mut above = text[..at].lines().rev().take_while(|line| line.trim_start().starts_with('#'));
    (!above.any(|line| line.contains(&mark))).then(|| Edit::text(Span::at(at), format!("# {line}\n")))
}

impl Run<'_> {
    /// Drops the findings of old comments that this run removed, because it did the work that they asked for.
    pub(super) fn forget_removed_todos(&mut self) {
        let documents = &self.input.estate.documents;
        self.records.retain(|record| {
            let document = &documents[record.file.0];
            let comment = record.span.of(document.original.as_deref().unwrap_or_default());
            let is_removable = [MOVE_TRANSFORM, SOURCE_TRANSFORM].contains(&&*record.name);
            !(is_removable && comment.starts_with(TODO_MARK) && !document.text.contains(comment))
        });
    }

    /// Reports again the manual work that an earlier run marked.
    pub(super) fn report_old_todos(&mut self) {
        for document in self.input.estate.documents.iter().filter(|document| document.writable) {
            let text = &*document.text;
            for at in memchr::memmem::find_iter(text.as_bytes(), TODO_MARK) {
                let span = Span::new(at, line_end(text, at));
                let opening = text[line_start(text, at)..at].trim_end();
                let line = if opening.ends_with("\"//\": \"") {
                    serde_json::Deserializer::from_str(&text[at - 1..]).into_iter().flatten().next()
                } else {
                    (opening.ends_with('#') || opening.ends_with("//")).then(|| span.of(text).to_owned())
                };
                let Some((name, message)) =
                    line.as_deref().and_then(|line| line[TODO_MARK.len()..].split_once("):"))
                else {
                    continue;
                };
                let name = name.to_owned().into();
                let message = message.trim().into();
                self.records.push(PlacedDiagnostic {
                    name,
                    level: Level::Manual,
                    file: document.id,
                    span,
                    message,
                    headline: false,
                });
            }
        }
    }
}
