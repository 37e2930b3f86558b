use rustc_hash::FxHashMap;

use crate::analysis::legacy::{Need, Use};
use crate::analysis::values::Shape;
use crate::analysis::{Context, Module, ModuleId, Reference, Referent};
use crate::rewrite::{Assumed, Findings, Transform, transform};

transform! {
    name: "outside-values",
    stage: Meaning,

    /// Names the variables whose values from outside the tree need the same rewrites as those inside.
    ///
    /// Such values come from `-var`, `TF_VAR_`, a variable file that is kept elsewhere, or the callers
    /// of a published module.
    ///
    /// ```diff
    ///  variable "enabled" {
    ///    default = true
    ///  }
    ///
    ///  locals {
    /// -  flag = "--on=${var.enabled}"
    /// +  flag = "--on=${var.enabled ? "1" : "0"}"
    ///  }
    /// ```
    ///
    /// ## When to review
    ///
    /// In 0.11, a bare `true` was "1" and the text "true" was "true", and the migrated code can keep only
    /// one of them: the one that the tree shows. A root module's map was merged with its default.
    ///
    /// Pass the real values with `--var` and `--var-file` to settle this. To migrate a variable file that
    /// is kept elsewhere, name it twice: `tflift --var-file FILE ROOT FILE`.
    pub(crate) struct OutsideValues;
}

impl Transform for OutsideValues {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        let (mut as_text, mut as_bool, mut merged) =
            (Assumed::default(), Assumed::default(), Assumed::default());
        let mut conditions = Conditions::default();
        for used in cx.uses().filter(|used| used.need.reads_digit() && used.value.inputs().next().is_some()) {
            // The digits of a resource's attribute do not rest on how its argument was spelled.
            if used
                .value
                .scalars()
                .filter_map(|it| it.bare_bool)
                .any(|source| source.as_reference().is_some())
            {
                continue;
            }
            // As a number, any other spelling of a switch was an error.
            if used.need.is_number() && cx.stays_switch(&used.value) {
                continue;
            }
            if cx.stays_switch(&used.value) {
                as_text.about(&used.value);
            } else if used.value.has_bare_bool() || is_read_as_switch(cx, used, &mut conditions) {
                as_bool.about(&used.value);
            }
        }
        for module in
            cx.modules().filter(|it| it.was_legacy() && it.is_root() && it.folder.variable_files.is_empty())
        {
            for variable in module.variables.values() {
                let has_entries =
                    variable.get("default").is_some_and(|default| default.items().next().is_some());
                if has_entries && cx.shape(variable.block) == Shape::Map && cx.is_open(variable.block) {
                    merged.about_variable(variable.block);
                }
            }
        }
        as_text.report(
            findings,
            "to the text \"true\" or \"false\", as `-var` does: that would now read as \"1\" or \"0\"",
        );
        as_bool.report(
            findings,
            "to a bare true or false: 0.11 read that as \"1\" or \"0\", so write those there",
        );
        merged.report(findings, "to part of a map: 0.11 merged that with the default, and 1.x does not");
    }
}

/// Whether anything reads a variable as a condition, for those that were asked about.
type Conditions<'a> = FxHashMap<(ModuleId, Referent<'a>), bool>;

/// Whether the code expects a bool of the value, so that someone may well pass a bare one.
fn is_read_as_switch<'a>(cx: &Context<'a>, used: &Use<'a>, conditions: &mut Conditions<'a>) -> bool {
    let Some(Reference { target: target @ Referent::Variable(_), .. }) = Reference::of(used.node) else {
        return false;
    };
    let is_word = |text: &str| matches!(text, "true" | "false");
    let other = used.node.other_operand().filter(|_| used.need == Need::Compared);
    let mut is_condition = || {
        let is_tested = |module: &Module<'a>| {
            let search =
                || module.references_to(target).iter().any(|reader| cx.need(*reader).0 == Need::Bool);
            *conditions.entry((module.id, target)).or_insert_with(search)
        };
        used.value.texts().next().is_none() && cx.modules_of(used.node).any(is_tested)
    };
    match other.map(|other| cx.value(other)) {
        Some(other) => other.constant().is_some_and(is_word),
        None => used.value.texts().any(is_word) || is_condition(),
    }
}
