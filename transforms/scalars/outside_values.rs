use rustc_hash::FxHashMap;

use crate::analysis::legacy::{Need, Use};
use crate::analysis::values::Shape;
use crate::analysis::{Context, Module, ModuleId, Reference, Referent};
use crate::rewrite::{Assumed, Findings, Transform, transform};

transform! {
    name: "outside-values",
    stage: Meaning,

    /// Reports variables whose values may need rewriting if they are set outside the migrated code.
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
    /// 0.11 read an unquoted `true` as "1", and the string "true" as "true". The migrated code can preserve
    /// only one of the two, so it preserves the one that the code uses. 0.11 also merged a map given to a
    /// root module with the variable's default, which 1.x does not do.
    ///
    /// Pass the real values with `--var` and `--var-file` so that tflift can check them. To migrate a
    /// variable file that is kept elsewhere, name it twice: `tflift --var-file FILE ROOT FILE`.
    pub(crate) struct OutsideValues;
}

impl Transform for OutsideValues {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings) {
        let mut as_text = Assumed::default();
        let mut as_bool = Assumed::default();
        let mut merged = Assumed::default();
        let mut conditions = Conditions::default();
        for used in cx.uses().filter(|used| used.need.reads_digit() && used.value.inputs().next().is_some()) {
            // A resource attribute reads as "1" or "0" whether or not its argument was quoted.
            if used
                .value
                .scalars()
                .filter_map(|it| it.bare_bool)
                .any(|source| source.as_reference().is_some())
            {
                continue;
            }
            // Using the string "true" as a number was an error in 0.11, so no working caller passes it.
            if used.need.is_number() && cx.may_stay_bool(&used.value) {
                continue;
            }
            if cx.may_stay_bool(&used.value) {
                as_text.about(&used.value);
            } else if used.value.has_bare_bool() || is_used_as_bool(cx, used, &mut conditions) {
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
            cx,
            findings,
            "to the string \"true\" or \"false\", as `-var` does",
            "check your `-var` flags, because the migrated code would turn those into \"1\" or \"0\"",
        );
        as_bool.report(
            cx,
            findings,
            "to an unquoted `true` or `false`",
            "pass \"1\" or \"0\" instead, which is what 0.11 read them as",
        );
        merged.report(
            cx,
            findings,
            "to a partial map",
            "pass the complete map, because 1.x does not merge it with the default as 0.11 did",
        );
    }
}

/// Caches, for each variable, whether its module uses it as a condition.
type Conditions<'a> = FxHashMap<(ModuleId, Referent<'a>), bool>;

/// Whether the code treats the variable as a bool, so that a caller is likely to pass an unquoted one.
fn is_used_as_bool<'a>(cx: &Context<'a>, used: &Use<'a>, conditions: &mut Conditions<'a>) -> bool {
    let Some(Reference { target: target @ Referent::Variable(_), .. }) = Reference::of(used.node) else {
        return false;
    };
    let is_true_or_false = |text: &str| matches!(text, "true" | "false");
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
        Some(other) => other.constant().is_some_and(is_true_or_false),
        None => used.value.texts().any(is_true_or_false) || is_condition(),
    }
}
