//! Finds what `--regions` applies to: a root's region variable, and the providers that depend on it.

use std::collections::{BTreeMap, BTreeSet};

use super::{Obstacle, ProviderName};
use crate::analysis::{Context, Declaration, Module, Reference, Referent};
use crate::syntax::{Item, Node};

/// The part of a root that exists once for each region.
pub(crate) struct Regional<'a> {
    pub(crate) variable: &'a str,
    pub(crate) providers: BTreeMap<ProviderName<'a>, Declaration<'a>>,
    /// The module calls that are passed one of the regional providers.
    pub(crate) calls: BTreeMap<&'a str, Declaration<'a>>,
}

impl<'a> Module<'a> {
    /// Every object that `nodes` refer to, directly or through locals.
    pub(crate) fn targets_read(&self, nodes: impl IntoIterator<Item = Node<'a>>) -> Vec<Referent<'a>> {
        let mut pending: Vec<_> = nodes.into_iter().collect();
        let mut found = Vec::new();
        let mut seen = rustc_hash::FxHashSet::default();
        while let Some(node) = pending.pop() {
            for Reference { target, .. } in node.descendants().filter_map(Reference::of) {
                if !seen.insert(target) {
                    continue;
                }
                found.push(target);
                if let Referent::Local(name) = target {
                    pending.extend(self.locals.get(name).map(|local| local.value));
                }
            }
        }
        found
    }
}

/// The variables behind the reference `kind.name`: the variable itself, or those that a local reads.
pub(crate) fn variables_read<'a>(module: &Module<'a>, kind: &str, name: &str) -> Vec<&'a str> {
    match kind {
        "var" => module.variables.get_key_value(name).map(|(name, _)| *name).into_iter().collect(),
        _ => variables_in(module, module.locals.get(name).map(|local| local.value)),
    }
}

fn variables_in<'a>(module: &Module<'a>, node: Option<Node<'a>>) -> Vec<&'a str> {
    let name = |target| if let Referent::Variable(name) = target { Some(name) } else { None };
    module.targets_read(node).into_iter().filter_map(name).collect()
}

impl<'a> Context<'a> {
    /// The values of a root's variable from `--var` and variable files, or else its default.
    fn given_values(&self, root: &Module<'a>, variable: &str) -> Vec<(&'a str, Option<Item<'a>>)> {
        let flags =
            self.var_flags(root).filter(|(name, _)| name == variable).map(|(_, text)| (&**text, None));
        let of_item = |item: Item<'a>| Some((item.value.literal().filter(|it| !it.is_empty())?, Some(item)));
        let files = root.assignments.get(variable).into_iter().flatten().copied().filter_map(of_item);
        let given: Vec<_> = flags.chain(files).collect();
        let default = || root.variables.get(variable).and_then(|it| it.get("default")).and_then(of_item);
        if given.is_empty() { default().into_iter().collect() } else { given }
    }

    fn is_listed(&self, region: &str) -> bool {
        self.options.regions.iter().any(|listed| listed == region)
    }

    /// Ranks a variable as the root's region: whether it has a value in `--regions`, then whether it is named
    /// `region`. `None` if it does not look like a region.
    pub(crate) fn region_rank(&self, root: &Module<'a>, variable: &str) -> Option<(bool, bool)> {
        let declaration = root.variables.get(variable)?;
        let is_collection = |item: Item<'_>| item.value.is_object() || item.value.as_list().is_some();
        let is_string = !declaration.get("default").is_some_and(is_collection)
            && declaration
                .get("type")
                .is_none_or(|ty| matches!(ty.value.text().trim_matches('"'), "string" | "any"));
        let is_listed = self.given_values(root, variable).iter().any(|(value, _)| self.is_listed(value));
        let is_named = ["region", "location"].iter().any(|word| variable.to_lowercase().contains(word));
        let is_root = root.is_root() || !root.folder.path.parent().is_some_and(|it| it.ends_with("modules"));
        (is_root && is_string && (is_listed || is_named)).then_some((is_listed, variable == "region"))
    }

    /// Finds the part of the uncalled module `root` that exists once for each region.
    pub(crate) fn regional(&self, root: &Module<'a>) -> Result<Option<Regional<'a>>, (Node<'a>, Obstacle)> {
        let wiring = root.wiring();
        // Each variable that a provider's alias reads, or else one that an aliased 0.11 block reads.
        let candidates = |by_alias: bool| -> Vec<_> {
            let variables = |name: &ProviderName<'a>, block: &Declaration<'a>| match &name.alias {
                Some(alias) if by_alias => alias
                    .references()
                    .into_iter()
                    .flat_map(|(kind, name)| variables_read(root, kind, name))
                    .collect(),
                Some(_) if root.was_legacy() => variables_in(root, Some(block.block.node)),
                _ => Vec::new(),
            };
            let pairs =
                wiring.blocks.iter().flat_map(|it| variables(it.0, it.1).into_iter().map(move |v| (v, it)));
            pairs
                .filter_map(|(variable, block)| Some((self.region_rank(root, variable)?, variable, block)))
                .collect()
        };
        let mut ranked = candidates(true);
        if ranked.is_empty() {
            ranked = candidates(false);
        }
        let best = ranked.iter().map(|(rank, ..)| *rank).max();
        let chosen: Vec<_> = ranked.into_iter().filter(|(rank, ..)| Some(*rank) == best).collect();
        let Some(&(_, variable, (_, first))) = chosen.first() else { return Ok(None) };
        let variables: BTreeSet<String> = chosen.iter().map(|(_, name, _)| format!("`var.{name}`")).collect();
        if variables.len() > 1 {
            let variables = Vec::from_iter(variables).join(" and ");
            return Err((
                first.block.key(),
                format!("{variables} each select a provider, but only one variable can be the region"),
            ));
        }
        if let Some((value, item)) =
            self.given_values(root, variable).into_iter().find(|it| !self.is_listed(it.0))
        {
            let at = item.map_or(first.block.key(), |item| item.node);
            return Err((
                at,
                format!(
                    "`var.{variable}` is \"{value}\", which is not in the list of regions; add it to `--regions`"
                ),
            ));
        }
        let providers: BTreeMap<_, _> =
            chosen.into_iter().map(|(.., it)| (it.0.clone(), it.1.clone())).collect();
        let is_regional =
            |call: &str| wiring.passes(call).iter().any(|pass| providers.contains_key(&pass.outer));
        let calls =
            root.calls.iter().filter(|it| is_regional(it.0)).map(|it| (*it.0, it.1.clone())).collect();
        Ok(Some(Regional { variable, providers, calls }))
    }
}
