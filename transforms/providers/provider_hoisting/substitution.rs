//! Rewrites a child's provider block so that it is valid in the root, for one chain of calls.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::analysis::providers::{Alias, Obstacle, ProviderName, Route, variables_read};
use crate::analysis::values::NewType;
use crate::analysis::{Context, Declaration, Module, Reference, Referent};
use crate::syntax::{BinaryOperator, Item, Node};
use crate::system::paths::normalize;
use crate::terraform::module_source::ModuleSource;
use crate::text::Precedence;
use crate::transforms::providers::relocation::{Budget, Draft, Resolved, Restated, arguments, restate};

pub(super) struct Instance<'a> {
    pub(super) route: Route<'a>,
    /// The block, still under its old alias.
    pub(super) draft: Draft<'a>,
    /// The values that the alias interpolates, as expressions of the root.
    pub(super) meaning: Vec<String>,
    /// The alias with its interpolations filled in, if they are all constant.
    pub(super) constant: Option<String>,
    /// Under `--regions`, the root's variables that choose this provider and may be its region.
    pub(super) region_variables: Vec<&'a str>,
}

pub(super) fn instance<'a>(
    cx: &Context<'a>,
    module: &Module<'a>,
    name: &ProviderName<'a>,
    block: Item<'a>,
    route: Route<'a>,
) -> Result<Instance<'a>, Obstacle> {
    let modules = route.iter().map(|(id, _)| cx.module(*id)).chain([module]).collect();
    let scope = Scope { cx, modules, route: &route, budget: Budget::new(), variables: RefCell::default() };
    let position = Position { depth: route.len(), type_matters: false };
    let mut draft = Draft::of(block.node, block.span_with_comments());
    for argument in arguments(block).into_iter().filter(|item| Some(*item) != block.get("alias")) {
        draft.restate(argument.value, &scope.restate(argument.value, position)?);
    }
    // An alias is never evaluated, so what it names need not exist.
    let read = |kind: &str, name: &str| match kind {
        "var" => scope.variable(name, position).ok(),
        "local" => scope.local(name, position).ok(),
        _ => None,
    };
    let alias = name.alias.as_ref().filter(|alias| alias.is_interpolated());
    if alias.is_some() {
        scope.variables.take();
    }
    let references = alias.map(Alias::references).unwrap_or_default().into_iter();
    let meaning =
        references.filter_map(|it| Some(read(it.0, it.1)?.operand(Precedence::Multiline))).collect();
    let value = |expression: &str| expression.split_once('.').and_then(|it| read(it.0, it.1))?.constant();
    let constant = alias.and_then(|alias| alias.filled(value));
    let is_region =
        |name: &&str| !cx.options.regions.is_empty() && cx.region_rank(scope.modules[0], name).is_some();
    let region_variables = scope.variables.take().into_iter().filter(is_region).collect();
    Ok(Instance { route, draft, meaning, constant, region_variables })
}

struct Scope<'c, 'a> {
    cx: &'c Context<'a>,
    /// From the root down to the child.
    modules: Vec<&'c Module<'a>>,
    route: &'c Route<'a>,
    budget: Budget,
    /// The root's variables that have been read.
    variables: RefCell<BTreeSet<&'a str>>,
}

#[derive(Clone, Copy)]
struct Position {
    /// How many calls lie between the root and the expression's module.
    depth: usize,
    /// Whether the value's type can affect the result, so that a variable's type conversion must be kept.
    type_matters: bool,
}

