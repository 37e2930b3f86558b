use crate::analysis::{Context, Role, Slice};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::{Kind, Language, Node, Part, Quoting};
use crate::text::Span;

transform! {
    name: "needless-interpolation",
    stage: Repair,
    switch: Skippable,

    /// Removes the `"${ }"` around an expression that is the only content of its string.
    ///
    /// Parentheses are added where operator precedence needs them, or where the expression spans several
    /// lines.
    ///
    /// ```diff
    ///  locals {
    /// -  name = "${lower("${var.name}")}"
    /// -  size = "${"${var.nodes + 1}" * 2}"
    /// +  name = lower(var.name)
    /// +  size = (var.nodes + 1) * 2
    ///  }
    /// ```
    pub(crate) struct NeedlessInterpolation;
}

impl Transform for NeedlessInterpolation {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for string in slice.strings() {
            let (Kind::Template(Quoting::Quotes, _), [Part::Interpolation { span, strips: false, .. }]) =
                (string.kind(), string.parts())
            else {
                continue;
            };
            let Some(inner) = string.lone_interpolation() else { continue };
            let margins = [
                Span::new(span.start() + 2, inner.span().start()),
                Span::new(inner.span().end(), span.end() - 1),
            ];
            let has_comment = margins.iter().any(|margin| !string.source(*margin).trim().is_empty());
            if !has_comment && !inner.is_heredoc() && !must_stay(cx, string) {
                findings.safe(string, Fix::hoist(string, inner));
            }
        }
    }
}

fn must_stay<'a>(cx: &Context<'a>, string: Node<'a>) -> bool {
    let Some(item) = string.parent().and_then(Node::as_item) else { return false };
    if item.value != string {
        // The string is a map key. In modern code, `"${key}"` is as good as `(key)`.
        return string.document().language == Language::Modern || cx.keeps_key_unexpanded(item);
    }
    // `provider-aliases` reads the original text of these two arguments.
    matches!(cx.role(item), Role::Meta) && matches!(item.name(), "alias" | "provider")
}
