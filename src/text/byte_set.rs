//! Classes of bytes for the scanners. A table costs one load for each byte, however many ranges it has.

pub(crate) struct ByteSet([bool; 256]);

impl ByteSet {
    /// The ASCII letters and digits, with `_` and `-`.
    pub(crate) const NAME: Self = Self::of(b"_-").with(b'0', b'9').with(b'a', b'z').with(b'A', b'Z');

    pub(crate) const fn of(bytes: &[u8]) -> Self {
        Self([false; 256]).set(bytes, true)
    }

    pub(crate) const fn all_but(bytes: &[u8]) -> Self {
        Self([true; 256]).set(bytes, false)
    }

    /// Adds the bytes from `first` through `last`.
    pub(crate) const fn with(mut self, first: u8, last: u8) -> Self {
        let mut byte = first as usize;
        while byte <= last as usize {
            self.0[byte] = true;
            byte += 1;
        }
        self
    }

    const fn set(mut self, mut bytes: &[u8], is_member: bool) -> Self {
        while let [byte, rest @ ..] = bytes {
            self.0[*byte as usize] = is_member;
            bytes = rest;
        }
        self
    }

    #[inline]
    pub(crate) fn contains(&self, byte: u8) -> bool {
        self.0[usize::from(byte)]
    }

    /// The offset of the first byte at or after `at` that is not in the set.
    #[inline]
    pub(crate) fn skip(&self, bytes: &[u8], mut at: usize) -> usize {
        while bytes.get(at).is_some_and(|byte| self.contains(*byte)) {
            at += 1;
        }
        at
    }
}
