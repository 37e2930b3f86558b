use crate::analysis::values::Shape;
use crate::analysis::{Context, Role, Slice};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::syntax::Node;
use crate::text::{Piece, Precedence, Span, line_end};

transform! {
    name: "list-brackets",
    stage: Repair,

    /// Keeps a list inside brackets from becoming a nested list.
    ///
    /// 0.11 flattens a list inside brackets into the outer list, one level deep. 1.x keeps it nested.
    ///
    /// ```diff
    ///  locals {
    ///    admins   = ["ann", "bo"]
    /// -  on_call  = ["${local.admins}"]
    /// -  everyone = ["root", "${local.admins}"]
    /// +  on_call  = local.admins
    /// +  everyone = concat(["root"], local.admins)
    ///  }
    /// ```
    ///
    /// If tflift cannot tell whether an element is a list, as with the output of a remote state or a remote
    /// module, it uses `flatten`, which works either way. In code for 0.12 or later, the rewrite applies only
    /// where a nested list would be an error.
    pub(crate) struct ListBrackets;
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Element {
    Single,
    List,
    Either,
}

impl Transform for ListBrackets {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for list in slice.lists() {
            let elements = list.children();
            let splices = cx.splices(list);
            if elements.iter().all(|element| element.literal().is_some())
                || !holds_values(cx, list)
                || if splices { cx.wanted_shape(list) == Shape::Map } else { !cx.wants_flat_list(list) }
            {
                continue;
            }
            let kinds: Vec<_> = elements.iter().map(|element| kind_of(cx, *element)).collect();
            let may_nest = kinds.contains(&Element::List) || splices && kinds.contains(&Element::Either);
            let fix = match (elements.as_slice(), kinds.as_slice()) {
                _ if !may_nest => continue,
                ([only], [Element::List]) if list.comments().is_empty() => Fix::hoist(list, *only),
                _ if !splices => Fix::call(list, "flatten"),
                _ if kinds.contains(&Element::Either) => flattened(cx, list, &elements, &kinds),
                _ => unbracketed(&elements, &kinds).unwrap_or_else(|| concatenated(list, &elements, &kinds)),
            };
            findings.safe(list, fix);
        }
    }
}

/// Whether `list` is an ordinary value, and not a list of references (`depends_on`) or of nested blocks.
fn holds_values<'a>(cx: &Context<'a>, list: Node<'a>) -> bool {
    let item = list.parent().and_then(Node::as_item);
    item.is_none_or(|item| matches!(cx.role(item), Role::Argument(_) | Role::Stored | Role::Entry))
}

fn kind_of<'a>(cx: &Context<'a>, element: Node<'a>) -> Element {
    if element.is_object() || element.peel().is_constant() || !element.peel().parts().is_empty() {
        return Element::Single;
    }
    match cx.value(element) {
        value if value.is_list() => Element::List,
        value if value.may_be_anything() || value.lists().next().is_some() => Element::Either,
        _ => Element::Single,
    }
}

/// Flattens one level. `flatten` removes all levels, so `concat` is used if an element is a list of lists.
fn flattened<'a>(cx: &Context<'a>, list: Node<'a>, elements: &[Node<'a>], kinds: &[Element]) -> Fix {
    let is_nested = |element: &Node<'a>| cx.value(*element).element().lists().next().is_some();
    if !elements.iter().any(is_nested) {
        return Fix::call(list, "flatten");
    }
    let unknown = elements.iter().zip(kinds).filter(|(_, kind)| **kind == Element::Either);
    unknown
        .map(|(element, _)| Fix::wrap(*element, "flatten([", "])"))
        .fold(concatenated(list, elements, kinds), Fix::and)
}

/// Rewrites `[["a"], "b"]` as `["a", "b"]`, if every inner list contains only literal strings.
fn unbracketed(elements: &[Node<'_>], kinds: &[Element]) -> Option<Fix> {
    let inner_lists = elements.iter().zip(kinds).filter(|(_, kind)| **kind == Element::List);
    inner_lists
        .map(|(inner, _)| {
            let members = inner.as_list()?;
            let is_plain = members.iter().all(|it| it.literal().is_some() && !it.is_heredoc());
            let span = members.first()?.span().through(members.last()?.span());
            (is_plain && inner.comments().is_empty())
                .then(|| Fix::splice(*inner, inner.span(), pieces![span]))
        })
        .collect()
}

/// Turns the list into a call to `concat`, with brackets around each series of elements that are not lists.
fn concatenated(list: Node<'_>, elements: &[Node<'_>], kinds: &[Element]) -> Fix {
    let mut all = pieces!["concat("];
    let mut done = list.span().start() + 1;
    let tagged: Vec<_> = elements.iter().zip(kinds).collect();
    for run in tagged.chunk_by(|left, right| left.1 == right.1).filter(|run| *run[0].1 == Element::Single) {
        let span = run[0].0.span().through(run[run.len() - 1].0.span());
        all.push(Span::new(done, span.start()).into());
        let (bracketed, end) = in_brackets(list, span);
        all.extend(bracketed);
        done = end;
    }
    all.extend(pieces![Span::new(done, list.span().end() - 1), ")"]);
    Fix::expression(list, Precedence::Term, all)
}

/// Puts the elements at `span` in brackets. Also returns the offset at which the copied source text ends.
fn in_brackets(list: Node<'_>, span: Span) -> (Vec<Piece>, usize) {
    let text = &list.document().text;
    if !list.source(span).contains('\n') || list.document().is_json {
        return (pieces!["[", span, "]"], span.end());
    }
    // A comma and a comment after the last element go into the brackets with it.
    let end = line_end(text, span.end());
    match text[span.end()..end].trim_start().strip_prefix(',').map(str::trim_start) {
        Some(rest) if rest.is_empty() || rest.starts_with('#') || rest.starts_with("//") => {
            (pieces!["[\n", Span::new(span.start(), end), "\n],"], end)
        }
        _ => (pieces!["[\n", span, "\n]"], span.end()),
    }
}
