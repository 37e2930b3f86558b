//! The values of variables, and the types that they get in 1.x.

use super::demand::Members;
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

    /// The type that takes all of `values`; `Ok(None)` if they show nothing.
    fn fitting(values: &[&Value<'_>], depth: usize) -> Result<Option<Self>, Mixed> {
        let has = |test: fn(&Value<'_>) -> bool| values.iter().any(|value| test(value));
        let members = || {
            let members: Vec<_> = values.iter().flat_map(|value| value.members()).collect();
            Ok(Box::new(Self::fitting(&members, depth + 1)?.unwrap_or(Self::String)))
        };
        let unknown = has(|value| {
            value.cases().iter().any(|case| !matches!(case, Case::Scalar(_) | Case::List(_) | Case::Map(_)))
        });
        match (
            has(|it| it.scalars().next().is_some()),
            has(|it| it.lists().next().is_some()),
            has(|it| it.maps().next().is_some()),
        ) {
            _ if depth > MAX_TYPE_DEPTH || unknown && depth > 1 => Err(Mixed),
            (false, false, false) => Ok(None),
            (true, false, false) => Ok(Some(Self::String)),
            (false, true, false) => Ok(Some(Self::List(members()?))),
            (false, false, true) => Ok(Some(Self::Map(members()?))),
            _ => Err(Mixed),
        }
    }
}

/// No one type takes the values.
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

/// What a variable is declared to be, or is by its default.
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
        if let Some(ty) = self.declared(block, "type") {
            return match ty
                .value
                .literal()
                .unwrap_or(ty.value.text())
                .split('(')
                .next()
                .unwrap_or_default()
                .trim()
            {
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

    /// Whether values can reach the variable from outside the tree.
    pub(crate) fn is_open(&self, block: Item<'a>) -> bool {
        let name = block.label(0);
        self.declarations(block).any(|(module, _)| {
            let given = !self.options.var_files.is_empty()
                || self.options.vars.iter().any(|(given, _)| is_same_name(given, name));
            module.folder.has_unread_caller
                || module.callers.is_empty() && !given
                || self.is_published(module)
        })
    }

    /// Whether only examples and tests below a module call it, as in a repository that publishes one.
    pub(crate) fn is_published(&self, module: &Module<'a>) -> bool {
        let shows_use = |caller: &Module<'a>| {
            let below =
                caller.folder.path.iter().zip(module.folder.path.iter()).take_while(|(a, b)| a == b).count();
            caller
                .folder
                .path
                .iter()
                .skip(below)
                .any(|name| matches!(name.to_str(), Some("example" | "examples" | "test" | "tests")))
        };
        *module.is_published.get_or_init(|| {
            !module.callers.is_empty()
                && module.callers.iter().all(|(caller, _)| shows_use(self.module(*caller)))
        })
    }

    /// The values that the tree gives to the variable, before its type converts them.
    fn given(&self, block: Item<'a>) -> Value<'a> {
        // The label stands for these values in the memo, and the block for the converted ones.
        self.remembered(block.key(), || {
            let name = block.label(0);
            let stored = |item: Item<'a>| {
                if item.labels().len() == 0 { self.value(item.value) } else { self.item_value(item) }
            };
            let mut values = Vec::new();
            for (module, variable) in self.declarations(block) {
                values.extend(variable.get("default").map(stored));
                values.extend(module.assignments.get(name).into_iter().flatten().map(|item| stored(*item)));
                let calls =
                    module.callers.iter().filter_map(|(caller, call)| self.module(*caller).calls.get(call));
                values.extend(
                    calls
                        .filter_map(|call| {
                            call.get(name).filter(|_| !matches!(name, "source" | "version" | "providers"))
                        })
                        .map(stored),
                );
                let flags = self
                    .options
                    .vars
                    .iter()
                    .filter(|(given, _)| is_same_name(given, name) && module.callers.is_empty());
                values.extend(
                    flags
                        .filter(|_| !matches!(self.shape(block), Shape::List | Shape::Map))
                        .map(|(_, text)| Value::string(text)),
                );
            }
            let shape = self.shape(block);
            Value::union(values).map_cases(|case| match (case, shape) {
                // 0.11 reads maps in brackets as one map, and takes a map in braces for a list of it.
                (Case::List(list), Shape::Map) => super::collections::merge(&list.items),
                (Case::Map(_), Shape::List) => List::of(vec![case.clone().into()]).into(),
                (Case::Unknown, Shape::Scalar | Shape::List | Shape::Map) => {
                    unknown_of(shape, Value::unknown())
                }
                _ => case.clone().into(),
            })
        })
    }

    /// The value of the variable with this block.
    pub(crate) fn variable(&self, block: Item<'a>) -> Value<'a> {
        self.remembered(block.node, || {
            let (shape, open, ty) = (self.shape(block), self.is_open(block), self.variable_type(block));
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
                value = value.map_cases(|case| opened(case, &member)).marked([Mark::Input(block)]);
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

    /// The type to write for a variable that has a quoted one, or that needs one to keep its 0.11 value.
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

    /// 0.11 did not check what a call gives to a variable that nothing reads.
    fn is_misfed_and_unread(&self, block: Item<'a>, shape: Shape) -> bool {
        let is_unread = |(module, _): (&Module<'a>, _)| {
            !module.callers.is_empty() && module.references_to(Referent::Variable(block.label(0))).is_empty()
        };
        let misfits = |case: &Case<'a>| match case {
            Case::Scalar(_) => shape != Shape::Scalar,
            Case::List(_) | Case::Map(_) => shape == Shape::Scalar,
            _ => false,
        };
        self.declarations(block).all(is_unread) && self.given(block).cases().iter().any(misfits)
    }

    fn choose_type(&self, block: Item<'a>) -> Option<VariableType> {
        let (shape, legacy) = (self.shape(block), self.is_legacy(block.node));
        let declared = self.declared(block, "type").map(|ty| ty.value);
        if legacy && self.is_misfed_and_unread(block, shape) {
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
        let around = |member| {
            if shape == Shape::List { VariableType::List(member) } else { VariableType::Map(member) }
        };
        if shape == Shape::Scalar {
            return Some(VariableType::String);
        }
        // 0.12 read the quoted types as these.
        if !legacy {
            return Some(around(VariableType::Any.into()));
        }
        let given = self.given(block);
        let members: Vec<_> = given.members().collect();
        let unseen = self.is_open(block) || members.iter().any(|member| member.may_be_anything());
        Some(match (VariableType::fitting(&members, 1), self.members_demanded(block)) {
            (Err(Mixed), _) | (Ok(None | Some(VariableType::String)), Members::Nested) => VariableType::Any,
            (Ok(Some(VariableType::Map(_) | VariableType::List(_))), Members::Nested)
                if unseen && self.feeds_block(block) =>
            {
                VariableType::Any
            }
            (Ok(Some(member)), _) => around(member.into()),
            (Ok(None), Members::Scalars) => around(VariableType::String.into()),
            (Ok(None), Members::Unknown) => around(VariableType::Any.into()),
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

/// A likely value, with what it says of other values taken out. `member` stands for unseen members.
fn opened<'a>(case: &Case<'a>, member: &Value<'a>) -> Value<'a> {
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
