//! Finds code that 0.11 parses but then rejects. Most such mistakes do not affect a migration, so this only
//! runs after a rewrite fails, to tell invalid input from a bug in tflift.

use super::convert::{bare_number_text, to_float};
use super::signature;
use crate::analysis::{Context, Reference, Referent, Role};
use crate::syntax::{FileKind, Item, Kind, Language, Node, StepKind};
use crate::text::spell::is_identifier;

impl<'a> Context<'a> {
    /// The first mistake in the modules that contain `node`, or in their callees, whose code can be moved up.
    pub(crate) fn first_mistake(&self, node: Node<'a>) -> Option<(Node<'a>, String)> {
        let below = self.modules_of(node).flat_map(|module| self.modules_below(module));
        let files = self.modules_of(node).chain(below).flat_map(|module| module.folder.all_files());
        files.flat_map(|file| self.estate.documents[file.0].nodes()).find_map(|node| {
            let mistake = match node.kind() {
                Kind::Item { .. } => {
                    node.as_item().and_then(|it| self.in_item(it).or_else(|| self.repeated_argument(it)))
                }
                Kind::Number => in_number(node),
                Kind::Call { .. } => self.in_call(node),
                Kind::Traversal { base: None, .. } => {
                    let is_valid = Reference::of(node).is_some_and(|reference| self.is_valid(&reference));
                    (!is_valid)
                        .then(|| format!("`{}` does not refer to anything in this module", node.text()))
                }
                _ => None,
            };
            Some((node.as_item().map_or(node, Item::key), mistake?))
        })
    }

    fn in_item(&self, item: Item<'a>) -> Option<String> {
        let name = item.name();
        if item.parent().is_some() || item.node.document().kind != FileKind::Configuration {
            if name == "providers" && matches!(self.role(item), Role::Meta) && !item.value.is_object() {
                return Some("`providers` must be a map".to_owned());
            }
            // 0.11 reads the labels of a nested block as the names of further blocks.
            let is_invalid = |label: &Node<'_>| !label.literal().is_some_and(is_identifier);
            if let Some(label) =
                item.labels().find(is_invalid).filter(|_| matches!(self.role(item), Role::Block(_)))
            {
                return Some(format!("{} is not a valid block name", label.text()));
            }
            let is_named = matches!(self.role(item), Role::Entry) || is_identifier(name) || name == "//";
            return (!is_named).then(|| format!("{} is not a valid argument name", item.key().text()));
        }
        let labels = match name {
            "resource" | "data" => 2,
            "variable" | "output" | "module" | "provider" => 1,
            "locals" | "terraform" | "atlas" | "//" => 0,
            _ => return Some(format!("Terraform 0.11 has no top-level block named {}", item.key().text())),
        };
        let names_plugin = matches!(name, "provider" | "resource" | "data");
        if let Some(label) = item.labels().next().filter(|_| names_plugin && !is_identifier(item.label(0))) {
            return Some(format!("{} is not a valid name for a provider or a resource type", label.text()));
        }
        let is_well_formed = item.labels().len() == labels && (item.value.is_object() || name == "//");
        (!is_well_formed).then(|| {
            format!("a `{name}` block takes {} and a body", ["no label", "one label", "two labels"][labels])
        })
    }

    /// Finds a repeated argument with a label. `repeated-keys` merges all other repeated arguments.
    fn repeated_argument(&self, item: Item<'a>) -> Option<String> {
        let is_argument = matches!(self.role(item), Role::Argument(_) | Role::Meta | Role::Stored);
        let mut siblings = item.node.parent().filter(|_| is_argument && item.labels().len() > 0)?.items();
        siblings.any(|other| other != item && other.name() == item.name()).then(|| {
            format!("`{}` is set more than once, and has a label here; write it as one value", item.name())
        })
    }

    fn in_call(&self, call: Node<'a>) -> Option<String> {
        let name = call.function()?;
        (call.document().language == Language::Legacy && signature(name).is_none())
            .then(|| format!("Terraform 0.11 has no function named `{name}`"))
    }

    fn is_valid(&self, reference: &Reference<'a>) -> bool {
        let node = reference.node;
        let mut modules = self.modules_of(reference.node);
        let is_declared = match reference.target {
            _ if node.text().split('.').any(|step| step.is_empty() || step != "*" && step.contains('*')) => {
                false
            }
            Referent::Variable(name) => modules.any(|module| module.variables.contains_key(name)),
            Referent::Local(name) => modules.any(|module| module.locals.contains_key(name)),
            Referent::Call(name) => modules.any(|module| module.calls.contains_key(name)),
            Referent::Resource(_) | Referent::This => self.resource(reference).is_some_and(|resource| {
                let index = reference.rest.first().filter(|step| step.kind == StepKind::Digits);
                resource.get("count").is_some() || index.is_none_or(|it| reference.name(it) == "0")
            }),
            Referent::Builtin(_, name) => is_identifier(name),
            Referent::Bound => !self.is_legacy(node),
        };
        let reads_steps =
            matches!(reference.target, Referent::Variable(_) | Referent::Local(_) | Referent::Builtin(..));
        is_declared && !(reads_steps && self.is_legacy(node) && !reference.rest.is_empty())
    }
}

fn in_number(number: Node<'_>) -> Option<String> {
    let text = number.text();
    let value =
        if number.is_interpolated() { to_float(text).map(drop) } else { bare_number_text(text).map(drop) };
    value.is_none().then(|| format!("`{text}` is not a number that Terraform can read"))
}
