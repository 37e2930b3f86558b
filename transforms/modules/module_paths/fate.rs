//! Follows a path to the places where its text matters.

use rustc_hash::FxHashSet;

use crate::analysis::flow::Hop;
use crate::analysis::templates::parse_template;
use crate::analysis::values::Mark;
use crate::analysis::{Context, Reference};
use crate::syntax::{BinaryOperator, Item, Kind, Language, Node};

/// Functions whose result holds the text of their arguments, whole or not at all.
const CARRIERS: [&str; 18] = [
    "chomp",
    "coalesce",
    "coalescelist",
    "compact",
    "concat",
    "distinct",
    "element",
    "flatten",
    "format",
    "formatlist",
    "join",
    "list",
    "lookup",
    "map",
    "merge",
    "pathexpand",
    "trimspace",
    "values",
];

/// The arguments of data sources that only say where a file is.
const LOCATIONS: [&str; 6] =
    ["filename", "output_path", "program", "source_dir", "source_file", "working_dir"];

/// After these, a command no longer finds a relative path.
const MOVES: [&str; 4] = ["cd", "docker", "ln", "pushd"];

/// What becomes of one path.
#[derive(Default)]
pub(super) struct Fate<'a> {
    /// Something takes it apart, or looks for it from another folder.
    pub(super) needs_absolute: bool,
    /// The calls that make it relative, each with its first argument.
    pub(super) cuts: Vec<(Node<'a>, Node<'a>)>,
    /// It goes to a program, or to a module that could not be read.
    pub(super) escapes: bool,
    /// An argument or an output that keeps it in the state.
    pub(super) stored: Option<Item<'a>>,
}

impl<'a> Fate<'a> {
    pub(super) fn of(cx: &Context<'a>, path: Node<'a>) -> Self {
        let (mut fate, mut pending, mut seen) = (Self::default(), vec![path], FxHashSet::default());
        while let Some(start) = pending.pop() {
            cx.trace(start, |from, hop| {
                match hop {
                    Hop::Into(outer) => return fate.enter(cx, path, from, outer),
                    Hop::Read(_) => return true,
                    Hop::Argument(item) if seen.insert(from) => {
                        pending.extend(fate.give(cx, path, from, item))
                    }
                    Hop::Output(output) => fate.stored = fate.stored.or(Some(output)),
                    Hop::Unread => (fate.escapes, fate.needs_absolute) = (true, true),
                    Hop::Argument(_) | Hop::Setting => {}
                }
                false
            });
        }
        fate
    }

    /// Says whether the value of `outer` still rests on the path's text.
    fn enter(&mut self, cx: &Context<'a>, path: Node<'a>, from: Node<'a>, outer: Node<'a>) -> bool {
        let holds_path = |node| cx.value(node).deep_marks().contains(&Mark::Path(path));
        let ends_in_name =
            |text: &String| !matches!(text.trim_end_matches('/').rsplit('/').next(), Some("." | ".."));
        let is_folder = |text: &String| {
            let tops = cx.modules_of(path).flat_map(|module| cx.tops(module).into_iter().chain([module]));
            tops.map(|module| &module.folder.path).any(|folder| folder.starts_with(text))
        };
        match (outer.kind(), outer.function()) {
            (_, Some(function)) if function.starts_with("file") => false,
            (_, Some("basename"))
                if cx
                    .spellings(from)
                    .iter()
                    .all(|it| ends_in_name(it) && !is_folder(it) && it.contains('/')) =>
            {
                false
            }
            _ if cuts_working_folder(outer) && outer.children().first() == Some(&from) => {
                self.cuts.push((outer, from));
                true
            }
            (Kind::Object(_), _) if only_locates_files(cx, path, outer) => false,
            (_, Some("length" | "keys")) if cx.value(from).may_be_collection() => false,
            (Kind::Index { .. }, _) | (_, Some("element" | "lookup")) => {
                holds_path(outer) || !holds_path(from)
            }
            (Kind::Binary(BinaryOperator::Equal | BinaryOperator::NotEqual, ..), _)
                if outer.children().iter().any(|side| side.literal() == Some("")) =>
            {
                false
            }
            (
                Kind::Template(..)
                | Kind::List(_)
                | Kind::Object(_)
                | Kind::Parentheses(_)
                | Kind::Conditional(..),
                _,
            ) => true,
            (_, function) => {
                self.needs_absolute |= !function.is_some_and(|function| CARRIERS.contains(&function));
                true
            }
        }
    }

