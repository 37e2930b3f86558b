//! Decides which language each module is in. Much code parses as both 0.11 and 1.x, with different meanings.

use super::legacy::legacy_only_usage;
use super::{Context, Estate, Module, ModuleId};
use crate::syntax::{Class, Document, FileKind, Language, Node};
use crate::terraform::version::{Constraint, Version};
use crate::text::LineIndex;
use crate::{Dialect, Options};

/// A variable file with this line is not migrated again. Users' files contain it, so it must not change.
pub(crate) const MIGRATED_MARK: &str = "# tflift has migrated this file from Terraform 0.11.";

pub(crate) struct Decision {
    pub(crate) dialect: Dialect,
    pub(crate) evidence: String,
    pub(crate) guessed: bool,
}

impl Dialect {
    /// Whether code in this dialect is rewritten to keep the values that 0.11 gave it.
    pub(crate) fn keeps_legacy_values(self, options: &Options) -> bool {
        self == Self::Legacy || self == Self::HalfMigrated && options.from == Some(Self::Legacy)
    }
}

fn proven(dialect: Dialect, evidence: String) -> Option<Decision> {
    Some(Decision { dialect, evidence, guessed: false })
}

/// Decides the dialect of each module. Documents must be parsed as 0.11 where possible, otherwise as 1.x.
pub(crate) fn decide(cx: &Context<'_>) -> Vec<Decision> {
    let mut decisions: Vec<_> = cx.all_modules().iter().map(|module| from_own_evidence(cx, module)).collect();
    // Only 0.11 spreads to callers and callees. A 1.x neighbour may just have been migrated earlier.
    let is_legacy =
        |decision: &Option<Decision>| decision.as_ref().is_some_and(|it| it.dialect == Dialect::Legacy);
    let mut pending: Vec<usize> = (0..decisions.len()).filter(|id| is_legacy(&decisions[*id])).collect();
    while let Some(id) = pending.pop() {
        let module = cx.module(ModuleId(id));
        let callees =
            module.calls.values().filter_map(|call| Some((module.callee(call)?, "a 0.11 module calls it")));
        let callers = module.callers.iter().map(|(caller, _)| (*caller, "it calls a 0.11 module"));
        let documents = module.documents.iter().flat_map(|document| cx.modules_of(document.root()));
        let sharing_a_file = documents.map(|other| (other.id, "it shares a file with a 0.11 module"));
        for (neighbour, evidence) in callees.chain(callers).chain(sharing_a_file) {
            if decisions[neighbour.0].is_none() {
                decisions[neighbour.0] = proven(Dialect::Legacy, evidence.to_owned());
                pending.push(neighbour.0);
            }
        }
    }
    let decided = decisions.into_iter().zip(cx.all_modules());
    decided.map(|(decision, module)| decision.unwrap_or_else(|| fallback(cx, module))).collect()
}

/// Decides from evidence that counts only if nothing else does: a `required_providers` block of plain versions,
/// which 0.11 ignores, and a later function in a resource that a variable can enable.
fn fallback<'a>(cx: &Context<'a>, module: &Module<'a>) -> Decision {
    let can_be_enabled = |call: &Node<'a>| {
        let count = cx.enclosing_resource(*call).and_then(|resource| resource.get("count"));
        count.is_some_and(|count| !cx.is_known_to_validation(count.value))
    };
    let mut nodes = module.documents.iter().flat_map(|document| document.whole().all(Class::Call));
    if let Some(call) = nodes.find(|node| calls_later_function(*node) && can_be_enabled(node)) {
        let evidence = format!("0.11 does not support the code at {}", location(call));
        return Decision { dialect: Dialect::Modern, evidence, guessed: false };
    }
    let (dialect, evidence) = match module.setting("required_providers").next() {
        Some(list) => {
            (Dialect::Modern, format!("0.11 does not use `required_providers`, at {}", location(list.node)))
        }
        None => (Dialect::Legacy, "the code is valid in both 0.11 and 1.x".to_owned()),
    };
    Decision { dialect, evidence, guessed: dialect == Dialect::Legacy }
}

fn from_own_evidence<'a>(cx: &Context<'a>, module: &Module<'a>) -> Option<Decision> {
    let constraints: Vec<_> = (module.setting("required_version"))
        .filter_map(|item| Some((item.value.text(), Constraint::parse(item.value.literal()?)?)))
        .collect();
    if let Some((text, _)) =
        constraints.iter().find(|(_, constraint)| constraint.lowest >= Version::FIRST_MODERN)
    {
        return proven(Dialect::Modern, format!("required_version = {text} excludes 0.11"));
    }
    if let Some(mixed) = module.documents.iter().find(|document| document.mixing.is_some()) {
        return proven(Dialect::HalfMigrated, format!("neither 0.11 nor 1.x can parse {}", file_name(mixed)));
    }
    let legacy_usage = || module.documents.iter().find_map(|document| legacy_only_usage(cx, document));
    if let Some(modern) = module.documents.iter().find(|document| document.language == Language::Modern) {
        let rejected = format!("0.11 cannot parse {}", file_name(modern));
        return match legacy_usage().map(describe).or_else(|| rejected_by_modern(cx.estate, module)) {
            Some(legacy) => proven(Dialect::HalfMigrated, format!("{rejected}, but {legacy}")),
            None => proven(Dialect::Modern, rejected),
        };
    }
    if let Some((text, _)) =
        constraints.iter().find(|(_, constraint)| !constraint.allows_from(Version::FIRST_MODERN))
    {
        return proven(Dialect::Legacy, format!("required_version = {text} excludes 0.12"));
    }
    if let Some(usage) = legacy_usage() {
        return proven(Dialect::Legacy, describe(usage));
    }
    if let Some(node) = module.documents.iter().find_map(|document| modern_only_usage(cx, document)) {
        return proven(Dialect::Modern, format!("0.11 does not support the code at {}", location(node)));
    }
    let from_flag = cx.options.from.map(|dialect| (dialect, "--from says so".to_owned()));
    let from_file = module.folder.init_evidence.dialect.as_ref();
    let outside =
        from_flag.or_else(|| from_file.map(|(dialect, file)| (*dialect, format!("detected from {file}"))));
    if !matches!(outside, Some((Dialect::Legacy, _)))
        && let Some(evidence) = rejected_by_modern(cx.estate, module)
    {
        return proven(Dialect::Legacy, evidence);
    }
    outside.and_then(|(dialect, evidence)| proven(dialect, evidence))
}

