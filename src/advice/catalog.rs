//! Reads `data/advisories.hcl`. The comment at the top of that file explains each field.

use std::sync::LazyLock;

use super::sites::Subject;
use super::triggers::{Pattern, Trigger};
use crate::Target;
use crate::analysis::Versioned;
use crate::rewrite::{Stage, Switch, TransformDoc};
use crate::syntax::{Document, Item};
use crate::terraform::version::Constraint;

pub(super) static FILE: LazyLock<Document> =
    LazyLock::new(|| Document::built_in("advisories.hcl", include_bytes!("../../data/advisories.hcl")));

pub(super) static ADVISORIES: LazyLock<Vec<Advisory>> =
    LazyLock::new(|| FILE.items().filter_map(read).collect());

pub(super) struct Advisory {
    pub(super) doc: &'static TransformDoc,
    pub(super) on: Vec<Subject>,
    pub(super) trigger: Trigger,
    pub(super) releases: Vec<Release>,
    pub(super) pinned: bool,
    pub(super) also_allows: Option<Constraint>,
    pub(super) is_manual: bool,
    pub(super) once: bool,
    pub(super) migrated: bool,
    pub(super) upgraded: bool,
    /// The only program that has the problem, if the other does not.
    pub(super) only_for: Option<Target>,
    pub(super) problem: &'static str,
    pub(super) help: &'static str,
    pub(super) note: Option<&'static str>,
}

pub(super) struct Release {
    pub(super) provider: Option<&'static str>,
    is_of_opentofu: bool,
    /// The text that `versions` was parsed from.
    range: &'static str,
    pub(super) versions: Constraint,
    pub(super) effect: &'static str,
    pub(super) source: &'static str,
}

impl Release {
    /// Describes this range of versions of `program` for a message.
    pub(super) fn of(&self, program: Versioned<'_>) -> String {
        match program {
            _ if self.range.is_empty() => "any version".to_owned(),
            Versioned::Terraform if self.is_of_opentofu => format!("OpenTofu `{}`", self.range),
            _ => format!("{program} `{}`", self.range),
        }
    }
}

fn read(block: Item<'static>) -> Option<Advisory> {
    let flag = |name, default| block.flag_of(name).unwrap_or(default);
    let exception = |item: Item<'static>| Some((item.name(), Pattern::new(item.value.literal()?)));
    let trigger = Trigger {
        sets: block.texts_of("sets"),
        value: block.text_of("value").map(Pattern::new),
        value_reads: block.text_of("value_reads"),
        lacks: block.texts_of("lacks"),
        unless: block.all("unless").flat_map(Item::items).map(exception).collect::<Option<_>>()?,
        read: block.text_of("read"),
        indexed: block.text_of("indexed"),
    };
    let on = block.texts_of("on").into_iter().map(Subject::parse).collect::<Option<Vec<_>>>()?;
    let only_for = match (flag("terraform", true), flag("opentofu", true)) {
        (true, true) => None,
        (true, false) => Some(Target::Terraform),
        (false, _) => Some(Target::OpenTofu),
    };
    let releases = block.all("release").map(|block| release(block, only_for)).collect::<Option<Vec<_>>>()?;
    Some(Advisory {
        doc: explain_page(block, on.first()?, &releases)?,
        on,
        trigger,
        releases,
        pinned: flag("pinned", false),
        also_allows: block.text_of("also_allows").and_then(Constraint::parse),
        is_manual: flag("manual", false),
        once: flag("once", false),
        migrated: flag("migrated", false),
        upgraded: flag("upgraded", true),
        only_for,
        problem: block.text_of("problem")?,
        help: block.text_of("help")?,
        note: block.text_of("note"),
    })
}

fn release(block: Item<'static>, only_for: Option<Target>) -> Option<Release> {
    Some(Release {
        is_of_opentofu: only_for == Some(Target::OpenTofu),
        provider: block.text_of("provider"),
        range: block.label(0),
        versions: Constraint::parse(block.label(0))?,
        effect: block.text_of("effect")?,
        source: block.text_of("source")?,
    })
}

/// Builds the advisory's page for `tflift explain`. It is built once and leaked, since pages are `'static`.
fn explain_page(
    block: Item<'static>,
    subject: &Subject,
    releases: &[Release],
) -> Option<&'static TransformDoc> {
    let summary = block.text_of("summary")?;
    let example = block.text_of("example")?;
    let mut page = format!("{summary}\n\n```hcl\n{example}```\n\n");
    for release in releases {
        let versions = release.of(release.provider.map_or(subject.program(), Versioned::Provider));
        page += &format!("- With {versions}, {}: <{}>\n", release.effect, release.source);
    }
    page += &format!("\nHelp: {}.", block.text_of("help")?);
    if let Some(note) = block.text_of("note") {
        page += &format!("\n\nNote: {note}.");
    }
    let lines: Vec<&str> = page.lines().map(|line| &*format!(" {line}").leak()).collect();
    let doc = TransformDoc {
        name: block.label(0),
        stage: Stage::Stamp,
        switch: Switch::Skippable,
        lines: lines.leak(),
    };
    Some(Box::leak(Box::new(doc)))
}