    /// The path is in `argument` of a resource or a data source. Gives the references that read it from there.
    fn give(
        &mut self,
        cx: &Context<'a>,
        path: Node<'a>,
        from: Node<'a>,
        argument: Item<'a>,
    ) -> Vec<Node<'a>> {
        let (Some(block), name) = (argument.parent(), argument.name()) else { return Vec::new() };
        let inner = from.enclosing_item().unwrap_or(argument);
        if matches!(name, "provisioner" | "connection") {
            self.needs_absolute |= argument.label(0) == "local-exec" && runs_elsewhere(argument, inner);
            return Vec::new();
        }
        let is_data = block.name() == "data";
        if !is_data && !ignores(block, name) || name == "count" {
            self.stored = self.stored.or(Some(argument));
            return Vec::new();
        }
        // The first two words of a program are mostly an interpreter and its script. It may hand back any other.
        let is_operand = name == "program"
            && from.children().iter().skip(2).any(|it| cx.value(*it).marks().contains(&Mark::Path(path)));
        let is_location = LOCATIONS.contains(&name) && !is_operand;
        if block.label(0) == "external" {
            self.escapes |= !is_location;
            self.needs_absolute |= !is_location || runs_elsewhere(block, inner);
        }
        let reads_it = |reader: &Reference<'a>| match reader.attribute_steps().first() {
            Some(step) if !is_data || is_location || block.label(0) == "external" => {
                reader.name(step) == name
            }
            _ => true,
        };
        cx.resource_readers(block).into_iter().filter(reads_it).map(|reader| reader.node).collect()
    }
}

/// Whether `map` is the `vars` of a template that uses each var with the path only to read files.
fn only_locates_files<'a>(cx: &Context<'a>, path: Node<'a>, map: Node<'a>) -> bool {
    let vars = map.parent().and_then(Node::as_item).filter(|item| item.name() == "vars");
    let renderer = vars.and_then(Item::parent).filter(|block| block.name() == "data");
    let Some(template) = renderer.and_then(|block| block.get("template")) else { return false };
    let holds_path = |var: &Item<'a>| cx.value(var.value).marks().contains(&Mark::Path(path));
    let names: Vec<_> = map.items().filter(holds_path).map(Item::name).collect();
    let is_read =
        |node: Node<'_>| node.ancestors().any(|it| it.function().is_some_and(|it| it.starts_with("file")));
    let only_reads = |text: &String| {
        let parsed =
            parse_template(text, Language::Legacy).or_else(|| parse_template(text, Language::Modern));
        parsed.is_some_and(|it| {
            it.nodes().filter(|it| it.as_reference().is_some() && names.contains(&it.text())).all(is_read)
        })
    };
    !names.is_empty() && cx.template_texts(template.value).is_some_and(|texts| texts.iter().all(only_reads))
}

fn runs_elsewhere(runner: Item<'_>, argument: Item<'_>) -> bool {
    let is_separator = |next: char| next.is_whitespace() || matches!(next, '"' | '\'' | '(' | ';' | '&');
    let moves = |item: Item<'_>| {
        item.name() == "working_dir"
            || item.value.text().split(is_separator).any(|word| MOVES.contains(&word))
    };
    argument.name() != "working_dir" && runner.items().any(moves)
}

fn ignores(resource: Item<'_>, argument: &str) -> bool {
    let lists = resource.all("lifecycle").flat_map(|lifecycle| lifecycle.all("ignore_changes"));
    let mut prefixes = lists.flat_map(|list| list.value.children()).filter_map(Node::literal);
    prefixes.any(|prefix| prefix == "*" || argument.starts_with(prefix))
}

/// Whether this is `substr(path, length(path.cwd) + 1, -1)`, which made a path as relative as it now is.
fn cuts_working_folder(cut: Node<'_>) -> bool {
    let Some(&[_, offset, rest]) = cut.call_to("substr").as_deref() else { return false };
    let Some((BinaryOperator::Add, length, one)) = offset.peel().as_binary() else { return false };
    let measured = length.peel().call_to("length").unwrap_or_default();
    matches!(measured[..], [folder] if folder.peel().text() == "path.cwd")
        && (one.text(), rest.text()) == ("1", "-1")
}
