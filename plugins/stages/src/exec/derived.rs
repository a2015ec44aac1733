//! Values derived from a level, so that programs don't have to know the rules of its
//! game.

use serde::Serialize;

use puzzlepipe_api::Level;

/// The values that are derived from one level.
#[derive(Debug, Serialize)]
pub(super) struct Derived {
    pub number: u32,
    /// The stated par, or else the length of the stored solution.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub par: Option<u32>,
    /// The moves of the stored solution.
    pub moves: Vec<String>,
    pub cells: Vec<Vec<String>>,
}

impl Derived {
    /// The derived values of `level`, which is numbered `number`.
    pub fn of(level: &Level, number: u32) -> Self {
        let puzzle = level.puzzle.as_ref();
        let moves = puzzle
            .zip(level.solution.as_ref())
            .map(|(puzzle, solution)| puzzle.split_moves(solution));
        Self {
            number,
            par: level.effective_par(),
            moves: moves.unwrap_or_default(),
            cells: puzzle.map(|puzzle| puzzle.cells()).unwrap_or_default(),
        }
    }
}
