//! Finds where a path is used, and whether its exact text matters there.

use rustc_hash::FxHashSet;

use crate::analysis::flow::Hop;
use crate::analysis::templates::parse_template;
use crate::analysis::values::Mark;
use crate::analysis::{Context, Reference};
use crate::syntax::{BinaryOperator, Item, Kind, Language, Node};

/// Functions that pass the text of an argument on whole, or not at all.
const PASS_THROUGH_FUNCTIONS: [&str; 18] = [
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
const LOCATION_ARGUMENTS: [&str; 6] =
    ["filename", "output_path", "program", "source_dir", "source_file", "working_dir"];

/// Commands after which a relative path no longer points to the same file.
const FOLDER_CHANGING_COMMANDS: [&str; 4] = ["cd", "docker", "ln", "pushd"];

/// How one `path.module` or `path.root` reference is used.
#[derive(Default)]
pub(super) struct PathUsage<'a> {
    /// Whether a function takes the path apart, or a command resolves it from another folder.
    pub(super) needs_absolute_path: bool,
    /// The `substr` calls that make the path relative, each with its first argument.
    pub(super) relative_conversions: Vec<(Node<'a>, Node<'a>)>,
    /// Whether the path is passed to a program, or to a module that could not be read.
    pub(super) reaches_unknown_code: bool,
    /// An argument or an output that stores the path in the state.
    pub(super) stored: Option<Item<'a>>,
}

impl<'a> PathUsage<'a> {
    pub(super) fn of(cx: &Context<'a>, path: Node<'a>) -> Self {
        let mut usage = Self::default();
        let mut pending = vec![path];
        let mut seen = FxHashSet::default();
        while let Some(start) = pending.pop() {
            cx.trace(start, |from, hop| {
                match hop {
                    Hop::Into(outer) => return usage.visit_expression(cx, path, from, outer),
                    Hop::Read(_) => return true,
                    Hop::Argument(item) if seen.insert(from) => {
                        pending.extend(usage.visit_argument(cx, path, from, item))
                    }
                    Hop::Output(output) => usage.stored = usage.stored.or(Some(output)),
                    Hop::Unread => {
                        usage.reaches_unknown_code = true;
                        usage.needs_absolute_path = true;
                    }
                    Hop::Argument(_) | Hop::Setting => {}
                }
                false
            });
        }
        usage
    }

    /// Records the use of the path in `outer`. Returns whether the value of `outer` still depends on its
    /// text.
    fn visit_expression(
        &mut self,
        cx: &Context<'a>,
        path: Node<'a>,
        from: Node<'a>,
        outer: Node<'a>,
    ) -> bool {
        let holds_path = |node| cx.value(node).deep_marks().contains(&Mark::Path(path));
        let ends_in_name =
            |text: &String| !matches!(text.trim_end_matches('/').rsplit('/').next(), Some("." | ".."));
        let is_folder = |text: &String| {
            let tops = cx
                .modules_of(path)
                .flat_map(|module| cx.uncalled_ancestors(module).into_iter().chain([module]));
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
            _ if strips_working_folder(outer) && outer.children().first() == Some(&from) => {
                self.relative_conversions.push((outer, from));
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
                self.needs_absolute_path |=
                    !function.is_some_and(|function| PASS_THROUGH_FUNCTIONS.contains(&function));
                true
            }
        }
    }

    /// Records the use of the path in `argument` of a resource or a data source. Returns the references
    /// that read the path back from that block.
    fn visit_argument(
        &mut self,
        cx: &Context<'a>,
        path: Node<'a>,
        from: Node<'a>,
        argument: Item<'a>,
    ) -> Vec<Node<'a>> {
        let Some(block) = argument.parent() else { return Vec::new() };
        let name = argument.name();
        let inner = from.enclosing_item().unwrap_or(argument);
        if matches!(name, "provisioner" | "connection") {
            self.needs_absolute_path |= argument.label(0) == "local-exec" && runs_elsewhere(argument, inner);
            return Vec::new();
        }
        let is_data = block.name() == "data";
        if !is_data && !ignores(block, name) || name == "count" {
            self.stored = self.stored.or(Some(argument));
            return Vec::new();
        }
        // The first two elements of `program` are usually an interpreter and its script. The program may
        // return any later element in its result.
        let is_operand = name == "program"
            && from.children().iter().skip(2).any(|it| cx.value(*it).marks().contains(&Mark::Path(path)));
        let is_location = LOCATION_ARGUMENTS.contains(&name) && !is_operand;
        if block.label(0) == "external" {
            self.reaches_unknown_code |= !is_location;
            self.needs_absolute_path |= !is_location || runs_elsewhere(block, inner);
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

/// Whether `map` is the `vars` of a template that uses the path only to read files.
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
            || item.value.text().split(is_separator).any(|word| FOLDER_CHANGING_COMMANDS.contains(&word))
    };
    argument.name() != "working_dir" && runner.items().any(moves)
}

fn ignores(resource: Item<'_>, argument: &str) -> bool {
    let lists = resource.all("lifecycle").flat_map(|lifecycle| lifecycle.all("ignore_changes"));
    let mut prefixes = lists.flat_map(|list| list.value.children()).filter_map(Node::literal);
    prefixes.any(|prefix| prefix == "*" || argument.starts_with(prefix))
}

/// Whether this is `substr(path, length(path.cwd) + 1, -1)`, the 0.11 idiom for making a path relative.
fn strips_working_folder(cut: Node<'_>) -> bool {
    let Some(&[_, offset, rest]) = cut.call_to("substr").as_deref() else { return false };
    let Some((BinaryOperator::Add, length, one)) = offset.peel().as_binary() else { return false };
    let measured = length.peel().call_to("length").unwrap_or_default();
    matches!(measured[..], [folder] if folder.peel().text() == "path.cwd")
        && (one.text(), rest.text()) == ("1", "-1")
}
