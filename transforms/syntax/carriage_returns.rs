use crate::analysis::Context;
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::{Class, Language, Node};
use crate::text::Span;

transform! {
    name: "carriage-returns",
    stage: Syntax,

    /// Removes stray carriage returns, those with no line feed after them, from code.
    ///
    /// 0.11 treated a stray carriage return as a space, but 1.x rejects it. CRLF line endings and carriage
    /// returns in comments are kept. A carriage return in a string is escaped.
    pub(crate) struct CarriageReturns;
}

impl Transform for CarriageReturns {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        let native = cx.documents().filter(|it| it.language == Language::Legacy && !it.is_json);
        for document in native.filter(|document| memchr::memchr(b'\r', document.text.as_bytes()).is_some()) {
            let root = document.root();
            let texts = document.whole().all(Class::String).flat_map(Node::texts).map(|(span, _)| span);
            // A `terragrunt` block is not parsed, so its strings are unknown and the whole block is kept.
            let terragrunt =
                root.items().find(|item| item.name() == "terragrunt").map(|item| item.value.span());
            let is_parsed = |span: &Span| terragrunt.is_none_or(|terragrunt| !terragrunt.contains(*span));
            let mut kept: Vec<Span> =
                texts.chain(root.comments()).filter(is_parsed).chain(terragrunt).collect();
            kept.sort();
            let in_code = |mark: &Span| {
                let before = &kept[..kept.partition_point(|span| span.start() <= mark.start())];
                before.last().is_none_or(|span| !span.contains(*mark))
            };
            let marks = document.text.match_indices('\r').map(|(at, _)| Span::new(at, at + 1));
            findings.safe(root, marks.filter(in_code).map(|mark| Fix::text(root, mark, " ")).collect());
        }
    }
}
