//! A hash that can be stored.

/// Uses FNV-1a, because the standard library's hashers may differ between the build that stored a hash and
/// the build that reads it.
pub(crate) fn fingerprint(text: &[u8]) -> u64 {
    text.iter()
        .fold(0xcbf2_9ce4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}
