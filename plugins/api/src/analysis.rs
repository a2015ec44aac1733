//! How a level plays.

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
    /// At how many moves of a shortest solution a simulated player, going on alone, would still
    /// lose. `null` without a solution.
    pub difficulty: Option<f64>,
    /// The share of its games that this player wins from the start.
    pub win_chance: Option<f64>,
    /// For a level with no solution, the single edits that were proved to give it one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub remedies: Vec<Remedy>,
}

/// One edit that makes a level solvable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Remedy {
    /// Such as "take away the wall at row 2, column 3".
    pub edit: String,
    /// The moves of the shortest solution that was found after it.
    pub length: u32,
}

impl Remedy {
    /// Bundles the two.
    pub fn new(edit: String, length: u32) -> Self {
        Self { edit, length }
    }
}

/// A first move, and what comes of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct FirstMove {
    /// The move, in the game's notation.
    #[serde(rename = "move")]
    pub notation: String,
    /// The shortest solution that starts with it, or the shortest found; `null` if there is none,
    /// or none was found.
    pub length: Option<u32>,
    /// What is proved of that: `optimal`, `solved`, `unsolvable` or `unknown`. It is left out if
    /// the analysis is exact.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<Status>,
}

impl FirstMove {
    /// A first move, with the length of its best solution and what is proved of that.
    pub fn new(notation: String, length: Option<u32>, status: Option<Status>) -> Self {
        Self {
            notation,
            length,
            status,
        }
    }
}
