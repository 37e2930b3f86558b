//! Evaluates migrated code with the variables and stored attributes of one state. `analysis::values` differs:
//! it gives every value that an expression can have over all calls.

mod expressions;
mod format;
mod functions;
mod inputs;
mod references;
mod stored;
mod value;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

pub(super) use inputs::Inputs;
use rustc_hash::FxHashMap;
use smallvec::smallvec;
use value::{Evaluated, Value, unknown};

use super::address::ResourceName;
use super::file::{Entry, Json, State};
use super::instance::{Instance, Modules};
use super::model::Placement;
use crate::analysis::Declaration;
use crate::syntax::Node;

/// Longer chains of references are not followed.
const MAX_DEPTH: usize = 500;

/// The value of each declaration in each module instance. It is `None` during evaluation, which reveals
/// cycles.
type Memo<'a> = FxHashMap<(Vec<String>, Node<'a>), Option<Evaluated<Value<'a>>>>;

pub(super) struct Evaluator<'e, 'a> {
    modules: &'e Modules<'a>,
    inputs: &'e Inputs<'a>,
    /// `extra_regions` counts as empty, so that only the region that exists today is enabled.
    without_extra_regions: bool,
    /// The entries of each resource, and the outputs of each module, by their paths after the repair.
    entries: FxHashMap<(Vec<String>, ResourceName), Vec<&'a Entry<'a>>>,
    outputs: FxHashMap<Vec<String>, Json<'a>>,
    memo: RefCell<Memo<'a>>,
    depth: Cell<usize>,
}

/// The context in which an expression is evaluated.
#[derive(Clone)]
pub(super) struct Scope<'a> {
    instance: Rc<Instance<'a>>,
    /// The `count.index` or `each.key`, and the block that has the `count` or `for_each`.
    repetition: Option<(String, &'a Declaration<'a>)>,
    /// The names that `for` expressions and template variables define.
    bound: Vec<(Rc<str>, Value<'a>)>,
}

impl<'a> Scope<'a> {
    fn of_module(instance: &Rc<Instance<'a>>) -> Self {
        Self { instance: instance.clone(), repetition: None, bound: Vec::new() }
    }

    /// The scope of one instance of `block`. A missing key means index 0, which 0.11 omits for a single
    /// instance.
    pub(super) fn of_object(
        instance: &Rc<Instance<'a>>,
        block: &'a Declaration<'a>,
        key: Option<String>,
    ) -> Self {
        Self { repetition: Some((key.unwrap_or_else(|| "0".to_owned()), block)), ..Self::of_module(instance) }
    }
}

impl<'e, 'a> Evaluator<'e, 'a> {
    /// An evaluator for choosing a state's region. It cannot read resources, because they are not placed yet.
    pub(super) fn for_present_region(modules: &'e Modules<'a>, inputs: &'e Inputs<'a>) -> Self {
        Self {
            modules,
            inputs,
            without_extra_regions: true,
            entries: FxHashMap::default(),
            outputs: FxHashMap::default(),
            memo: RefCell::default(),
            depth: Cell::new(0),
        }
    }

    pub(super) fn new(
        modules: &'e Modules<'a>,
        inputs: &'e Inputs<'a>,
        state: &'a State<'a>,
        placement: &Placement<'a>,
    ) -> Self {
        let mut evaluator =
            Self { without_extra_regions: false, ..Self::for_present_region(modules, inputs) };
        for placed in &placement.entries {
            let key = (placed.instance.path.clone(), placed.resource.clone());
            evaluator.entries.entry(key).or_default().push(placed.entry);
        }
        for module in &state.modules {
            let path = placement.instances.get(&module.path).map(|instance| instance.path.clone());
            evaluator.outputs.extend(path.zip(module.outputs));
        }
        evaluator
    }

