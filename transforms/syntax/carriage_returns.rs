use crate::analysis::Context;
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::{Class, Language, Node};
use crate::text::Span;

transform! {
    name: "carriage-returns",
    stage: Syntax,

    /// Removes each carriage return that stands in code with no line feed behind it.
    ///
    /// 0.11 took it for a space, and 1.x rejects it. CRLF line endings stay, and so does a carriage return in
    /// a comment. One in a string gets escaped.
    pub(crate) struct CarriageReturns;
}

impl Transform for CarriageReturns {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        let native = cx.documents().filter(|it| it.language == Language::Legacy && !it.is_json);
        for document in native.filter(|document| document.text.contains('\r')) {
            let root = document.root();
            let texts = document.whole().all(Class::String).flat_map(Node::texts).map(|(span, _)| span);
            // That block is in Terragrunt's language, and the tree does not show its strings.
            let hidden = root.items().find(|item| item.name() == "terragrunt").map(|item| item.value.span());
            let is_shown = |span: &Span| hidden.is_none_or(|hidden| !hidden.contains(*span));
            let mut kept: Vec<Span> = texts.chain(root.comments()).filter(is_shown).chain(hidden).collect();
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
