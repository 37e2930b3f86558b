//! Traces a change to its line in the user's files, and to what the migration did to the values that flow there.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::configuration::Configuration;
use super::paths::WorkingFolder;
use super::plan;
use super::verification::{Cause, Origin, SourceLine};
use crate::analysis::{Module, ModuleId, Reference, Referent};
use crate::rewrite::Stage;
use crate::schema::Mode;
use crate::syntax::{Document, FileId, Item, Node};
use crate::terraform::names;
use crate::text::LineIndex;
use crate::{Level, Migration, transforms};

/// How many definitions are followed from one attribute, and how many causes are named.
const MAX_DEFINITIONS: usize = 200;
const MAX_CAUSES: usize = 4;

pub(super) struct Tracer<'a> {
    configuration: &'a Configuration,
    files: HashMap<FileId, File>,
}

struct File {
    shown: PathBuf,
    lines: LineIndex,
    /// Each finding and rewrite in the file, and whether it can change a value. A change of syntax cannot.
    causes: Vec<(Cause, bool)>,
}

/// The `module` blocks that lead to a module, each with its override blocks and the module that it calls.
type Route<'a> = Vec<(Vec<Item<'a>>, ModuleId)>;

/// The blocks that declare a resource or an output. If they cannot be found, the nearest `module` block above
/// it.
pub(super) struct Subject<'a> {
    route: Route<'a>,
    blocks: Vec<Item<'a>>,
    is_exact: bool,
}

impl<'a> Tracer<'a> {
    pub(super) fn new(configuration: &'a Configuration, migration: &Migration, here: &WorkingFolder) -> Self {
        let file = |shown: PathBuf, text: &str| File {
            causes: causes_in(&shown, migration),
            lines: LineIndex::new(text),
            shown,
        };
        let files = configuration.documents().map(|it| (it.id, file(here.show(&it.path), &it.text)));
        Self { configuration, files: files.collect() }
    }

