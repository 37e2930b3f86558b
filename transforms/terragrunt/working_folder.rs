use std::path::{Path, PathBuf};

use super::{add_to_terraform_block, append};
use crate::analysis::terragrunt::{Settings, is_known, setting};
use crate::analysis::{Context, Module};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::syntax::{Item, Node};
use crate::system::escape::slashed;
use crate::system::paths::{normalize, relative_to};
use crate::text::spell;

transform! {
    name: "terragrunt-working-folder",
    stage: Structure,

    /// Keeps a unit's files and its local state in reach, now that Terraform always runs in `.terragrunt-cache`.
    ///
    /// Terragrunt 0.18 ran a unit without a `source` in its own folder. Today only that folder is copied to the
    /// cache. So a unit that reaches above it gets a `source` that holds all it needs, and a local state gets an
    /// absolute path.
    ///
    /// ```diff
    /// @@ main.tf @@
    ///  terraform {
    ///    required_version = ">= 1.0"
    ///    backend "local" {}
    ///  }
    /// @@ terraform.tfvars @@
    /// -terragrunt = {}
    /// @@ terragrunt.hcl @@
    /// +terraform {
    /// +  exclude_from_copy = ["terraform.tfstate*"]
    /// +}
    /// +
    /// +remote_state {
    /// +  backend = "local"
    /// +
    /// +  config = {
    /// +    path = "${get_terragrunt_dir()}/terraform.tfstate"
    /// +  }
    /// +}
    /// ```
    ///
    /// ## When to review
    ///
    /// A hook on `init-from-module` now runs in the unit's folder, and no longer in the cache. Check that it does
    /// the same there. A plain `cp` is not reported.
    ///
    /// ## When it is manual
    ///
    /// - The unit has a `source` and no absolute path for its local state, so the state lies in
    ///   `.terragrunt-cache`. Move it out, and name its new place in `remote_state`.
    /// - The unit has no `source`, so 0.18 never ran its hook on `init-from-module`. Today it does.
    pub(crate) struct WorkingFolder;
}

const STATE: &str = "terraform.tfstate";
const WORKSPACES: &str = "terraform.tfstate.d";

impl Transform for WorkingFolder {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for unit in cx.legacy_units() {
            let settings = cx.settings(unit);
            let module = unit.module.map(|module| cx.module(module));
            let state = LocalState::of(settings, module);
            let is_moved = settings.own.new_path.is_some();
            match (settings.source(), module) {
                (Some(source), _) if state.is_some() && !settings.is_skipped() => {
                    let message = "this unit's state is local and has no absolute path, so it lies in \
                                   .terragrunt-cache, where today's Terragrunt may not find it. Move the state out, \
                                   and give its absolute path in `remote_state`";
                    findings.manual(source.key(), message);
                }
                (None, Some(module)) if is_moved => {
                    findings.safe(settings.own.root(), keep_in_reach(cx, settings, module, state));
                }
                _ => {}
            }
            if is_moved {
                check_hooks(settings, findings);
            }
        }
    }
}

fn check_hooks(settings: Settings<'_>, findings: &mut Findings) {
    for hook in settings.hooks() {
        if !settings.texts(hook, "commands").iter().any(|command| command == "init-from-module") {
            continue;
        }
        if settings.source().is_none() {
            let message = "Terragrunt 0.18 did not run this hook for a unit without a `source`, and today's does. \
                           Move the hook to the units that need it";
            findings.manual(hook.key(), message);
        } else if settings.copied_by(hook).is_none() {
            let message = "a hook on `init-from-module` now runs in the unit's folder, and no longer in \
                           .terragrunt-cache; check that this command does the same there";
            findings.review(hook.key(), Fix::none(), message);
        }
    }
}

/// A local state whose path starts from the folder in which Terraform runs.
struct LocalState {
    path: String,
    workspaces: String,
    /// Whether the module has a `backend` block.
    has_block: bool,
}

impl LocalState {
    fn of<'a>(settings: Settings<'a>, module: Option<&Module<'a>>) -> Option<Self> {
        let block = module.and_then(|module| module.setting("backend").last());
        let kind = settings
            .backend_kind()
            .or_else(|| module.map(|_| block.map_or("local", |it| it.label(0)).into()));
        let argument = |name: &str, default: &str| {
            let item = settings.backend_argument(name).or_else(|| block?.get(name));
            item.map_or_else(|| default.to_owned(), |item| settings.text(item.value))
        };
        let path = argument("path", STATE);
        // `extra_arguments` may name the state too.
        let arguments = settings.named_blocks("extra_arguments").into_iter();
        let is_given = arguments
            .flat_map(|block| settings.texts(block, "arguments"))
            .any(|word| word.starts_with("-state=/") || word.starts_with("-backend-config=path=/"));
        let is_relative = is_known(path.get(..1).unwrap_or_default()) && Path::new(&path).is_relative();
        (kind? == "local" && is_relative && !is_given).then(|| Self {
            path,
            workspaces: argument("workspace_dir", WORKSPACES),
            has_block: block.is_some(),
        })
    }
}

