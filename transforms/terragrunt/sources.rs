use super::todo_lines;
use crate::Level;
use crate::analysis::Context;
use crate::analysis::terragrunt::{Settings, Unit, is_known};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::Item;
use crate::terraform::module_source::{ModuleSource, SourceKind};
use crate::terraform::terragrunt::SOURCE_TRANSFORM;

transform! {
    name: "terragrunt-source",
    stage: Structure,

    /// Reports each Terragrunt unit whose module was not migrated with it.
    ///
    /// A later run that does find the module removes the comment.
    ///
    /// ```diff
    /// @@ terraform.tfvars @@
    /// -terragrunt = {
    /// -  terraform {
    /// -    source = "/modules//network"
    /// -  }
    /// -}
    /// ```
    ///
    /// ## When it is manual
    ///
    /// | The `source` | What to do |
    /// | --- | --- |
    /// | Is remote | Pass `--vendor DIR`, which copies the module and migrates it with the unit |
    /// | Is a path in a container | Map it to a folder with `terragrunt-sources` in `tflift.toml` |
    /// | Lies outside the paths of this run | Add it to the paths |
    /// | Depends on the environment or on a command | Write the path for one run |
    ///
    /// Until then, the unit's own `.tf` files stay as they are, because they are part of that module.
    ///
    /// ## When to review
    ///
    /// The `source` has no `ref`, or names a branch, so `--vendor` copied the newest commit.
    pub(crate) struct TerragruntSource;
}

impl Transform for TerragruntSource {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        let mut resolved = Vec::new();
        let mut reported = Vec::new();
        for unit in cx.legacy_units() {
            let settings = cx.settings(unit);
            let Some(source) = settings.source() else { continue };
            let document = source.node.document();
            let mut remarks = unit.source_remarks.iter();
            let obstacle = obstacle(cx, unit, settings, source).map(|general| {
                // `--vendor` knows better why the module is missing.
                let remark = unit.module.is_none().then(|| remarks.next()).flatten();
                remark.map_or(general.into(), |it| it.message.clone())
            });
            for remark in remarks.filter(|remark| remark.level == Level::Review) {
                findings.review(source.value, Fix::none(), remark.message.clone()).headline();
            }
            match obstacle {
                // One comment is enough for a `source` that many units inherit.
                Some(_) if reported.contains(&document.id) => {}
                Some(message) => {
                    reported.push(document.id);
                    findings.manual(source.key(), message);
                }
                None => resolved.push(document),
            }
        }
        for document in resolved.into_iter().filter(|it| it.writable && !reported.contains(&it.id)) {
            let lines = todo_lines(&document.text, SOURCE_TRANSFORM).into_iter();
            findings.safe(document.root(), lines.map(|line| Fix::text(document.root(), line, "")).collect());
        }
    }
}

fn obstacle<'a>(cx: &Context<'a>, unit: &Unit, settings: Settings<'a>, source: Item<'a>) -> Option<String> {
    let text = settings.text(source.value);
    let module = unit.module.map(|module| cx.module(module));
    let problem = match module {
        Some(module) if module.was_legacy() && !module.folder.writable => {
            "this unit's module is 0.11 code, and is not being migrated. Add its folder to the paths of this run".into()
        }
        Some(module) if has_two_provider_lists(module.setting("required_providers"), module.folder) => {
            return Some(TWO_PROVIDER_LISTS.to_owned());
        }
        Some(_) if unit.files_left.is_empty() => return None,
        Some(_) => "this unit's module was migrated without the unit".into(),
        None if !is_known(&text) => "tflift cannot tell which module this names, and it may still be 0.11 code. \
                                     Write the path of the module here, and run tflift again"
            .into(),
        None if text.starts_with('/') => "there is no module at this path on this machine, so it may still be 0.11 \
                                          code. Map the path to a folder with `terragrunt-sources` in tflift.toml, \
                                          and run tflift again"
            .into(),
        None if ModuleSource(&text).kind() == SourceKind::Local => {
            "tflift could not read a module at this path. Correct the path or the module, and run tflift again".into()
        }
        None => format!(
            "the remote module `{}` may still be 0.11 code. Run tflift with `--vendor vendor` to copy and migrate it, \
             or pin a version that 1.x can load and that does not change the plan",
            ModuleSource(&text).package()
        ),
    };
    let names: Vec<_> = unit.files_left.iter().filter_map(|path| path.file_name()?.to_str()).collect();
    if names.is_empty() {
        return Some(problem);
    }
    Some(format!("{problem}. These files join that module, and are still 0.11 code: {}", names.join(", ")))
}

const TWO_PROVIDER_LISTS: &str = "this unit and its module each have a `required_providers` block, and 1.x accepts \
                                  only one. Merge the unit's block into the module's";

/// tflift 0.1.0 took a unit's own `.tf` files for a module, and gave them a `required_providers` block.
fn has_two_provider_lists<'a>(
    lists: impl Iterator<Item = Item<'a>>,
    folder: &crate::analysis::Folder,
) -> bool {
    let documents = lists.map(|list| list.node.document()).filter(|document| !document.is_override());
    let (joined, own): (Vec<_>, Vec<_>) = documents.partition(|it| folder.joined_files.contains(&it.id));
    // A unit's file replaces the module's file of the same name.
    joined.iter().any(|file| own.iter().any(|other| other.path.file_name() != file.path.file_name()))
}
