use super::arguments::ignored::is_ignored;
use super::bodies::{Body, is_dynamic};
use super::{Upgraded, upgraded};
use crate::analysis::providers::Alias;
use crate::analysis::{Address, Context, Reference, Referent};
use crate::migration::{Detail, Message};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::schema::upgrades::{Change, Split};
use crate::schema::{Era, Mode, Schemas};
use crate::syntax::{Item, comments};
use crate::text::{Piece, Span, line_end};

transform! {
    name: "latest-split-resources",
    stage: Upgrade,
    switch: Latest,

    /// Moves a bucket's inline settings, and the stage of an API deployment, to resources of their own.
    ///
    /// The state repair adds an entry for each, so that the next plan adopts what exists and creates nothing.
    /// This needs no `import` block, and so also works with `count`, in child modules and for generated names.
    ///
    /// ```diff
    ///  resource "aws_s3_bucket" "logs" {
    ///    bucket = "logs"
    /// -
    /// -  versioning {
    /// -    enabled = true
    /// -  }
    ///  }
    /// +
    /// +resource "aws_s3_bucket_versioning" "logs" {
    /// +  bucket = aws_s3_bucket.logs.id
    /// +
    /// +  versioning_configuration {
    /// +    status = "Enabled"
    /// +  }
    /// +}
    /// ```
    ///
    /// ## What stays
    ///
    /// A bucket's inline settings still work in aws 6, with a warning. A setting stays inline, with an `advice`
    /// finding, if the new resource could not be adopted without a change:
    ///
    /// - it is `dynamic`, may be empty, or is in `ignore_changes`;
    /// - a lifecycle rule has no `id`, which only the state knows;
    /// - replication has a `filter` or several rules, whose order only AWS knows;
    /// - the bucket is in JSON or has an override.
    pub(crate) struct SplitResources;
}

/// The new resource gets these too.
const META_ARGUMENTS: [&str; 3] = ["count", "for_each", "provider"];

impl Transform for SplitResources {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for block in upgraded(cx) {
            let resource = block.declaration.block;
            let mut fix = Fix::none();
            let mut new_resources = Vec::new();
            let mut moved = Vec::new();
            let mut wanted = Vec::new();
            for rule in block.rules() {
                let Change::Split(split) = &rule.change else { continue };
                let settings = settings_of(resource, split);
                if settings.is_empty() || settings.iter().any(|(item, _)| moved.contains(item)) {
                    continue;
                }
                if !block.meets(rule, Body::of(resource)) || !can_move(&block, split, &settings) {
                    wanted.extend(settings.first().map(|(item, _)| (*item, split, rule.source)));
                    continue;
                }
                let name = free_name(&block, split);
                new_resources.push(new_resource(resource, split, &name, &settings));
                fix = fix.and(redirect_reads(&block, split, &name));
                moved.extend(settings.iter().map(|(item, _)| *item));
            }
            for (item, split, source) in wanted.into_iter().filter(|(item, ..)| !moved.contains(item)) {
                report_inline(&block, item, split, source, findings);
            }
            if !moved.is_empty() {
                let cuts = moved.iter().map(|item| Fix::cut(item.node, with_comments(*item)));
                let added = Fix::add_after(resource, new_resources.join(&Piece::from("\n")));
                findings.safe(resource.key(), fix.and(cuts.collect()).and(added));
            }
        }
    }
}

/// The items of `resource` that move, each with its new name.
fn settings_of<'a>(resource: Item<'a>, split: &Split) -> Vec<(Item<'a>, &'static str)> {
    let named = |(old, new): &(&str, &'static str)| {
        Body::of(resource).named(old).into_iter().map(|item| (item, *new)).collect::<Vec<_>>()
    };
    split.moves.iter().flat_map(named).collect()
}

