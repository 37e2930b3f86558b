//! The values of variables, and the types that they get in 1.x.

use super::demand::ElementUse;
use super::{Case, List, Map, Mark, NewType, Scalar, Value};
use crate::analysis::legacy::convert::looks_typed;
use crate::analysis::{Context, Declaration, Module, Referent};
use crate::syntax::Item;

/// Types nested more deeply than this are `any`.
const MAX_TYPE_DEPTH: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum VariableType {
    String,
    Any,
    List(Box<VariableType>),
    Map(Box<VariableType>),
}

impl VariableType {
    /// Whether 1.x converts every scalar in the value to a string.
    fn holds_strings(&self) -> bool {
        match self {
            Self::String => true,
            Self::Any => false,
            Self::List(member) | Self::Map(member) => member.holds_strings(),
        }
    }

    /// The type that fits all of `values`, or `Ok(None)` if nothing is known about them.
    fn fitting(values: &[&Value<'_>], depth: usize) -> Result<Option<Self>, Mixed> {
        let has = |test: fn(&Value<'_>) -> bool| values.iter().any(|value| test(value));
        let members = || {
            let members: Vec<_> = values.iter().flat_map(|value| value.sample_members()).collect();
            Ok(Box::new(Self::fitting(&members, depth + 1)?.unwrap_or(Self::String)))
        };
        let unknown = has(|value| {
            value.cases().iter().any(|case| !matches!(case, Case::Scalar(_) | Case::List(_) | Case::Map(_)))
        });
        let has_scalars = has(|it| it.scalars().next().is_some());
        let has_lists = has(|it| it.lists().next().is_some());
        let has_maps = has(|it| it.maps().next().is_some());
        match (has_scalars, has_lists, has_maps) {
            _ if depth > MAX_TYPE_DEPTH || unknown && depth > 1 => Err(Mixed),
            (false, false, false) => Ok(None),
            (true, false, false) => Ok(Some(Self::String)),
            (false, true, false) => Ok(Some(Self::List(members()?))),
            (false, false, true) => Ok(Some(Self::Map(members()?))),
            _ => Err(Mixed),
        }
    }
}

/// No single type fits all the values.
struct Mixed;

impl std::fmt::Display for VariableType {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::String => write!(out, "string"),
            Self::Any => write!(out, "any"),
            Self::List(member) => write!(out, "list({member})"),
            Self::Map(member) => write!(out, "map({member})"),
        }
    }
}

/// The kind of value that a variable takes, from its `type` or else from its default.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    Scalar,
    List,
    Map,
    Any,
}

impl<'a> Context<'a> {
    /// The declarations of the variable with this block, in each module that has it.
    fn declarations(&self, block: Item<'a>) -> impl Iterator<Item = (&Module<'a>, &Declaration<'a>)> + Clone {
        self.modules_of(block.node)
            .filter_map(move |module| Some((module, module.variables.get(block.label(0))?)))
    }

    pub(crate) fn declared(&self, block: Item<'a>, name: &str) -> Option<Item<'a>> {
        self.declarations(block).find_map(|(_, variable)| variable.get(name))
    }

    pub(crate) fn shape(&self, block: Item<'a>) -> Shape {
        *self.memo.shapes.borrow_mut().entry(block.node).or_insert_with(|| self.declared_shape(block))
    }

    fn declared_shape(&self, block: Item<'a>) -> Shape {
        if let Some(ty) = self.declared(block, "type") {
            let text = ty.value.literal().unwrap_or(ty.value.text());
            return match text.split('(').next().unwrap_or_default().trim() {
                "string" | "number" | "bool" => Shape::Scalar,
                "list" | "set" | "tuple" => Shape::List,
                "map" | "object" => Shape::Map,
                _ => Shape::Any,
            };
        }
        match self.declared(block, "default").map(|default| default.value) {
            _ if !self.is_legacy(block.node) => Shape::Any,
            Some(default) if default.is_object() => Shape::Map,
            Some(default) if default.as_list().is_some() => Shape::List,
            _ => Shape::Scalar,
        }
    }

    /// Whether the variable can get values that tflift cannot see, from users or from unseen callers.
    pub(crate) fn is_open(&self, block: Item<'a>) -> bool {
        let name = block.label(0);
        let is_scalar = || !matches!(self.shape(block), Shape::List | Shape::Map);
        self.declarations(block).any(|(module, variable)| {
            let given = !self.options.var_files.is_empty()
                || !module.folder.state_inputs.inits.is_empty()
                    && self.is_configured(module, variable, is_scalar())
                || self.options.vars.iter().any(|(given, _)| is_same_name(given, name));
            !module.folder.unread_callers.is_empty()
                || module.callers.is_empty() && !given
                || self.is_published(module)
        })
    }

    /// Whether only examples and tests call the module, as in a repository that publishes it.
    pub(crate) fn is_published(&self, module: &Module<'a>) -> bool {
        let is_example_or_test = |caller: &Module<'a>| {
            let path = &caller.folder.path;
            let shared = path.iter().zip(&module.folder.path).take_while(|(a, b)| a == b).count();
            path.iter()
                .skip(shared)
                .any(|name| matches!(name.to_str(), Some("example" | "examples" | "test" | "tests")))
        };
        *module.is_published.get_or_init(|| {
            !module.callers.is_empty()
                && module.callers.iter().all(|(caller, _)| is_example_or_test(self.module(*caller)))
        })
    }

