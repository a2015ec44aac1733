//! Search machinery that puzzlepipe's games share.
//!
//! A game describes its positions as a [`Space`]. [`AStar`] proves shortest paths in it, [`beam`] finds good
//! ones quickly, and [`Bounds`] keeps what both have shown so far.

mod astar;
mod beam;
mod bounds;
mod rng;
mod table;

pub use astar::AStar;
pub use beam::beam;
pub use bounds::Bounds;
pub use rng::Rng;
pub use table::{LeasedVec, Table, mix};

/// A position that search can reach.
#[derive(Clone, Copy, Debug)]
pub struct Successor<S> {
    /// The position.
    pub state: S,
    /// The moves that it takes to get there from its parent. It may be 0.
    pub cost: u16,
    /// No solution from there has fewer moves.
    pub bound: u16,
}

/// What a search knows of the state that it expands. A [`Space`] may use it to save work, or ignore it.
#[derive(Clone, Copy, Debug)]
pub struct Origin<'a, S> {
    /// Given only by an exhaustive search: the state that it expanded on its cheapest way to this one.
    pub parent: Option<&'a S>,
    /// The bound that came with the state.
    pub bound: u16,
    /// Successors whose cost and bound add up to this or more will be dropped.
    pub room: u32,
}

/// The positions of one puzzle.
pub trait Space {
    /// A packed position. States are compared in full, so the hash has no part in a proof.
    type State: Copy + Eq;

    /// A well-mixed hash.
    fn hash(state: &Self::State) -> u64;

    /// Whether the puzzle is solved.
    fn is_goal(&self, state: &Self::State) -> bool;

    /// Appends the successors of `state` that may lead to a goal.
    fn expand(
        &mut self,
        state: &Self::State,
        origin: Origin<Self::State>,
        out: &mut Vec<Successor<Self::State>>,
    );
}

/// How a search reached a state.
#[derive(Clone, Copy)]
struct Visit {
    parent: u32,
    cost: u16,
    bound: u16,
}

/// The states from the root, which is entry 0, to entry `last`.
fn path_to<S: Copy + Eq>(table: &Table<S, Visit>, last: u32) -> Vec<S> {
    let ids = std::iter::successors(Some(last), |&id| (id != 0).then(|| table[id].1.parent));
    let mut path: Vec<S> = ids.map(|id| table[id].0).collect();
    path.reverse();
    path
}
