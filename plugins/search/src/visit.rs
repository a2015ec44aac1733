//! The path from the root of a search to a state.

use crate::Table;

/// How a search reached a state.
#[derive(Clone, Copy)]
pub(crate) struct Visit {
    pub parent: u32,
    pub cost: u16,
    pub bound: u16,
}

/// The states from the root, which is entry 0, to entry `last`.
pub(crate) fn path_to<S: Copy + Eq>(table: &Table<S, Visit>, last: u32) -> Vec<S> {
    let ids = std::iter::successors(Some(last), |&id| (id != 0).then(|| table[id].1.parent));
    let mut path: Vec<S> = ids.map(|id| table[id].0).collect();
    path.reverse();
    path
}