    /// The values that defaults, files, callers and `--var` give the variable, before type conversion.
    fn given(&self, block: Item<'a>) -> Value<'a> {
        // The cache stores these values under the block's keyword, and the converted ones under the block.
        self.remembered(block.key(), || {
            let name = block.label(0);
            let shape = self.shape(block);
            let stored = |item| self.stored_value(item);
            let is_meta_argument = matches!(name, "source" | "version" | "providers");
            let mut values = Vec::new();
            for (module, variable) in self.declarations(block) {
                values.extend(variable.get("default").map(stored));
                values.extend(module.assignments.get(name).map(|assignments| self.assigned(assignments)));
                if !is_meta_argument {
                    let calls = module
                        .callers
                        .iter()
                        .filter_map(|(caller, call)| self.module(*caller).calls.get(call));
                    values.extend(calls.filter_map(|call| call.get(name)).map(stored));
                }
                if module.callers.is_empty() && !matches!(shape, Shape::List | Shape::Map) {
                    let flags = self.var_flags(module).filter(|(given, _)| is_same_name(given, name));
                    values.extend(flags.map(|(_, text)| Value::string(text)));
                }
            }
            let given = Value::union(values);
            if given.is_scalar() {
                return given;
            }
            given.map_cases(|case| match (case, shape) {
                // 0.11 merges a list of maps into one map, and wraps a map in a list where a list is expected.
                (Case::List(list), Shape::Map) => super::collections::merge(&list.items),
                (Case::Map(_), Shape::List) => List::of(vec![case.clone().into()]).into(),
                (Case::Unknown, Shape::Scalar | Shape::List | Shape::Map) => {
                    unknown_of(shape, Value::unknown())
                }
                _ => case.clone().into(),
            })
        })
    }

    /// Any of the values of `assignments`. Roots that read the same variable files share the result.
    fn assigned(&self, assignments: &[Item<'a>]) -> Value<'a> {
        let key = assignments.as_ptr().addr();
        if let Some(known) = self.memo.assigned.borrow().get(&key) {
            return known.clone();
        }
        let value = Value::union(assignments.iter().map(|assignment| self.stored_value(*assignment)));
        if self.memo.is_settled() {
            self.memo.assigned.borrow_mut().insert(key, value.clone());
        }
        value
    }

    /// The value of the variable with this block.
    pub(crate) fn variable(&self, block: Item<'a>) -> Value<'a> {
        self.remembered(block.node, || {
            let shape = self.shape(block);
            let open = self.is_open(block);
            let ty = self.variable_type(block);
            let declared = self.declared(block, "type").map_or("", |ty| ty.value.text());
            let holds_strings = ty
                .as_ref()
                .map_or(declared.trim_end_matches(')').ends_with("string"), VariableType::holds_strings);
            let member = match &ty {
                Some(VariableType::List(member) | VariableType::Map(member))
                    if **member == VariableType::String =>
                {
                    Value::some(NewType::String)
                }
                None if matches!(declared, "list(string)" | "set(string)" | "map(string)") => {
                    Value::some(NewType::String)
                }
                _ if self.given(block).members().next().is_none() => Value::unknown(),
                _ => Value::of([]),
            };
            let mut value = self.given(block);
            if value.cases().is_empty() || open && shape == Shape::Any {
                value = Value::union([value, unknown_of(shape, member.clone())]);
            }
            if open {
                value =
                    value.map_cases(|case| without_guarantees(case, &member)).marked([Mark::Input(block)]);
            }
            if matches!(ty, Some(VariableType::List(_))) || declared.starts_with("list") {
                value = value.map_cases(|case| match case {
                    Case::List(list) if list.is_set => List { is_set: false, ..(**list).clone() }.into(),
                    other => other.clone().into(),
                });
            }
            let sensitive = self.declared(block, "sensitive").is_some_and(|item| item.value.text() == "true");
            let typed = |ty| value.map_scalars(|scalar| Scalar { ty, loose: false, ..scalar.clone() });
            match declared {
                "number" => typed(NewType::Number),
                "bool" => typed(NewType::Bool).map_scalars(|scalar| Scalar {
                    bare_bool: None,
                    text: None,
                    ..scalar.clone()
                }),
                _ if holds_strings => value.with_strings(),
                _ => value,
            }
            .marked(sensitive.then_some(Mark::Sensitive))
        })
    }

    /// The type to write for a variable whose type is quoted, or that needs a type to keep its 0.11 value.
    pub(crate) fn variable_type(&self, block: Item<'a>) -> Option<VariableType> {
        if let Some(known) = self.memo.variable_types.borrow().get(&block.node) {
            return known.clone();
        }
        let ty = self.choose_type(block);
        if self.memo.is_settled() {
            self.memo.variable_types.borrow_mut().insert(block.node, ty.clone());
        }
        ty
    }

    /// Whether an unused variable is given a value of the wrong shape. 0.11 accepted that, but 1.x does not.
    pub(crate) fn is_unused_with_wrong_shape(&self, block: Item<'a>) -> bool {
        let name = block.label(0);
        let shape = self.shape(block);
        let is_unread = |(module, _): (&Module<'a>, _)| {
            !module.callers.is_empty() && module.references_to(Referent::Variable(name)).is_empty()
        };
        if !self.declarations(block).all(is_unread) {
            return false;
        }
        let has_wrong_shape = |argument: Item<'a>| {
            let value = self.stored_value(argument);
            let has_scalars = |value: &Value<'a>| value.scalars().next().is_some();
            match shape {
                Shape::Scalar => value.may_be_collection(),
                // `map-brackets` adds brackets to a map in braces, and merges a list of maps.
                Shape::List => has_scalars(&value) || value.is_map() && !argument.value.is_object(),
                Shape::Map => {
                    let mut elements = value.lists().flat_map(|list| &list.items);
                    has_scalars(&value) || elements.any(|element| has_scalars(element) || element.is_list())
                }
                Shape::Any => false,
            }
        };
        let callers = self.declarations(block).flat_map(|(module, _)| &module.callers);
        let mut arguments =
            callers.filter_map(|(caller, call)| self.module(*caller).calls.get(call)?.get(name));
        arguments.any(has_wrong_shape)
    }

    fn choose_type(&self, block: Item<'a>) -> Option<VariableType> {
        let shape = self.shape(block);
        let legacy = self.is_legacy(block.node);
        let declared = self.declared(block, "type").map(|ty| ty.value);
        if legacy && self.is_unused_with_wrong_shape(block) {
            return declared.map(|_| VariableType::Any);
        }
        match declared.map(|ty| ty.literal()) {
            Some(Some("string")) => return Some(VariableType::String),
            Some(Some("list" | "map")) => {}
            None if legacy && block.node.document().writable => {
                // Without a type, `-var` would give a list or a map as a string.
                let set_by_flag =
                    shape != Shape::Scalar && self.declarations(block).any(|(module, _)| module.is_root());
                if !set_by_flag && !self.needs_strings(block, &self.given(block)) {
                    return None;
                }
            }
            _ => return None,
        }
        let collection_of = |member| {
            if shape == Shape::List { VariableType::List(member) } else { VariableType::Map(member) }
        };
        if shape == Shape::Scalar {
            return Some(VariableType::String);
        }
        // 0.12 read "list" as `list(any)`, and "map" as `map(any)`.
        if !legacy {
            return Some(collection_of(VariableType::Any.into()));
        }
        let given = self.given(block);
        let members: Vec<_> = given.sample_members().collect();
        let unseen = self.is_open(block) || members.iter().any(|member| member.may_be_anything());
        Some(match (VariableType::fitting(&members, 1), self.element_use(block)) {
            (Err(Mixed), _) | (Ok(None | Some(VariableType::String)), ElementUse::Nested) => {
                VariableType::Any
            }
            (Ok(Some(VariableType::Map(_) | VariableType::List(_))), ElementUse::Nested)
                if unseen && self.feeds_block(block) =>
            {
                VariableType::Any
            }
            (Ok(Some(member)), _) => collection_of(member.into()),
            (Ok(None), ElementUse::Scalars) => collection_of(VariableType::String.into()),
            (Ok(None), ElementUse::Unknown) => collection_of(VariableType::Any.into()),
        })
    }
}

fn unknown_of<'a>(shape: Shape, member: Value<'a>) -> Value<'a> {
    match shape {
        Shape::Scalar => Scalar { loose: true, ..Scalar::unknown(NewType::String) }.into(),
        Shape::List => List::any_of(member).into(),
        Shape::Map => Map { others: Some(member), ..Map::default() }.into(),
        Shape::Any => Value::unknown(),
    }
}

/// Drops the guarantees of `case` that a value from outside could break. `member` stands for unseen elements.
fn without_guarantees<'a>(case: &Case<'a>, member: &Value<'a>) -> Value<'a> {
    match case {
        Case::Scalar(scalar) => {
            let loose = scalar.loose || scalar.text().is_none_or(looks_typed);
            Scalar { loose, never_empty: false, never_negative: false, ..scalar.clone() }.into()
        }
        Case::List(list) if list.items.is_empty() => List::any_of(member.clone()).into(),
        Case::List(list) => List { never_empty: false, ..(**list).clone() }.into(),
        Case::Map(map) if map.entries.is_empty() && map.others.is_none() => {
            Map { others: Some(member.clone()), ..Map::default() }.into()
        }
        other => other.clone().into(),
    }
}

/// Whether `--var` with the name `given` sets the variable `name`, which may have been renamed by now.
fn is_same_name(given: &str, name: &str) -> bool {
    given == name || crate::terraform::names::may_become(given, name)
}
