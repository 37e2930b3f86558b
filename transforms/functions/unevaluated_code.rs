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
    /// With a `count` of 0, 0.11 did not look at a resource's arguments. 1.x checks them once before it knows
    /// the count, and fails on a missing file or member. A test of `count.index` puts that off.
    ///
    /// ```diff
    ///  resource "aws_key_pair" "admin" {
    ///    count      = 0
    /// -  public_key = "${file("admin.pub")}"
    /// +  public_key = count.index >= 0 ? file("admin.pub") : null
    ///  }
    /// ```
    ///
    /// Nor did 0.11 look at a module's argument that the module never reads. One that can fail gets
    /// `try(..., null)`. Both apply only where the code shows the cause.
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
            // Asked last, since the first search for a reader indexes the whole callee.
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
    // A default says nothing of the length of a list that can be set outside the tree, so the value has lost it.
    let is_empty = |list: Node<'a>| {
        cx.origins(list, |_| None).iter().any(|it| matches!(it.kind(), Kind::List([]) | Kind::Object([])))
    };
    let measures_nothing = |node: Node<'a>| node.call_to("length").into_iter().flatten().any(is_empty);
    cx.count(resource).texts().any(|count| count == "0")
        || cx.origins(count.value, |_| None).into_iter().any(measures_nothing)
}

/// The parts of `whole` that the code shows to fail. 1.x drops the errors of a branch that it has not picked.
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
            let (all, key) = (cx.value(all), cx.value(key));
            // No case is left of a member that is not there. A constant that is not known rests on the workspace.
            all.may_be_collection() && cx.value(node).cases().is_empty()
                || all.is_map() && !key.is_known() && is_constant(cx, node)
        }
        _ => false,
    }
}

fn whole_resource<'c, 'a>(cx: &'c Context<'a>, node: Node<'a>) -> Option<&'c Declaration<'a>> {
    cx.resource(&Reference::of(node).filter(|reference| reference.rest.is_empty())?)
}

/// Whether 1.x knows the value while it validates, when it knows no variable and no resource.
fn is_constant<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    let (mut pending, mut seen) = (vec![node], FxHashSet::default());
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
