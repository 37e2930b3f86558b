//! The values that the root module is given, in Terraform's order of precedence.

use std::cell::RefCell;
use std::collections::BTreeSet;

use crate::analysis::Context;
use crate::state::ProcessInputs;
use crate::state::configuration::ROOT;
use crate::syntax::Node;
use crate::terraform::names;

pub(in crate::state) struct Inputs<'a> {
    cx: &'a Context<'a>,
    inputs: ProcessInputs,
    /// What has been read without having been named on the command line.
    assumed: RefCell<BTreeSet<String>>,
}

pub(super) enum Input<'i, 'a> {
    Expression(Node<'a>),
    /// From `--var` or the environment.
    Raw(&'i str),
}

impl<'a> Inputs<'a> {
    pub(in crate::state) fn new(cx: &'a Context<'a>, inputs: &ProcessInputs) -> Self {
        Self { cx, inputs: inputs.clone(), assumed: RefCell::default() }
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
        let assume = |source: &str| self.assumed.borrow_mut().insert(format!("var.{name} from {source}"));
        for (at, file) in root.folder.variable_files.iter().enumerate().rev() {
            let document = &self.cx.estate.documents[file.0];
            if let Some(item) = document.items().filter(|item| is_it(item.name())).last() {
                if at < root.folder.automatic_variable_files {
                    assume(&self.cx.disk.display(&document.path).to_string_lossy());
                }
                return Some(Input::Expression(item.value));
            }
        }
        if let Some((given, text)) = self.inputs.variables.iter().find(|(given, _)| is_it(given)) {
            assume(&format!("TF_VAR_{given}"));
            return Some(Input::Raw(text));
        }
        let default = root.variables.get(name)?.get("default")?;
        assume("its default");
        Some(Input::Expression(default.value))
    }

    pub(super) fn workspace(&self) -> &str {
        self.inputs.workspace.as_deref().unwrap_or_else(|| {
            self.assumed
                .borrow_mut()
                .insert("the default workspace, as TF_WORKSPACE names no other".to_owned());
            "default"
        })
    }

    pub(in crate::state) fn assumptions(&self) -> Vec<String> {
        self.assumed.borrow().iter().cloned().collect()
    }
}
