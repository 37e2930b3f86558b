use crate::analysis::legacy::convert::{is_modern_bool, to_float};
use crate::analysis::legacy::signature;
use crate::analysis::values::Value;
use crate::analysis::{Context, Declaration, Reference, Role, Slice};
use crate::rewrite::{Findings, Fix, Transform, pieces, transform};
use crate::schema::{Field, Type};
use crate::syntax::{Item, Kind, Node};
use crate::terraform::functions;
use crate::text::Precedence;

transform! {
    name: "unevaluated-code",
    stage: Structure,

    /// Keeps 1.x from failing on an expression that 0.11 never evaluated.
    ///
    /// 0.11 did not evaluate the arguments of a resource with `count = 0`. 1.x validates them before it knows
    /// the count. It fails on a missing file, element, function or argument of a function, and the provider may
    /// reject a placeholder such as `""`. A condition on `count.index` delays the evaluation until an instance
    /// exists.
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
            let Some(resource) = cx.enclosing_resource(block.node) else { continue };
            if !cx.may_have_no_instance(resource) {
                continue;
            }
            let arguments = block.items().filter(|item| !matches!(cx.role(*item), Role::Meta));
            for node in arguments.flat_map(|item| failing_parts(cx, item.value)) {
                if is_invalid_call(node) || cx.is_known_to_validation(node) {
                    findings.safe(node, delayed(node, "null"));
                }
            }
            delay_placeholders(cx, resource, block, findings);
        }
        for argument in slice.blocks("module").filter(was_legacy).flat_map(Item::items) {
            // The use is checked last, because the first search for a reference indexes the whole module.
            if failing_parts(cx, argument.value).next().is_some() && cx.is_unused_input(argument) {
                findings.safe(argument.value, Fix::wrap(argument.value, "try(", ", null)"));
            }
        }
    }
}

/// Makes the value of `node` unknown until an instance exists. `otherwise` is never used.
fn delayed(node: Node<'_>, otherwise: &str) -> Fix {
    let guarded = pieces!["count.index >= 0 ? ", node.operand(Precedence::Or), format!(" : {otherwise}")];
    Fix::expression(node, Precedence::Conditional, guarded)
}

/// Delays the values in `block` that the provider may reject. `block` is `resource` or a block nested in it.
fn delay_placeholders<'a>(
    cx: &Context<'a>,
    resource: &Declaration<'a>,
    block: Item<'a>,
    findings: &mut Findings,
) {
    for item in block.items() {
        match cx.role(item) {
            Role::Argument(field) if may_be_rejected(cx, resource, item.value.peel(), field) => {
                findings.safe(item.value, delayed(item.value.peel(), "null"));
            }
            Role::Block(_) => delay_placeholders(cx, resource, item, findings),
            Role::MetaBlock if item.name() == "dynamic" => {
                let Some(blocks) = item.get("for_each").map(|it| it.value.peel()) else { continue };
                let field = cx.body_schema(block).and_then(|body| body.field(item.label(0)));
                if may_be_rejected(cx, resource, blocks, field) {
                    findings.safe(blocks, delayed(blocks, "[]"));
                }
            }
            _ => {}
        }
    }
}

/// Whether validation sees a value that seems to be there only because the resource has no instance.
fn may_be_rejected<'a>(
    cx: &Context<'a>,
    resource: &Declaration<'a>,
    node: Node<'a>,
    field: Option<&Field>,
) -> bool {
    let Some(count) = resource.get("count").map(|count| count.value) else { return false };
    if node.is_heredoc() || !cx.is_known_to_validation(node) || failing_parts(cx, node).next().is_some() {
        return false;
    }
    // A condition would keep the wrong type, so `disabled-resources` reports this.
    if node.is_constant() && field.is_some_and(|field| field.ty.element().is_some()) {
        return false;
    }
    let value = cx.value(node);
    if field.is_some_and(|field| value.texts().any(|text| !converts_to(text, &field.ty))) {
        return true;
    }
    let is_required = field.is_some_and(|field| field.required);
    let is_count_fixed = cx.is_known_to_validation(count);
    if node.descendants().all(|part| part.as_reference().is_none()) {
        // A literal that the provider accepts for some instance is valid without one too.
        return cx.is_disabled(resource) && (is_count_fixed || is_required) && is_blank(&value, is_required);
    }
    // In `count = local.name == "none" ? 0 : 1`, the local's value is the placeholder.
    let decides_count = cx.local(node).is_some()
        && field.is_none_or(|field| field.ty != Type::Bool)
        && count.descendants().any(|part| part.text() == node.text());
    (is_count_fixed || cx.is_disabled(resource)) && (decides_count || is_blank(&value, is_required))
}

fn converts_to(text: &str, ty: &Type) -> bool {
    match ty {
        Type::Number => to_float(text).is_some(),
        Type::Bool => is_modern_bool(text),
        _ => true,
    }
}

/// Whether the value may be an empty string, a list that contains one, or an empty list where one is required.
fn is_blank(value: &Value<'_>, is_required: bool) -> bool {
    let is_empty_list = value.lists().any(|list| list.exact && list.items.is_empty());
    is_required && is_empty_list || value.texts().chain(value.element().texts()).any(str::is_empty)
}

/// The parts of `whole` that are known to fail. Branches of conditionals are skipped, because 1.x ignores
/// errors in the branch that is not taken.
fn failing_parts<'a>(cx: &Context<'a>, whole: Node<'a>) -> impl Iterator<Item = Node<'a>> {
    let is_guarded =
        |node: Node<'_>| node.error_is_caught() || node.ancestors().any(|outer| outer.branch_of().is_some());
    whole.descendants().filter(move |node| fails(cx, *node) && !is_guarded(*node))
}

/// Whether `node` calls a function that does not exist, or passes the wrong number of arguments.
fn is_invalid_call(node: Node<'_>) -> bool {
    let Kind::Call { name, arguments, expands } = node.kind() else { return false };
    let name = node.source(name);
    match signature(name) {
        Some(_) => !expands && functions::rejects_arguments(name, arguments.len()),
        None => !functions::is_added(name),
    }
}

fn fails<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    let first = || node.children().first().copied();
    match (node.kind(), node.function()) {
        _ if is_invalid_call(node) => true,
        _ if let Some(path) = node.path_read() => {
            let paths = cx.paths(path);
            !paths.complete || paths.known.iter().any(|path| !cx.disk.exists(path))
        }
        (_, Some("cidrhost" | "cidrnetmask" | "cidrsubnet")) => {
            first().is_some_and(|network| cx.value(network).texts().any(str::is_empty))
        }
        (Kind::Index { base, .. }, _) if let Some(resource) = whole_resource(cx, node.at(base)) => {
            cx.may_have_no_instance(resource)
        }
        (Kind::Index { .. }, _) | (_, Some("element" | "lookup")) if let [all, key] = node.children()[..] => {
            let all = cx.value(all);
            let key = cx.value(key);
            // A missing element has no possible values. A key that is constant but unknown depends on the
            // workspace name, so it may be missing too.
            all.may_be_collection() && cx.value(node).cases().is_empty()
                || all.is_map() && !key.is_known() && cx.is_known_to_validation(node)
        }
        _ => false,
    }
}

fn whole_resource<'c, 'a>(cx: &'c Context<'a>, node: Node<'a>) -> Option<&'c Declaration<'a>> {
    cx.resource(&Reference::of(node).filter(|reference| reference.rest.is_empty())?)
}
