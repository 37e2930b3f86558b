//! Reports an assumption about variables that callers outside the migrated code can set, once per module.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::Path;

use super::{Findings, Fix};
use crate::analysis::values::{Mark, Value};
use crate::syntax::Item;

/// The variables that one assumption applies to, by folder and name.
#[derive(Default)]
pub(crate) struct Assumed<'a>(BTreeMap<Option<&'a OsStr>, BTreeMap<&'a str, Item<'a>>>);

impl<'a> Assumed<'a> {
    /// Adds the input variables that `value` depends on.
    pub(crate) fn about(&mut self, value: &Value<'a>) {
        for &mark in value.deep_marks().iter() {
            if let Mark::Input(variable) = mark {
                self.about_variable(variable);
            }
        }
    }

    pub(crate) fn about_variable(&mut self, block: Item<'a>) {
        let document = block.node.document();
        if document.writable {
            let folder = document.path.parent().map(Path::as_os_str);
            self.0.entry(folder).or_default().insert(block.label(0), block);
        }
    }

    /// `assumption` ends the sentence "This assumes that nothing outside this tree sets `a` or `b` ...".
    pub(crate) fn report(self, findings: &mut Findings, assumption: &str) {
        for variables in self.0.into_values() {
            let mut names: Vec<_> = variables.keys().map(|name| format!("`{name}`")).collect();
            let (Some(last), Some(first)) = (names.pop(), variables.values().next()) else { continue };
            let names = if names.is_empty() { last } else { format!("{} or {last}", names.join(", ")) };
            let message = format!("this assumes that nothing outside this tree sets {names} {assumption}");
            findings.review(first.labels().next().unwrap_or(first.node), Fix::none(), message);
        }
    }
}
