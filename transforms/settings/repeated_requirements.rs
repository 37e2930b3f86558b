use std::collections::BTreeMap;

use super::terraform_block::{base_settings, remove_setting};
use crate::analysis::Context;
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::syntax::Item;
use crate::text::spell;

transform! {
    name: "repeated-requirements",
    stage: Structure,

    /// Combines a module's `required_providers` blocks into one, because 0.13 and later allow only one.
    ///
    /// If several blocks constrain the same provider, all of their constraints are kept.
    ///
    /// ```diff modern
    /// @@ jobs.tf @@
    ///  terraform {
    ///    required_providers {
    /// -    null = "~> 2.1"
    /// +    null   = "~> 2.1"
    /// +    random = "~> 2.2"
    ///    }
    ///  }
    /// @@ main.tf @@
    ///  terraform {
    ///    required_version = ">= 0.12"
    /// -
    /// -  required_providers {
    /// -    random = "~> 2.2"
    /// -  }
    ///  }
    /// ```
    ///
    /// ## When it is manual
    ///
    /// A block is in a file that several modules share, or two entries for one provider name different
    /// sources.
    pub(crate) struct RepeatedRequirements;
}

impl Transform for RepeatedRequirements {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for module in cx.modules() {
            let mut blocks = base_settings(module, "required_providers");
            // Prefer a `.tf` file, because `required-providers` does not edit JSON.
            blocks.sort_by_key(|block| block.node.document().is_json);
            let [kept, others @ ..] = &blocks[..] else { continue };
            let Some(second) = others.first() else { continue };
            let is_editable = |block: &Item<'_>| {
                block.value.is_object() && block.node.document().writable && !cx.is_linked(block.node)
            };
            match combine(*kept, others).filter(|_| blocks.iter().all(is_editable)) {
                Some(fix) => findings.safe(second.key(), fix),
                None => findings.manual(
                    second.key(),
                    "1.x allows only one `required_providers` block in a module. Combine the blocks, or move this \
                     one to a file named `versions_override.tf`",
                ),
            }
        }
    }
}

/// Moves the entries of `others` into `kept`. Returns `None` if two entries contradict each other.
fn combine<'a>(kept: Item<'a>, others: &[Item<'a>]) -> Option<Fix> {
    let mut by_provider: BTreeMap<&str, Vec<Item<'a>>> = BTreeMap::new();
    for entry in kept.items().chain(others.iter().flat_map(|block| block.items())) {
        by_provider.entry(entry.name()).or_default().push(entry);
    }
    let is_json = kept.node.document().is_json;
    let mut fix: Fix = others.iter().map(|block| remove_setting(*block)).collect();
    let mut moved = Vec::new();
    for (provider, entries) in by_provider {
        let value = Requirement::of(&entries)?.spelled(is_json);
        match kept.get(provider) {
            None => moved.push(spelled_entry(provider, &value, is_json)),
            Some(_) if entries.len() == 1 => {}
            Some(old) => {
                let comments: String =
                    old.value.comments().iter().flat_map(|it| [old.node.source(*it), "\n"]).collect();
                let text = comments + &spelled_entry(provider, &value, is_json);
                fix = fix.and(Fix::text(old.node, old.node.span(), text));
            }
        }
    }
    if !moved.is_empty() {
        fix = fix.and(Fix::append(kept.value, pieces![moved.join(if is_json { ", " } else { "\n" })]));
    }
    Some(fix)
}

/// All that the entries for one provider require.
#[derive(Default)]
struct Requirement<'a> {
    source: Option<&'a str>,
    constraints: Vec<&'a str>,
    aliases: Vec<&'a str>,
}

impl<'a> Requirement<'a> {
    /// Returns `None` if the entries name different sources, or hold something that 1.x rejects anyway.
    fn of(entries: &[Item<'a>]) -> Option<Self> {
        let mut all = Self::default();
        for entry in entries {
            if !entry.value.is_object() {
                add_once(&mut all.constraints, entry.value.literal()?);
            }
            for argument in entry.items() {
                match argument.name() {
                    "version" => add_once(&mut all.constraints, argument.value.literal()?),
                    "source" if all.source.is_none_or(|it| Some(it) == argument.value.literal()) => {
                        all.source = argument.value.literal();
                    }
                    "configuration_aliases" => {
                        for alias in argument.value.as_list()? {
                            add_once(&mut all.aliases, alias.text().trim_matches('"'));
                        }
                    }
                    _ => return None,
                }
            }
        }
        Some(all)
    }

    fn spelled(&self, is_json: bool) -> String {
        let version = (!self.constraints.is_empty()).then(|| spell::quoted(&self.constraints.join(", ")));
        if let (Some(version), None, []) = (&version, self.source, &self.aliases[..]) {
            return version.clone();
        }
        let alias = |name: &&str| if is_json { spell::quoted(name) } else { (*name).to_owned() };
        let aliases: Vec<_> = self.aliases.iter().map(alias).collect();
        let arguments = [
            ("source", self.source.map(spell::quoted)),
            ("version", version),
            ("configuration_aliases", (!aliases.is_empty()).then(|| format!("[{}]", aliases.join(", ")))),
        ];
        let lines: Vec<_> = arguments
            .into_iter()
            .filter_map(|(name, value)| Some(spelled_entry(name, &value?, is_json)))
            .collect();
        if is_json { format!("{{ {} }}", lines.join(", ")) } else { format!("{{\n{}\n}}", lines.join("\n")) }
    }
}

fn add_once<'a>(list: &mut Vec<&'a str>, text: &'a str) {
    if !list.contains(&text) {
        list.push(text);
    }
}

fn spelled_entry(name: &str, value: &str, is_json: bool) -> String {
    if is_json { format!("{}: {value}", spell::quoted(name)) } else { format!("{name} = {value}") }
}