fn keep_in_reach<'a>(
    cx: &Context<'a>,
    settings: Settings<'a>,
    module: &Module<'a>,
    state: Option<LocalState>,
) -> Fix {
    let top = top_of_reach(cx, settings, module);
    let below = relative_to(&top, settings.folder);
    let below = slashed(&below);
    let mut arguments = Vec::new();
    if top != settings.folder {
        let up = relative_to(settings.folder, &top);
        arguments.push(format!("source = {}", spell::quoted(&format!("{}//{below}", slashed(&up)))));
    }
    // Terraform would offer to replace the state with a copy that it finds in the cache.
    if state.is_some() {
        let mut copies = vec![spell::quoted(&format!("{STATE}*"))];
        copies.extend((top != settings.folder).then(|| spell::quoted(&format!("{below}/{STATE}*"))));
        arguments.push(format!("exclude_from_copy = [{}]", copies.join(", ")));
    }
    let arguments = arguments.join("\n");
    let block = setting(settings.own, "terraform");
    let mut fix = match block.filter(|block| block.items().next().is_some()) {
        _ if arguments.is_empty() => Fix::none(),
        Some(block) => Fix::prepend(block.value, pieces![arguments, "\n"]),
        None => add_to_terraform_block(settings.own, &arguments),
    };
    if let Some(empty) = block.and_then(|block| block.get("source")).filter(|_| top != settings.folder) {
        fix = fix.and(Fix::remove(empty.node));
    }
    fix.and(state.map_or_else(Fix::none, |state| pin_state(cx, settings, &state)))
}

fn pin_state<'a>(cx: &Context<'a>, settings: Settings<'a>, state: &LocalState) -> Fix {
    let in_unit = |name: &str, default: &str| {
        let path = match settings.backend_argument(name) {
            Some(item) if item.value.text().starts_with('"') => item.value.text()[1..].to_owned(),
            Some(item) => format!("${{{}}}\"", item.value.text()),
            None => format!("{}\"", spell::in_quotes(default)),
        };
        format!("{name} = \"${{get_terragrunt_dir()}}/{path}\n")
    };
    let mut config = in_unit("path", &state.path);
    let has_workspaces = state.workspaces != WORKSPACES || cx.disk.exists(&settings.folder.join(WORKSPACES));
    if has_workspaces && Path::new(&state.workspaces).is_relative() {
        config += &in_unit("workspace_dir", &state.workspaces);
    } else if let Some(absolute) = settings.backend_argument("workspace_dir") {
        config += &format!("{}\n", absolute.node.text());
    }
    if let Some(own) = setting(settings.own, "remote_state").and_then(|block| block.get("config")) {
        let comments = own.value.comments().into_iter();
        let comments: String = comments.map(|comment| format!("{}\n", own.node.source(comment))).collect();
        return Fix::text(own.value, own.value.span(), format!("{{\n{comments}{config}}}"));
    }
    let generate =
        "generate = {\npath = \"terragrunt_backend.tf\"\nif_exists = \"overwrite_terragrunt\"\n}\n\n";
    let generate = if state.has_block { "" } else { generate };
    let gap = if settings.own.text.trim().is_empty() { "\n" } else { "" };
    append(
        settings.own,
        &format!("{gap}remote_state {{\nbackend = \"local\"\n\n{generate}config = {{\n{config}}}\n}}"),
    )
}

/// The lowest folder that holds the unit, and all that it reaches by relative paths.
fn top_of_reach<'a>(cx: &Context<'a>, settings: Settings<'a>, root: &Module<'a>) -> PathBuf {
    let mut reached = Vec::new();
    for module in cx.modules_below(root).into_iter().filter(|module| !module.folder.installed) {
        reached.push(module.folder.path.clone());
        for string in module.documents.iter().flat_map(|document| document.nodes()) {
            let base =
                if string.text().contains("path.module") { &module.folder.path } else { settings.folder };
            if !is_backend_argument(string) && !is_module_source(string) {
                reached.extend(string.texts().flat_map(|(_, text)| folders_above(base, text)));
            }
        }
    }
    let values = root.folder.variable_files.iter().flat_map(|file| cx.estate.documents[file.0].nodes());
    reached.extend(values.filter_map(Node::literal).flat_map(|text| folders_above(settings.folder, text)));
    for block in [settings.named_blocks("extra_arguments"), settings.hooks()].concat() {
        let words = block.items().flat_map(|list| settings.texts(block, list.name()));
        reached.extend(words.flat_map(|word| folders_above(settings.folder, &word)));
    }
    reached.retain(|path| cx.disk.exists(path));
    let holds_all = |folder: &&Path| reached.iter().all(|path| path.starts_with(folder));
    settings.folder.ancestors().find(holds_all).unwrap_or(settings.folder).to_owned()
}

fn is_backend_argument(string: Node<'_>) -> bool {
    string.top_item().is_some_and(|block| block.name() == "terraform")
}

fn is_module_source(string: Node<'_>) -> bool {
    let is_source =
        |item: Item<'_>| item.name() == "source" && item.parent().is_some_and(|it| it.name() == "module");
    string.enclosing_item().is_some_and(is_source)
}

/// For each path in `text` that starts with `../`, the first file or folder that it names above `base`.
fn folders_above(base: &Path, text: &str) -> Vec<PathBuf> {
    let words = text
        .split([' ', '\n', '=', '"', '\''])
        .map(|word| word.trim_start_matches("./").trim_start_matches('/'));
    let first_named = |word: &str| {
        let steps = word.split('/').take_while(|step| *step == "..").count();
        let start: PathBuf = word.split('/').take(steps + 1).collect();
        (steps > 0).then(|| normalize(&base.join(start)))
    };
    words.filter_map(first_named).collect()
}
