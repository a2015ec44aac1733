//! The results of analysing a level.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Status, Stop};

/// What `analyse` found out about a level.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Analysis {
    /// The distinct positions that legal moves reach, the start and the won one included.
    pub positions: u64,
    /// How many of the reachable positions have no solution.
    pub dead_positions: u64,
    /// How many sequences of moves are shortest solutions.
    pub shortest_solutions: u64,
    /// Every legal first move.
    pub first_moves: Vec<FirstMove>,
    /// `false` if the budget ran out. The counts are then lower bounds.
    pub exact: bool,
    /// Whether `shortest_solutions` is exact, as it may be even if the other counts are not.
    pub shortest_solutions_exact: bool,
    /// The limit that ended the count.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stopped_by: Option<Stop>,
    /// The parts that no shortest solution needs; `null` if that is not known.
    pub spare: Option<Vec<String>>,
    /// The expected number of positions along a shortest solution from which a simulated player
    /// loses. `null` if the level has no solution.
    pub difficulty: Option<f64>,
    /// The share of games that the simulated player wins from the start.
    pub win_chance: Option<f64>,
    /// For a level with no solution, the single edits that were proved to give it one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub remedies: Vec<Remedy>,
}

/// One edit that makes a level solvable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Remedy {
    /// The edit in words, such as "take away the wall at row 2, column 3".
    pub edit: String,
    /// The length of the shortest solution that was found for the edited level.
    pub length: u32,
}

impl Remedy {
    /// Creates a remedy from an edit in words and the length of the solution that it allows.
    pub fn new(edit: String, length: u32) -> Self {
        Self { edit, length }
    }
}

/// A first move, and the best solution that starts with it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct FirstMove {
    /// The move, in the game's notation.
    #[serde(rename = "move")]
    pub notation: String,
    /// The length of the shortest known solution that starts with this move, or `null` if none is
    /// known.
    pub length: Option<u32>,
    /// What is proved about that length: `optimal`, `solved`, `unsolvable` or `unknown`. The key is
    /// left out if the whole analysis is exact.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<Status>,
}

impl FirstMove {
    /// Creates a first move, with the length of its best solution and the status of that length.
    pub fn new(notation: String, length: Option<u32>, status: Option<Status>) -> Self {
        Self {
            notation,
            length,
            status,
        }
    }
}
