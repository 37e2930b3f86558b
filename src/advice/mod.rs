//! The advisories of `data/advisories.hcl`. Each is a transform that only reports.

mod catalog;
mod sites;
#[cfg(test)]
mod tests;
mod triggers;

use catalog::{ADVISORIES, Advisory, Release};
use sites::Site;

use crate::analysis::{Context, Module, Versioned};
use crate::migration::{Detail, Message};
use crate::rewrite::{Described, Findings, Transform, TransformDoc};
use crate::terraform::version::Constraint;

pub(crate) fn all() -> impl Iterator<Item = &'static dyn Transform> {
    ADVISORIES.iter().map(|advisory| advisory as &dyn Transform)
}

impl Described for Advisory {
    fn doc(&self) -> &'static TransformDoc {
        self.doc
    }
}

impl Transform for Advisory {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        if self.only_for.is_some_and(|target| target != cx.options.target) {
            return;
        }
        let modules = cx.modules().filter(|module| !self.migrated || module.was_legacy());
        for module in modules.filter(|module| self.upgraded || !cx.is_upgraded(module)) {
            for site in self.on.iter().flat_map(|subject| sites::find(cx, module, *subject)) {
                let hits = self.trigger.hits(cx, module, &site);
                if hits.is_empty() {
                    continue;
                }
                let affected = self.affected(cx, module, &site);
                if affected.is_empty() {
                    continue;
                }
                for (at, name) in hits {
                    let message = self.message(&site, name, &affected);
                    let message = if self.once { message.once() } else { message };
                    if self.is_manual { findings.manual(at, message) } else { findings.advice(at, message) }
                }
            }
        }
    }
}

impl Advisory {
    /// The advisory's version ranges that `module` can run on.
    fn affected<'a>(&self, cx: &Context<'a>, module: &Module<'a>, site: &Site<'a>) -> Vec<&Release> {
        let releases = self.releases.iter().filter(|release| {
            release.provider.is_none_or(|provider| site.program == Versioned::Provider(provider))
        });
        if self.pinned {
            let pin = original_constraint(module, site.program);
            return releases
                .filter(|it| it.versions.limit.is_some_and(|fixed| !pin.allows_from(fixed)))
                .collect();
        }
        let allowed = cx.releases(module, site.program);
        if self.also_allows.as_ref().is_some_and(|older| !allowed.include(older)) {
            return Vec::new();
        }
        releases.filter(|release| allowed.include(&release.versions)).collect()
    }

    fn message(&self, site: &Site<'_>, name: &str, affected: &[&Release]) -> Message {
        let problem = self.problem.replace("{block}", &format!("`{}`", site.address)).replace("{name}", name);
        let mut message = Message::from(problem).with(Detail::Help, self.help);
        for release in affected {
            let effect = format!("with {}, {}", release.of(site.program), release.effect);
            message = message.with(Detail::Note, effect).with(Detail::Link, release.source);
        }
        match self.note {
            Some(note) => message.with(Detail::Note, note),
            None => message,
        }
    }
}

/// The provider constraints that the module had before the migration. Those that tflift adds are left out,
/// because the transform that adds them reports them.
fn original_constraint(module: &Module<'_>, program: Versioned<'_>) -> Constraint {
    let Versioned::Provider(provider) = program else { return Constraint::default() };
    let was_there = |text: &&str| {
        module
            .documents
            .iter()
            .filter_map(|it| it.original.as_ref())
            .any(|it| it.contains(&format!("\"{text}\"")))
    };
    let pins = module.provider_versions(provider).filter_map(|item| item.value.literal()).filter(was_there);
    pins.filter_map(Constraint::parse).fold(Constraint::default(), Constraint::and)
}
