//! What an entry of 0.11's `ignore_changes` covers. It is a prefix of keys such as `tags.Name` and
//! `website.0.index_document`, whereas 1.x wants whole paths.

use std::collections::BTreeSet;

use crate::analysis::values::Value;
use crate::analysis::{Address, Context, Declaration};
use crate::schema::{Block, Type};
use crate::syntax::{Item, Node};
use crate::text::spell;

/// The longest chain of locals that is followed to find a map.
const MAX_LOCALS: usize = 3;

/// The paths that an entry covers in 1.x.
#[derive(Default)]
pub(super) struct Coverage {
    pub(super) paths: Vec<String>,
    pub(super) inexact: Option<Inexact>,
}

/// Why the paths may not cover exactly what the entry did.
#[derive(Clone, Copy)]
pub(super) enum Inexact {
    /// Keys that the configuration does not show may start with the prefix.
    OtherKeys,
    /// The prefix stands for keys that cannot be listed, so the path is the whole map.
    WholeMap,
    /// The entry names a member of a set by its hash, so the path is the whole set.
    WholeSet,
    NoSchema,
}

struct Search<'s, 'a> {
    cx: &'s Context<'a>,
    /// Whether the schema is from a later provider version, which may have arguments that the version in
    /// use lacks.
    is_later_schema: bool,
    /// Whether only the configuration can add keys to the resource's maps.
    has_no_outside_keys: bool,
    found: Coverage,
}

pub(super) fn coverage<'a>(cx: &Context<'a>, resource: &Declaration<'a>, prefix: &str) -> Coverage {
    let provider = Address::of(resource.block).map_or("", Address::provider);
    let mut search = Search {
        cx,
        is_later_schema: cx.schemas.version(provider, cx.era(resource.block.node, provider)).is_none(),
        has_no_outside_keys: matches!(provider, "null" | "random" | "template" | "time"),
        found: Coverage::default(),
    };
    let items: Vec<_> = resource.blocks().flat_map(Item::items).collect();
    // An argument that is set but not in the schema is from another release of the provider.
    let name = prefix.split('.').next().unwrap_or_default();
    let is_unlisted =
        |schema: &Block| schema.field(name).is_none() && is_argument(name) && resource.get(name).is_some();
    match cx.schema(resource.block) {
        Some(schema) if !is_unlisted(schema) => search.in_block("", schema, &items, prefix),
        _ => search.without_schema(&items, prefix),
    }
    search.found
}

