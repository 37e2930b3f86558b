//! Transforms for `--providers latest`. Most apply one kind of rule from `data/upgrades.hcl`.

pub(super) mod arguments;
pub(super) mod attributes;
mod bodies;
mod conditions;
pub(super) mod lock_file;
pub(super) mod null_data_source;
pub(super) mod policy_text;
pub(super) mod reach;
pub(super) mod schema_check;
pub(super) mod split;
pub(super) mod template_provider;
#[cfg(test)]
mod tests;
pub(super) mod types;
mod uses;

use rustc_hash::FxHashSet;

use crate::analysis::{Age, Context, Declaration, Module};
use crate::migration::{Detail, Message};
use crate::rewrite::{Findings, Fix};
use crate::schema::upgrades::{self, Rule, Subject};
use crate::syntax::Node;

/// The provider that has no newer release, and whose types all move elsewhere.
const TEMPLATE: &str = "template";

/// A resource, data source or provider block whose provider this run upgrades.
struct Upgraded<'c, 'a> {
    cx: &'c Context<'a>,
    module: &'c Module<'a>,
    subject: Subject<'a>,
    declaration: &'c Declaration<'a>,
}

/// Each such block once, even if several modules link to its file.
fn upgraded<'c, 'a>(cx: &'c Context<'a>) -> Vec<Upgraded<'c, 'a>> {
    let mut all = Vec::new();
    let mut seen = FxHashSet::default();
    for module in cx.modules() {
        let mut moving = module.wiring().providers();
        moving.retain(|name, _| *name == TEMPLATE || cx.upgrade_to(module, name).is_some());
        let resources =
            module.resources.iter().map(|(it, block)| (Subject::Type(it.mode, it.type_name), block));
        let providers =
            module.wiring().blocks.iter().map(|(it, block)| (Subject::Provider(it.provider), block));
        for (subject, declaration) in resources.chain(providers) {
            if moving.contains_key(subject.provider()) && seen.insert(declaration.block.node) {
                all.push(Upgraded { cx, module, subject, declaration });
            }
        }
    }
    all
}

impl<'a> Upgraded<'_, 'a> {
    fn rules(&self) -> impl Iterator<Item = &'static Rule> {
        upgrades::rules_for(self.subject)
    }

    fn age(&self, rule: &Rule) -> Age {
        self.cx.age(self.module, self.subject.provider(), rule.release)
    }

    /// Whether the code may still need `rule`.
    fn may_need(&self, rule: &Rule) -> bool {
        !rule.is_silent || self.age(rule) != Age::Newer
    }

    /// Makes the `fix` of a rule. A silent change is only made if the code is known to be older than it.
    /// `changed` says what the release changed, as in "the value of `arn`".
    fn report(&self, rule: &Rule, at: Node<'a>, fix: Fix, changed: &str, findings: &mut Findings) {
        let provider = self.subject.provider();
        let change = format!("{provider} {}.{} changed {changed}", rule.release.0, rule.release.1);
        let message = |problem: String, help: &str| {
            Message::from(problem).with(Detail::Help, help).with(Detail::Link, rule.source)
        };
        match self.age(rule) {
            _ if fix.is_empty() => {}
            _ if !rule.is_silent => findings.safe(at, fix),
            Age::Newer => {}
            Age::Older if self.module.folder.guessed => {
                let problem = format!("{change}, and tflift kept the old one because it assumed 0.11 code");
                findings.review(at, fix, message(problem, "if it is not, pass `--from 0.12`"));
            }
            Age::Older => findings.safe(at, fix),
            Age::Mixed => {
                let problem =
                    format!("{change}, and the roots that use this module run versions on both sides");
                findings.manual(at, message(problem, "choose the value that is right for each root"));
            }
            Age::Unknown => {
                let problem =
                    format!("{change}, and tflift cannot tell which version last applied this code");
                let help = "if it was an older one, pin that version before you run tflift, which then keeps the value";
                findings.review(at, Fix::none(), message(problem, help));
            }
        }
    }

    /// Reports a change that has no exact rewrite.
    fn report_manual(&self, rule: &Rule, at: Node<'a>, problem: &str, findings: &mut Findings) {
        let message = Message::from(problem).with(Detail::Link, rule.source);
        if rule.is_silent && self.age(rule) == Age::Unknown {
            findings.review(at, Fix::none(), message);
        } else {
            findings.manual(at, message);
        }
    }
}
