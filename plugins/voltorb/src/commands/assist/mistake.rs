//! The errors in a player's input.

use puzzlepipe_api::text::{quoted, unknown};

use crate::options::OBJECTIVES;

#[derive(Debug, thiserror::Error)]
pub(super) enum Mistake {
    #[error("a flip is a value (1, 2, 3 or v), or a row and a column (1 to 5) and a value")]
    Flip,
    #[error("expected the line's number and its clue, as in `row 2 6/1`")]
    Clue,
    #[error("levels are 1 to 8")]
    Level,
    #[error("{}", unknown("objective", .0, OBJECTIVES.iter().copied()))]
    Objective(String),
    #[error("{} is not a command; `help` lists them", quoted(.0))]
    Command(String),
    #[error("{0}")]
    Board(Box<str>),
    #[error("this is not a Voltorb Flip board")]
    OtherGame,
    #[error("there is no board yet: type its clues first")]
    NoBoard,
    #[error("no card is advised; give its row and column too")]
    NoAdvice,
    #[error("there is nothing to undo")]
    NothingToUndo,
}
