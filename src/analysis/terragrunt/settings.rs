//! The settings that take effect in one unit. They may be in the language of 0.18 or in today's.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::analysis::Disk;
use crate::syntax::{Document, Item, Kind, Language, Node, Nodes, Part};
use crate::system::escape::slashed;
use crate::system::paths::{normalize, relative_to};
use crate::terraform::backend_arguments::current_name;
use crate::terraform::state_location::{ANYTHING, StateLocation, naming_arguments};
use crate::terraform::terragrunt::{DOT_FILE, PARENT_FILE, UNIT_FILE, VALUES_FILE};

#[derive(Clone, Copy)]
pub(crate) struct Settings<'a> {
    pub(crate) folder: &'a Path,
    pub(crate) own: &'a Document,
    pub(crate) parent: Option<&'a Document>,
    pub(crate) disk: &'a dyn Disk,
    /// What `get_env` reads. With `None`, its result is unknown.
    pub(crate) environment: Option<&'a BTreeMap<String, String>>,
}

/// The top-level block or argument `name` of one file.
pub(crate) fn setting<'a>(document: &'a Document, name: &str) -> Option<Item<'a>> {
    document.items().filter(|item| item.name() == name).last()
}

pub(crate) fn is_true(item: Item<'_>) -> bool {
    item.value.literal().unwrap_or(item.value.text()) == "true"
}

/// Whether a result of [`Settings::text`] has no unknown part.
pub(crate) fn is_known(text: &str) -> bool {
    !text.contains(ANYTHING)
}

