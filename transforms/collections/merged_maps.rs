use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::analysis::legacy::convert::bare_number_text;
use crate::analysis::terragrunt::Unit;
use crate::analysis::values::Shape;
use crate::analysis::{Context, Module};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::syntax::{Item, Kind, Node, Nodes};

transform! {
    name: "merged-maps",
    stage: Prepare,

    /// Adds to a map in a variable file the entries that 0.11 merged into it.
    ///
    /// 0.11 merges such a map with the variable's default and with the maps in earlier variable files. In
    /// 1.x, the last map replaces the others.
    ///
    /// ```diff
    /// @@ main.tf @@
    ///  variable "sizes" {
    /// -  type    = "map"
    /// +  type    = map(string)
    ///    default = { web = "small" }
    ///  }
    /// @@ terraform.tfvars @@
    ///  sizes = {
    /// -  db = "large"
    /// +  web = "small"
    /// +  db  = "large"
    ///  }
    /// ```
    ///
    /// ## When to review
    ///
    /// tflift assumes that you pass only one `-var-file` that sets the map in each Terraform run. If a
    /// variable file is migrated without its module, tflift cannot see the default, so copy in the missing
    /// entries yourself.
    ///
    /// ## When it is manual
    ///
    /// Several modules read the file, and their defaults add different entries. Give each module its own
    /// file. The same holds for Terragrunt units whose earlier variable files add different entries.
    pub(crate) struct MergedMaps;
}

impl Transform for MergedMaps {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        let mut completions = Vec::new();
        let mut seen = FxHashSet::default();
        for module in cx.modules().filter(|module| !module.assignments.is_empty()) {
            if module.documents.is_empty() {
                report_unseen_defaults(cx, module, findings);
            }
            let has_known_layers = cx.units_of(module).any(|unit| unit.was_legacy)
                && cx.units_of(module).all(|unit| !unit.has_other_variable_files);
            for (name, variable) in module.variables.iter() {
                let Some(assignments) = module.assignments.get(name) else { continue };
                if cx.shape(variable.block) != Shape::Map {
                    continue;
                }
                if has_known_layers {
                    let units = cx.units_of(module).filter(|unit| unit.was_legacy);
                    let default = variable.get("default");
                    completions
                        .extend(units.filter_map(|unit| Completion::of_unit(unit, default, assignments)));
                    continue;
                }
                if !cx.is_legacy(variable.block.node) {
                    continue;
                }
                // Roots that share their variable files and have the same default need the same entries.
                let default = variable.get("default");
                let files = (assignments.as_ptr(), module.folder.automatic_variable_files);
                if seen.insert((files, default.map(|default| default.node.text()))) {
                    completions.extend(Completion::all(module, default, assignments));
                }
            }
        }
        completions.sort_by_key(|it| (it.map.node.document().id, it.map.node.span()));
        for of_one_map in completions.chunk_by(|left, right| left.map == right.map) {
            let [first, others @ ..] = of_one_map else { continue };
            if others.iter().all(|other| other.entries() == first.entries()) {
                first.report(findings);
            } else if cx.modules_of(first.map.node).any(|module| module.folder.is_run_by_unit) {
                let message = "several Terragrunt units read this file last, and 0.11 merged this map with different \
                    entries in each. Give each unit the complete map, in a variable file that comes after this one";
                findings.manual(first.map.node, message);
            } else {
                let message = "several modules read this file, and 0.11 merged this map with a different default in \
                    each. Give each module its own variable file with the complete map";
                findings.manual(first.map.node, message);
            }
        }
    }
}

fn report_unseen_defaults<'a>(cx: &Context<'a>, module: &Module<'a>, findings: &mut Findings) {
    let assignments =
        module.folder.variable_files.iter().flat_map(|file| cx.estate.documents[file.0].items());
    for map in
        assignments.filter(|it| it.value.is_object() && it.name() != "terragrunt" && cx.is_legacy(it.node))
    {
        let message = "0.11 merged this map with the variable's default, but 1.x does not. The module is not \
                       part of this run, so copy any missing entries from the default into this map";
        findings.review(map.key(), Fix::none(), message);
    }
}

/// What one module's default and earlier files add to a map in a variable file.
struct Completion<'a> {
    map: Item<'a>,
    missing: Vec<Item<'a>>,
    /// Whether another file that is passed with `-var-file` has keys that this map lacks.
    other_file_adds_keys: bool,
}

