//! The entries of `depends_on` that are written as strings.

use crate::analysis::{Address, Declaration, Module};
use crate::schema::Mode;
use crate::syntax::Node;

#[derive(Clone, Copy)]
pub(crate) struct Dependency<'a> {
    pub(crate) entry: Node<'a>,
    /// The entry's text, without any `${ }` around it.
    pub(crate) text: &'a str,
}

impl<'a> Dependency<'a> {
    /// The address of the object depended on, without an index or an attribute.
    pub(crate) fn object(self) -> &'a str {
        let steps = if self.text.starts_with("data.") { 3 } else { 2 };
        let end = self.text.match_indices(['.', '[']).nth(steps - 1);
        end.map_or(self.text, |(end, _)| &self.text[..end])
    }

    pub(crate) fn is_declared_in(self, module: &Module<'a>) -> bool {
        let has = |mode, type_name, name| module.resources.contains_key(&Address { mode, type_name, name });
        match self.object().split('.').collect::<Vec<_>>()[..] {
            ["module", name] => module.calls.contains_key(name),
            ["var", name] => module.variables.contains_key(name),
            ["local", name] => module.locals.contains_key(name),
            ["data", type_name, name] => has(Mode::Data, type_name, name),
            [type_name, name] => has(Mode::Managed, type_name, name),
            _ => false,
        }
    }
}

pub(crate) fn dependencies<'a>(module: &Module<'a>) -> impl Iterator<Item = Dependency<'a>> {
    // In 0.11, `depends_on` in a `module` block is an ordinary input. If the module is only guessed to be
    // 0.11, keep the 1.x meaning.
    let calls = module.calls.values().filter(|_| !module.was_legacy() || module.folder.guessed);
    let blocks =
        module.resources.values().chain(module.outputs.values()).chain(calls).flat_map(Declaration::blocks);
    let entries =
        blocks.flat_map(|block| block.all("depends_on")).flat_map(|list| list.value.as_list()).flatten();
    entries.filter_map(|entry| {
        let text = entry.literal()?;
        let inner = text.strip_prefix("${").and_then(|rest| rest.strip_suffix('}'));
        Some(Dependency { entry, text: inner.unwrap_or(text).trim() })
    })
}
