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
    /// Those of them that have no solution.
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
    /// Bundles the three.
    pub fn new(notation: String, length: Option<u32>, status: Option<Status>) -> Self {
        Self {
            notation,
            length,
            status,
        }
    }
}
