use crate::analysis::{Context, Reference, Slice};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::schema::Type;
use crate::syntax::{Kind, Language, Step, StepKind};
use crate::text::{Span, spell};

transform! {
    name: "attribute-paths",
    stage: Syntax,

    /// Rewrites a dotted path into a resource attribute with indexes and quoted keys.
    ///
    /// 0.11 looks up the whole path as one flat key, so a map key in it may contain dots.
    ///
    /// ```diff
    ///  resource "aws_instance" "web" {}
    ///
    ///  locals {
    /// -  tier = "${aws_instance.web.tags.app.tier}"
    /// -  disk = "${aws_instance.web.root_block_device.0.volume_id}"
    /// +  tier = aws_instance.web.tags["app.tier"]
    /// +  disk = aws_instance.web.root_block_device[0].volume_id
    ///  }
    /// ```
    ///
    /// ## When it is manual
    ///
    /// 0.11 addresses an element of a set by its hash code, which 1.x does not support. If the set has more
    /// than one element, select the one you need with a `for` expression.
    pub(crate) struct AttributePaths;
}

impl Transform for AttributePaths {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        for reference in slice.references().filter(|it| it.node.document().language == Language::Legacy) {
            if reference.attribute_steps().len() > 1 {
                respell(cx, &reference, findings);
            }
        }
    }
}

fn respell<'a>(cx: &Context<'a>, reference: &Reference<'a>, findings: &mut Findings) {
    let node = reference.node;
    let steps = reference.attribute_steps();
    let Some(resource) = cx.resource(reference) else { return };
    let splat = reference.rest.first().filter(|step| step.kind == StepKind::Splat);
    let field = cx.schema(resource.block).and_then(|schema| schema.field(reference.name(&steps[0])));
    let mut ty = field.map(|field| &field.ty);
    let mut fix = Fix::none();
    for (at, step) in steps.iter().enumerate().skip(1) {
        let with_dot = Span::new(steps[at - 1].span.end(), step.span.end());
        let name = reference.name(step);
        match (ty, step.kind) {
            (Some(Type::Map(member)), _) if member.is_scalar() => {
                let key = node.source(Span::new(step.span.start(), node.span().end()));
                if !spell::is_identifier(key) {
                    let span = Span::new(with_dot.start(), node.span().end());
                    fix = fix
                        .and(Fix::text(node, span, spell::attribute(key)))
                        .and(full_splat(reference, splat));
                }
                break;
            }
            (Some(Type::Set(_)), StepKind::Digits) => {
                let path = &reference.rest[..reference.rest.len() - steps.len() + at];
                let is_single = !cx.read(reference, path).lists().any(|set| set.unordered);
                if splat.is_some() || !is_single && name != "0" {
                    findings.manual(
                        node,
                        "1.x cannot address an element of a set by its hash code. Select the element with a `for` \
                         expression",
                    );
                } else {
                    fix = fix.and(Fix::wrap_start(node, "tolist(")).and(Fix::text(node, with_dot, ")[0]"));
                }
            }
            // Left to `splats`, because a bracketed index would end the `.*` splat.
            (_, StepKind::Digits) if splat.is_some() && steps[at - 1].kind != StepKind::Digits => {}
            (_, StepKind::Digits) => {
                fix =
                    fix.and(Fix::text(node, with_dot, format!("[{name}]"))).and(full_splat(reference, splat));
            }
            (_, StepKind::Name) if !spell::is_identifier(name) => {
                fix = fix
                    .and(Fix::text(node, with_dot, spell::attribute(name)))
                    .and(full_splat(reference, splat));
            }
            _ => {}
        }
        ty = match ty {
            Some(Type::Object(block)) => block.field(name).map(|field| &field.ty),
            other => other.and_then(Type::element),
        };
    }
    findings.safe(node, fix);
}

/// Turns `.*` into `[*]`, which also applies to the bracketed steps after it. Parentheses keep an index on
/// the result outside the splat.
fn full_splat(reference: &Reference<'_>, splat: Option<&Step>) -> Fix {
    let (node, Some(splat)) = (reference.node, splat) else { return Fix::none() };
    let fix = Fix::text(node, Span::new(splat.span.start() - 1, splat.span.end()), "[*]");
    match node.parent().map(|outer| outer.kind()) {
        Some(Kind::Index { base, .. }) if base == node.id() => fix.and(Fix::wrap(node, "(", ")")),
        _ => fix,
    }
}