/// Describes the evidence that a module is written for 0.11, although it parses as 1.x too.
pub(crate) fn legacy_code<'a>(cx: &Context<'a>, module: &Module<'a>) -> Option<String> {
    let excludes_modern = |item: &crate::syntax::Item<'_>| {
        item.value
            .literal()
            .and_then(Constraint::parse)
            .is_some_and(|it| !it.allows_from(Version::FIRST_MODERN))
    };
    if let Some(item) = module.setting("required_version").find(excludes_modern) {
        return Some(format!("required_version = {} excludes 0.12", item.value.text()));
    }
    let usage = module.documents.iter().find_map(|document| legacy_only_usage(cx, document))?;
    module.documents.iter().all(|it| it.read_as(Language::Legacy).is_ok()).then(|| describe(usage))
}

/// Describes 0.11 code in the module that 1.x rejects.
pub(crate) fn why_rejected<'a>(cx: &Context<'a>, module: &Module<'a>) -> Option<String> {
    legacy_code(cx, module)
        .or_else(|| rejected_by_modern(cx.estate, module))
        .or_else(|| removed_usage(module))
}

/// Describes 0.11 code that 0.12 still accepted, but 1.x does not. It says nothing about the module's dialect.
pub(crate) fn removed_usage(module: &Module<'_>) -> Option<String> {
    let mut types = module.variables.values().filter_map(|variable| variable.get("type"));
    if let Some(quoted) = types.find(|it| it.value.literal().is_some() && !it.node.document().is_json) {
        return Some(format!("1.x rejects the quoted `type` at {}", location(quoted.node)));
    }
    let mut nodes = module.documents.iter().flat_map(|document| document.nodes());
    let call = nodes.find(|node| {
        matches!(node.function(), Some("list" | "map"))
            && node.top_item().is_some_and(|it| it.name() != "variable")
    })?;
    Some(format!("1.x does not have the function `{}`, at {}", call.function()?, location(call)))
}

fn rejected_by_modern(estate: &Estate, module: &Module<'_>) -> Option<String> {
    let mut documents = module.folder.files.iter().map(|file| &estate.documents[file.0]);
    let rejected =
        documents.find(|it| it.language == Language::Legacy && it.read_as(Language::Modern).is_err())?;
    Some(format!("only 0.11 can parse {}", file_name(rejected)))
}

fn calls_later_function(node: Node<'_>) -> bool {
    node.function().is_some_and(|name| super::legacy::signature(name).is_none())
}

/// Finds a function, block or argument that 0.11 parses but does not support.
fn modern_only_usage<'a>(cx: &Context<'a>, document: &'a Document) -> Option<Node<'a>> {
    let is_new = |node: &Node<'a>| {
        if calls_later_function(*node) {
            return !cx.is_unevaluated(*node);
        }
        let Some(item) = node.as_item() else { return false };
        let outer = item.parent();
        let at_top = outer.is_some_and(|outer| outer.parent().is_none());
        match (outer.map(|outer| outer.name()), item.name()) {
            (None, "moved" | "import" | "check" | "removed" | "ephemeral" | "action" | "language") => {
                document.kind == FileKind::Configuration
            }
            (Some("resource" | "data"), "for_each") => at_top,
            (Some("terraform"), "cloud" | "encryption" | "provider_meta" | "state_store") => at_top,
            (Some("terraform"), "required_providers") => {
                at_top && item.items().any(|it| it.value.is_object())
            }
            (Some("lifecycle"), "precondition" | "postcondition" | "replace_triggered_by") => true,
            (
                Some("variable"),
                "validation" | "sensitive" | "nullable" | "ephemeral" | "deprecated" | "const",
            ) => at_top,
            (Some("output"), "precondition" | "ephemeral" | "deprecated") => at_top,
            (_, "dynamic") => item.labels().len() == 1 && item.get("content").is_some(),
            _ => false,
        }
    };
    document.nodes().find(is_new)
}

fn describe((node, what): (Node<'_>, &str)) -> String {
    format!("only 0.11 accepts {what}, at {}", location(node))
}

fn location(node: Node<'_>) -> String {
    let line = LineIndex::new(&node.document().text).line(node.span().start());
    format!("{}:{line}", file_name(node.document()))
}

fn file_name(document: &Document) -> String {
    document.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
