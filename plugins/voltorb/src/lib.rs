//! Voltorb Flip for puzzlepipe: flip every 2 and 3 without flipping a Voltorb.
//!
//! [`Round`] is the game: the clues and what has been flipped. Its solver gives [`Advice`].

mod advice;
mod boards;
mod commands;
mod deduce;
mod draw;
mod game;
mod generate;
mod impossible;
mod levels;
mod next_round;
mod options;
mod round;
mod search;
mod tiles;

pub use advice::{Advice, Objective, Place};
pub use deduce::Possible;
pub use levels::{Career, Ending, deal};
pub use round::{Clue, Deal, NotADeal, Round};