    /// Whether the `count` or `for_each` of the module call creates this instance.
    pub(super) fn exists(&self, instance: &Instance<'a>) -> Evaluated<bool> {
        let Some(caller) = &instance.caller else { return Ok(true) };
        let keys = self.keys(caller.call, &caller.instance)?;
        Ok(keys.is_none_or(|keys| keys.iter().any(|key| Some(&**key) == caller.key.as_deref())))
    }

    /// The text that the map `node` has for `key`; `None` if it has none.
    pub(super) fn member_text(
        &self,
        node: Node<'a>,
        key: &str,
        scope: &Scope<'a>,
    ) -> Evaluated<Option<String>> {
        // The last argument that has the key decides, so the others need not be known.
        for part in node.peel().call_to("merge").unwrap_or_else(|| smallvec![node]).into_iter().rev() {
            let value = match part.peel().items().rfind(|item| item.name() == key) {
                Some(item) => Some(self.value(item.value, scope)?),
                None => self.value(part, scope)?.map()?.get(key).cloned(),
            };
            match value {
                Some(Value::Null) => break,
                Some(value) => return Ok(Some(value.text()?.to_string())),
                None => {}
            }
        }
        Ok(None)
    }

    pub(super) fn text(&self, node: Node<'a>, scope: &Scope<'a>) -> Evaluated<Rc<str>> {
        self.value(node, scope)?.text()
    }

    /// The value of `node`, if that is null or an empty string, list or map.
    pub(super) fn empty_value(&self, node: Node<'a>, scope: &Scope<'a>) -> Option<serde_json::Value> {
        match self.value(node, scope).ok()? {
            Value::Null => Some(serde_json::Value::Null),
            Value::Text(text) if text.is_empty() => Some("".into()),
            Value::List(members) if members.is_empty() => Some(serde_json::json!([])),
            Value::Map(entries) if entries.is_empty() => Some(serde_json::json!({})),
            _ => None,
        }
    }

    /// The keys of a block's instances, or `None` if it has no `count` or `for_each`.
    fn keys(
        &self,
        block: &'a Declaration<'a>,
        instance: &Rc<Instance<'a>>,
    ) -> Evaluated<Option<Vec<Rc<str>>>> {
        let scope = Scope::of_module(instance);
        if let Some(count) = block.get("count") {
            let count = self.value(count.value, &scope)?.index()?;
            value::within_limit(count)?;
            return Ok(Some((0..count).map(|index| index.to_string().into()).collect()));
        }
        let Some(each) = block.get("for_each") else { return Ok(None) };
        Ok(Some(match self.value(each.value, &scope)? {
            Value::Map(entries) => entries.keys().cloned().collect(),
            set => set.list()?.iter().map(Value::text).collect::<Evaluated<_>>()?,
        }))
    }

    /// Caches `compute` for each declaration in each module instance.
    fn remembered(
        &self,
        instance: &Instance<'a>,
        declaration: Node<'a>,
        compute: impl FnOnce() -> Evaluated<Value<'a>>,
    ) -> Evaluated<Value<'a>> {
        let key = (instance.path.clone(), declaration);
        if let Some(known) = self.memo.borrow().get(&key) {
            return known.clone().unwrap_or_else(|| unknown("it depends on itself"));
        }
        self.memo.borrow_mut().insert(key.clone(), None);
        let value = self.deeper(compute);
        self.memo.borrow_mut().insert(key, Some(value.clone()));
        value
    }

    fn deeper(&self, compute: impl FnOnce() -> Evaluated<Value<'a>>) -> Evaluated<Value<'a>> {
        if self.depth.get() >= MAX_DEPTH {
            return unknown("its references go too deep");
        }
        self.depth.update(|depth| depth + 1);
        let value = compute();
        self.depth.update(|depth| depth - 1);
        value
    }
}

/// The error for something that this evaluator does not support, such as a hash or the time.
fn unsupported<T>(what: &str) -> Evaluated<T> {
    unknown(format!(
        "tflift does not evaluate {what}. Replace the expression with its value until the state is \
         repaired; `terraform console` in 0.11 prints the value"
    ))
}
