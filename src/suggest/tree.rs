//! The modules of a repository, and the files around them that may hold settings or variables.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::fold;
use crate::analysis::{Module, ModuleId};
use crate::load;
use crate::runner::Environment;
use crate::state::locate::{DEFAULT_WORKSPACE, Locator};
use crate::syntax::{Document, FileKind, Item, read_either};
use crate::system::{escape, files, paths};
use crate::terraform::state_location::naming_arguments;

/// The arguments of a block or a file. A value that is not a plain string is given as an empty one.
pub(super) type Arguments = BTreeMap<String, String>;

pub(super) struct Tree {
    pub(super) top: PathBuf,
    /// The folders that hold Terraform code.
    pub(super) modules: BTreeSet<PathBuf>,
    /// The other files, including those that git ignores.
    files: BTreeSet<PathBuf>,
}

/// A root module with a backend block.
pub(super) struct Root {
    pub(super) folder: PathBuf,
    pub(super) backend: String,
    pub(super) arguments: Arguments,
    pub(super) locator: Locator,
    variables: BTreeSet<String>,
    reads_workspace: bool,
}

impl Root {
    /// `None` if the module in `folder` has no backend block.
    pub(super) fn read(folder: &Path, environment: &Environment) -> Option<Self> {
        let (estate, _) = load::root(folder, &[], load::Reading::AsWritten, crate::Target::Terraform);
        let module = Module::new(&estate, ModuleId(0));
        let block = module.setting("backend").last()?;
        let mentions = |word| estate.documents.iter().any(|document| document.text.contains(word));
        Some(Self {
            folder: folder.to_owned(),
            backend: block.label(0).to_owned(),
            arguments: arguments(block.items()),
            locator: Locator::new(&module, environment),
            variables: module.variables.keys().map(|name| (*name).to_owned()).collect(),
            reads_workspace: mentions("terraform.workspace") || mentions("terraform.env"),
        })
    }

    /// The path of `file`, as an entry for this root spells it.
    pub(super) fn path_to(&self, file: &Path) -> String {
        fold::literal(&escape::slashed(&paths::relative_to(&self.folder, file)))
    }

    /// The arguments that name a state in this backend, except those that `is_set`.
    pub(super) fn missing_arguments(&self, is_set: impl Fn(&str) -> bool) -> Vec<&'static str> {
        // These backends have a default for the name of a state.
        if ["local", "pg"].contains(&&*self.backend) {
            return Vec::new();
        }
        let missing =
            naming_arguments(&self.backend).iter().filter(|names| !names.iter().any(|it| is_set(it)));
        missing.filter_map(|names| names.last().copied()).collect()
    }
}

impl Tree {
    pub(super) fn read(top: &Path) -> Self {
        let mut tree = Self { top: top.to_owned(), modules: BTreeSet::new(), files: BTreeSet::new() };
        for folder in load::folders(top) {
            for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
                let name = entry.file_name().to_string_lossy().into_owned();
                if name.starts_with('.') || !entry.path().is_file() {
                    continue;
                }
                if name.trim_end_matches(".json").ends_with(".tf") {
                    tree.modules.insert(folder.clone());
                } else {
                    tree.files.insert(entry.path());
                }
            }
        }
        tree
    }

    /// The path of `module` from the top.
    pub(super) fn name_of(&self, module: &Path) -> String {
        escape::slashed(&paths::relative_to(&self.top, module)).into_owned()
    }

    /// The files at and below `folder` that `root` may use: those in no other module, unless that lies above it.
    pub(super) fn files_for<'a>(
        &'a self,
        root: &'a Root,
        folder: &'a Path,
    ) -> impl Iterator<Item = &'a Path> {
        let below = self.files.range(folder.to_owned()..).take_while(move |file| file.starts_with(folder));
        below.map(PathBuf::as_path).filter(move |file| {
            let owner = file.ancestors().find(|folder| self.modules.contains(*folder));
            owner.is_none_or(|owner| root.folder.starts_with(owner))
        })
    }

    /// The root's folder, and then each folder above it up to the top.
    pub(super) fn outwards<'a>(&'a self, root: &'a Root) -> impl Iterator<Item = &'a Path> {
        root.folder.ancestors().take_while(|folder| folder.starts_with(&self.top))
    }

    /// The variable files nearest to `root` that are named `ENV.tfvars` or lie in a folder named `ENV`.
    pub(super) fn variable_files(&self, root: &Root, env: &str) -> Vec<PathBuf> {
        for folder in self.outwards(root) {
            let is_for_env = |file: &&Path| {
                let parent = file.strip_prefix(folder).ok().and_then(Path::parent);
                variables_stem(file) == Some(env) || parent.is_some_and(|parent| parent.ends_with(env))
            };
            let mut files: Vec<&Path> = self.files_for(root, folder).filter(is_for_env).collect();
            files.retain(|file| sets_variables(root, file));
            // Files in several folders are meant for several roots, and nothing says which is this one's.
            if files.iter().any(|file| file.parent() != files[0].parent()) {
                files.retain(|file| {
                    root.folder.file_name().is_some_and(|name| file.iter().any(|it| it == name))
                });
                return files.into_iter().map(Path::to_owned).collect();
            }
            if !files.is_empty() {
                return files.into_iter().map(Path::to_owned).collect();
            }
        }
        Vec::new()
    }

    /// A path with `{workspace}`, if the root seems to have one variable file for each workspace.
    pub(super) fn workspace_variable_file(&self, root: &Root) -> Option<String> {
        let files: Vec<&Path> =
            self.files_for(root, &root.folder).filter(|file| sets_variables(root, file)).collect();
        let selected = root.locator.selected_workspace().filter(|name| name != DEFAULT_WORKSPACE);
        let named =
            files.iter().find(|file| selected.is_some() && variables_stem(file) == selected.as_deref());
        let are_alternatives = files.len() > 1 && files.iter().all(|file| file.parent() == files[0].parent());
        let file = named.or(files.first().filter(|_| root.reads_workspace && are_alternatives))?;
        let name = file.file_name()?.to_str()?;
        let ending = name.strip_prefix(variables_stem(file)?)?;
        Some(format!("{}{{workspace}}{ending}", root.path_to(file).strip_suffix(name)?))
    }
}

/// The name of a variable file without its ending.
fn variables_stem(file: &Path) -> Option<&str> {
    file.file_name()?.to_str()?.trim_end_matches(".json").strip_suffix(".tfvars")
}

/// Whether `file` is a variable file that sets a variable of `root`, and that Terraform does not load by itself.
fn sets_variables(root: &Root, file: &Path) -> bool {
    let Some(stem) = variables_stem(file) else { return false };
    let is_automatic =
        file.parent() == Some(&root.folder) && (stem == "terraform" || stem.ends_with(".auto"));
    !is_automatic
        && !super::backend_files::is_named_for_backend(&paths::relative_to(&root.folder, file))
        && assignments(file).keys().any(|name| root.variables.contains(name))
}

/// The top-level arguments of `file`. Empty if it cannot be read.
pub(super) fn assignments(file: &Path) -> Arguments {
    let bytes = files::read(file).unwrap_or_default();
    let mut document = Document::new(file.to_owned(), FileKind::Variables, &bytes);
    read_either(&mut document).map(|()| arguments(document.items())).unwrap_or_default()
}

fn arguments<'a>(items: impl Iterator<Item = Item<'a>>) -> Arguments {
    items.map(|item| (item.name().to_owned(), item.value.literal().unwrap_or_default().to_owned())).collect()
}