/// The elements of a list, or of the lists that `concat` joins.
pub(super) fn elements(list: Node<'_>) -> Nodes<'_> {
    match list.call_to("concat") {
        Some(lists) => lists.into_iter().flat_map(elements).collect(),
        None => list.elements_or_self(),
    }
}

impl<'a> Settings<'a> {
    /// The unit's own setting, or else its parent's.
    pub(crate) fn get(&self, name: &str) -> Option<Item<'a>> {
        setting(self.own, name).or_else(|| setting(self.parent?, name))
    }

    pub(crate) fn include_path(&self) -> Option<Item<'a>> {
        setting(self.own, "include")?.get("path")
    }

    pub(crate) fn source(&self) -> Option<Item<'a>> {
        let source = |document| setting(document, "terraform")?.get("source");
        let is_set = |item: &Item<'a>| item.value.literal() != Some("");
        source(self.own).filter(is_set).or_else(|| source(self.parent?).filter(is_set))
    }

    /// The folder that Terragrunt copies to its cache to run `module`. It is the `source` up to its `//`.
    pub(crate) fn source_top<'p>(&self, module: &'p Path) -> &'p Path {
        let source = self.source().map(|source| self.text(source.value)).unwrap_or_default();
        let below = source.trim_start_matches("file://").split_once("//").map_or("", |(_, below)| below);
        let depth = Path::new(below).iter().filter(|name| *name != "." && *name != "/").count();
        module.ancestors().nth(depth).unwrap_or(module)
    }

    pub(crate) fn is_skipped(&self) -> bool {
        let exclusion = setting(self.own, "exclude").and_then(|block| block.get("if"));
        setting(self.own, "skip").or(exclusion).is_some_and(is_true)
    }

    /// The `extra_arguments` or hooks of one kind, in order. A unit's block replaces its parent's of that name.
    pub(crate) fn named_blocks(&self, kind: &str) -> Vec<Item<'a>> {
        let all_in = |document: Option<&'a Document>| -> Vec<Item<'a>> {
            let terraform = document.and_then(|document| setting(document, "terraform"));
            terraform.into_iter().flat_map(|block| block.all(kind)).collect()
        };
        let mut blocks = all_in(self.parent);
        let inherited = blocks.len();
        for block in all_in(Some(self.own)) {
            match blocks[..inherited].iter().position(|other| other.label(0) == block.label(0)) {
                Some(position) => blocks[position] = block,
                None => blocks.push(block),
            }
        }
        blocks
    }

    pub(crate) fn hooks(&self) -> Vec<Item<'a>> {
        [self.named_blocks("before_hook"), self.named_blocks("after_hook")].concat()
    }

    /// The text of each element of the list `name` in `block`.
    pub(crate) fn texts(&self, block: Item<'a>, name: &str) -> Vec<String> {
        block.get(name).into_iter().flat_map(|list| elements(list.value)).map(|it| self.text(it)).collect()
    }

    /// The folders of the units that must run before this one.
    pub(crate) fn dependencies(&self) -> Vec<PathBuf> {
        let own = setting(self.own, "dependencies");
        let replaces = own.is_some() && self.own.language == Language::Legacy;
        let inherited = self.parent.filter(|_| !replaces).and_then(|parent| setting(parent, "dependencies"));
        let paths = own.into_iter().chain(inherited).flat_map(|block| self.texts(block, "paths"));
        paths.filter(|path| is_known(path)).map(|path| normalize(&self.folder.join(path))).collect()
    }

    /// The argument `name` in the `config` of `remote_state`.
    pub(crate) fn backend_argument(&self, name: &str) -> Option<Item<'a>> {
        self.get("remote_state")?.get("config")?.get(name)
    }

    pub(crate) fn backend_kind(&self) -> Option<String> {
        Some(current_name(&self.text(self.get("remote_state")?.get("backend")?.value)).to_owned())
    }

    /// The state that `remote_state` names.
    pub(crate) fn state(&self) -> Option<StateLocation> {
        let backend = self.backend_kind()?;
        let text =
            |names: &[&str]| Some(self.text(names.iter().find_map(|it| self.backend_argument(it))?.value));
        let (last, others) = naming_arguments(&backend).split_last()?;
        let mut name = text(last)?;
        if backend == "local" {
            name = normalize(&self.folder.join(name)).to_string_lossy().into_owned();
        }
        let container = others.iter().map(|names| Vec::from_iter(text(names).filter(|it| is_known(it))));
        Some(StateLocation { container: container.collect(), backend, name })
    }

    /// The string that `node` evaluates to, with [`ANYTHING`] in place of unknown parts. No command is run.
    pub(crate) fn text(&self, node: Node<'a>) -> String {
        let part = |part: &Part| match part {
            Part::Text(run) => node.meaning(run).to_owned(),
            Part::Interpolation { expression, .. } => self.text(node.at(*expression)),
            Part::Directive(_) => ANYTHING.to_string(),
        };
        match node.kind() {
            Kind::Template(_, parts) => parts.iter().map(part).collect(),
            Kind::Bool(_) | Kind::Number => node.text().to_owned(),
            _ => self.call(node).unwrap_or_else(|| ANYTHING.to_string()),
        }
    }

    fn call(&self, call: Node<'a>) -> Option<String> {
        let is_legacy = call.document().language == Language::Legacy;
        let above = self.parent.and_then(|parent| parent.path.parent()).unwrap_or(self.folder);
        let arguments: Vec<String> = call.children().into_iter().map(|it| self.text(it)).collect();
        let path = match call.function()? {
            "get_tfvars_dir" | "get_terragrunt_dir" => self.folder.to_owned(),
            "get_parent_tfvars_dir" | "get_parent_terragrunt_dir" => above.to_owned(),
            "path_relative_to_include" => relative_to(above, self.folder),
            "path_relative_from_include" => relative_to(self.folder, above),
            "get_env" => {
                let default = arguments.get(1).map(|text| if is_legacy { text.trim() } else { text });
                let value = self.environment?.get(arguments.first()?);
                return value.map(String::as_str).or(default).map(str::to_owned);
            }
            "find_in_parent_folders" => {
                let names = match arguments.first() {
                    Some(name) if !is_known(name) => return None,
                    Some(name) => vec![name.as_str()],
                    // The parent may have been migrated before this unit.
                    None if is_legacy => vec![DOT_FILE, VALUES_FILE, PARENT_FILE],
                    None => vec![UNIT_FILE],
                };
                match self.find_above(&names) {
                    Some(found) if is_legacy => relative_to(self.folder, &found),
                    Some(found) => found,
                    None => return arguments.get(1).cloned(),
                }
            }
            _ => return None,
        };
        Some(slashed(&path).into_owned())
    }

    fn find_above(&self, names: &[&str]) -> Option<PathBuf> {
        let folders = self.folder.ancestors().skip(1);
        folders.flat_map(|folder| names.iter().map(|name| folder.join(name))).find(|it| self.disk.exists(it))
    }
}
