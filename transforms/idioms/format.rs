use super::calls;
use crate::analysis::values::NewType;
use crate::analysis::{Context, Slice};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::syntax::{Kind, Node, Part, Quoting};
use crate::text::{Piece, Precedence, Span};

transform! {
    name: "idiom-format",
    stage: Polish,
    switch: Skippable,

    /// Writes a `format` that has only plain `%s` verbs as a string with interpolations.
    ///
    /// ```diff
    ///  locals {
    /// -  host = "${format("%s.example.com", terraform.workspace)}"
    /// -  node = "${format("%.3s", terraform.workspace)}"
    /// +  host = "${terraform.workspace}.example.com"
    /// +  node = format("%.3s", terraform.workspace)
    ///  }
    /// ```
    pub(crate) struct Format;
}

/// A longer argument reads better in the call than in the middle of a string.
const MAX_ARGUMENT: usize = 80;

impl Transform for Format {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for (call, arguments) in calls(self, cx, slice, "format") {
            let Some((format, values)) = arguments.split_first() else { continue };
            let fix = match (format.literal(), values) {
                (Some("%s"), [only]) if cx.value(*only).is_surely(NewType::String) => {
                    Some(Fix::reduce(call, *only))
                }
                // One interpolation alone would keep the type of a number.
                (Some("%s"), _) => None,
                _ => content(*format, values).map(|content| as_string(call, content)),
            };
            findings.safe(call, fix.unwrap_or_default());
        }
    }
}

/// The text between the quotes of a string that has no `$` or `%`, which could form an escape with what follows.
fn plain_text(string: Node<'_>) -> Option<&str> {
    let is_quoted = matches!(string.kind(), Kind::Template(Quoting::Quotes, _));
    let text = string.text().get(1..string.text().len().checked_sub(1)?)?;
    string
        .literal()
        .filter(|value| is_quoted && !value.replace("%s", "").contains(['$', '%']) && !text.contains("\\u"))
        .map(|_| text)
}

/// What stands between the quotes of the new string.
fn content(format: Node<'_>, values: &[Node<'_>]) -> Option<Vec<Piece>> {
    let texts: Vec<&str> = plain_text(format)?.split("%s").collect();
    if values.is_empty() || texts.len() != values.len() + 1 {
        return None;
    }
    let mut all = pieces![texts[0]];
    for (value, text) in values.iter().zip(&texts[1..]) {
        let is_nested = matches!(value.kind(), Kind::Conditional(..) | Kind::Template(..))
            || value.function() == Some("format");
        match plain_text(*value).filter(|text| !text.is_empty() && !text.contains('%')) {
            Some(literal) => all.push(literal.into()),
            None if is_nested || value.text().len() > MAX_ARGUMENT || value.text().contains('\n') => {
                return None;
            }
            None => all.extend(pieces!["${", *value, "}"]),
        }
        all.push((*text).into());
    }
    Some(all)
}

/// Inside another quoted string, the content takes the place of the whole interpolation.
fn as_string(call: Node<'_>, content: Vec<Piece>) -> Fix {
    let outer = call.parent().filter(|it| matches!(it.kind(), Kind::Template(Quoting::Quotes, _)));
    let own_span = |part: &Part| match part {
        Part::Interpolation { span, expression, strips: false } if *expression == call.id() => Some(*span),
        _ => None,
    };
    let follows_text = |span: &Span| !call.source(Span::new(0, span.start())).ends_with(['$', '%']);
    match outer.and_then(|outer| outer.parts().iter().find_map(own_span)).filter(follows_text) {
        Some(span) => Fix::splice(call, span, content),
        None => Fix::expression(call, Precedence::Key, [pieces!["\""], content, pieces!["\""]].concat()),
    }
}
