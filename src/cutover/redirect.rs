//! Makes each `terraform_remote_state` in a sandbox read a copy instead of the real state.
//!
//! An override file gives each block a `backend` and a `config` that look the block's own arguments up in a table.
//! So every instance of the block, and every call of its module, finds its own copy.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use super::Error;
use super::outputs::Outputs;
use super::reads::Read;
use super::survey::State;
use crate::Target;
use crate::analysis::{Declaration, Module, ModuleId};
use crate::load::{self, Reading};
use crate::schema::Mode;
use crate::state::locate::{DEFAULT_WORKSPACE, STATE};
use crate::system::{escape, threads};
use crate::terraform::backend_arguments::current_value;
use crate::text::spell::quoted;
use crate::verify::{self, Sandbox};

/// Writes the override files. `init` must have run, so that remote modules are included.
pub(super) fn install(sandbox: &Sandbox<'_>, reads: &[Read], target: Target) -> Result<(), Error> {
    let table = Table::new(sandbox, reads);
    let root = verify::paths::real(&sandbox.working_folder())?;
    threads::on_deep_stacks(|| {
        let (estate, _) = load::root(&root, &[], Reading::Migrated, target);
        for module in (0..estate.folders.len()).map(|id| Module::new(&estate, ModuleId(id))) {
            let blocks = module.of_type(Mode::Data, "terraform_remote_state");
            let text: String =
                blocks.filter_map(|(address, block)| table.redirect(address.name, block)).collect();
            // A module with an absolute source is the user's own folder, not a copy.
            if !text.is_empty() && sandbox.holds(&module.folder.path) {
                let file = verify::override_file(&module.folder.path, "tf");
                fs::write(&file, text).map_err(Error::io("write", &file))?;
            }
        }
        Ok(())
    })
}

/// Gives the copy of `source`, which has this `index`, these `outputs`.
pub(super) fn supply(
    sandbox: &Sandbox<'_>,
    index: usize,
    source: &State<'_>,
    outputs: &Outputs,
) -> Result<(), Error> {
    let state = outputs.to_state();
    let folder = copy_folder(sandbox, index);
    // A reader may name the workspace, or give the key of that workspace's state and use the default one.
    for folder in [folder.join(&source.workspace), folder] {
        fs::create_dir_all(&folder).map_err(Error::io("create", &folder))?;
        fs::write(folder.join(STATE), &state).map_err(Error::io("write in", &folder))?;
    }
    // A path that starts with `path.module` is spelled differently now, so the table does not have it.
    let stack = source.stack();
    if stack.written.is_local() {
        sandbox.write(&stack.written.local_file(&stack.root, &source.workspace), &state)?;
    }
    Ok(())
}

fn copy_folder(sandbox: &Sandbox<'_>, index: usize) -> PathBuf {
    sandbox.private("copies").join(index.to_string())
}

/// Maps each recorded read to the folder of its copy. A read of a state outside the estate maps to `""`.
struct Table {
    /// The arguments in `config` that are part of each key.
    arguments: BTreeSet<&'static str>,
    /// The table as an HCL object.
    text: String,
    /// A folder with no state in it, as an HCL string.
    nowhere: String,
}

impl Table {
    fn new(sandbox: &Sandbox<'_>, reads: &[Read]) -> Self {
        let arguments: BTreeSet<_> =
            reads.iter().flat_map(|read| read.backend.locating_arguments()).collect();
        let mut text = String::new();
        for read in reads {
            let copy = read.source.map(|index| escape::slashed(&copy_folder(sandbox, index)).into_owned());
            let copy = quoted(&copy.unwrap_or_default());
            let mut recorded = format!("{}|{}", read.backend.kind, read.workspace);
            let mut migrated = recorded.clone();
            for name in &arguments {
                let value = read.backend.text(name).unwrap_or_default();
                recorded += &format!("|{value}");
                migrated += &format!(
                    "|{}",
                    current_value(&read.backend.kind, name, value).as_deref().unwrap_or(value)
                );
            }
            for key in BTreeSet::from([recorded, migrated]) {
                text += &format!("{} = {copy}, ", quoted(&key));
            }
        }
        let nowhere = quoted(&escape::slashed(&sandbox.private("not-recorded-in-the-state")));
        Self { arguments, text: format!("{{ {text}}}"), nowhere }
    }

    /// The override for the block called `name`.
    fn redirect(&self, name: &str, block: &Declaration<'_>) -> Option<String> {
        // JSON is valid HCL too, except for quotes that it escapes inside `${ }`.
        if block.blocks().any(|it| it.node.document().is_json && it.node.text().contains("\\\"")) {
            return None;
        }
        let expression = |name| block.get(name).map(|item| format!("({}\n)", item.value.text()));
        let backend = expression("backend")?;
        let config = expression("config").unwrap_or_else(|| "{}".to_owned());
        let default = quoted(DEFAULT_WORKSPACE);
        let workspace =
            expression("workspace").map_or(default.clone(), |it| format!("coalesce({it}, {default})"));

        let values = self.arguments.iter().map(|name| format!("try(coalesce({config}.{name}), \"\")"));
        let key: Vec<String> = [backend.clone(), workspace.clone()].into_iter().chain(values).collect();
        // A read that the state does not record goes to the real backend, unless that could create a workspace.
        let unrecorded =
            format!("{workspace} == {default} || {backend} == \"local\" ? \"\" : {}", self.nowhere);
        let copy = format!("lookup({}, join(\"|\", [{}]), {unrecorded})", self.text, key.join(", "));
        Some(format!(
            "data \"terraform_remote_state\" {name} {{\n  \
               backend = ({copy} == \"\" ? {backend} : \"local\")\n  \
               config = [for tflift_copy in [{copy}] : [\n    \
                 {config},\n    \
                 {{ path = \"${{tflift_copy}}/{STATE}\", workspace_dir = tflift_copy }},\n  \
               ][tflift_copy == \"\" ? 0 : 1]][0]\n\
             }}\n",
            name = quoted(name),
        ))
    }
}
