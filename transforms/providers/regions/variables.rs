//! The variables that say which regions an account has.

use super::{Refusal, Split};
use crate::analysis::{Context, Module};
use crate::rewrite::{Findings, Fix, pieces};
use crate::syntax::Item;
use crate::terraform::names;
use crate::text::spell;

fn list(regions: &[String]) -> String {
    format!("[{}]", regions.iter().map(|region| spell::quoted(region)).collect::<Vec<_>>().join(", "))
}

fn validation(condition: &str, subject: &str, regions: &[String]) -> String {
    let choices = match regions {
        [others @ .., last] if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => regions.concat(),
    };
    format!("validation {{\ncondition = {condition}\nerror_message = \"{subject} must be {choices}.\"\n}}")
}

/// Validates the region variable. An unlisted region would disable every call and destroy its resources.
pub(super) fn validate(split: &Split<'_, '_>, variable: Item<'_>) -> Fix {
    let regions = &split.cx.options.regions;
    let condition = format!("contains({}, var.{})", list(regions), split.regional.variable);
    let gap = if variable.items().next().is_some() { "\n" } else { "" };
    Fix::append(variable.value, pieces![gap, validation(&condition, "The region", regions)])
}

/// The variable for further regions, and the `locals` block, which ends with `more`.
pub(super) fn declare(split: &Split<'_, '_>, more: &[String]) -> String {
    let Split { extra, enabled, all, .. } = split;
    let regions = &split.cx.options.regions;
    let variable = split.regional.variable;
    let list = list(regions);
    let validation =
        validation(&format!("length(setsubtract(var.{extra}, {list})) == 0"), "Each extra region", regions);
    let all = if split.uses_for_each { format!("{all} = toset({list})\n") } else { String::new() };
    let more: String = more.iter().flat_map(|local| ["\n", local, "\n"]).collect();
    format!(
        "variable \"{extra}\" {{\ndescription = \"Regions to enable besides var.{variable}.\"\n\
         type = set(string)\ndefault = []\n\n{validation}\n}}\n\n\
         locals {{\n{all}{enabled} = setunion([var.{variable}], var.{extra})\n{more}}}"
    )
}

/// Checks a root that an earlier run has split. The same regions need no change, and a new one is refused.
pub(super) fn check_earlier_split<'a>(
    cx: &Context<'a>,
    root: &Module<'a>,
    findings: &mut Findings,
) -> Result<(), Refusal<'a>> {
    let extras = root.variables.iter().filter(|(name, _)| name.starts_with(names::EXTRA_REGIONS));
    let Some(validation) = extras.filter_map(|(_, variable)| variable.get("validation")).next() else {
        return Ok(());
    };
    match cx.options.regions.iter().find(|region| !validation.node.text().contains(&spell::quoted(region))) {
        Some(region) => {
            let message = format!(
                "this root is already split by region, and \"{region}\" is not one of its regions; \
                    add that region by hand"
            );
            Err((validation.key(), message))
        }
        None => {
            findings.advice(
                validation.key(),
                "this root is already split by region, so `--regions` changes nothing",
            );
            Ok(())
        }
    }
}