impl<'a> Search<'_, 'a> {
    fn in_block(&mut self, outer: &str, schema: &Block, items: &[Item<'a>], prefix: &str) {
        let Some((name, rest)) = prefix.split_once('.') else {
            // A prefix never matched these: `tags_all` came after 0.11, and `timeouts` has no keys in the
            // state.
            let is_meant = |name: &str| {
                let is_set = items.iter().any(|item| item.name() == name);
                name == prefix
                    || !matches!(name, "id" | "tags_all" | "timeouts") && (is_set || !self.is_later_schema)
            };
            let fields =
                schema.fields.iter().filter(|it| it.name.starts_with(prefix) && (it.settable || it.is_block));
            let paths: Vec<_> =
                fields.filter(|it| is_meant(&it.name)).map(|it| format!("{outer}{}", it.name)).collect();
            return self.found.paths.extend(paths);
        };
        let Some(field) = schema.field(name).filter(|field| field.settable || field.is_block) else { return };
        let given: Vec<_> = items.iter().copied().filter(|item| item.name() == name).collect();
        let path = format!("{outer}{name}");
        match (&field.ty, rest) {
            (Type::String | Type::Number | Type::Bool, _) => {}
            (_, "") | (Type::List(_) | Type::Set(_), "#") => self.found.paths.push(path),
            (Type::Map(_) | Type::Any, _) => self.in_map(&path, &given, rest),
            (Type::Object(block), _) => {
                let inner: Vec<_> = given.iter().flat_map(|item| item.items()).collect();
                self.in_block(&format!("{path}."), block, &inner, rest.strip_prefix("0.").unwrap_or(rest));
            }
            (Type::List(element), _) => self.in_list(&path, element, &given, rest),
            (Type::Set(_), _) if rest.starts_with(|next: char| next.is_ascii_digit() || next == '~') => {
                self.found.paths.push(path);
                self.found.inexact = Some(Inexact::WholeSet);
            }
            (Type::Set(_), _) => {}
        }
    }

    fn in_list(&mut self, path: &str, element: &Type, given: &[Item<'a>], prefix: &str) {
        let (index, rest) = prefix.split_once('.').unwrap_or((prefix, ""));
        let Ok(index) = index.parse::<usize>() else { return };
        let path = format!("{path}[{index}]");
        match element {
            _ if rest.is_empty() => self.found.paths.push(path),
            Type::Object(block) => {
                let mut bodies = given.iter().flat_map(|it| it.value.elements_or_self());
                let inner: Vec<_> = bodies.nth(index).into_iter().flat_map(Node::items).collect();
                self.in_block(&format!("{path}."), block, &inner, rest);
            }
            Type::Map(_) => self.in_map(&path, &[], rest),
            _ => {}
        }
    }

    fn in_map(&mut self, path: &str, given: &[Item<'a>], prefix: &str) {
        // The number of keys never changes alone, so ignoring it hid nothing.
        if matches!(prefix, "%" | "#") {
            return;
        }
        let values: Vec<Value<'a>> = given.iter().map(|item| self.cx.item_value(*item)).collect();
        let in_brackets = values.iter().flat_map(Value::lists).flat_map(|list| &list.items);
        let maps: Vec<_> = values.iter().chain(in_brackets).flat_map(Value::maps).collect();
        let keys = maps.iter().flat_map(|map| map.entries.keys()).map(|key| &**key);
        let mut keys: BTreeSet<&str> = keys.filter(|key| key.starts_with(prefix)).collect();
        let is_complete = self.has_no_outside_keys
            && maps.iter().all(|map| map.others.is_none())
            && values.iter().all(|value| !value.may_be_anything());
        if given.iter().any(|item| self.computes_key(item.value, prefix, MAX_LOCALS)) {
            self.found.inexact = Some(Inexact::WholeMap);
            return self.found.paths.push(path.to_owned());
        }
        if !is_complete && !keys.contains(prefix) {
            self.found.inexact = Some(Inexact::OtherKeys);
            if !is_namespace(prefix) {
                keys.insert(prefix);
            } else if keys.is_empty() {
                self.found.inexact = Some(Inexact::WholeMap);
                self.found.paths.push(path.to_owned());
            }
        } else if keys.is_empty() {
            // The state may still hold a key that the configuration has lost.
            keys.insert(prefix);
        }
        self.found.paths.extend(keys.into_iter().map(|key| format!("{path}[{}]", spell::quoted(key))));
    }

    /// Whether the map `node` has a key that starts with `prefix` and continues with an unknown value.
    fn computes_key(&self, node: Node<'a>, prefix: &str, locals_left: usize) -> bool {
        let is_such_key = |key: Node<'a>| {
            let starts = key.texts().next().is_some_and(|(span, text)| {
                span.start() == key.span().start() + 1 && text.starts_with(prefix)
            });
            starts && self.cx.value(key).texts().next().is_none()
        };
        node.descendants().any(|inner| match (inner.as_item(), inner.call_to("map"), self.cx.local(inner)) {
            (Some(entry), ..) => !self.cx.keeps_key_unexpanded(entry) && is_such_key(entry.key()),
            (_, Some(arguments), _) => arguments.into_iter().step_by(2).any(is_such_key),
            (.., Some(local)) => locals_left > 0 && self.computes_key(local.value, prefix, locals_left - 1),
            _ => false,
        })
    }

    /// Guesses the path from the entry's text: a number is a list index, and any other step after a name
    /// starts a map key.
    fn without_schema(&mut self, items: &[Item<'a>], prefix: &str) {
        let (name, mut rest) = prefix.split_once('.').unwrap_or((prefix, ""));
        let mut set: BTreeSet<_> =
            items.iter().map(|item| item.name()).filter(|name| is_argument(name)).collect();
        set.retain(|other| *other == name || other.starts_with(prefix));
        if !spell::is_identifier(name) {
            return;
        }
        if !set.contains(name) {
            self.found.inexact = Some(Inexact::NoSchema);
        }
        if name == prefix && !set.is_empty() {
            return self.found.paths.extend(set.into_iter().map(str::to_owned));
        }
        let mut path = name.to_owned();
        let mut given: Vec<_> = items.iter().copied().filter(|item| item.name() == name).collect();
        while let (index, after) = rest.split_once('.').unwrap_or((rest, ""))
            && let Ok(index) = index.parse::<usize>()
        {
            let (name, after) = after.split_once('.').unwrap_or((after, ""));
            let attribute = if name.is_empty() { String::new() } else { spell::attribute(name) };
            path = format!("{path}[{index}]{attribute}");
            given = given.get(index).into_iter().flat_map(|block| block.all(name)).collect();
            rest = after;
            self.found.inexact = Some(Inexact::NoSchema);
        }
        match rest {
            "" | "#" => self.found.paths.push(path),
            _ => self.in_map(&path, &given, rest),
        }
    }
}

fn is_argument(name: &str) -> bool {
    !matches!(name, "connection" | "count" | "depends_on" | "lifecycle" | "provider" | "provisioner")
}

/// Whether `prefix` looks like the start of several keys, such as `kubernetes.io/`, rather than a whole
/// key.
fn is_namespace(prefix: &str) -> bool {
    let is_domain = [".io", ".com", ".org", ".net"].iter().any(|end| prefix.ends_with(end));
    prefix.ends_with(['.', '/', ':', '-', '_'])
        || is_domain && !prefix.contains('/')
        || matches!(prefix, "k8s" | "kubernetes" | "kubernetes.io/cluster" | "kubernetes.io/role")
}
