use super::add_to_terraform_block;
use crate::analysis::terragrunt::{Flag, Settings, Unit};
use crate::analysis::values::Shape;
use crate::analysis::{Context, Module};
use crate::rewrite::{Findings, Fix, Transform, transform};
use crate::syntax::{Item, Node, comma_after};
use crate::terraform::names;
use crate::text::{Span, line_end, line_start};

transform! {
    name: "terragrunt-flags",
    stage: Structure,

    /// Keeps the `-var` flags and `TF_VAR_` settings of Terragrunt's `extra_arguments` working.
    ///
    /// 0.11 ignored a `-var` that the module does not declare, and 1.x stops. Such a flag is removed. If other
    /// units need it, the unit gets its own copy of the block, without the flag. A variable that the migration
    /// renames is renamed here too.
    ///
    /// ```diff
    /// @@ main.tf @@
    ///  variable "size" {}
    /// @@ terraform.tfvars @@
    /// -terragrunt = {
    /// -  terraform {
    /// -    extra_arguments "common" {
    /// -      commands  = ["plan", "apply"]
    /// -      arguments = ["-var", "owner=ops", "-var", "size=2"]
    /// -    }
    /// -  }
    /// -}
    /// ```
    ///
    /// ## When it is manual
    ///
    /// The value is in quotes, which only 0.11 removed, or it is a map that 0.11 merged with other values of the
    /// variable. Write the complete value without quotes.
    pub(crate) struct TerragruntFlags;
}

/// One flag, as one unit passes it.
struct Use<'a> {
    unit: Settings<'a>,
    flag: Flag<'a>,
    /// The variable's name in the unit's module, or `None` if the module does not declare it.
    name: Option<String>,
}

impl Transform for TerragruntFlags {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        let mut uses = Vec::new();
        for unit in &cx.estate.units {
            let settings = cx.settings(unit);
            let module = known_module(cx, unit);
            for flag in settings.flags() {
                let name =
                    module.map_or(Some(&*flag.name), |it| declared_name(it, &flag.name)).map(str::to_owned);
                if let Some(module) = module {
                    check_value(cx, module, &flag, findings);
                }
                uses.push(Use { unit: settings, flag, name });
            }
            for (given, entry) in settings.environment_values() {
                if let Some(name) =
                    module.and_then(|it| declared_name(it, given)).filter(|name| *name != given)
                {
                    findings.safe(entry.key(), Fix::rename(entry.key(), &format!("TF_VAR_{name}")));
                }
            }
        }
        let same_block = |left: &Use<'_>, right: &Use<'_>| {
            left.unit.own.id == right.unit.own.id && left.flag.block == right.flag.block
        };
        for of_block in uses.chunk_by(same_block) {
            update(of_block, &uses, findings);
        }
    }
}

/// The module of a 0.18 unit that is being migrated, if all of its variables are known.
fn known_module<'c, 'a>(cx: &'c Context<'a>, unit: &'a Unit) -> Option<&'c Module<'a>> {
    let is_migrated = unit.was_legacy && cx.settings(unit).own.writable && unit.files_left.is_empty();
    unit.module.filter(|_| is_migrated).map(|module| cx.module(module))
}

fn declared_name<'a>(module: &Module<'a>, given: &str) -> Option<&'a str> {
    let names = || module.variables.keys().copied();
    names().find(|name| *name == given).or_else(|| names().find(|name| names::may_become(given, name)))
}

fn check_value<'a>(cx: &Context<'a>, module: &Module<'a>, flag: &Flag<'a>, findings: &mut Findings) {
    let Some(variable) = module.variables.get(&*flag.name) else { return };
    let has_entries = variable.get("default").is_some_and(|default| default.items().next().is_some());
    let is_merged = has_entries || module.assignments.contains_key(&*flag.name);
    if flag.value.starts_with('"') {
        let message =
            "0.11 removed the quotes around this `-var` value, and 1.x keeps them. Remove the quotes";
        findings.manual(flag.assignment, message);
    } else if is_merged && cx.shape(variable.block) == Shape::Map {
        let message = "0.11 merged this `-var` map with the variable's other values, but 1.x does not. Write \
                       the complete map here";
        findings.manual(flag.assignment, message);
    }
}

/// `flags` are those of one block in one unit.
fn update<'a>(flags: &[Use<'a>], all: &[Use<'a>], findings: &mut Findings) {
    let Some(Use { unit, flag: Flag { block, .. }, .. }) = flags.first() else { return };
    let edits = |flags: &mut dyn Iterator<Item = &Use<'a>>| -> Vec<(Span, String)> {
        flags.filter(|it| it.name.as_ref() != Some(&it.flag.name)).filter_map(edit).collect()
    };
    let suits_all = |this: &Use<'a>| {
        all.iter()
            .filter(|other| other.flag.assignment == this.flag.assignment)
            .all(|other| other.name == this.name)
    };
    let shared = edits(&mut flags.iter().filter(|it| suits_all(it)));
    let own = edits(&mut flags.iter());
    if own.len() > shared.len() {
        findings.safe(unit.own.root(), add_to_terraform_block(unit.own, &edited(*block, &own)));
    }
    findings
        .safe(block.node, shared.into_iter().map(|(span, text)| Fix::text(block.node, span, text)).collect());
}

/// The replacement that renames or removes the flag.
fn edit(Use { flag, name, .. }: &Use<'_>) -> Option<(Span, String)> {
    let assignment = flag.assignment;
    let Some(name) = name else { return Some(removal(flag.keyword.unwrap_or(assignment), assignment)) };
    let start = assignment.span().start() + assignment.text().find(&format!("{}=", flag.name))?;
    Some((Span::new(start, start + flag.name.len()), name.clone()))
}

/// Removes the list elements from `first` to `last`, and keeps any comments between them.
fn removal(first: Node<'_>, last: Node<'_>) -> (Span, String) {
    let text = &*first.document().text;
    let start = first.span().start();
    let end = comma_after(text, last.span().end()).map_or(last.span().end(), Span::end);
    let all_comments = first.parent().map(Node::comments).unwrap_or_default();
    let kept = all_comments.into_iter().filter(|comment| Span::new(start, end).contains(*comment));
    let kept: String = kept.map(|comment| format!("{}\n", comment.of(text))).collect();
    let lines = Span::new(line_start(text, start), line_end(text, end) + 1);
    let fills_lines = lines.of(text).trim() == &text[start..end];
    (if fills_lines { lines } else { Span::new(start, end) }, kept)
}

/// The text of `block` after `edits`, which are in order.
fn edited(block: Item<'_>, edits: &[(Span, String)]) -> String {
    let mut text = String::new();
    let mut from = block.node.span().start();
    for (span, new) in edits {
        text += block.node.source(Span::new(from, span.start()));
        text += new;
        from = span.end();
    }
    text + block.node.source(Span::new(from, block.node.span().end()))
}
