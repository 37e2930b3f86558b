//! The values that the root module is given, in Terraform's order of precedence.

use std::cell::RefCell;
use std::collections::BTreeSet;

use crate::analysis::Context;
use crate::analysis::terragrunt::{self, Settings, is_known, setting};
use crate::state::configuration::ROOT;
use crate::state::{Assumption, ProcessInputs};
use crate::syntax::Node;
use crate::system::process;
use crate::terraform::names;

pub(in crate::state) struct Inputs<'a> {
    cx: &'a Context<'a>,
    inputs: ProcessInputs,
    /// The `-var` flags of a Terragrunt unit that no later variable file overrides.
    unit_flags: Vec<(String, String)>,
    /// The `TF_VAR_` settings of a Terragrunt unit.
    unit_environment: Vec<(String, String)>,
    /// The values that were used although the command line did not give them.
    assumed: RefCell<BTreeSet<Assumption>>,
}

pub(super) enum Input<'i, 'a> {
    Expression(Node<'a>),
    /// A value from `--var` or the environment.
    Raw(&'i str),
}

impl<'a> Inputs<'a> {
    pub(in crate::state) fn new(cx: &'a Context<'a>, inputs: &ProcessInputs) -> Self {
        let mut unit_flags = Vec::new();
        let mut unit_environment = Vec::new();
        if let Some(unit) = cx.estate.units.first() {
            let environment = process::environment();
            let settings = Settings { environment: Some(&environment), ..cx.settings(unit) };
            for input in settings.inputs() {
                match input {
                    terragrunt::Input::Flag(flag) => unit_flags.push((flag.name, flag.value)),
                    terragrunt::Input::File(path) => {
                        let real = cx.disk.read(&unit.folder.join(path)).map(|(real, _)| real);
                        let file = cx.estate.documents.iter().find(|it| Some(&it.path) == real.as_ref());
                        unit_flags.retain(|(name, _)| file.is_none_or(|it| setting(it, name).is_none()));
                    }
                }
            }
            for (name, entry) in settings.environment_values() {
                unit_environment.push((name.to_owned(), settings.text(entry.value)));
            }
        }
        Self { cx, inputs: inputs.clone(), unit_flags, unit_environment, assumed: RefCell::default() }
    }

    /// The value of a root variable. It may be given under the name that it had in 0.11.
    pub(super) fn variable(&self, name: &str) -> Option<Input<'_, 'a>> {
        let root = self.cx.module(ROOT);
        let is_it = |given: &str| {
            given == name || !root.variables.contains_key(given) && names::may_become(given, name)
        };
        if let Some((_, text)) = self.cx.options.vars.iter().rfind(|(given, _)| is_it(given)) {
            return Some(Input::Raw(text));
        }
        if let Some((_, text)) = self.unit_flags.iter().rfind(|(given, _)| is_it(given)) {
            return is_known(text).then_some(Input::Raw(text));
        }
        let assume = |assumption| self.assumed.borrow_mut().insert(assumption);
        for (at, file) in root.folder.variable_files.iter().enumerate().rev() {
            let document = &self.cx.estate.documents[file.0];
            if let Some(item) = document.items().filter(|item| is_it(item.name())).last() {
                if at < root.folder.automatic_variable_files {
                    assume(Assumption::VariableFile {
                        name: name.to_owned(),
                        path: self.cx.disk.display(&document.path),
                    });
                }
                return Some(Input::Expression(item.value));
            }
        }
        if let Some((_, text)) = self.unit_environment.iter().rfind(|(given, _)| is_it(given)) {
            return is_known(text).then_some(Input::Raw(text));
        }
        if let Some((given, text)) = self.inputs.variables.iter().find(|(given, _)| is_it(given)) {
            assume(Assumption::Environment { name: name.to_owned(), given_as: given.clone() });
            return Some(Input::Raw(text));
        }
        let default = root.variables.get(name)?.get("default")?;
        assume(Assumption::Default { name: name.to_owned() });
        Some(Input::Expression(default.value))
    }

    pub(super) fn workspace(&self) -> &str {
        self.inputs.workspace.as_deref().unwrap_or_else(|| {
            self.assumed.borrow_mut().insert(Assumption::DefaultWorkspace);
            "default"
        })
    }

    pub(in crate::state) fn assumptions(&self) -> Vec<Assumption> {
        self.assumed.borrow().iter().cloned().collect()
    }
}
