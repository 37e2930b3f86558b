//! The strings that an expression can produce, even if parts are unknown, and the files that they name.

use std::path::{Path, PathBuf};

use smallvec::smallvec;

use super::legacy::{old_type, sprintf};
use super::{Context, Module, Reference, Referent};
use crate::syntax::{Node, Nodes, Part};
use crate::system::paths::normalize;

/// Stands for an unknown part of a string. Unicode reserves this character for internal use.
pub(crate) const HOLE: char = '\u{FDD0}';

/// The most strings kept for one expression. A single [`HOLE`] stands for all others.
const MAX_SPELLINGS: usize = 64;
/// Limits the work on one expression, which could otherwise double with each local.
const MAX_STEPS: usize = 2000;

const ARCHIVES: [&str; 6] = ["gz", "jar", "p12", "pfx", "tgz", "zip"];

/// The files that a path expression can refer to.
#[derive(Clone, Debug, Default)]
pub(crate) struct Paths {
    /// Absolute, without `.` and `..`. They need not exist.
    pub(crate) known: Vec<PathBuf>,
    /// Whether every likely value of the expression is known.
    pub(crate) complete: bool,
}

impl<'a> Context<'a> {
    /// The likely strings of `node`, with [`HOLE`] for unknown parts. `path.*` values become absolute paths.
    pub(crate) fn spellings(&self, node: Node<'a>) -> Vec<String> {
        self.spell(node, &mut MAX_STEPS.clone())
    }

