//! What `tflift.toml` says that Terraform is given in a root module.

use std::collections::BTreeSet;

use super::{Context, Declaration, Module};
use crate::syntax::{FileId, Node};

/// The default is that of a module with no `[[states]]` entry.
#[derive(Clone, Debug, Default)]
pub(crate) struct StateInputs {
    /// The `-backend-config` arguments of each way to initialize the root. Empty if it has no entry.
    pub(crate) inits: Vec<Vec<InitArgument>>,
    /// The `-var` values of all its states, as name and value.
    pub(crate) vars: Vec<(String, String)>,
    /// Whether the entries name variable files, and each of them was read.
    pub(crate) knows_variable_files: bool,
    /// The variables whose `-var` value depends on workspaces that only the backend knows.
    pub(crate) unknown_vars: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) enum InitArgument {
    File(FileId),
    Setting { name: String, value: String },
}

impl StateInputs {
    /// Each file once.
    pub(crate) fn backend_files(&self) -> impl Iterator<Item = FileId> {
        self.inits.iter().flatten().filter_map(InitArgument::file).collect::<BTreeSet<_>>().into_iter()
    }
}

impl InitArgument {
    pub(crate) fn file(&self) -> Option<FileId> {
        if let Self::File(file) = self { Some(*file) } else { None }
    }
}

impl<'a> Context<'a> {
    /// The values that `-var` gives to variables of `root`, from the command line and from `tflift.toml`.
    pub(crate) fn var_flags(
        &self,
        root: &Module<'a>,
    ) -> impl Iterator<Item = &'a (String, String)> + use<'a> {
        let flags = &self.options.vars;
        let kept = root.folder.state_inputs.vars.iter().filter(|it| flags.iter().all(|flag| flag.0 != it.0));
        self.units_of(root).flat_map(|unit| &unit.values).chain(kept).chain(flags)
    }

    /// Whether the `[[states]]` entries of `root` show every value of this variable.
    pub(crate) fn is_configured(
        &self,
        root: &Module<'a>,
        variable: &Declaration<'a>,
        is_scalar: bool,
    ) -> bool {
        let inputs = &root.folder.state_inputs;
        let name = variable.block.label(0);
        if inputs.unknown_vars.iter().any(|unknown| unknown == name) {
            return false;
        }
        // The text of a list or a map is not evaluated.
        if inputs.vars.iter().any(|(given, _)| given == name) {
            return is_scalar;
        }
        inputs.knows_variable_files
            && (root.assignments.contains_key(name) || variable.get("default").is_some())
    }

    /// The value that `init` gives to the backend argument with one of these `names`. The last one wins.
    pub(super) fn init_setting<'i>(&self, init: &'i [InitArgument], names: &[&str]) -> Option<&'i str>
    where
        'a: 'i,
    {
        init.iter().rev().find_map(|argument| match argument {
            InitArgument::Setting { name, value } => names.contains(&&**name).then_some(&**value),
            InitArgument::File(file) => {
                let item = self.backend_file(*file).items().rfind(|item| names.contains(&item.name()))?;
                item.get("name").unwrap_or(item).value.literal()
            }
        })
    }

    /// The body of a `-backend-config` file.
    pub(crate) fn backend_file(&self, file: FileId) -> Node<'a> {
        self.estate.documents[file.0].root()
    }
}
