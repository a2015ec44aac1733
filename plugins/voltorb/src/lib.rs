//! Voltorb Flip for puzzlepipe: flip every 2 and 3 without flipping a Voltorb.
//!
//! Start with [`Round`], which has the clues and the flipped cards, and with `game.rs`, which
//! implements the `Game` trait for it. `boards` lists the boards that fit a round, and `search`
//! chooses a card from them and returns [`Advice`].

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
