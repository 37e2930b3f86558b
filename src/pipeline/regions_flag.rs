//! Checks `--regions`. If it cannot be applied everywhere, the migration stops, because it cannot be applied
//! later, once the provider aliases have fixed names.

use std::collections::BTreeSet;

use crate::analysis::providers::Alias;
use crate::{Error, Level, Migration, Options};

fn refuse<T>(reason: String) -> Result<T, Error> {
    Err(Error::Option { flag: "--regions", reason })
}

/// Rejects a list that cannot give each region a name of its own.
pub(super) fn check(options: &Options) -> Result<(), Error> {
    let mut names = BTreeSet::new();
    for region in &options.regions {
        if region.is_empty() {
            return refuse(
                "a region name is empty; separate the names with commas, as in us-east-1,eu-west-1".into(),
            );
        }
        if !region.chars().all(|it| it.is_ascii_alphanumeric() || " -_.".contains(it)) {
            return refuse(format!(
                "{region:?} is not a valid region name; use only letters, digits, spaces, `-`, `_` and `.`"
            ));
        }
        if !names.insert(Alias::identifier(&format!("_{region}"))) {
            return refuse(format!("{region:?} is in the list twice"));
        }
    }
    Ok(())
}

/// Returns `migration`, or an error if `--regions` was given and could not be applied.
pub(super) fn check_result(migration: Migration, options: &Options) -> Result<Migration, Error> {
    if options.regions.is_empty() {
        return Ok(migration);
    }
    let named = |names: &'static [&str]| migration.findings.iter().filter(|it| names.contains(&&*it.name));
    let own = || named(&["regions", "regional-module"]);
    let nothing_done = own().next().is_none() && migration.failures.is_empty();
    let unhoisted = named(&["provider-hoisting"]).filter(|it| nothing_done && it.level == Level::Advice);
    match own().filter(|it| it.level == Level::Manual).chain(unhoisted).next() {
        Some(it) => refuse(format!("{}:{}:{}: {}", it.path.display(), it.line, it.column, it.message)),
        None if nothing_done => refuse(
            "no provider in use depends on a root module's region variable, as in \
             `alias = \"cluster-${var.region}\"`. The variable must have `region` or `location` in its name, or \
             have one of the listed regions as its value, which you can set with `--var`"
                .into(),
        ),
        None => Ok(migration),
    }
}
