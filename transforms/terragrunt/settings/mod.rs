mod backend;
mod inheritance;

use crate::analysis::Context;
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::syntax::{Document, Item, Node, Part};

transform! {
    name: "terragrunt-settings",
    stage: Structure,

    /// Keeps the meaning of the Terragrunt settings that changed after 0.18.
    ///
    /// ```diff
    /// @@ terraform.tfvars @@
    /// -terragrunt = {
    /// -  remote_state {
    /// -    backend = "s3"
    /// -
    /// -    config {
    /// -      lock_table = "locks"
    /// -    }
    /// -  }
    /// -}
    /// @@ root.hcl @@
    /// +remote_state {
    /// +  backend = "s3"
    /// +
    /// +  config = {
    /// +    dynamodb_table = "locks"
    /// +  }
    /// +}
    /// ```
    ///
    /// | 0.18 | Today |
    /// | --- | --- |
    /// | `skip = true` in a unit | An `exclude` block |
    /// | `skip` in a parent, which no unit inherited | Removed |
    /// | `prevent_destroy = false` in a unit, which did not lift its parent's `true` | Removed |
    /// | A parent's `dependencies`, which those of a unit replaced | Moved to the units that have none |
    /// | A block without `commands`, `paths` or `config` | It gets an empty one |
    /// | `-force` for `destroy` | `-auto-approve` |
    /// | Backend arguments that 1.x rejects | As in `backend-arguments` |
    ///
    /// ## When it is manual
    ///
    /// - `find_in_parent_folders` now gives an absolute path, and its result is stored or follows another
    ///   folder. Write the path that you mean.
    /// - The file that `include` names is missing.
    /// - An `s3` key has an empty, `.` or `..` segment. Set the key at which the bucket holds the state.
    pub(crate) struct TerragruntSettings;
}

/// The arguments that were optional in 0.18: the block, the argument and the value that it then had.
const NOW_REQUIRED: [(&str, &str, &str); 5] = [
    ("extra_arguments", "commands", "[]"),
    ("before_hook", "commands", "[]"),
    ("after_hook", "commands", "[]"),
    ("dependencies", "paths", "[]"),
    ("remote_state", "config", "{}"),
];

impl Transform for TerragruntSettings {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        for document in cx.moved_settings() {
            for block in blocks(document) {
                findings.safe(block.node, add_required(block).and(replace_force(block)));
            }
            for call in document.nodes().filter(|node| node.function() == Some("find_in_parent_folders")) {
                if depends_on_relative_path(call) {
                    let message = "`find_in_parent_folders` gave a relative path in Terragrunt 0.18, and now \
                                   gives an absolute one, which changes this value. Write the path that you mean";
                    findings.manual(call, message);
                }
            }
            report_missing_parent(cx, document, findings);
            backend::update(cx, document, findings);
            inheritance::update(cx, document, findings);
        }
    }
}

fn report_missing_parent(cx: &Context<'_>, document: &Document, findings: &mut Findings) {
    let orphans = cx.estate.units.iter().filter(|unit| unit.file == document.id && unit.parent.is_none());
    for path in orphans.filter_map(|unit| cx.settings(unit).include_path()) {
        let message = "the settings that this unit includes are not in this tree, so they were not migrated. If a \
                       script writes them, have it write this file, in the syntax of today's Terragrunt";
        findings.manual(path.key(), message);
    }
}

fn blocks(document: &Document) -> impl Iterator<Item = Item<'_>> {
    let nested = document.items().filter(|block| block.name() == "terraform").flat_map(Item::items);
    document.items().chain(nested)
}

fn add_required(block: Item<'_>) -> Fix {
    let missing =
        NOW_REQUIRED.iter().filter(|(kind, name, _)| block.name() == *kind && block.get(name).is_none());
    missing.map(|(_, name, value)| Fix::append(block.value, pieces![format!("{name} = {value}")])).collect()
}

/// 1.x removed `destroy -force`.
fn replace_force(block: Item<'_>) -> Fix {
    let words = |name| block.get(name).and_then(|list| list.value.as_list()).unwrap_or_default();
    if !words("commands").iter().any(|command| command.literal() == Some("destroy")) {
        return Fix::none();
    }
    let flags = words("arguments").into_iter().filter(|word| word.literal() == Some("-force"));
    flags.map(|flag| Fix::replace(flag, "\"-auto-approve\"")).collect()
}

/// Whether the result of `call` is used as more than a way to reach the file.
fn depends_on_relative_path(call: Node<'_>) -> bool {
    let string = call.parent().filter(|parent| !parent.parts().is_empty()).unwrap_or(call);
    let is_call =
        |part: &Part| matches!(part, Part::Interpolation { expression, .. } if *expression == call.id());
    let is_path = match string.parts().iter().take_while(|part| !is_call(part)).last() {
        Some(Part::Text(before)) => {
            let before = string.meaning(before);
            before.ends_with([' ', '"', '\'']) || before.starts_with('-') && before.ends_with('=')
        }
        before => before.is_none(),
    };
    let is_stored = call.enclosing_item().is_some_and(|item| {
        item.name().starts_with("TF_VAR_") || matches!(item.name(), "key" | "prefix" | "bucket")
    });
    !is_path || is_stored || string.text().starts_with("\"-var=")
}
