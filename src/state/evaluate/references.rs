//! Evaluates references: to variables and locals from the code, and to resources from the state.

use std::path::PathBuf;
use std::rc::Rc;

use super::inputs::Input;
use super::value::{Evaluated, Value, unknown};
use super::{Evaluator, Scope, stored, unsupported};
use crate::analysis::{Declaration, Module, Reference, Referent};
use crate::state::address::{ResourceName, module_address, split_key, split_modules};
use crate::state::instance::{Instance, declared};
use crate::syntax::{FileKind, Node};
use crate::system::paths::normalize;
use crate::terraform::module_source::ModuleSource;
use crate::terraform::names;

impl<'a> Evaluator<'_, 'a> {
    pub(super) fn reference(&self, node: Node<'_>, scope: &Scope<'a>) -> Evaluated<Value<'a>> {
        let Some(reference) = Reference::of(node) else { return unsupported("this reference") };
        let instance = &scope.instance;
        let head = match reference.target {
            Referent::Bound => {
                let name = reference.head.first().map(|step| reference.name(step));
                let bound = scope.bound.iter().rfind(|(bound, _)| Some(&**bound) == name);
                bound.map_or_else(|| undeclared(name.unwrap_or_default()), |(_, value)| value.known())
            }
            Referent::Variable(name) => self.variable(instance, name),
            Referent::Local(name) => match code(instance)?.locals.get(name) {
                Some(local) => self.remembered(instance, local.node, || {
                    self.value(local.value, &Scope::of_module(instance))
                }),
                None => undeclared(node.text()),
            },
            Referent::Call(name) => self.call_instances(instance, name),
            Referent::Resource(address) => self.resource(instance, address.into()),
            Referent::Builtin(root, name) => self.builtin(root, name, scope),
            Referent::This => unsupported("`self`"),
        };
        self.follow(node, &head?, reference.rest)
    }

    fn builtin(&self, root: &str, name: &str, scope: &Scope<'a>) -> Evaluated<Value<'a>> {
        match (root, name, &scope.repetition) {
            ("count", "index", Some((index, _))) => Ok(Value::of_digits(index)),
            ("each", "key", Some((key, _))) => Ok(Value::of_text(&**key)),
            ("each", "value", Some((key, block))) => {
                let each =
                    block.get("for_each").map(|it| self.value(it.value, &Scope::of_module(&scope.instance)));
                match each.transpose()? {
                    Some(Value::Map(map)) => {
                        map.get(&**key).map_or_else(|| undeclared("each.value"), Value::known)
                    }
                    _ => Ok(Value::of_text(&**key)),
                }
            }
            ("terraform", "workspace", _) => Ok(Value::of_text(self.inputs.workspace())),
            ("path", "root", _) => Ok(Value::of_text(".")),
            ("path", "cwd", _) => {
                Ok(Value::of_text(code(&self.modules.root())?.folder.path.to_string_lossy()))
            }
            ("path", "module", _) => module_path(&scope.instance).map(|path| match path.to_string_lossy() {
                path if path.is_empty() => Value::of_text("."),
                path => Value::of_text(path.replace('\\', "/")),
            }),
            _ => unsupported(&format!("`{root}.{name}` here")),
        }
    }

    fn variable(&self, instance: &Rc<Instance<'a>>, name: &str) -> Evaluated<Value<'a>> {
        let Some(variable) = code(instance)?.variables.get(name) else {
            return undeclared(&format!("var.{name}"));
        };
        let kind = variable.get("type").map(|kind| kind.value.literal().unwrap_or(kind.value.text()));
        let scope = Scope::of_module(instance);
        let given = || match &instance.caller {
            Some(caller) => match (caller.call.get(name), variable.get("default")) {
                (Some(argument), _) => self.value(
                    argument.value,
                    &Scope::of_object(&caller.instance, caller.call, caller.key.clone()),
                ),
                (None, Some(default)) => self.value(default.value, &scope),
                (None, None) => unknown(format!("{} is given no `{name}`", module_address(&instance.path))),
            },
            None if self.without_extra_regions && name.starts_with(names::EXTRA_REGIONS) => {
                Ok(Value::of_list([]))
            }
            None => match self.inputs.variable(name) {
                Some(Input::Expression(node)) => self.value(node, &scope),
                Some(Input::Raw(text)) if matches!(kind, None | Some("string" | "number" | "bool")) => {
                    Ok(Value::of_text(text))
                }
                Some(Input::Raw(text)) => {
                    self.parsed(&format!("value = {text}\n"), FileKind::Variables, &scope)
                }
                None => unknown(format!("var.{name} has no value. Pass it with --var or --var-file")),
            },
        };
        self.remembered(instance, variable.block.node, || converted(&given()?, kind.unwrap_or("any")))
    }

    fn call_instances(&self, parent: &Rc<Instance<'a>>, name: &str) -> Evaluated<Value<'a>> {
        let Some(call) = code(parent)?.calls.get(name) else { return undeclared(&format!("module.{name}")) };
        // The state may still have the instance under the `from` address of a `moved` block.
        let instance = |key: Option<&str>| {
            let leads_here = |to: &str| matches!(&split_modules(to).0[..], [only] if split_key(only) == (name, key.map(str::to_owned)));
            let moved = self.modules.moves(parent).iter().find(|moved| leads_here(moved.to));
            let step = match key {
                Some(key) if call.get("count").is_some() => format!("{name}[{key}]"),
                Some(key) => format!("{name}[{}]", serde_json::Value::from(key)),
                None => name.to_owned(),
            };
            let child =
                moved.and_then(|moved| self.modules.enter(parent, moved.from.strip_prefix("module.")?));
            child.or_else(|| self.modules.child(parent, &step)).map_or(Value::Null, Value::Module)
        };
        Ok(match self.keys(call, parent)? {
            None => instance(None),
            Some(keys) if call.get("count").is_some() => {
                Value::of_list(keys.iter().map(|key| instance(Some(key))))
            }
            Some(keys) => Value::of_map(keys.iter().map(|key| (key.clone(), instance(Some(key))))),
        })
    }

    /// The value of a module's output. The stored value comes first: a 0.11 state has it even if the module
    /// is not downloaded.
    pub(super) fn output(&self, instance: &Rc<Instance<'a>>, name: &str) -> Evaluated<Value<'a>> {
        let stored =
            || stored::json(self.outputs.get(&instance.path)?.members()?.get(name)?.members()?.get("value")?);
        if let Some(value) = stored() {
            return Ok(value);
        }
        match code(instance)?.outputs.get(name).and_then(|output| output.get("value")) {
            Some(item) => {
                self.remembered(instance, item.node, || self.value(item.value, &Scope::of_module(instance)))
            }
            None => undeclared(&format!("the output `{name}`")),
        }
    }

    /// Whether `node` refers to a resource that has `count` and no instances.
    pub(super) fn reads_empty_resource(&self, node: Node<'_>, scope: &Scope<'a>) -> bool {
        node.descendants().filter_map(Reference::of).any(|reference| {
            let Referent::Resource(address) = reference.target else { return false };
            let instances = self.resource(&scope.instance, address.into());
            matches!(instances, Ok(Value::List(instances)) if instances.is_empty())
        })
    }

    fn resource(&self, instance: &Rc<Instance<'a>>, name: ResourceName) -> Evaluated<Value<'a>> {
        let address = name.within(&instance.path);
        let Some(block) = declared(code(instance)?, &name) else { return undeclared(&address) };
        self.remembered(instance, block.block.node, || {
            let is_remote_state = name.address().is_remote_state();
            let entries = self.entries.get(&(instance.path.clone(), name)).into_iter().flatten();
            let objects = entries.flat_map(|entry| &entry.objects).filter(|object| !object.deposed);
            let values =
                objects.filter_map(|it| Some((it.key.as_deref(), stored::attributes(it, is_remote_state)?)));
            let mut values: Vec<_> = values.collect();
            values.sort_by_key(|(key, _)| key.and_then(|key| key.parse::<u64>().ok()));
            shaped(block, values)
                .map_or_else(|| unknown(format!("it reads {address}, which is not in the state")), Ok)
        })
    }
}

/// The value of a reference to a resource: a map with `for_each`, a list with `count`, or else one object.
fn shaped<'a>(block: &Declaration<'a>, values: Vec<(Option<&str>, Value<'a>)>) -> Option<Value<'a>> {
    if block.get("for_each").is_some() {
        return Some(Value::of_map(
            values.into_iter().map(|(key, value)| (key.unwrap_or_default().into(), value)),
        ));
    }
    let has_gap = values.iter().enumerate().any(|(at, (key, _))| key.unwrap_or("0") != at.to_string());
    let mut values = values.into_iter().map(|(_, value)| value);
    if block.get("count").is_some() { (!has_gap).then(|| Value::of_list(values)) } else { values.next() }
}

/// Converts `value` to the variable type `kind`.
fn converted<'a>(value: &Value<'a>, kind: &str) -> Evaluated<Value<'a>> {
    let (outer, inner) =
        kind.strip_suffix(')').and_then(|kind| kind.split_once('(')).unwrap_or((kind, "any"));
    let member = |member| converted(member, inner.trim()).unwrap_or_else(Value::Unknown);
    match (outer, value) {
        (_, Value::Null) => Ok(Value::Null),
        ("string", _) => value.text().map(Value::Text),
        ("number", _) => Ok(Value::of_digits(&value.text()?)),
        ("bool", _) => value.bool().map(Value::Bool),
        ("set", _) => Value::of_set(value.list()?),
        ("list", _) => Ok(Value::of_list(value.list()?.iter().map(member))),
        ("map", _) => Ok(Value::of_map(value.map()?.iter().map(|(key, value)| (key.clone(), member(value))))),
        _ => value.known(),
    }
}

/// The value of `path.module`, which in 1.x is relative to the root module.
fn module_path(instance: &Instance<'_>) -> Evaluated<PathBuf> {
    let Some(caller) = &instance.caller else { return Ok(PathBuf::new()) };
    match caller.call.literal("source") {
        Some(source) if ModuleSource(source).is_relative_path() => {
            Ok(normalize(&module_path(&caller.instance)?.join(source)))
        }
        _ => unsupported("`path.module` in a downloaded module"),
    }
}

fn code<'a>(instance: &Instance<'a>) -> Evaluated<&'a Module<'a>> {
    let cause =
        || format!("it reads {}, which has not been downloaded", module_address(&instance.path)).into();
    instance.module().ok_or_else(cause)
}

fn undeclared<T>(name: &str) -> Evaluated<T> {
    unknown(format!("it reads something that is not declared: {name}"))
}
