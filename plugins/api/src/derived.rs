//! What other programs and templates are told of a level besides the model, so that they need no
//! rules.

use serde::Serialize;

use crate::Level;

/// Values that follow from a level.
#[derive(Debug, Serialize)]
#[doc(hidden)]
pub struct Derived {
    pub number: u32,
    /// Stated, or else the length of the stored solution.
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
