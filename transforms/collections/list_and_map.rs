use crate::analysis::values::NewType;
use crate::analysis::{Context, Slice};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::syntax::{Kind, Node, Nodes, comments};
use crate::text::{Piece, Precedence, Span, spell};

transform! {
    name: "list-and-map",
    stage: Repair,

    /// Replaces `list()` and `map()`, which 1.x no longer has, with brackets and braces.
    ///
    /// ```diff
    ///  locals {
    /// -  zones = "${list("a", "b")}"
    /// -  tags  = "${map("Name", "web", local.zones[0], "zone")}"
    /// +  zones = ["a", "b"]
    /// +  tags  = { Name = "web", (local.zones[0]) = "zone" }
    ///  }
    /// ```
    ///
    /// 0.11's `map()` turned an empty list into an empty map, and so does the rewrite. In 0.12, both
    /// functions converted their elements to one type. Where that could matter, the rewrite adds `tolist` or
    /// `tomap`.
    pub(crate) struct ListAndMap;
}

impl Transform for ListAndMap {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for (call, arguments) in slice.calls(&["list", "map"]).filter(|(call, _)| !is_in_type(*call)) {
            let is_list = call.function() == Some("list");
            let expands = matches!(call.kind(), Kind::Call { expands: true, .. });
            if expands || !is_list && arguments.len() % 2 == 1 {
                let instead = if is_list { "`tolist(concat(...))`" } else { "`{ key = value }` or `zipmap`" };
                findings.manual(
                    call,
                    format!(
                        "1.x no longer has this function, and tflift cannot convert these arguments. Use \
                         {instead} instead"
                    ),
                );
                continue;
            }
            let (literal, members) = if !is_list {
                (object(cx, call, &arguments), arguments.iter().copied().skip(1).step_by(2).collect())
            } else if !arguments.is_empty() {
                (pieces!["[", inside(call), closing_bracket(call)], arguments)
            } else if cx.is_legacy(call) && is_value_of_map(call) {
                (pieces!["{}"], Nodes::new())
            } else {
                (pieces!["[", inside(call), "]"], Nodes::new())
            };
            let mut fix = Fix::expression(call, Precedence::Term, literal);
            if !cx.is_legacy(call) && type_matters(cx, call, &members) {
                fix = fix.and(Fix::call(call, if is_list { "tolist" } else { "tomap" }));
            }
            findings.safe(call, fix);
        }
    }
}

/// Whether the call is part of a type constraint, such as `type = list(string)`.
fn is_in_type(call: Node<'_>) -> bool {
    let is_type = |node: Node<'_>| {
        let block = node.as_item().filter(|item| item.name() == "type").and_then(|item| item.parent());
        block.is_some_and(|block| matches!(block.name(), "variable" | "output") && block.parent().is_none())
    };
    let is_conversion_type = |node: Node<'_>| {
        let arguments = node.parent().and_then(|outer| outer.call_to("convert"));
        arguments.is_some_and(|arguments| arguments.get(1) == Some(&node))
    };
    call.ancestors().any(|node| is_type(node) || is_conversion_type(node))
}

fn is_value_of_map(call: Node<'_>) -> bool {
    call.with_wrappers().parent().is_some_and(|outer| outer.function() == Some("map"))
}

/// The text between the parentheses.
fn inside(call: Node<'_>) -> Span {
    Span::new(call.span().start() + call.text().find('(').unwrap_or_default() + 1, call.span().end() - 1)
}

/// The closing bracket, on its own line if the elements start on a new line.
fn closing_bracket(call: Node<'_>) -> &'static str {
    let text = call.source(inside(call)).trim_matches([' ', '\t']);
    if text.starts_with('\n') && !text.ends_with('\n') { "\n]" } else { "]" }
}

fn object(cx: &Context<'_>, call: Node<'_>, arguments: &[Node<'_>]) -> Vec<Piece> {
    let text = &call.document().text;
    let inside = inside(call);
    let is_multiline = call.source(inside).contains('\n');
    let mut all = pieces!["{"];
    let mut done = inside.start();
    let comments_between = |from: usize, to: usize| {
        let before = move |comment: Span| if text[from..comment.start()].contains('\n') { "\n" } else { " " };
        comments(text, Span::new(from, to))
            .into_iter()
            .flat_map(move |comment| pieces![before(comment), comment])
    };
    for (index, &[key, value]) in arguments.as_chunks::<2>().0.iter().enumerate() {
        all.extend((index > 0 && !is_multiline).then(|| ",".into()));
        all.extend(
            comments_between(done, key.span().start())
                .chain(comments_between(key.span().end(), value.span().start())),
        );
        all.push(if is_multiline { "\n" } else { " " }.into());
        let name = key.literal().filter(|_| cx.is_legacy(call));
        all.push(name.map_or_else(|| key.operand(Precedence::Key), |name| spell::key(name).into()));
        all.extend(pieces![" = ", value.operand(Precedence::Conditional)]);
        done = value.span().end();
    }
    all.extend(comments_between(done, inside.end()));
    all.push(
        match all.len() {
            1 => "}",
            _ if is_multiline => "\n}",
            _ => " }",
        }
        .into(),
    );
    all
}

/// Whether it can affect the result that 0.12 returned a list or map of one type, and not a tuple or object.
fn type_matters<'a>(cx: &Context<'a>, call: Node<'a>, members: &[Node<'a>]) -> bool {
    let is_compared = call.with_wrappers().parent().and_then(Node::as_binary).is_some();
    let all_are = |ty| members.iter().all(|member| cx.value(*member).is_surely(ty));
    let is_uniform =
        members.len() <= 1 || [NewType::String, NewType::Number, NewType::Bool].into_iter().any(all_are);
    let shows_other_type = members.iter().any(|member| {
        let value = cx.value(*member);
        value.shows_type(NewType::Number) || value.shows_type(NewType::Bool) || value.may_be_anything()
    });
    is_compared && !members.is_empty() || !is_uniform && shows_other_type && !ends_as_text(cx, call)
}

/// Whether the elements are passed directly to something that converts them to strings anyway.
fn ends_as_text<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    match node.with_wrappers().parent().map(|outer| (outer, outer.function())) {
        Some((_, Some("join" | "compact" | "sort"))) => true,
        Some((outer, Some("merge" | "concat"))) => ends_as_text(cx, outer),
        _ => cx.expected_type(node).and_then(|ty| ty.element()) == Some(&crate::schema::Type::String),
    }
}
