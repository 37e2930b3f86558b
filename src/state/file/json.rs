//! JSON that is read and edited in place, so that every byte which no edit touches stays, and a large
//! state is never held as a tree.

use std::fmt;
use std::ops::Range;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::state::Malformed;

/// The text of one well-formed value.
#[derive(Clone, Copy, Debug)]
pub(in crate::state) struct Json<'a>(&'a str);

/// An object's keys and values, in their order.
#[derive(Default)]
pub(in crate::state) struct Members<'a>(pub(in crate::state) Vec<(Json<'a>, Json<'a>)>);

impl<'a> Json<'a> {
    pub(super) fn parse(text: &'a str) -> Result<Self, Malformed> {
        match serde_json::from_str::<&RawValue>(text) {
            Ok(value) => Ok(Self(value.get())),
            Err(error) if error.is_eof() => Err(Malformed::Truncated(error.line())),
            Err(error) => Err(Malformed::Syntax(error.to_string())),
        }
    }

    pub(in crate::state) fn text(self) -> &'a str {
        self.0
    }

    pub(super) fn is_null(self) -> bool {
        self.0 == "null"
    }

    pub(in crate::state) fn string(self) -> Option<String> {
        serde_json::from_str(self.0).ok()
    }

    pub(super) fn elements(self) -> Option<Vec<Self>> {
        let elements: Vec<&RawValue> = serde_json::from_str(self.0).ok()?;
        Some(elements.into_iter().map(|element| Self(element.get())).collect())
    }

    pub(in crate::state) fn members(self) -> Option<Members<'a>> {
        serde_json::Deserializer::from_str(self.0).deserialize_map(Members::default()).ok()
    }

    /// The byte range of this value within `whole`.
    pub(super) fn range(self, whole: &str) -> Range<usize> {
        let start = self.0.as_ptr().addr() - whole.as_ptr().addr();
        start..start + self.0.len()
    }
}

impl<'a> Members<'a> {
    /// The value of the last member with this key. A member that is null counts as absent.
    pub(in crate::state) fn get(&self, key: &str) -> Option<Json<'a>> {
        self.raw(key).filter(|value| !value.is_null())
    }

    pub(super) fn raw(&self, key: &str) -> Option<Json<'a>> {
        let matches = |name: Json<'_>| {
            if name.0.contains('\\') {
                name.string().is_some_and(|text| text == key)
            } else {
                name.0.trim_matches('"') == key
            }
        };
        self.0.iter().rev().find(|(name, _)| matches(*name)).map(|(_, value)| *value)
    }
}

impl<'a> Visitor<'a> for Members<'a> {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            self.0.push((Json(key.get()), Json(value.get())));
        }
        Ok(self)
    }
}

pub(super) fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// Replacements in a JSON text. They must not overlap.
pub(super) struct Splices<'a> {
    text: &'a str,
    list: Vec<(Range<usize>, String)>,
}

impl<'a> Splices<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, list: Vec::new() }
    }

    pub(super) fn replace(&mut self, value: Json<'_>, new: String) {
        self.list.push((value.range(self.text), new));
    }

    /// Removes members of an array or an object, and adds others at its end, spaced like the first.
    /// `members` has the range of each present one, and whether it stays.
    pub(super) fn relist(&mut self, list: Json<'_>, members: &[(Range<usize>, bool)], added: &[String]) {
        let whole = list.range(self.text);
        let inside = whole.start + 1..whole.end - 1;
        let lead = members.first().map_or("", |(first, _)| &self.text[inside.start..first.start]);
        let last_kept = members.iter().rposition(|(_, stays)| *stays);
        let (Some(last_kept), Some((last, _))) = (last_kept, members.last()) else {
            let trail = members.last().map_or("", |(last, _)| &self.text[last.end..inside.end]);
            let added = added.join(&format!(",{lead}"));
            let new = if added.is_empty() { added } else { format!("{lead}{added}{trail}") };
            return self.list.push((inside, new));
        };
        for pair in members[..=last_kept].windows(2).filter(|pair| !pair[0].1) {
            self.list.push((pair[0].0.start..pair[1].0.start, String::new()));
        }
        let tail = added.iter().flat_map(|member| [",", lead, member]).collect();
        self.list.push((members[last_kept].0.end..last.end, tail));
    }

    /// Gives an object these members, as JSON texts: in place where it has the key, or else at its end.
    pub(super) fn set(&mut self, object: Json<'_>, new: &[(String, String)]) {
        let members = object.members().unwrap_or_default();
        let mut added = Vec::new();
        for (key, value) in new {
            match members.raw(key) {
                Some(old) => self.replace(old, value.clone()),
                None => added.push(format!("{}: {value}", quoted(key))),
            }
        }
        if !added.is_empty() {
            let present: Vec<_> = members.0.iter().map(|member| (self.member_range(*member), true)).collect();
            self.relist(object, &present, &added);
        }
    }

    pub(super) fn member_range(&self, (key, value): (Json<'_>, Json<'_>)) -> Range<usize> {
        key.range(self.text).start..value.range(self.text).end
    }

    /// The text in `range`, with the replacements made.
    pub(super) fn apply(mut self, range: Range<usize>) -> String {
        self.list.sort_by_key(|(range, _)| (range.start, range.end));
        let added: usize = self.list.iter().map(|(_, new)| new.len()).sum();
        let mut out = String::with_capacity(range.len() + added);
        let mut at = range.start;
        for (replaced, new) in self.list {
            out.push_str(&self.text[at..replaced.start]);
            out.push_str(&new);
            at = replaced.end;
        }
        out + &self.text[at..range.end]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_choice_of_members_can_be_removed_while_others_are_added() {
        let text = "[\n  0,\n  1,\n  2\n]";
        let list = Json::parse(text).unwrap();
        for (choice, added) in (0..8).flat_map(|choice| [(choice, vec![]), (choice, vec!["3".to_owned()])]) {
            let stays = |at: &usize| choice >> at & 1 == 1;
            let elements = list.elements().unwrap().into_iter().enumerate();
            let members: Vec<_> = elements.map(|(at, element)| (element.range(text), stays(&at))).collect();
            let mut splices = Splices::new(text);
            splices.relist(list, &members, &added);
            let expected: Vec<usize> = (0..3).filter(stays).chain(added.iter().map(|_| 3)).collect();
            assert_eq!(splices.apply(0..text.len()), serde_json::to_string_pretty(&expected).unwrap());
        }
    }
}
