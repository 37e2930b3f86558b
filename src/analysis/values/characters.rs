//! The characters that some function treats differently in 1.x. A value remembers them as marks, so they are
//! still known after a function whose result is not.

use unicode_normalization::is_nfc;

use super::{Mark, Value};
use crate::text::ByteSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Characters {
    NotAscii,
    /// A carriage return and a line feed, which 1.x counts as one character.
    CrLf,
    /// Text that is not in Unicode normal form C, to which 1.x converts every string.
    Decomposed,
    /// Georgian letters, which had no case in 0.11.
    GeorgianSmall,
    GeorgianCapital,
    /// A backspace or a form feed.
    ShortEscape,
    /// A control character or an unusual space, which Go and JSON quote differently.
    Unprintable,
    /// `<`, `>` or `&`.
    Markup,
}

/// The bytes that are part of none of the [`Characters`].
const ORDINARY: ByteSet = ByteSet::of(b"\n\t=").with(b' ', b'%').with(b'\'', b';').with(b'?', b'~');

impl Characters {
    const ALL: [Self; 8] = [
        Self::NotAscii,
        Self::CrLf,
        Self::Decomposed,
        Self::GeorgianSmall,
        Self::GeorgianCapital,
        Self::ShortEscape,
        Self::Unprintable,
        Self::Markup,
    ];

    pub(super) fn all_in(text: &str) -> impl Iterator<Item = Self> {
        let is_ordinary = ORDINARY.skip(text.as_bytes(), 0) == text.len();
        Self::ALL.into_iter().take_while(move |_| !is_ordinary).filter(|it| it.are_in(text))
    }

    fn are_in(self, text: &str) -> bool {
        let is_unprintable = |it: char| (it.is_control() || it.is_whitespace()) && !" \n\r\t".contains(it);
        match self {
            Self::NotAscii => !text.is_ascii(),
            Self::CrLf => text.contains("\r\n"),
            Self::Markup => text.contains(['<', '>', '&']),
            Self::ShortEscape => text.contains(['\u{8}', '\u{c}']),
            Self::Unprintable => text.contains(is_unprintable),
            _ if text.is_ascii() => false,
            Self::Decomposed => !is_nfc(text),
            Self::GeorgianSmall => text.contains(|it| matches!(it, '\u{10d0}'..='\u{10ff}')),
            Self::GeorgianCapital => text.contains(|it| matches!(it, '\u{1c90}'..='\u{1cbf}')),
        }
    }
}

impl Value<'_> {
    /// Whether the code shows that this string can have such `characters`.
    pub(crate) fn may_hold(&self, characters: Characters) -> bool {
        self.texts().any(|text| characters.are_in(text))
            || !self.is_known() && self.marks().contains(&Mark::Text(characters))
    }

    /// Like [`Self::may_hold`], for the strings and keys at any depth.
    pub(crate) fn may_hold_inside(&self, characters: Characters) -> bool {
        let is_in_keys = |map: &super::Map<'_>| {
            map.entries.keys().any(|key| characters.are_in(key))
                || map.other_keys.as_ref().is_some_and(|keys| keys.may_hold(characters))
        };
        // A collection has the marks of members that it may have lost, so only its strings count.
        self.deep_marks().contains(&Mark::Text(characters))
            && self
                .nested()
                .any(|it| !it.may_be_collection() && it.may_hold(characters) || it.maps().any(is_in_keys))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exactly_the_other_bytes_are_ordinary() {
        for byte in 0..0x80_u8 {
            let text = format!("{}\n", char::from(byte));
            assert_eq!(
                ORDINARY.contains(byte),
                Characters::ALL.iter().all(|it| !it.are_in(&text)),
                "{text:?}"
            );
        }
    }
}
