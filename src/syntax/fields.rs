//! Reads the constant fields of a block, as the files in `data/` have them.

use super::Item;

impl<'a> Item<'a> {
    /// The argument `name`, if it is a plain string.
    pub(crate) fn text_of(self, name: &str) -> Option<&'a str> {
        self.get(name)?.value.literal()
    }

    /// The argument `name`, if it is set. Anything but `true` counts as false.
    pub(crate) fn flag_of(self, name: &str) -> Option<bool> {
        self.get(name).map(|item| item.value.text() == "true")
    }

    /// The plain strings in the list `name`.
    pub(crate) fn texts_of(self, name: &str) -> Vec<&'a str> {
        self.all(name)
            .flat_map(|item| item.value.children())
            .filter_map(|element| element.literal())
            .collect()
    }

    /// The entries of the map `name` whose values are plain strings.
    pub(crate) fn pairs_of(self, name: &str) -> Vec<(&'a str, &'a str)> {
        self.all(name).flat_map(Item::items).filter_map(|it| Some((it.name(), it.value.literal()?))).collect()
    }
}