    pub(super) fn resource(&self, address: &str, previous: Option<&str>) -> Subject<'a> {
        let now = self.find(&plan::names(address));
        let before = previous.filter(|_| !now.is_exact).map(|it| self.find(&plan::names(it)));
        before.filter(|it| it.is_exact).unwrap_or(now)
    }

    pub(super) fn output(&self, name: &str) -> Subject<'a> {
        Subject { route: Vec::new(), blocks: self.declared(&[], "output", &[], name), is_exact: true }
    }

    fn find(&self, mut names: &[String]) -> Subject<'a> {
        let mut route: Route<'a> = Vec::new();
        while let [_, name, rest @ ..] = names
            && !rest.is_empty()
        {
            let calls = self.declared(&route, "module", &[], name);
            match calls.first().and_then(|call| self.callee(&route, call.label(0))) {
                Some(callee) => route.push((calls, callee)),
                None => return Subject { route, blocks: calls, is_exact: false },
            }
            names = rest;
        }
        let blocks = match names {
            [kind, name] => self.declared(&route, "resource", &[kind], name),
            _ => Vec::new(),
        };
        match route.pop_if(|_| blocks.is_empty()) {
            Some((calls, _)) => Subject { route, blocks: calls, is_exact: false },
            None => Subject { route, is_exact: !blocks.is_empty(), blocks },
        }
    }

    /// The blocks called `name`. If there are none, the blocks that the migration renames to `name`.
    fn declared(
        &self,
        route: &[(Vec<Item<'a>>, ModuleId)],
        kind: &str,
        labels: &[&str],
        name: &str,
    ) -> Vec<Item<'a>> {
        let all = self.blocks(route, kind, labels);
        let named = |test: &dyn Fn(&str) -> bool| -> Vec<_> {
            all.iter().copied().filter(|block| test(block.label(labels.len()))).collect()
        };
        let same = named(&|label| label == name);
        let is_regional = |label: &str| kind == "module" && names::is_regional_call(label, name);
        if same.is_empty() {
            named(&|label| names::may_become(label, name) || is_regional(label))
        } else {
            same
        }
    }

    /// The module that `route` leads to.
    fn module(&self, route: &[(Vec<Item<'a>>, ModuleId)]) -> Module<'a> {
        self.configuration.module(route.last().map_or(ModuleId(0), |(_, callee)| *callee))
    }

    /// The top-level blocks of one kind whose labels start with `labels`.
    fn blocks(&self, route: &[(Vec<Item<'a>>, ModuleId)], kind: &str, labels: &[&str]) -> Vec<Item<'a>> {
        let matches = |block: &Item<'_>| {
            block.name() == kind && labels.iter().enumerate().all(|(at, label)| block.label(at) == *label)
        };
        self.module(route).documents.into_iter().flat_map(Document::items).filter(matches).collect()
    }

    fn callee(&self, route: &Route<'a>, name: &'a str) -> Option<ModuleId> {
        let module = self.module(route);
        module.callee(module.calls.get(name)?)
    }

    pub(super) fn place_of(&self, subject: &Subject<'a>) -> Origin {
        Origin { place: subject.blocks.first().and_then(|block| self.place(block.node)), ..Origin::default() }
    }

    /// Finds where the attribute at `path` is set. If the code does not set it, the result points to the
    /// block and names no cause.
    pub(super) fn origin(&self, subject: &Subject<'a>, path: &[Value]) -> Origin {
        let Some(&block) = subject.blocks.first() else { return Origin::default() };
        let set = subject.blocks.iter().rev().find_map(|block| innermost(*block, path));
        let set = set.filter(|_| subject.is_exact);
        let mut origin = Origin { place: self.place(set.unwrap_or(block).node), ..Origin::default() };
        if let Some(start) = set.or(Some(block).filter(|_| !subject.is_exact)) {
            self.follow(start, &subject.route, &mut origin);
        }
        origin
    }

    fn place(&self, node: Node<'_>) -> Option<SourceLine> {
        let file = self.files.get(&node.document().id)?;
        // In JSON, a block's first keys are shared with its siblings.
        let start = node.as_item().and_then(|it| it.labels().next_back()).unwrap_or(node).span().start();
        Some(SourceLine { path: file.shown.clone(), line: file.lines.line(start) })
    }

    fn follow(&self, start: Item<'a>, route: &Route<'a>, origin: &mut Origin) {
        let mut queue = vec![(start, route.clone())];
        let mut seen = HashSet::new();
        let mut next = 0;
        let mut respellings = Vec::new();
        while let Some((item, route)) = queue.get(next).filter(|_| next < MAX_DEFINITIONS).cloned() {
            let Some(file) = self.files.get(&item.node.document().id) else { break };
            let lines = file.lines.line(item.node.span().start())..=file.lines.line(item.node.span().end());
            for (cause, matters) in file.causes.iter().filter(|(it, _)| lines.contains(&it.place.line)) {
                let list = if *matters { &mut origin.causes } else { &mut respellings };
                if (*matters || next == 0) && list.iter().all(|it: &Cause| it.name != cause.name) {
                    list.push(cause.clone());
                }
            }
            for node in item.value.descendants() {
                origin.uses_folder |= is_absolute_folder(node, route.is_empty());
                let definitions = Reference::of(node).map(|it| self.definitions(&it, &route));
                queue.extend(definitions.into_iter().flatten().filter(|(it, _)| seen.insert(it.node)));
            }
            next += 1;
        }
        if origin.causes.is_empty() {
            origin.causes = respellings;
        }
        origin.causes.sort_by_key(|cause| std::cmp::Reverse(cause.level));
        origin.causes.truncate(MAX_CAUSES);
    }

    /// The items that give a reference its value. Managed resources are left out, because the plan lists
    /// their changes separately.
    fn definitions(&self, reference: &Reference<'a>, route: &Route<'a>) -> Vec<(Item<'a>, Route<'a>)> {
        let within = |items: Vec<Item<'a>>, route: &[_]| -> Vec<_> {
            items.into_iter().map(|item| (item, route.to_vec())).collect()
        };
        let named = |blocks: &[Item<'a>], name| blocks.iter().filter_map(|it| it.get(name)).collect();
        match reference.target {
            Referent::Local(name) => within(named(&self.blocks(route, "locals", &[]), name), route),
            Referent::Variable(name) => {
                let given = match route.split_last() {
                    Some(((calls, _), outer)) => within(named(calls, name), outer),
                    None => {
                        let assignments = self.configuration.variable_files().flat_map(|file| file.items());
                        within(assignments.filter(|item| item.name() == name).collect(), route)
                    }
                };
                [given, within(self.declared(route, "variable", &[], name), route)].concat()
            }
            Referent::Call(name) => {
                let output = reference.attribute_steps().first().map(|step| reference.name(step));
                let Some((callee, output)) = self.callee(route, name).zip(output) else { return Vec::new() };
                let inner = [&route[..], &[(self.declared(route, "module", &[], name), callee)]].concat();
                within(self.declared(&inner, "output", &[], output), &inner)
            }
            Referent::Resource(it) if it.mode == Mode::Data => {
                within(self.declared(route, "data", &[it.type_name], it.name), route)
            }
            _ => Vec::new(),
        }
    }
}

fn causes_in(path: &Path, migration: &Migration) -> Vec<(Cause, bool)> {
    let cause = |name: &str, level, line| Cause {
        name: name.to_owned(),
        level,
        place: SourceLine { path: path.to_owned(), line },
    };
    let findings = migration.findings.iter().filter(|it| it.path == path && it.level != Level::Advice);
    let changes = migration.changes.iter().filter(|it| it.renamed_from.as_ref().unwrap_or(&it.path) == path);
    let respellings: HashSet<&str> = transforms::docs()
        .filter(|doc| matches!(doc.stage, Stage::Syntax | Stage::Repair | Stage::Polish | Stage::Stamp))
        .map(|doc| doc.name)
        .collect();
    let rewrites = changes.flat_map(|change| &change.rewrites);
    let rewrites = rewrites.map(|it| (cause(it.name, Level::Safe, it.line), !respellings.contains(it.name)));
    findings.map(|it| (cause(&it.name, it.level, it.line), true)).chain(rewrites).collect()
}

/// The innermost argument, block or entry of `block` on the way to `path`.
fn innermost<'a>(block: Item<'a>, path: &[Value]) -> Option<Item<'a>> {
    let (name, rest) = path.split_first()?;
    let is_named =
        |item: &Item<'_>| *name == item.name() || item.name() == "dynamic" && *name == item.label(0);
    let items: Vec<_> = block.items().filter(is_named).collect();
    let rest = if rest.first().is_some_and(Value::is_number) { &rest[1..] } else { rest };
    match *items {
        [only] => innermost(only, rest).or(Some(only)),
        // The plan sorts the blocks of a set differently from the code, so the index cannot select a block.
        _ => items.first().copied(),
    }
}

/// Whether `node` is the absolute path of a folder, and is used for more than reading a file.
fn is_absolute_folder(node: Node<'_>, in_root: bool) -> bool {
    let is_folder = node.function() == Some("abspath")
        || node.as_reference().is_some()
            && (matches!(node.text(), "path.cwd" | "path.root") || in_root && node.text() == "path.module");
    is_folder
        && !node
            .ancestors()
            .filter_map(Node::function)
            .any(|name| name.contains("file") || name == "basename")
}