impl<'a> Completion<'a> {
    fn all(module: &Module<'a>, default: Option<Item<'a>>, assignments: &[Item<'a>]) -> Vec<Self> {
        let loaded = &module.folder.variable_files[..module.folder.automatic_variable_files];
        let (automatic, named): (Vec<_>, Vec<_>) =
            assignments.iter().copied().partition(|item| loaded.contains(&item.node.document().id));
        let layers: Vec<_> = default.into_iter().chain(automatic.iter().copied()).collect();
        let named_keys: BTreeSet<_> = named.iter().flat_map(|map| entries(*map)).map(Item::name).collect();
        let complete = |&map: &Item<'a>| {
            let mut keys: BTreeSet<_> = entries(map).map(Item::name).collect();
            let other_file_adds_keys = automatic.last() != Some(&map) && named_keys.len() > keys.len();
            let below = layers.iter().rev().flat_map(|layer| entries(*layer).rev());
            let mut missing: Vec<_> = below.filter(|entry| keys.insert(entry.name())).collect();
            missing.reverse();
            Self { map, missing, other_file_adds_keys }
        };
        automatic.last().into_iter().chain(&named).map(complete).collect()
    }

    /// The last map that `unit` passes to Terraform, which must take in all the others.
    fn of_unit(unit: &Unit, default: Option<Item<'a>>, assignments: &[Item<'a>]) -> Option<Self> {
        let in_file = |file| assignments.iter().copied().filter(move |item| item.node.document().id == file);
        let mut layers: Vec<_> = unit.variable_files.iter().copied().flat_map(in_file).collect();
        let map = layers.pop()?;
        let mut keys: BTreeSet<_> = entries(map).map(Item::name).collect();
        let below = layers.into_iter().rev().chain(default).flat_map(|layer| entries(layer).rev());
        let mut missing: Vec<_> = below.filter(|entry| keys.insert(entry.name())).collect();
        missing.reverse();
        Some(Self { map, missing, other_file_adds_keys: false })
    }

    /// The missing entries, all in JSON syntax so that they can be compared.
    fn entries(&self) -> BTreeSet<String> {
        self.missing.iter().map(|entry| spelled_entry(*entry, true)).collect()
    }

    fn report(&self, findings: &mut Findings) {
        let is_json = self.map.node.document().is_json;
        let lines: Vec<_> = self.missing.iter().map(|entry| spelled_entry(*entry, is_json)).collect();
        let fix = match maps(self.map).first() {
            _ if lines.is_empty() => Fix::none(),
            Some(map) if is_json => Fix::prepend(*map, pieces![" ", lines.join(", ")]),
            Some(map) => Fix::prepend(*map, pieces![lines.join("\n")]),
            None => {
                let message = "0.11 merged this map with the variable's default, but 1.x does not. Write the \
                               complete map here";
                return findings.manual(self.map.node, message);
            }
        };
        if self.other_file_adds_keys {
            let message = format!(
                "this assumes that only one `-var-file` sets `{}` in each Terraform run. 0.11 merged the \
                 maps from several files, but 1.x uses only the last",
                self.map.name()
            );
            findings.review(self.map.key(), fix, message);
        } else {
            findings.safe(self.map.key(), fix);
        }
    }
}

fn maps(item: Item<'_>) -> Nodes<'_> {
    let mut maps = item.value.elements_or_self();
    maps.retain(|map| map.is_object() && item.labels().len() == 0);
    maps
}

fn entries(item: Item<'_>) -> impl DoubleEndedIterator<Item = Item<'_>> {
    maps(item).into_iter().flat_map(Node::items)
}

/// The text of an entry without its comments, in JSON or native syntax as `is_json` says.
fn spelled_entry(entry: Item<'_>, is_json: bool) -> String {
    if !is_json && !entry.node.document().is_json && entry.node.comments().is_empty() {
        return entry.node.text().to_owned();
    }
    let equals = if is_json { ":" } else { " =" };
    let value = entry.labels().rev().fold(spelled(entry.value, is_json), |inner, label| {
        format!("{{ {}{equals} {inner} }}", spelled(label, is_json))
    });
    format!("{}{equals} {value}", spelled(entry.key(), is_json))
}

fn spelled(node: Node<'_>, is_json: bool) -> String {
    let joined = |parts: Vec<String>| parts.join(", ");
    match (node.kind(), node.literal()) {
        (_, Some(text)) => serde_json::Value::from(text).to_string(),
        (Kind::List(_), _) => {
            format!("[{}]", joined(node.children().into_iter().map(|it| spelled(it, is_json)).collect()))
        }
        (Kind::Object(_), _) => {
            format!("{{ {} }}", joined(node.items().map(|it| spelled_entry(it, is_json)).collect()))
        }
        (Kind::Number, _) => bare_number_text(node.text()).unwrap_or_else(|| node.text().to_owned()),
        _ => node.text().to_owned(),
    }
}
