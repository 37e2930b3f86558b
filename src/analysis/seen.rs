//! What a walk has visited. Most walks end after a few steps, and those need no hash table.

use std::hash::Hash;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

const FEW: usize = 16;

pub(crate) struct Seen<T> {
    first: SmallVec<[T; FEW]>,
    rest: FxHashSet<T>,
}

impl<T> Default for Seen<T> {
    fn default() -> Self {
        Self { first: SmallVec::new(), rest: FxHashSet::default() }
    }
}

impl<T: Eq + Hash> Seen<T> {
    /// Returns whether `visited` is new.
    pub(crate) fn insert(&mut self, visited: T) -> bool {
        if self.first.contains(&visited) {
            return false;
        }
        if self.first.len() == FEW {
            return self.rest.insert(visited);
        }
        self.first.push(visited);
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_value_is_new_once() {
        let mut seen = Seen::default();
        assert!((0..3 * FEW).all(|number| seen.insert(number)));
        assert!((0..3 * FEW).all(|number| !seen.insert(number)));
    }
}
