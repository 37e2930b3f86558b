//! Evaluates references, and the steps and indexes after them.

use super::{Case, List, Map, Mark, NewType, Scalar, Value};
use crate::analysis::{Context, Declaration, ModuleId, Reference, Referent};
use crate::syntax::{FileKind, Kind, Node, Step, StepKind};

/// The most values of `count.index` that are tracked.
const MAX_INDEXES: usize = 12;

impl<'a> Context<'a> {
    pub(super) fn reference(&self, node: Node<'a>) -> Value<'a> {
        let Some(reference) = Reference::of(node) else { return Value::unknown() };
        let modules = self.modules_of(node);
        let head = match reference.target {
            Referent::Variable(name) => Value::union(
                modules.filter_map(|module| Some(self.variable(module.variables.get(name)?.block))),
            ),
            Referent::Local(name) => {
                Value::union(modules.filter_map(|module| Some(self.stored_value(*module.locals.get(name)?))))
            }
            Referent::Call(name) => Value::union(modules.filter_map(|module| {
                let call = module.calls.get(name)?;
                let instance = module.callee(call).map_or(Case::Unknown, Case::Module).into();
                Some(if self.is_legacy(call.block.node) { instance } else { instances(call, instance) })
            })),
            Referent::Resource(_) | Referent::This => return self.resource_reference(&reference),
            Referent::Builtin("count", "index") => self.count_index(node),
            Referent::Builtin("path", "module" | "root") => {
                Value::from(non_empty_string()).marked([Mark::Path(node)])
            }
            Referent::Builtin("path" | "terraform", _) | Referent::Builtin("each", "key") => {
                non_empty_string().into()
            }
            Referent::Builtin(..) => Value::unknown(),
            Referent::Bound => {
                return self.memo.template_vars.get(node.text()).cloned().unwrap_or_else(|| unbound(node));
            }
        };
        self.follow(node, &head, reference.rest)
    }

    /// Evaluates a resource reference as if `steps` were all that follows the resource's name.
    pub(crate) fn read(&self, reference: &Reference<'a>, steps: &'a [Step]) -> Value<'a> {
        self.resource_reference(&Reference { rest: steps, ..*reference })
    }

