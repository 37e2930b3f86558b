//! One finding a module for an assumption about the values that come from outside the tree.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::Path;

use super::{Findings, Fix};
use crate::analysis::values::{Mark, Value};
use crate::syntax::Item;

/// The variables that one assumption is about, by folder and name.
#[derive(Default)]
pub(crate) struct Assumed<'a>(BTreeMap<Option<&'a OsStr>, BTreeMap<&'a str, Item<'a>>>);

impl<'a> Assumed<'a> {
    /// Adds the variables through which other values can reach `value`.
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
            self.0
                .entry(document.path.parent().map(Path::as_os_str))
                .or_default()
                .insert(block.label(0), block);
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
