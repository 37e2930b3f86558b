//! Reports an assumption about variables that callers outside the migrated code can set, once for the tree.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::Path;

use super::{Findings, Fix};
use crate::analysis::Context;
use crate::analysis::values::{Mark, Value};
use crate::migration::{Detail, Message};
use crate::syntax::Item;
use crate::text::listing;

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

    /// `assumption` ends the sentence "This assumes that nothing outside this tree sets these variables ...".
    pub(crate) fn report(self, cx: &Context<'a>, findings: &mut Findings, assumption: &str, help: &str) {
        let problem =
            format!("this assumes that nothing outside this tree sets these variables {assumption}");
        for (folder, variables) in self.0 {
            let (Some(folder), Some(first)) = (folder, variables.values().next()) else { continue };
            let names = listing(variables.keys().map(|name| format!("`{name}`")), usize::MAX);
            let subject = format!("{names} in {}", cx.shown_folder(Path::new(folder)));
            let message = Message::from(&*problem).with(Detail::Help, help).about(subject);
            findings.review(first.labels().next().unwrap_or(first.node), Fix::none(), message);
        }
    }
}
