//! What a unit hands to its module: variable files, `-var` flags, `TF_VAR_` settings and copied code.

use std::path::{Path, PathBuf};

use super::settings::{Settings, elements, is_known};
use crate::syntax::{Item, Node};
use crate::system::paths::normalize;
use crate::terraform::terragrunt::lists_commands;

/// Paths and values may have unknown parts, as [`Settings::text`] describes.
pub(crate) enum Input<'a> {
    File(String),
    Flag(Flag<'a>),
}

/// A `-var` flag.
pub(crate) struct Flag<'a> {
    pub(crate) name: String,
    pub(crate) value: String,
    /// The `extra_arguments` block that has the flag.
    pub(crate) block: Item<'a>,
    /// The element `"-var"`, unless it is part of `assignment`.
    pub(crate) keyword: Option<Node<'a>>,
    pub(crate) assignment: Node<'a>,
}

impl<'a> Settings<'a> {
    /// The `extra_arguments` blocks that apply to `plan` or `apply`.
    fn plan_arguments(&self) -> Vec<Item<'a>> {
        let plans = |command: Node<'a>| {
            command.peel().function().is_some_and(lists_commands)
                || matches!(command.literal(), Some("plan" | "apply"))
        };
        let mut blocks = self.named_blocks("extra_arguments");
        blocks.retain(|block| {
            block.get("commands").is_some_and(|it| elements(it.value).into_iter().any(plans))
        });
        blocks
    }

    /// The files and flags in the order in which Terraform gets them. The last one wins.
    pub(crate) fn inputs(&self) -> Vec<Input<'a>> {
        let mut inputs = Vec::new();
        for block in self.plan_arguments() {
            let mut words = block.get("arguments").into_iter().flat_map(|list| elements(list.value));
            while let Some(word) = words.next() {
                inputs.extend(self.input(block, word, &mut words));
            }
            for list in ["required_var_files", "optional_var_files"] {
                inputs.extend(self.texts(block, list).into_iter().map(Input::File));
            }
        }
        inputs
    }

    fn input(
        &self,
        block: Item<'a>,
        word: Node<'a>,
        rest: &mut impl Iterator<Item = Node<'a>>,
    ) -> Option<Input<'a>> {
        let text = self.text(word);
        let flag = text.strip_prefix('-')?.trim_start_matches('-');
        let name = flag.split('=').next().filter(|name| matches!(*name, "var" | "var-file"))?;
        let joined = flag[name.len()..].strip_prefix('=');
        let assignment = if joined.is_some() { word } else { rest.next()? };
        let operand = joined.map_or_else(|| self.text(assignment), str::to_owned);
        if name == "var-file" {
            return Some(Input::File(operand));
        }
        let (name, value) = operand.split_once('=').filter(|(name, _)| is_known(name))?;
        let keyword = joined.is_none().then_some(word);
        Some(Input::Flag(Flag { name: name.trim().into(), value: value.into(), block, keyword, assignment }))
    }

    pub(crate) fn flags(&self) -> Vec<Flag<'a>> {
        let flag = |input| if let Input::Flag(flag) = input { Some(flag) } else { None };
        self.inputs().into_iter().filter_map(flag).collect()
    }

    /// The variables that `env_vars` sets, each with its entry. They lose to every file and flag.
    pub(crate) fn environment_values(&self) -> Vec<(&'a str, Item<'a>)> {
        let maps = self.plan_arguments().into_iter().filter_map(|block| block.get("env_vars"));
        let entries = maps.flat_map(Item::items);
        entries.filter_map(|entry| Some((entry.name().strip_prefix("TF_VAR_")?, entry))).collect()
    }

    /// The files that `hook` copies into the folder in which it runs. `None` if it does anything else.
    pub(crate) fn copied_by(&self, hook: Item<'a>) -> Option<Vec<PathBuf>> {
        let mut words = self.texts(hook, "execute");
        words.retain(|word| !word.starts_with('-'));
        if let [shell, script] = &words[..]
            && (shell.ends_with("sh") && !script.contains([';', '&', '|', '$', '`', '\n', '>']))
        {
            let unquoted = script.split_whitespace().map(|word| word.trim_matches(['"', '\'']));
            words = unquoted.filter(|word| !word.starts_with('-')).map(str::to_owned).collect();
        }
        let [program, files @ .., target] = &words[..] else { return None };
        let target = normalize(&self.folder.join(target));
        let is_new_name = target.parent() == Some(self.folder) && target.extension().is_some();
        let copies = Path::new(program).ends_with("cp") && (target == self.folder || is_new_name);
        copies.then(|| files.iter().map(|file| normalize(&self.folder.join(file))).collect())
    }
}
