use std::collections::BTreeSet;
use std::path::PathBuf;

use rustc_hash::FxHashSet;

use crate::analysis::{Address, Context, Declaration, Module};
use crate::rewrite::{FileChange, Findings, Fix, Transform, pieces, transform};
use crate::syntax::{Document, Item};
use crate::terraform::names;

transform! {
    name: "override-additions",
    stage: Structure,

    /// Moves a block that overrides nothing out of its override file.
    ///
    /// 0.11 adds such a block to the module. 1.x rejects an override that has no original block.
    ///
    /// ```diff
    /// @@ main.tf @@
    ///  resource "random_pet" "name" {}
    /// @@ dev_override.tf @@
    ///  resource "random_pet" "name" {
    ///    length = 1
    ///  }
    /// -
    /// -resource "random_pet" "spare" {}
    /// @@ dev.tf @@
    /// +resource "random_pet" "spare" {}
    /// ```
    ///
    /// 1.x also wants each required argument in the original block, even if an override sets it. A `null` is
    /// added there, which the override replaces.
    ///
    /// ## When to review
    ///
    /// Override files are often generated, or ignored by git. Treat the new file in the same way.
    pub(crate) struct OverrideAdditions;
}

impl Transform for OverrideAdditions {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        let mut created = FxHashSet::default();
        for module in cx.modules().filter(|module| module.was_legacy()) {
            let overridden = module.resources.values().chain(module.calls.values());
            for declaration in overridden.filter(|it| !it.overrides.is_empty()) {
                findings.safe(declaration.block.key(), add_required(cx, module, declaration));
            }
            for document in module.documents.iter().filter(|document| document.is_override()) {
                let added: Vec<_> =
                    document.items().filter(|block| overrides_nothing(module, *block)).collect();
                let Some(first) = added.first() else { continue };
                let is_all = added.len() == document.items().count();
                let is_linked = document.path.parent() != Some(&module.folder.path)
                    || cx.modules_of(first.node).count() > 1;
                if is_linked || document.is_json && !is_all {
                    for block in added {
                        findings.manual(
                            block.key(),
                            "1.x rejects a block in an override file that overrides nothing; move this \
                             block to an ordinary file",
                        );
                    }
                    continue;
                }
                let path = ordinary_path(document, |path| created.contains(path) || cx.disk.exists(path));
                let message = format!(
                    "1.x rejects a block in an override file that overrides nothing, so such blocks \
                     were moved to {}; if git ignores the override file or a script generates it, do \
                     the same for the new file",
                    cx.disk.display(&path).display()
                );
                created.insert(path.clone());
                let fix = if is_all {
                    Fix::file(FileChange::Rename { file: document.id, path })
                } else {
                    move_to(path, &added)
                };
                findings.review(first.key(), fix, message);
            }
        }
    }
}

/// Adds the required arguments that only an override sets to the original block.
fn add_required<'a>(cx: &Context<'a>, module: &Module<'a>, declaration: &Declaration<'a>) -> Fix {
    let block = declaration.block;
    let is_required = |name: &str| match module.callee(declaration) {
        Some(callee) if block.name() == "module" => {
            cx.module(callee).variables.get(name).is_some_and(|variable| variable.get("default").is_none())
        }
        _ => {
            cx.body_schema(block).and_then(|it| it.field(name)).is_some_and(|it| it.required && !it.is_block)
        }
    };
    let overriding = declaration.overrides.iter().flat_map(|it| it.items()).map(Item::name);
    let missing: BTreeSet<_> =
        overriding.filter(|name| block.get(name).is_none() && is_required(name)).collect();
    if missing.is_empty() {
        return Fix::none();
    }
    let (line, gap): (fn(&str) -> String, _) = if block.node.document().is_json {
        (|name| format!("\"{name}\": null"), ", ")
    } else {
        (|name| format!("{name} = null # Set in an override file."), "\n")
    };
    Fix::append(block.value, pieces![missing.into_iter().map(line).collect::<Vec<_>>().join(gap)])
}

fn overrides_nothing<'a>(module: &Module<'a>, block: Item<'a>) -> bool {
    let declaration = match block.name() {
        "variable" => module.variables.get(block.label(0)),
        "output" => module.outputs.get(block.label(0)),
        "module" => module.calls.get(block.label(0)),
        // 0.11 cannot override a local.
        "locals" => return block.items().next().is_some() && !module.folder.guessed,
        _ => Address::of(block).and_then(|address| module.resources.get(&address)),
    };
    declaration.is_some_and(|declaration| declaration.block == block)
}

/// The path for the moved blocks: `dev.tf` for `dev_override.tf`, or `additions.tf` if that is taken.
fn ordinary_path(document: &Document, is_taken: impl Fn(&PathBuf) -> bool) -> PathBuf {
    let name = document.path.file_name().unwrap_or_default().to_string_lossy();
    let stem = name.rsplit_once("_override").map(|(stem, _)| stem);
    let stem = stem.filter(|stem| !stem.is_empty() && !stem.ends_with("override") && *stem != "versions");
    let extension = if document.is_json { "tf.json" } else { "tf" };
    let path = |stem: &str| document.path.with_file_name(format!("{stem}.{extension}"));
    let own = stem.map(path).filter(|path| !is_taken(path));
    own.unwrap_or_else(|| path(&names::free("additions", |stem| is_taken(&path(stem)))))
}

fn move_to(path: PathBuf, blocks: &[Item<'_>]) -> Fix {
    let texts: Vec<_> = blocks.iter().map(|block| block.node.source(block.span_with_comments())).collect();
    let created = Fix::file(FileChange::Create { path, text: texts.join("\n\n") + "\n" });
    blocks.iter().map(|block| Fix::cut(block.node, block.span_with_comments())).fold(created, Fix::and)
}
