//! Counting sort, for keys that are small numbers.

/// Sorts items stably by their `keys`, which are below `groups`. Calls `put` with the old and the
/// new index of each item, and returns the index at which each group ends.
#[inline(always)]
pub(super) fn group(
    keys: impl Iterator<Item = usize> + Clone,
    groups: usize,
    mut put: impl FnMut(usize, usize),
) -> Vec<usize> {
    let mut next = vec![0; groups];
    keys.clone().for_each(|key| next[key] += 1);
    let mut total = 0;
    for count in &mut next {
        (*count, total) = (total, total + *count);
    }
    for (from, key) in keys.enumerate() {
        put(from, next[key]);
        next[key] += 1;
    }
    next
}
