//! Where a root keeps its state, and which states it reads through `terraform_remote_state`.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::values::Value;
use super::{Address, Context, Declaration, InitArgument, Module};
use crate::schema::Mode;
use crate::syntax::{Item, Node, Part};
use crate::system::paths::normalize;
use crate::terraform::backend_arguments::current_name;
use crate::terraform::state_index::StateRead;
use crate::terraform::state_location::{ANYTHING, StateLocation, naming_arguments};

/// A `backend` block or a `terraform_remote_state` data source.
#[derive(Clone, Copy)]
pub(crate) struct Backend<'a> {
    /// The string that names the backend type, such as `"s3"`.
    pub(crate) kind: Node<'a>,
    /// The block body or the `config` expression with the backend's arguments.
    pub(crate) settings: Option<Node<'a>>,
    pub(crate) is_remote_state: bool,
}

pub(crate) fn backends<'a>(module: &Module<'a>) -> Vec<Backend<'a>> {
    let own = module.setting("backend").filter_map(|block| {
        Some(Backend { kind: block.labels().next()?, settings: Some(block.value), is_remote_state: false })
    });
    let read = module.of_type(Mode::Data, "terraform_remote_state").filter_map(|(_, state)| {
        let settings = state.get("config").map(|config| config.value.peel());
        Some(Backend { kind: state.get("backend")?.value, settings, is_remote_state: true })
    });
    own.chain(read).collect()
}

impl<'a> Context<'a> {
    /// The expressions that a backend's arguments come from, found by following locals and `merge`.
    pub(crate) fn backend_parts(&self, backend: Backend<'a>) -> Vec<Node<'a>> {
        let mut parts = Vec::new();
        let mut seen = FxHashSet::default();
        let mut pending = Vec::from_iter(backend.settings);
        while let Some(node) = pending.pop().map(Node::peel) {
            if !seen.insert(node) {
                continue;
            }
            if let Some(local) = self.local(node) {
                pending.push(local.value);
            } else if let Some(maps) = node.call_to("merge") {
                pending.extend(maps.into_iter().rev());
            } else {
                parts.push(node);
            }
        }
        parts
    }

    /// The parts of `backend` in `module`, once for each set of `-backend-config` files that `init` adds to them.
    pub(crate) fn backend_variants(&self, module: &Module<'a>, backend: Backend<'a>) -> Vec<Vec<Node<'a>>> {
        let parts = self.backend_parts(backend);
        let inits = &module.folder.state_inputs.inits;
        if backend.is_remote_state || inits.is_empty() {
            return vec![parts];
        }
        let with_files = |init: &Vec<InitArgument>| {
            let files = init.iter().filter_map(InitArgument::file).map(|file| self.backend_file(file));
            parts.iter().copied().chain(files).collect()
        };
        inits.iter().map(with_files).collect()
    }

    /// Where `root` stores its states. Empty if neither the backend block nor `tflift.toml` names one.
    pub(crate) fn own_states(&self, root: &Module<'a>) -> Vec<StateLocation> {
        let of_units: Vec<_> = self.units_of(root).filter_map(|unit| self.settings(unit).state()).collect();
        if !of_units.is_empty() {
            return of_units;
        }
        let block = root.setting("backend").last();
        let backend = block.map_or("local", |block| block.label(0));
        let with =
            |init: &[InitArgument]| self.locations(backend, block.map(|it| it.value), init, root, root).pop();
        match root.folder.state_inputs.inits.as_slice() {
            [] => Vec::from_iter(with(&[])),
            inits => inits.iter().filter_map(|init| with(init)).collect(),
        }
    }

    /// The remote states of `root` and the modules below it.
    pub(crate) fn states_read(&self, root: &Module<'a>) -> Vec<StateRead> {
        let mut all = Vec::new();
        for module in self.modules_below(root) {
            let sources = module.of_either_mode("terraform_remote_state");
            all.extend(sources.map(|(_, source)| self.state_read(source, root, module)));
        }
        all
    }

    /// What the remote state `source` of `module` reads when Terraform runs in `root`.
    pub(super) fn state_read(
        &self,
        source: &Declaration<'a>,
        root: &Module<'a>,
        module: &Module<'a>,
    ) -> StateRead {
        let config = source.get("config").map(|config| self.resolve_locals(config.value));
        let backend = source.get("backend").map_or_else(Value::unknown, |backend| self.value(backend.value));
        StateRead {
            address: Address::of(source.block).map(|address| address.to_string()).unwrap_or_default(),
            backend: backend.likely_text().map(|backend| current_name(backend).to_owned()),
            locations: backend
                .texts()
                .flat_map(|backend| self.locations(backend, config, &[], root, module))
                .collect(),
        }
    }

    fn resolve_locals(&self, node: Node<'a>) -> Node<'a> {
        let chain = std::iter::successors(Some(node.peel()), |node| Some(self.local(*node)?.value.peel()));
        chain.take(16).last().unwrap_or(node)
    }

    fn locations(
        &self,
        backend: &str,
        config: Option<Node<'a>>,
        init: &[InitArgument],
        root: &Module<'a>,
        module: &Module<'a>,
    ) -> Vec<StateLocation> {
        let texts = |names: &&[&str]| {
            if let Some(given) = self.init_setting(init, names) {
                return Some(vec![given.to_owned()]);
            }
            let argument =
                config.and_then(|config| config.items().rfind(|item| names.contains(&item.name())));
            let argument = argument.map(|item: Item<'a>| item.get("name").unwrap_or(item).value);
            argument.map(|node| self.patterns(node, root, module))
        };
        let Some((last, others)) = naming_arguments(backend).split_last() else { return Vec::new() };
        let container: Vec<_> = others.iter().map(|names| texts(names).unwrap_or_default()).collect();
        let default = || Vec::from_iter((backend == "local").then(|| "terraform.tfstate".to_owned()));
        let location = |name: String| StateLocation {
            backend: current_name(backend).to_owned(),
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

    /// The likely strings that `node` evaluates to, with [`ANYTHING`] in place of unknown parts.
    fn patterns(&self, node: Node<'a>, root: &Module<'a>, module: &Module<'a>) -> Vec<String> {
        let value = self.value(node);
        let node = self.resolve_locals(node);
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
        // Drop a pattern such as `*/terraform.tfstate`, which would match nearly every state.
        let is_specific =
            pattern.replace("terraform", "").replace("tfstate", "").contains(char::is_alphanumeric);
        value.texts().map(str::to_owned).chain(is_specific.then_some(pattern)).collect()
    }
}

/// The absolute path of a local state. Every workspace maps to the default workspace's path.
fn local_state(root: &Path, path: &str) -> String {
    let path = normalize(&root.join(path));
    let workspaces = path.ancestors().nth(2).filter(|folder| folder.ends_with("terraform.tfstate.d"));
    workspaces
        .map_or(path.clone(), |it| it.with_file_name("terraform.tfstate"))
        .to_string_lossy()
        .into_owned()
}
