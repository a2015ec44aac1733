//! The trait by which a game describes its positions to a search.

/// A position that search can reach.
#[derive(Clone, Copy, Debug)]
pub struct Successor<S> {
    /// The position.
    pub state: S,
    /// The number of moves from the parent to this position. It may be 0.
    pub cost: u16,
    /// A lower bound on the moves from this position to a goal.
    pub bound: u16,
}

/// What a search knows of the state that it expands. A [`Space`] may use it to save work, or ignore
/// it.
#[derive(Clone, Copy, Debug)]
pub struct Origin<'a, S> {
    /// The state's parent on the cheapest known path. Only an exhaustive search gives it.
    pub parent: Option<&'a S>,
    /// The bound that came with the state.
    pub bound: u16,
    /// Successors whose cost and bound add up to this or more will be dropped.
    pub room: u32,
}

/// The positions of one puzzle.
///
/// # Example
///
/// The fewest steps from 1 to 10, if a step adds one or doubles.
///
/// ```
/// use puzzlepipe_api::{Budget, Meter};
/// use puzzlepipe_search::{AStar, Bounds, Origin, Space, Successor, mix};
///
/// struct ToTen;
///
/// impl Space for ToTen {
///     type State = u8;
///
///     fn hash(&number: &u8) -> u64 {
///         mix(number.into(), 0)
///     }
///     fn is_goal(&self, &number: &u8) -> bool {
///         number == 10
///     }
///     fn expand(&mut self, &number: &u8, _: Origin<u8>, out: &mut Vec<Successor<u8>>) {
///         let next = [number + 1, 2 * number].into_iter().filter(|&next| next <= 10);
///         out.extend(next.map(|state| Successor { state, cost: 1, bound: 0 }));
///     }
/// }
///
/// let meter = &mut Meter::new(&Budget::states(100));
/// let mut search = AStar::new(Successor { state: 1, cost: 0, bound: 0 }, meter)?;
/// let path = search.run(&mut ToTen, Bounds::INFINITE, u64::MAX, meter)?;
/// assert_eq!(path, Some(vec![1, 2, 4, 5, 10]));
/// # Ok::<(), puzzlepipe_api::Stop>(())
/// ```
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
