use super::bodies::Body;
use super::{Upgraded, upgraded, uses};
use crate::analysis::{Age, AttributeRead, Context};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::schema::upgrades::{Change, ReadEdit, Rule};
use crate::syntax::{Node, Part};
use crate::text::{Piece, Precedence, Span};

transform! {
    name: "latest-attributes",
    stage: Upgrade,
    switch: Latest,

    /// Keeps the value of each attribute that a newer provider has renamed or changed.
    ///
    /// Some of these changes are silent: the old code is still valid, and reads another value. A log group's
    /// `arn` has lost its `:*`, a zone's `name` its last dot, and a database's `id` is no longer its identifier.
    ///
    /// ```diff
    ///  resource "aws_cloudwatch_log_group" "app" {}
    ///
    ///  output "streams" {
    /// -  value = "${aws_cloudwatch_log_group.app.arn}"
    /// +  value = "${aws_cloudwatch_log_group.app.arn}:*"
    ///  }
    /// ```
    ///
    /// ## When to review
    ///
    /// - The code is on 1.x, and neither its constraints nor a lock file show which side of a silent change it
    ///   is on. It is left as it is. Pin the version in use, and run tflift again.
    /// - A whole resource is passed on, so tflift cannot see which of its attributes are read.
    ///
    /// ## When it is manual
    ///
    /// The attribute has no exact replacement, or the roots that share the module run versions on both sides of
    /// the change.
    pub(crate) struct Attributes;
}

impl Transform for Attributes {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for block in upgraded(cx) {
            for rule in block.rules() {
                if let Change::Attribute { name, edit } = &rule.change
                    && block.meets(rule, Body::of(block.declaration.block))
                {
                    apply(&block, rule, name, edit, findings);
                }
            }
        }
    }
}

fn apply(block: &Upgraded<'_, '_>, rule: &Rule, name: &str, edit: &ReadEdit, findings: &mut Findings) {
    let reads = block.cx.attribute_reads(block.declaration);
    let changed = format!("the value of `{name}` in `{}`", block.declaration.block.label(0));
    for read in reads.found.iter().filter(|read| read.name() == name) {
        match rewritten(block, read, edit) {
            Ok(fix) => block.report(rule, read.node, fix, &changed, findings),
            Err(problem) => block.report_manual(rule, read.node, &problem, findings),
        }
    }
    if rule.is_silent && block.age(rule) != Age::Newer {
        for whole in reads.passed_on {
            let message = format!(
                "{} {}.{} changed {changed}, and the whole resource is passed on here; check each place that reads it",
                block.subject.provider(),
                rule.release.0,
                rule.release.1
            );
            findings.review(whole, Fix::none(), message);
        }
    }
}

/// The error says what a person must do.
fn rewritten<'a>(block: &Upgraded<'_, 'a>, read: &AttributeRead<'a>, edit: &ReadEdit) -> Result<Fix, String> {
    let node = read.node;
    match edit {
        ReadEdit::Rename(new) => Ok(Fix::text(node, read.step.span, *new)),
        ReadEdit::Suffix { text, except } if uses::ignores_suffix(block.cx, node, text, except) => {
            Ok(Fix::none())
        }
        ReadEdit::Suffix { text, .. } if read.is_splat => {
            Ok(Fix::wrap(node, &format!("formatlist(\"%s{text}\", "), ")"))
        }
        ReadEdit::Suffix { text, .. } => Ok(with_suffix(node, text)),
        ReadEdit::Template { only_if_ordered: true, .. } if !uses::depends_on_order(block.cx, node) => {
            Ok(Fix::none())
        }
        ReadEdit::Template { text, .. } => filled_in(read, text),
        ReadEdit::Argument(argument) => {
            let is_repeated = block.declaration.get("count").or(block.declaration.get("for_each")).is_some();
            match block.declaration.get(argument).map(|item| item.value) {
                Some(value)
                    if !is_repeated
                        && !read.is_splat
                        && value.document().is_json == node.document().is_json =>
                {
                    Ok(Fix::expression(node, value.binds(), pieces![value.text()]))
                }
                _ => Err(format!(
                    "`{}` is no longer the value of `{argument}`. Write that value here",
                    read.name()
                )),
            }
        }
        ReadEdit::Manual(problem) => Err((*problem).to_owned()),
    }
}

/// Adds `suffix` to the string `node`. In a longer string, it goes into the text.
fn with_suffix(node: Node<'_>, suffix: &str) -> Fix {
    let end_of_interpolation = |part: &Part| match part {
        Part::Interpolation { span, expression, strips: false } if *expression == node.id() => {
            Some(span.end())
        }
        _ => None,
    };
    match node.parent().and_then(|string| string.parts().iter().find_map(end_of_interpolation)) {
        Some(end) => Fix::insert(node, end, suffix),
        None => Fix::expression(node, Precedence::Key, pieces!["\"${", node, format!("}}{suffix}\"")]),
    }
}

/// Replaces the read with `template`, in which `SELF` stands for the instance.
fn filled_in(read: &AttributeRead<'_>, template: &str) -> Result<Fix, String> {
    let span = Span::new(read.node.span().start(), read.step.span.end());
    let (before, after) = template.split_once("SELF").unwrap_or((template, ""));
    let pieces: Vec<Piece> = if !read.is_splat {
        pieces![before, read.instance(), after]
    } else if read.is_whole() && read.node.member_read().is_none_or(|outer| outer.function().is_some()) {
        pieces!["[for instance in ", read.instance(), format!(" : {before}instance{after}]")]
    } else {
        return Err(format!("`{}` has changed. Write `{template}` for each instance", read.name()));
    };
    Ok(Fix::splice(read.node, span, pieces))
}
