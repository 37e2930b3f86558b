use crate::analysis::Context;
use crate::migration::{Message, Repetition};
use crate::rewrite::{Findings, Transform, transform};

transform! {
    name: "sensitive-arguments",
    stage: Stamp,
    switch: Skippable,

    /// Reports the resources that the first plan updates only to mark a value as sensitive.
    ///
    /// 1.x records in the state which arguments hold a secret, and 0.11 did not. Where a secret feeds an
    /// argument that the provider's schema does not mark, the first plan shows an update in place with no
    /// value changed. Applying it is harmless. Do not silence it with `nonsensitive()`, which shows the secret.
    ///
    /// ```diff
    ///  resource "random_password" "admin" {
    ///    length = 12
    ///  }
    ///
    ///  resource "null_resource" "rotate" {
    ///    triggers = {
    /// -    password = "${sha1(random_password.admin.result)}"
    /// +    password = sha1(random_password.admin.result)
    ///    }
    ///  }
    /// ```
    pub(crate) struct SensitiveArguments;
}

impl Transform for SensitiveArguments {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for module in cx.modules().filter(|module| module.was_legacy() && cx.has_secrets()) {
            let managed = module.resources.iter().filter(|(_, resource)| resource.block.name() == "resource");
            let marked: Vec<_> = managed
                .filter_map(|(address, resource)| Some((address, cx.newly_marked(resource)?)))
                .collect();
            let Some((_, first)) = marked.first() else { continue };
            let addresses: Vec<_> = marked.iter().map(|(address, _)| format!("`{address}`")).collect();
            let message = Message {
                problem: "the first plan updates some resources in place, only to mark a value as sensitive, which is safe".into(),
                subjects: vec![format!("{} in {}", addresses.join(", "), cx.shown_folder(&module.folder.path))],
                repetition: Repetition::InSummary,
                ..Message::default()
            };
            findings.advice(first.key(), message);
        }
    }
}
