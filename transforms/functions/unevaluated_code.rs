use rustc_hash::FxHashSet;

use crate::analysis::{Context, Declaration, Reference, Referent, Role, Slice};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::syntax::{Item, Kind, Node};
use crate::text::Precedence;

transform! {
    name: "unevaluated-code",
    stage: Structure,

    /// Keeps 1.x from failing on an expression that 0.11 never evaluated.
    ///
    /// 0.11 did not evaluate the arguments of a resource with `count = 0`. 1.x validates them before it knows
    /// the count, and fails on a missing file or element. A condition on `count.index` delays the evaluation
    /// until an instance exists.
    ///
    /// ```diff
    ///  resource "aws_key_pair" "admin" {
    ///    count      = 0
    /// -  public_key = "${file("admin.pub")}"
    /// +  public_key = count.index >= 0 ? file("admin.pub") : null
    ///  }
    /// ```
    ///
    /// 0.11 also did not evaluate a module argument that the module never uses. Such an argument is wrapped
    /// in `try(..., null)` if it can fail. Both rewrites apply only if the cause of the failure is visible in
    /// the code.
    pub(crate) struct UnevaluatedCode;
}

impl Transform for UnevaluatedCode {
    fn visit<'a>(&self, cx: &Context<'a>, slice: &Slice<'a>, findings: &mut Findings) {
        let was_legacy = |block: &Item<'_>| cx.modules_of(block.node).all(|module| module.was_legacy());
        for block in slice.blocks("resource").chain(slice.blocks("data")).filter(was_legacy) {
            if cx.enclosing_resource(block.node).is_some_and(|resource| may_have_no_instance(cx, resource)) {
                let arguments = block.items().filter(|item| !matches!(cx.role(*item), Role::Meta));
                let failing = arguments.flat_map(|item| failing_parts(cx, item.value));
                for node in failing.filter(|node| is_constant(cx, *node)) {
                    let guarded = pieces!["count.index >= 0 ? ", node, " : null"];
                    findings.safe(node, Fix::expression(node, Precedence::Conditional, guarded));
                }
            }
        }
        for argument in slice.blocks("module").filter(was_legacy).flat_map(Item::items) {
            // Checked last, because the first search for a reference indexes the whole called module.
            let is_unread =
                || cx.variable_set_by(argument).is_some() && cx.later_readers(argument).is_empty();
            if failing_parts(cx, argument.value).next().is_some() && is_unread() {
                findings.safe(argument.value, Fix::wrap(argument.value, "try(", ", null)"));
            }
        }
    }
}

fn may_have_no_instance<'a>(cx: &Context<'a>, resource: &Declaration<'a>) -> bool {
    let Some(count) = resource.get("count") else { return false };
    // `cx.count` treats the length of a list variable as unknown, because callers can set it. So look for an
    // empty list among the expressions that it comes from.
    let is_empty = |list: Node<'a>| {
        cx.origins(list, |_| None).iter().any(|it| matches!(it.kind(), Kind::List([]) | Kind::Object([])))
    };
    let measures_nothing = |node: Node<'a>| node.call_to("length").into_iter().flatten().any(is_empty);
    cx.count(resource).texts().any(|count| count == "0")
        || cx.origins(count.value, |_| None).into_iter().any(measures_nothing)
}

/// The parts of `whole` that are known to fail. Branches of conditionals are skipped, because 1.x ignores
/// errors in the branch that is not taken.
fn failing_parts<'a>(cx: &Context<'a>, whole: Node<'a>) -> impl Iterator<Item = Node<'a>> {
    let is_guarded =
        |node: Node<'_>| node.error_is_caught() || node.ancestors().any(|outer| outer.branch_of().is_some());
    whole.descendants().filter(move |node| fails(cx, *node) && !is_guarded(*node))
}

fn fails<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    let first = || node.children().first().copied();
    match (node.kind(), node.function()) {
        _ if let Some(path) = node.path_read() => {
            let paths = cx.paths(path);
            !paths.complete || paths.known.iter().any(|path| !cx.disk.exists(path))
        }
        (_, Some("cidrhost" | "cidrnetmask" | "cidrsubnet")) => {
            first().is_some_and(|network| cx.value(network).texts().any(str::is_empty))
        }
        (Kind::Index { base, .. }, _) if let Some(resource) = whole_resource(cx, node.at(base)) => {
            may_have_no_instance(cx, resource)
        }
        (Kind::Index { .. }, _) | (_, Some("element" | "lookup")) if let [all, key] = node.children()[..] => {
            let all = cx.value(all);
            let key = cx.value(key);
            // A missing element has no possible values. A key that is constant but unknown depends on the
            // workspace name, so it may be missing too.
            all.may_be_collection() && cx.value(node).cases().is_empty()
                || all.is_map() && !key.is_known() && is_constant(cx, node)
        }
        _ => false,
    }
}

fn whole_resource<'c, 'a>(cx: &'c Context<'a>, node: Node<'a>) -> Option<&'c Declaration<'a>> {
    cx.resource(&Reference::of(node).filter(|reference| reference.rest.is_empty())?)
}

/// Whether 1.x knows the value during validation, when all variables and resources are still unknown.
fn is_constant<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    let mut pending = vec![node];
    let mut seen = FxHashSet::default();
    while let Some(node) = pending.pop() {
        for reference in node.descendants().filter_map(Reference::of) {
            match reference.target {
                Referent::Builtin("path" | "terraform", _) => {}
                Referent::Local(name) => {
                    let locals = cx.modules_of(node).filter_map(|module| module.locals.get(name));
                    pending.extend(locals.map(|local| local.value).filter(|value| seen.insert(*value)));
                }
                _ => return false,
            }
        }
    }
    true
}