fn can_move<'a>(block: &Upgraded<'_, 'a>, split: &Split, settings: &[(Item<'a>, &str)]) -> bool {
    let resource = block.declaration.block;
    let refers_to_it = |other: Item<'a>| {
        let mut references = other.value.descendants().filter_map(Reference::of);
        references
            .any(|it| Address::of(resource).is_some_and(|address| it.target == Referent::Resource(address)))
    };
    // Another resource may manage the same setting already.
    let mut others = block.module.of_type(Mode::Managed, split.type_name);
    let is_managed =
        others.any(|(_, it)| split.link.iter().filter_map(|(name, _)| it.get(name)).any(refers_to_it));
    let unwrapped = settings.iter().filter(|(_, new)| new.is_empty());
    !resource.node.document().is_json
        && block.declaration.overrides.is_empty()
        && !is_managed
        && unwrapped.clone().count() <= 1
        && unwrapped.clone().all(|(item, _)| item.value.is_object())
        && settings.iter().all(|(item, _)| !is_dynamic(*item) && !is_ignored(block.declaration, item.name()))
}

fn free_name(block: &Upgraded<'_, '_>, split: &Split) -> String {
    let taken: Vec<_> = block.module.of_type(Mode::Managed, split.type_name).map(|(it, _)| it.name).collect();
    Alias::numbered(block.declaration.block.label(1), |name| !taken.contains(&name))
}

/// The item with the comments above it and beside it.
fn with_comments(item: Item<'_>) -> Span {
    let text = &item.node.document().text;
    let span = item.span_with_comments();
    let body_end = item.node.parent().map_or(span.end(), |body| body.span().end());
    let beside = comments(text, Span::new(span.end(), line_end(text, span.end()).min(body_end)));
    beside.into_iter().fold(span, Span::through)
}

fn new_resource(resource: Item<'_>, split: &Split, name: &str, settings: &[(Item<'_>, &str)]) -> Vec<Piece> {
    let mut all = pieces![format!("\nresource \"{}\" \"{name}\" {{\n", split.type_name)];
    let copy = |name: &&str| resource.get(name).map(|item| pieces![item.node.span(), "\n"]);
    all.extend(META_ARGUMENTS.iter().filter_map(copy).flatten());
    if all.len() > 1 {
        all.push("\n".into());
    }
    let key = match (resource.get("count"), resource.get("for_each")) {
        (Some(_), _) => "[count.index]",
        (_, Some(_)) => "[each.key]",
        _ => "",
    };
    for (argument, attribute) in &split.link {
        all.push(
            format!("{argument} = {}.{}{key}.{attribute}\n", resource.label(0), resource.label(1)).into(),
        );
    }
    all.extend(split.copies.iter().filter_map(copy).flatten());
    for (item, new_name) in settings {
        let whole = with_comments(*item);
        let above = Span::new(whole.start(), item.node.span().start());
        if item.equals().is_none() {
            all.push("\n".into());
        }
        if new_name.is_empty() {
            let beside = Span::new(item.node.span().end(), whole.end());
            all.extend(pieces![above, content_of(*item), beside, "\n"]);
        } else {
            all.extend(pieces![above, *new_name, Span::new(item.key().span().end(), whole.end()), "\n"]);
        }
    }
    all.extend(split.extra.map(|lines| format!("\n{lines}").into()));
    all.push("}".into());
    all
}

/// The text between the braces of `block`, without the white space at its ends.
fn content_of(block: Item<'_>) -> Span {
    let body = block.value.span();
    let inside = block.node.source(Span::new(body.start() + 1, body.end() - 1));
    let start = body.end() - 1 - inside.trim_start().len();
    Span::new(start, start + inside.trim().len())
}

fn redirect_reads(block: &Upgraded<'_, '_>, split: &Split, name: &str) -> Fix {
    let reads = block.cx.attribute_reads(block.declaration).found.into_iter();
    let references =
        reads.filter(|read| split.reads.contains(&read.name())).filter_map(|read| read.reference);
    references.map(|it| Fix::text(it.node, it.head_span(), format!("{}.{name}", split.type_name))).collect()
}

/// If today's schema lacks the setting, the check of the schema reports it instead.
fn report_inline(
    block: &Upgraded<'_, '_>,
    item: Item<'_>,
    split: &Split,
    source: &str,
    findings: &mut Findings,
) {
    let name = super::bodies::name_of(item);
    if Schemas::built_in(block.subject, Era::Current).is_some_and(|schema| schema.field(name).is_some()) {
        let message = Message::from(format!("`{name}` stays inline, where it still works but is deprecated"))
            .with(Detail::Note, format!("tflift could not move it to `{}` without a change", split.type_name))
            .with(Detail::Link, source);
        findings.advice(item.key(), message);
    }
}
