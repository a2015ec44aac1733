//! Abilities that only some games have. A game implements one of these traits, and returns
//! `Some(self)` from the matching method of [`Game`].

use crate::{Game, Graph, Meter, Outcome, Picture, Request, Shape, Stop};

/// A game in which the player does not see the whole position.
///
/// # Example
///
/// A stage can ask any game for this ability.
///
/// ```
/// use puzzlepipe_api::Game;
///
/// fn sees_everything(position: &impl Game) -> bool {
///     position.hidden().is_none_or(|hidden| hidden.is_fully_known())
/// }
/// ```
pub trait Hidden<G: Game> {
    /// The position with every hidden part filled in that has only one possible value. Returns
    /// `None` if nothing can be deduced.
    fn deduced(&self) -> Option<G> {
        None
    }

    /// Whether the player knows the whole position, as `play` and `analyse` need.
    fn is_fully_known(&self) -> bool {
        false
    }

    /// Why a well-formed solution can't belong to this puzzle, whatever its moves.
    fn mismatch(&self, _solution: &str) -> Option<String> {
        None
    }

    /// Draws the position with the odds from `outcome` on it.
    fn draw_advice(&self, _outcome: &Outcome) -> Option<Picture> {
        None
    }
}

/// A game whose solver can do more than solve one position.
///
/// # Example
///
/// The graph of a pile from which a move takes one or two stones.
///
/// ```
/// use puzzlepipe_api::{Graph, Searches, Standing};
///
/// struct Pile(u32);
///
/// impl Searches for Pile {
///     fn graph(&self) -> Graph {
///         let next = |&left: &u32, out: &mut Vec<u32>| out.extend((1..=left.min(2)).map(|taken| left - taken));
///         let judge = |&left: &u32| if left == 0 { Standing::Won } else { Standing::Open(left) };
///         Graph::new(self.0, 0, next, judge)
///     }
/// }
///
/// assert_eq!(Pile(5).graph().expand(0).len(), 2);
/// ```
pub trait Searches {
    /// The graph of reachable positions, built faster than the plain rules would build it.
    fn graph(&self) -> Graph;

    /// The outcome after each of [`Game::legal_moves`], if one search can share the work for them all.
    /// This position is known to have no solution of fewer than `min_length` moves.
    fn solve_successors(&self, _min_length: u32, _meter: &mut Meter) -> Option<Vec<Outcome>> {
        None
    }

    /// How many solutions have `length` moves, which is the length of the shortest. `None` leaves
    /// the count to a breadth-first search of [`Searches::graph`], which prunes nothing.
    fn count_shortest(&self, _length: u32, _meter: &mut Meter) -> Option<Result<u64, Stop>> {
        None
    }

    /// Whether `request` needs a search even of a position that [`Game::prune`] has proved dead,
    /// for example to find a remedy.
    fn searches_dead(&self, _request: &Request) -> bool {
        false
    }
}

/// A game whose positions need more than a grid of tiles to be shown or exported.
///
/// # Example
///
/// A template sees these lists as `level.cells`.
///
/// ```
/// struct Stacks(Vec<Vec<u8>>);
///
/// impl puzzlepipe_api::Presentation for Stacks {
///     fn cells(&self) -> Vec<Vec<String>> {
///         self.0.iter().map(|stack| stack.iter().map(u8::to_string).collect()).collect()
///     }
/// }
/// ```
pub trait Presentation {
    /// The position as lists of cells, for templates and other programs.
    fn cells(&self) -> Vec<Vec<String>>;

    /// The name of the rule that the position is played by, in a game that has several.
    fn rule(&self) -> Option<&'static str> {
        None
    }

    /// What the cells of the game's drawings represent.
    fn shape(&self) -> Shape {
        Shape::Tiles
    }

    /// Draws a dead position, with the pieces marked that made [`Game::prune`] reject it.
    fn draw_dead(&self) -> Option<Picture> {
        None
    }
}
