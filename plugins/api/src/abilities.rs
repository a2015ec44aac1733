//! What only some games can do. A game implements one of these traits, and returns `Some(self)` from the
//! method of [`Game`] that asks for it.

use crate::{Game, Graph, Meter, Outcome, Picture, Request, Shape};

/// A game in which the player does not see the whole position.
pub trait Hidden<G: Game> {
    /// The position with each hidden part filled in that can only be one thing. `None` if there is none.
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

    /// The position with the odds of `outcome` on it.
    fn draw_advice(&self, _outcome: &Outcome) -> Option<Picture> {
        None
    }
}

/// A game whose solver can do more than solve one position.
pub trait Searches {
    /// The positions that legal moves reach from here, faster than the plain rules give them.
    fn graph(&self) -> Graph;

    /// The outcome after each of [`Game::legal_moves`], if one search can share the work for them all.
    /// This position is known to have no solution of fewer than `min_length` moves.
    fn solve_successors(&self, _min_length: u32, _meter: &mut Meter) -> Option<Vec<Outcome>> {
        None
    }

    /// Whether `request` asks for more than the proof, so that a position which [`Game::prune`] has
    /// proved dead is searched too.
    fn searches_dead(&self, _request: &Request) -> bool {
        false
    }
}

/// A game whose positions are more than the rows of their drawing.
pub trait Presentation {
    /// The position as lists of cells, for templates and other programs.
    fn cells(&self) -> Vec<Vec<String>>;

    /// The name of the rule that the position is played by, in a game that has several.
    fn rule(&self) -> Option<&'static str> {
        None
    }

    /// What the cells of its drawings stand for.
    fn shape(&self) -> Shape {
        Shape::Tiles
    }

    /// A position that has no solution, with the pieces marked that [`Game::prune`] is about.
    fn draw_dead(&self) -> Option<Picture> {
        None
    }
}