impl<'a> Scope<'_, 'a> {
    fn restate(&self, node: Node<'a>, position: Position) -> Result<Restated, Obstacle> {
        self.budget.spend()?;
        restate(node, &|reference| self.resolve(reference, position))
    }

    fn resolve(&self, reference: &Reference<'a>, position: Position) -> Resolved {
        let position = Position {
            type_matters: position.type_matters || reference.node.ancestors().any(tells_types_apart),
            ..position
        };
        let head = match reference.target {
            Referent::Builtin("count" | "each", _) => {
                return Err("its call has `count` or `for_each`".to_owned());
            }
            Referent::Variable(name) | Referent::Local(name) if position.depth == 0 => {
                let kind = reference.name(&reference.head[0]);
                self.variables.borrow_mut().extend(variables_read(self.modules[0], kind, name));
                return Ok(None);
            }
            _ if position.depth == 0 => return Ok(None),
            Referent::Variable(name) => self.variable(name, position)?,
            Referent::Local(name) => self.local(name, position)?,
            Referent::Builtin("path", "module") => self.folder(position.depth)?,
            Referent::Builtin(..) | Referent::Bound => return Ok(None),
            Referent::Resource(_) | Referent::Call(_) | Referent::This => {
                return Err(format!(
                    "it refers to `{}`, which is not available in the root",
                    reference.node.text()
                ));
            }
        };
        Ok(Some(head.followed_by(reference, reference.rest)))
    }

    /// The call that leads to the module at `depth`.
    fn call(&self, depth: usize) -> &Declaration<'a> {
        &self.modules[depth - 1].calls[self.route[depth - 1].1]
    }

    fn local(&self, name: &str, position: Position) -> Result<Restated, Obstacle> {
        let local =
            self.modules[position.depth].locals.get(name).ok_or(format!("`local.{name}` is not declared"))?;
        self.restate(unless_overridden(*local)?, position)
    }

    fn variable(&self, name: &str, position: Position) -> Result<Restated, Obstacle> {
        let variable = self.modules[position.depth].variables.get(name);
        let given = self.call(position.depth).get(name).or_else(|| variable?.get("default"));
        let given = unless_overridden(given.ok_or(format!("`var.{name}` has no value"))?)?;
        let value = self.restate(given, Position { depth: position.depth - 1, ..position })?;
        let ty = variable.and_then(|it| it.get("type")).map_or("any", |ty| ty.value.text());
        let is_string = || value.holds_only_strings() || self.cx.value(given).is_surely(NewType::String);
        match ty {
            _ if ty.contains("set(") || ty.contains("optional(") => {
                Err(format!("it depends on the type of `var.{name}`"))
            }
            _ if !position.type_matters => Ok(value),
            "any" => Ok(value),
            "string" | "list(string)" | "map(string)" | "list(any)" | "map(any)" if is_string() => Ok(value),
            "string" | "number" | "bool" => Ok(match value.constant().filter(|_| ty == "string") {
                Some(text) => Restated::string(&text),
                None => Restated::term(format!("to{ty}({})", value.operand(Precedence::Multiline))),
            }),
            _ => Err(format!("it depends on the type of `var.{name}`")),
        }
    }

    /// The `path.module` of the module at `depth`.
    fn folder(&self, depth: usize) -> Result<Restated, Obstacle> {
        let is_local = |source: &&str| ModuleSource(source).is_relative_path();
        let sources = (1..=depth).map(|depth| self.call(depth).literal("source").filter(is_local));
        let path = sources.collect::<Option<PathBuf>>().ok_or("it uses `path.module` in a remote module")?;
        Ok(Restated::suffixed(
            "path.module",
            &format!("/{}", normalize(&path).to_string_lossy().replace('\\', "/")),
        ))
    }
}

/// An override file often exists on one machine alone, so its values are never copied.
fn unless_overridden(item: Item<'_>) -> Result<Node<'_>, Obstacle> {
    if item.node.document().is_override() {
        return Err(format!("an override file sets `{}`", item.name()));
    }
    Ok(item.value)
}

fn tells_types_apart(node: Node<'_>) -> bool {
    matches!(node.as_binary(), Some((BinaryOperator::Equal | BinaryOperator::NotEqual, ..)))
        || matches!(
            node.function(),
            Some("contains" | "index" | "distinct" | "jsonencode" | "yamlencode" | "format")
        )
}
