//! Matches the items of an old list with their versions in a new list.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::FxHashMap;

/// The items of two lists, paired in rounds. Each round takes linear time.
pub struct Pairing<'a, T> {
    old: &'a [T],
    new: &'a [T],
    /// For each new item, the index of its old version.
    pub originals: Vec<Option<usize>>,
    /// For each old item, whether it has a new version.
    pub is_taken: Vec<bool>,
}

impl<'a, T> Pairing<'a, T> {
    /// Starts with no pairs.
    pub fn new(old: &'a [T], new: &'a [T]) -> Self {
        Self {
            old,
            new,
            originals: vec![None; new.len()],
            is_taken: vec![false; old.len()],
        }
    }

    /// Pairs the remaining items that have equal keys, in their order.
    pub fn by<K: Eq + Hash>(mut self, key: impl Fn(&'a T) -> Option<K>) -> Self {
        let mut waiting: FxHashMap<K, VecDeque<usize>> = FxHashMap::default();
        for (place, item) in self.old.iter().enumerate() {
            if let Some(key) = (!self.is_taken[place]).then(|| key(item)).flatten() {
                waiting.entry(key).or_default().push_back(place);
            }
        }
        let new = self.originals.iter_mut().zip(self.new);
        for (original, item) in new.filter(|(original, _)| original.is_none()) {
            *original = key(item).and_then(|key| waiting.get_mut(&key)?.pop_front());
            if let Some(place) = *original {
                self.is_taken[place] = true;
            }
        }
        self
    }
}