    pub(super) fn stored_value(&self, local: crate::syntax::Item<'a>) -> Value<'a> {
        let value = if local.labels().len() == 0 { self.value(local.value) } else { self.item_value(local) };
        if self.may_get_exponent(local.value.peel()) {
            // The `float-exponents` transform turns the number into a string.
            return value.map_scalars(|scalar| Scalar { loose: true, ..scalar.clone() });
        }
        value
    }

    fn resource_reference(&self, reference: &Reference<'a>) -> Value<'a> {
        let values = self.resources(reference).map(|resource| self.read_from(resource, reference));
        values.reduce(|left, right| Value::union([left, right])).unwrap_or_else(Value::unknown)
    }

    fn read_from(&self, resource: &Declaration<'a>, reference: &Reference<'a>) -> Value<'a> {
        let node = reference.node;
        let rest = reference.rest;
        let instance = Value::from(Case::Resource(resource.block));
        let head = match rest.first() {
            Some(only) if rest.len() == 1 && reference.name(only) == "count" => return self.count(resource),
            _ if reference.target == Referent::This => instance,
            // In 0.11 an index or a splat is allowed without `count`, and optional with it.
            Some(first) if first.kind == StepKind::Name => instance,
            Some(_) if resource.get("for_each").is_none() => {
                let count = self.count(resource);
                let never_empty = count.inputs().next().is_none()
                    && count.is_known()
                    && count.texts().all(|count| count != "0");
                List { never_empty, ..List::any_of(instance) }.into()
            }
            _ => instances(resource, instance),
        };
        let value = self.follow(node, &head, rest);
        if self.is_legacy(node) && reference.reads_collection(&value) {
            value.read_whole(node)
        } else {
            value
        }
    }

    /// How many instances a resource has.
    pub(crate) fn count(&self, resource: &Declaration<'a>) -> Value<'a> {
        let Some(count) = resource.get("count") else { return Scalar::known(NewType::Number, "1").into() };
        let number = |case: &Case<'a>| {
            let text = if let Case::Scalar(scalar) = case { scalar.text.clone() } else { None };
            Scalar { text, never_negative: true, ..Scalar::unknown(NewType::Number) }.into()
        };
        // The cache stores the number under the argument's name, and the value as written under its expression.
        self.remembered(count.key(), || {
            let count = self.converted(count.value, crate::analysis::legacy::OldType::Int);
            count.map_cases(number).without(|mark| !matches!(mark, Mark::Input(_)))
        })
    }

    fn count_index(&self, node: Node<'a>) -> Value<'a> {
        match self.enclosing_resource(node) {
            // The cache stores these under the block's keyword.
            Some(resource) => self.remembered(resource.block.key(), || Self::indexes(&self.count(resource))),
            None => Self::indexes(&Value::unknown()),
        }
    }

    /// The values of `count.index` in a resource with this `count`.
    fn indexes(count: &Value<'a>) -> Value<'a> {
        let most = count.texts().filter_map(|count| count.parse::<usize>().ok()).max().unwrap_or(0);
        let complete =
            count.is_known() && count.inputs().next().is_none() && (1..=MAX_INDEXES).contains(&most);
        let index = Scalar { never_negative: true, ..Scalar::unknown(NewType::Number) };
        let tracked = if complete { most } else { most.clamp(2, MAX_INDEXES) };
        let texts = (0..tracked).map(|at| Some(at.to_string().into())).chain((!complete).then_some(None));
        Value::of(texts.map(|text| Case::Scalar(Scalar { text, ..index.clone() })))
    }

    /// Applies `steps`, which belong to the reference `node`, to `value`.
    pub(crate) fn follow(&self, node: Node<'a>, value: &Value<'a>, steps: &[Step]) -> Value<'a> {
        let Some((step, rest)) = steps.split_first() else { return value.clone() };
        let name = node.source(step.span);
        value.map_cases(|case| {
            let next = match (case, step.kind) {
                (Case::List(list), StepKind::Splat | StepKind::FullSplat) => {
                    let items = list.items.iter().map(|item| self.follow(node, item, rest)).collect();
                    return List { items, is_set: false, ..**list }.into();
                }
                (_, StepKind::Splat | StepKind::FullSplat) => {
                    return List::any_of(self.follow(node, &case.clone().into(), rest)).into();
                }
                (Case::Resource(block), _) => self.attribute(*block, name),
                (Case::Module(module), _) => self.output(*module, name),
                // In 0.11, the remaining steps together can name one key that contains dots.
                (Case::Map(map), _)
                    if self.is_legacy(node) && map.others.as_ref().is_some_and(Value::is_scalar) =>
                {
                    let key = steps.last().map_or(name, |last| node.source(step.span.through(last.span)));
                    return Value::from(case.clone()).member(&Value::string(key));
                }
                _ => Value::from(case.clone()).member(&Value::string(name)),
            };
            self.follow(node, &next, rest)
        })
    }

    pub(super) fn indexed(&self, base: Node<'a>, key: &Value<'a>) -> Value<'a> {
        let value = self.value(base);
        let key = match value.lists().next() {
            Some(_) if self.is_legacy(base) => key.map_scalars(|scalar| Scalar {
                text: scalar
                    .text()
                    .and_then(crate::analysis::legacy::convert::to_int)
                    .map(|at| at.to_string().into()),
                ..scalar.clone()
            }),
            _ => key.clone(),
        };
        if !is_in_full_splat(base) {
            return value.member(&key);
        }
        value.map_lists(|list| {
            List { items: list.items.iter().map(|item| item.member(&key)).collect(), ..*list }.into()
        })
    }

    pub(crate) fn output(&self, module: ModuleId, name: &str) -> Value<'a> {
        let Some(output) = self.module(module).outputs.get(name) else { return Value::unknown() };
        let value = output.get("value").map_or_else(Value::unknown, |item| self.stored_value(item));
        let is_on = |item: crate::syntax::Item<'a>| {
            self.value(item.value).texts().any(|text| matches!(text, "1" | "true"))
        };
        value.marked(output.get("sensitive").is_some_and(is_on).then_some(Mark::Sensitive))
    }
}

/// The value of a name with no known definition. In a template, that is always a string.
fn unbound<'a>(name: Node<'_>) -> Value<'a> {
    if name.document().kind == FileKind::Template { Value::some(NewType::String) } else { Value::unknown() }
}

fn non_empty_string<'a>() -> Scalar<'a> {
    Scalar { never_empty: true, ..Scalar::unknown(NewType::String) }
}

/// The value of a whole resource or module call in 1.x: a list with `count`, a map with `for_each`.
fn instances<'a>(block: &Declaration<'a>, instance: Value<'a>) -> Value<'a> {
    if block.get("count").is_some() {
        List::any_of(instance).into()
    } else if block.get("for_each").is_some() {
        Map { others: Some(instance), ..Map::default() }.into()
    } else {
        instance
    }
}

/// Whether `node` contains a `[*]`, so that an index after it applies to each element.
fn is_in_full_splat(node: Node<'_>) -> bool {
    match node.kind() {
        Kind::Traversal { base, steps } => {
            steps.iter().any(|step| step.kind == StepKind::FullSplat)
                || base.is_some_and(|base| is_in_full_splat(node.at(base)))
        }
        Kind::Index { base, .. } => is_in_full_splat(node.at(base)),
        _ => false,
    }
}
