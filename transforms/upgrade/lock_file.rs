use crate::analysis::{Context, Module};
use crate::rewrite::{FileChange, Findings, Fix, Transform, transform};
use crate::syntax::{Document, FileKind, Language};
use crate::text::{Edit, Span};

transform! {
    name: "latest-lock-file",
    stage: Upgrade,
    switch: Latest,

    /// Removes the upgraded providers from `.terraform.lock.hcl`, so that a plain `init` installs today's versions.
    ///
    /// `init -upgrade` would do that too, but it would also move every other provider.
    ///
    /// ```diff modern
    /// @@ main.tf @@
    ///  resource "random_pet" "name" {}
    /// @@ versions.tf @@
    ///  terraform {
    ///    required_providers {
    ///      random = {
    ///        source  = "hashicorp/random"
    /// -      version = "~> 2.2"
    /// +      version = "~> 3.6"
    ///      }
    ///    }
    ///  }
    /// @@ .terraform.lock.hcl @@
    /// -provider "example.com/hashicorp/random" {
    /// -  version = "2.2.1"
    /// -}
    /// -
    ///  provider "example.com/hashicorp/time" {
    ///    version = "0.9.2"
    ///  }
    /// ```
    pub(crate) struct LockFile;
}

impl Transform for LockFile {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for module in cx.modules() {
            let first = module.settings.first().map(|block| block.node);
            let Some(at) = first.or(module.documents.first().map(|it| it.root())) else { continue };
            let units = cx.units_of(module).map(|unit| &unit.folder);
            for folder in units.chain([&module.folder.path]) {
                let change = unlocked(cx, module, &folder.join(".terraform.lock.hcl"));
                findings.safe(at, change.map_or_else(Fix::none, Fix::file));
            }
        }
    }
}

fn unlocked<'a>(cx: &Context<'a>, module: &Module<'a>, path: &std::path::Path) -> Option<FileChange> {
    let (path, before) = cx.disk.read(path).filter(|(real, _)| cx.disk.is_writable(real))?;
    let mut lock = Document::new(path.clone(), FileKind::Configuration, &before);
    lock.parse(Language::Modern).ok()?;
    let upgraded = cx.upgrades_below(module);
    let is_upgraded =
        |address: &str| upgraded.iter().any(|name| address.ends_with(&format!("/hashicorp/{name}")));
    let removal = |span: Span| {
        let next = lock.text.len() - lock.text[span.end()..].trim_start().len();
        Edit::text(Span::new(span.start(), next), "")
    };
    let edits: Vec<Edit> =
        lock.items().filter(|it| is_upgraded(it.label(0))).map(|it| removal(it.node.span())).collect();
    (!edits.is_empty()).then(|| FileChange::Write {
        path,
        before: Some(before),
        after: lock.saved_with(&edits),
    })
}