    fn spell(&self, node: Node<'a>, steps: &mut usize) -> Vec<String> {
        let value = self.value(node);
        let node = node.peel();
        let folders = |modules: Vec<&Module<'a>>| {
            modules.into_iter().map(|module| module.folder.path.to_string_lossy().into_owned()).collect()
        };
        *steps = steps.saturating_sub(1);
        let mut texts: Vec<String> = match Reference::of(node).map(|reference| reference.target) {
            _ if *steps == 0 => vec![HOLE.into()],
            _ if value.is_known() => value.texts().map(Into::into).collect(),
            Some(Referent::Builtin("path", "module")) => folders(self.modules_of(node).collect()),
            Some(Referent::Builtin("path", _)) => folders(self.working_modules(node)),
            _ => self
                .spell_parts(node, steps)
                .unwrap_or_else(|| value.texts().map(Into::into).chain([HOLE.into()]).collect()),
        };
        texts.sort_unstable();
        texts.dedup();
        if texts.len() > MAX_SPELLINGS {
            texts.splice(MAX_SPELLINGS.., [HOLE.into()]);
        }
        texts
    }

    fn spell_parts(&self, node: Node<'a>, steps: &mut usize) -> Option<Vec<String>> {
        let sources =
            self.sources(node).or_else(|| node.call_to("abspath")).or_else(|| self.configured(node));
        if let Some(sources) = sources {
            return Some(sources.into_iter().flat_map(|source| self.spell(source, steps)).collect());
        }
        if let Some(arguments) = node.call_to("format") {
            let spelled = arguments.iter().map(|argument| self.spell(*argument, steps)).collect();
            let format = |texts: Vec<String>| {
                let typed = arguments.iter().map(|it| old_type(*it)).zip(texts.iter().map(String::as_str));
                sprintf::format(texts.first()?, &typed.skip(1).collect::<Vec<_>>())
            };
            return combinations(spelled).into_iter().map(format).collect();
        }
        let part = |part: &Part| match part {
            Part::Text(run) => vec![node.meaning(run).to_owned()],
            Part::Interpolation { expression, .. } => self.spell(node.at(*expression), steps),
            Part::Directive(_) => vec![HOLE.into()],
        };
        let parts: Vec<_> = node.parts().iter().map(part).collect();
        (!parts.is_empty()).then(|| combinations(parts).iter().map(|texts| texts.concat()).collect())
    }

    /// If `node` reads a resource attribute that the configuration sets, the value that it is set to.
    fn configured(&self, node: Node<'a>) -> Option<Nodes<'a>> {
        let reference = Reference::of(node)?;
        let [attribute] = reference.rest else { return None };
        Some(smallvec![self.resource(&reference)?.get(reference.name(attribute))?.value])
    }

    /// The modules whose folder can be Terraform's working directory when it evaluates `node`.
    fn working_modules(&self, node: Node<'a>) -> Vec<&Module<'a>> {
        self.modules_of(node).flat_map(|module| self.uncalled_ancestors(module)).collect()
    }

    /// The files that the expression `path` names.
    pub(crate) fn paths(&self, path: Node<'a>) -> Paths {
        let is_known = |text: &String| !text.contains(HOLE) && self.can_resolve(text);
        let (known, unknown): (Vec<_>, Vec<_>) = self.spellings(path).into_iter().partition(is_known);
        let named = known.iter().filter(|text| !text.is_empty());
        let mut known: Vec<_> = named.flat_map(|text| self.resolve(path, text)).collect();
        known.sort_unstable();
        known.dedup();
        Paths { known, complete: unknown.is_empty() }
    }

    fn can_resolve(&self, text: &str) -> bool {
        !text.starts_with('~') && !self.disk.leaves_copy(Path::new(text))
    }

    /// The absolute paths that `text`, a value of the expression `path`, stands for.
    fn resolve(&self, path: Node<'a>, text: &str) -> Vec<PathBuf> {
        if Path::new(text).is_absolute() {
            return vec![normalize(Path::new(text))];
        }
        self.working_modules(path).iter().map(|base| normalize(&base.folder.path.join(text))).collect()
    }

    /// The files that fit a partly unknown path, such as `"env/${terraform.workspace}.tpl"`.
    pub(crate) fn matching_files(&self, path: Node<'a>) -> Vec<PathBuf> {
        let spellings = self.spellings(path);
        let partial = spellings
            .iter()
            .filter(|text| text.contains(HOLE) && !text.starts_with(HOLE) && self.can_resolve(text));
        let patterns = partial.flat_map(|text| self.resolve(path, text));
        let mut files: Vec<_> = patterns.filter_map(|pattern| self.files_like(&pattern)).flatten().collect();
        files.sort_unstable();
        files.dedup();
        files
    }

    /// The files that match `pattern`, in which a [`HOLE`] is part of a name. `None` if the pattern is outside
    /// the paths to migrate, or so vague that it fits every file of a module.
    fn files_like(&self, pattern: &Path) -> Option<Vec<PathBuf>> {
        let has_hole = |path: &Path| path.to_string_lossy().contains(HOLE);
        let top = pattern.ancestors().take_while(|path| has_hole(path)).last()?;
        let folder = top.parent()?;
        let is_any_name = pattern.strip_prefix(folder).ok()?.to_str()?.chars().all(|it| it == HOLE);
        let is_module = || self.all_modules().iter().any(|module| module.folder.path == folder);
        if !self.disk.is_writable(top) || is_any_name && is_module() {
            return None;
        }
        let pieces: Vec<_> = pattern.to_str()?.split(HOLE).map(regex_lite::escape).collect();
        let regex = regex_lite::Regex::new(&format!("^{}$", pieces.join(r"[^/\\]*"))).ok()?;
        let mut files = self.disk.files_below(folder);
        files.retain(|file| regex.is_match(&file.to_string_lossy()));
        Some(files)
    }

    /// The real path and the contents of each readable file that `path` refers to.
    pub(crate) fn contents(&self, path: Node<'a>) -> impl Iterator<Item = (PathBuf, Vec<u8>)> {
        self.paths(path).known.into_iter().filter_map(|path| self.disk.read(&path))
    }

    /// Whether the file is not UTF-8, so that `file()` fails in 1.x. A missing file is judged by its extension.
    pub(crate) fn is_binary(&self, path: Node<'a>) -> bool {
        let has_archive_name =
            |text: &String| text.rsplit_once('.').is_some_and(|(_, end)| ARCHIVES.contains(&end));
        let mut contents = self.contents(path).peekable();
        match contents.peek() {
            Some(_) => contents.any(|(_, bytes)| str::from_utf8(&bytes).is_err()),
            None => self.spellings(path).iter().any(has_archive_name),
        }
    }
}

/// Each way to pick one string from each list. Stops at one over the limit, so callers can see it was hit.
fn combinations(lists: Vec<Vec<String>>) -> Vec<Vec<String>> {
    lists.into_iter().fold(vec![Vec::new()], |mut picked, texts| {
        if let [only] = texts.as_slice() {
            picked.iter_mut().for_each(|picked| picked.push(only.clone()));
            return picked;
        }
        let longer = picked.iter().flat_map(|picked| {
            texts.iter().map(move |text| picked.iter().chain([text]).cloned().collect::<Vec<_>>())
        });
        longer.take(MAX_SPELLINGS + 1).collect()
    })
}
