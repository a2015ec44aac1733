//! What a game tells a search about its positions.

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

/// What a search knows of the state that it expands. A [`Space`] may use it to save work, or ignore
/// it.
#[derive(Clone, Copy, Debug)]
pub struct Origin<'a, S> {
    /// Given only by an exhaustive search: the state that it expanded on its cheapest way to this
    /// one.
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
