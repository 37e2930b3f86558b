//! Where a root keeps its state, and which states it reads through `terraform_remote_state`.

use std::path::Path;

use super::{Context, Module, normalize};
use crate::syntax::{Item, Node, Part};

/// Stands for any text, in what the code does not show. No path or key holds it.
const ANYTHING: char = '\0';

/// The arguments that name a state in each backend. The last one tells states apart; the others say
/// where it is, and are often given to `init`. Synonyms stand together.
fn naming_arguments(backend: &str) -> &'static [&'static [&'static str]] {
    match backend {
        "s3" | "oss" | "cos" => &[&["bucket"], &["key"]],
        "gcs" => &[&["bucket"], &["path", "prefix"]],
        "azure" | "azurerm" => &[&["storage_account_name"], &["container_name"], &["key"]],
        "remote" => &[&["organization"], &["workspaces"]],
        "atlas" => &[&["name"]],
        "artifactory" => &[&["repo"], &["subpath"]],
        "swift" => &[&["container", "path"]],
        "http" => &[&["address"]],
        "etcdv3" => &[&["prefix"]],
        "pg" => &[&["schema_name"]],
        "kubernetes" => &[&["namespace"], &["secret_suffix"]],
        _ => &[&["path"]],
    }
}

/// A state, as far as the code shows which.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct StateLocation {
    backend: String,
    /// The texts that each argument before the last can have; none if it is unknown.
    container: Vec<Vec<String>>,
    /// The last argument.
    name: String,
}

impl StateLocation {
    /// Its name in the backend, if all of that is known.
    pub(crate) fn exact_name(&self) -> Option<&str> {
        Some(&*self.name).filter(|name| !name.contains(ANYTHING))
    }

    /// Whether reading this can give the state at `stored`.
    pub(crate) fn may_be(&self, stored: &Self) -> bool {
        let agree = |(read, stored): (&Vec<String>, &Vec<String>)| {
            read.is_empty()
                || stored.is_empty()
                || read.iter().any(|it| stored.iter().any(|text| fits(it, text)))
        };
        self.backend == stored.backend
            && fits(&self.name, &stored.name)
            && self.container.iter().zip(&stored.container).all(agree)
    }
}

fn fits(pattern: &str, text: &str) -> bool {
    let Some((first, others)) = pattern.split_once(ANYTHING) else { return pattern == text };
    let (middle, last) = others.rsplit_once(ANYTHING).unwrap_or(("", others));
    let inside = text.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    inside
        .and_then(|it| middle.split(ANYTHING).try_fold(it, |rest, piece| Some(rest.split_once(piece)?.1)))
        .is_some()
}

impl<'a> Context<'a> {
    /// `None` where `init` is told the state's name.
    pub(crate) fn own_state(&self, root: &Module<'a>) -> Option<StateLocation> {
        let block = root.setting("backend").last();
        let backend = block.map_or("local", |block| block.label(0));
        self.locations(backend, block.map(|block| block.value), root, root).pop()
    }

    /// The states that `root` and the modules below it may read.
    pub(crate) fn states_read(&self, root: &Module<'a>) -> Vec<StateLocation> {
        let mut all = Vec::new();
        for module in self.modules_below(root) {
            for (_, source) in module.of_either_mode("terraform_remote_state") {
                let config = source.get("config").map(|config| self.behind_locals(config.value));
                let backends = source.get("backend").map(|backend| self.value(backend.value));
                for backend in backends.iter().flat_map(|backend| backend.texts()) {
                    all.extend(self.locations(backend, config, root, module));
                }
            }
        }
        all
    }

    fn behind_locals(&self, node: Node<'a>) -> Node<'a> {
        let chain = std::iter::successors(Some(node.peel()), |node| Some(self.local(*node)?.value.peel()));
        chain.take(16).last().unwrap_or(node)
    }

    fn locations(
        &self,
        backend: &str,
        config: Option<Node<'a>>,
        root: &Module<'a>,
        module: &Module<'a>,
    ) -> Vec<StateLocation> {
        let texts = |names: &&[&str]| {
            let argument =
                config.and_then(|config| config.items().rfind(|item| names.contains(&item.name())));
            let argument = argument.map(|item: Item<'a>| item.get("name").unwrap_or(item).value);
            argument.map(|node| self.patterns(node, root, module))
        };
        let Some((last, others)) = naming_arguments(backend).split_last() else { return Vec::new() };
        let container: Vec<_> = others.iter().map(|names| texts(names).unwrap_or_default()).collect();
        let default = || Vec::from_iter((backend == "local").then(|| "terraform.tfstate".to_owned()));
        let location = |name: String| StateLocation {
            backend: if backend == "azure" { "azurerm" } else { backend }.to_owned(),
            container: container.clone(),
            name: match backend {
                "local" => local_state(&root.folder.path, &name),
                // The s3 backend puts `env:/WORKSPACE/` before the key.
                _ => name
                    .strip_prefix("env:/")
                    .and_then(|rest| rest.split_once('/'))
                    .map_or(&*name, |it| it.1)
                    .to_owned(),
            },
        };
        texts(last).unwrap_or_else(default).into_iter().map(location).collect()
    }

    /// The texts that `node` is likely to have, with [`ANYTHING`] for the parts that nothing shows.
    fn patterns(&self, node: Node<'a>, root: &Module<'a>, module: &Module<'a>) -> Vec<String> {
        let (node, value) = (self.behind_locals(node), self.value(node));
        if value.is_known() {
            return value.texts().map(str::to_owned).collect();
        }
        let piece = |part: &Part| match part {
            Part::Text(run) => node.meaning(run).to_owned(),
            Part::Interpolation { expression, .. } => match node.at(*expression).text() {
                "path.module" | "abspath(path.module)" => module.folder.path.to_string_lossy().into_owned(),
                "path.root" | "path.cwd" | "abspath(path.root)" => {
                    root.folder.path.to_string_lossy().into_owned()
                }
                _ => {
                    self.value(node.at(*expression)).likely_text().map_or(ANYTHING.to_string(), str::to_owned)
                }
            },
            Part::Directive(_) => ANYTHING.to_string(),
        };
        let pattern: String = node.parts().iter().map(piece).collect();
        // What would fit every state says nothing.
        let tells = pattern.replace("terraform", "").replace("tfstate", "").contains(char::is_alphanumeric);
        value.texts().map(str::to_owned).chain(tells.then_some(pattern)).collect()
    }
}

/// The absolute path of a local state; for a workspace's, that of the default workspace.
fn local_state(root: &Path, path: &str) -> String {
    let path = normalize(&root.join(path));
    let workspaces = path.ancestors().nth(2).filter(|folder| folder.ends_with("terraform.tfstate.d"));
    workspaces
        .map_or(path.clone(), |it| it.with_file_name("terraform.tfstate"))
        .to_string_lossy()
        .into_owned()
}
