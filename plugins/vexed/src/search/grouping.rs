//! Counting sort, for keys that are small numbers.

/// Orders items by their `keys`, which are below `groups`, and keeps the order within a group. It
/// tells `put` the old and the new place of each, and gives the places where the groups end.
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
