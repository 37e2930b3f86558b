//! Turns the blocks of `data/upgrades.hcl` into rules.

use super::{ArgumentEdit, Change, Conditions, Path, ReadEdit, Rule, Split, StateEdit, Subject, ValueEdit};
use crate::schema::Mode;
use crate::syntax::{Document, Item};
use crate::terraform::version::Version;

type Block = Item<'static>;

/// A malformed rule is left out. A test compares the number of rules with the number of blocks.
pub(super) fn rules(file: &'static Document) -> Vec<Rule> {
    let releases = file.items().filter(|block| block.name() == "release");
    let of_release = |release: Block| release.items().filter_map(move |block| rule(release, block));
    releases.flat_map(of_release).collect()
}

fn rule(release: Block, block: Block) -> Option<Rule> {
    let label = block.label(0);
    let change = match block.name() {
        "argument" => Change::Argument { path: path(label), edit: argument_edit(block)? },
        "attribute" => Change::Attribute { name: label, edit: read_edit(block)? },
        "type" => Change::Type { to: label },
        "split" => Change::Split(split(block)?),
        "state" => Change::State(state_edit(block)),
        _ => return None,
    };
    let with = block.pairs_of("with").into_iter();
    let conditions = Conditions {
        with: with.map(|(name, value)| (path(name), Some(value).filter(|it| *it != "*"))).collect(),
        without: block.texts_of("without").into_iter().map(path).collect(),
        never_empty: block.texts_of("never_empty").into_iter().map(path).collect(),
        only_before: block.text_of("only_before").and_then(Version::parse),
    };
    Some(Rule {
        #[cfg(test)]
        block,
        on: block.texts_of("on").into_iter().map(subject).collect(),
        release: Version::parse(release.label(1))?,
        source: release.text_of("source")?,
        is_silent: is_on(block, "silent"),
        conditions,
        change,
    })
}

fn subject(text: &'static str) -> Subject<'static> {
    match text.split_once('.') {
        Some(("provider", name)) => Subject::Provider(name),
        Some((_, type_name)) => Subject::Type(Mode::Data, type_name),
        None => Subject::Type(Mode::Managed, text),
    }
}

fn argument_edit(block: Block) -> Option<ArgumentEdit> {
    let to = path(block.text_of("to").unwrap_or(block.label(0)));
    if let Some(text) = block.text_of("write") {
        return Some(ArgumentEdit::Write { text, to });
    }
    if block.get("blocks").is_some() {
        return Some(ArgumentEdit::Blocks { to, arguments: block.texts_of("blocks") });
    }
    let other = (is_on(block, "remove").then_some(ArgumentEdit::Remove))
        .or(is_on(block, "empty_is_null").then_some(ArgumentEdit::EmptyIsNull))
        .or(is_on(block, "digit_is_bool").then_some(ArgumentEdit::DigitIsBool))
        .or(block.text_of("default").map(ArgumentEdit::Default))
        .or(block.text_of("manual").map(ArgumentEdit::Manual));
    let choice = block.text_of("if_true").zip(block.text_of("if_false"));
    let value = (choice.map(|(if_true, if_false)| ValueEdit::Choice { if_true, if_false }))
        .or(block.text_of("value").map(ValueEdit::Template))
        .or(block.text_of("suffix").map(ValueEdit::Suffix))
        .or(block
            .text_of("instead_of_id")
            .and_then(|it| it.split_once('.'))
            .map(|(type_name, name)| ValueEdit::OtherAttribute { type_name, name }))
        .or(is_on(block, "url").then_some(ValueEdit::Url))
        .or(block.get("to").map(|_| ValueEdit::Keep));
    other.or(value.map(|value| ArgumentEdit::Move { to, value }))
}

fn read_edit(block: Block) -> Option<ReadEdit> {
    let only_if_ordered = is_on(block, "only_if_ordered");
    (block.text_of("to").map(ReadEdit::Rename))
        .or(block.text_of("value").map(|text| ReadEdit::Template { text, only_if_ordered }))
        .or(block.text_of("suffix").map(|text| ReadEdit::Suffix { text, except: block.texts_of("except") }))
        .or(block.text_of("argument").map(ReadEdit::Argument))
        .or(block.text_of("manual").map(ReadEdit::Manual))
}

fn split(block: Block) -> Option<Split> {
    Some(Split {
        type_name: block.label(0),
        link: block.pairs_of("link"),
        moves: block.pairs_of("move"),
        copies: block.texts_of("copy"),
        extra: block.text_of("extra"),
        reads: block.texts_of("reads"),
        state: block.get("state")?.items().collect(),
        schema_version: block.get("schema_version").map_or(Some(0), |it| it.value.text().parse().ok())?,
    })
}

fn state_edit(block: Block) -> StateEdit {
    StateEdit {
        hashed: block.texts_of("hashed"),
        defaults: block.all("defaults").flat_map(Item::items).collect(),
        copies: block.pairs_of("copy"),
        matches_empty: is_on(block, "match_empty"),
    }
}

fn path(text: &'static str) -> Path {
    text.split('.').collect()
}

fn is_on(block: Block, name: &str) -> bool {
    block.flag_of(name) == Some(true)
}
